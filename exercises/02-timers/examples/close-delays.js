setTimeout(() => console.log('орёл'), 2);
setTimeout(() => console.log('решка'), 1);
