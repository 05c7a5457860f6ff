async function fetchRate() {
  console.log('запрос курса');
  throw new Error('нет сети');
}

async function getRate() {
  try {
    /*<*/return/*>*/ fetchRate();
  } /*<*/catch/*>*/ {
    console.log('берём из кеша');
  }
}
getRate().then(() => {
  console.log('курс показан');
});
