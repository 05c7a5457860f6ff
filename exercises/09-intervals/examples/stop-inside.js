let checks = 0;

const timer = setInterval(() => {
  checks += 1;
  if (checks === 2) {
    clearInterval(timer);
    console.log('письмо пришло');
  }
  console.log('почта проверена');
}, 200);
