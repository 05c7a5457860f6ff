setImmediate(() => {
  setTimeout(() => console.log('снег'), 0);
  setImmediate(() => console.log('дождь'));
  console.log('прогноз');
});
