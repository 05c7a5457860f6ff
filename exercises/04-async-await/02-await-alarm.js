async function morning() {
  console.log('окно');
  await new Promise((resolve) => {
    console.log('подушка');
    setTimeout(() => {
      resolve();
      console.log('радио');
    }, 100);
  });
  console.log('зеркало');
}

morning();
