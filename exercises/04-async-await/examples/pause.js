async function paint() {
  console.log('кисть');
  await null;
  console.log('холст');
}

setTimeout(() => console.log('рама'), 0);
paint();
console.log('мольберт');
