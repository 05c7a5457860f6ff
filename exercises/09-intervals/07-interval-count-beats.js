let beats = 0;

const pulse = setInterval(() => {
  beats += 1;
}, 200);

setTimeout(() => {
  clearInterval(pulse);
  console.log('ударов:', beats);
}, 600);
