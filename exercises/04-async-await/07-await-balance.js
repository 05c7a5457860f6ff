let balance = 100;
const confirm = async (sum) => sum;

async function deposit(sum) {
  balance += await confirm(sum);
  console.log(balance);
}

deposit(50);
deposit(20);
balance -= 30;
console.log(balance);
