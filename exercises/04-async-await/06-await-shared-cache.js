const cache = new Map();
async function query(who) {
  console.log('db', who);
  return 'data';
}
async function get(who) {
  if (!cache.has('key')) {
    cache.set('key', await query(who));
  }
  console.log('got', who);
}

setTimeout(() => get('Max'), 0);
get('Zoe');
get('Ida');
