const say = (text) => console.log(text);
const get = (text) => Promise.resolve(text);

const relay = async (text) => get(text);
const wait = async (text) => await get(text);
const plain = async (text) => text;
const pass = (text) => get(text);

relay('медь').then(say);
wait('цинк').then(say);
plain('олово').then(say);
pass('железо').then(say);
