const songs = ['рок', 'блюз', 'джаз'];

const player = setInterval(() => {
  console.log(songs.shift());
  if (!songs.length) clearInterval(player);
}, 400);

const end = Date.now() + 1300;
while (Date.now() < end) {}

setTimeout(() => console.log('реклама'), 200);
