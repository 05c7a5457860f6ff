let total = 10;
const saved = total;

setTimeout(() => {
  console.log(total);
  console.log(saved);
}, 0);

total += 5;
console.log(total);
total *= 2;
