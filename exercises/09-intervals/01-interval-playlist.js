const songs = ['рок', 'блюз', 'джаз'];

const player = setInterval(() => {
  const song = songs.shift();
  if (song === 'блюз') {
    clearInterval(player);
    console.log('нажали стоп');
  }
  console.log('играет', song);
}, 200);

console.log('плеер включён');
