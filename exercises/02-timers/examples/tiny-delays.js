const say = (text) => console.log(text);

setTimeout(say, 200, 'клён');
setTimeout(say, 1, 'сосна');
setTimeout(say, 0, 'берёза');
setTimeout(() => say('дуб'));
