const slides = ['море', 'горы', 'лес'];

slides.forEach((name, i) => {
  const ms = /*<*/400/*>*/;
  setTimeout(() => console.log(name), ms);
});

setTimeout(() => {
  console.log('реклама');
}, /*<*/200/*>*/);
