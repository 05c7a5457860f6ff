const cache = new Set(['logo']);

function get(key, done) {
  if (cache.has(key)) return done();
  setTimeout(() => {
    cache.add(key);
    done();
    console.log('stored', key);
  }, 100);
}
get('font', () => {
  get('font', () => console.log('button'));
  console.log('title');
});
get('logo', () => console.log('icon'));
console.log('page');
