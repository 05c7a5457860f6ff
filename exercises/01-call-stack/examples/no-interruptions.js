let light = 'красный';

setTimeout(() => {
  light = 'зелёный';
  console.log('водитель:', light);
}, 0);

console.log('пешеход:', light);
console.log('курьер:', light);
