setTimeout(() => console.log('телефон'), 0);
setTimeout(() => console.log('радио'), 0);
setImmediate(() => console.log('кот'));
