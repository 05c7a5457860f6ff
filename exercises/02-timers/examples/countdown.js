const say = (text) => console.log(text);

setTimeout(() => say('трамвай'), 300);

const end = Date.now() + 400;
while (Date.now() < end) {}

setTimeout(() => say('автобус'), 100);
say('самокат');
