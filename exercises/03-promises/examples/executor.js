const parcel = new Promise((resolve) => {
  console.log('почта');
  resolve('книга');
  console.log('марка');
});

parcel.then((item) => console.log(item));
console.log('адрес');
