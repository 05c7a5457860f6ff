for (var i = 0; i < 2; i++) {
  setTimeout(() => console.log(i), 200);
}

for (let k = 5; k < 7; k++) {
  setTimeout(() => console.log(k), 0);
}
