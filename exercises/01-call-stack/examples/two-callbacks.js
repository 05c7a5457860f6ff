setTimeout(() => console.log('сова'), 0);

['ёж', 'белка'].forEach((name) => {
  console.log(name);
});

console.log('лиса');
