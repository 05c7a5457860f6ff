const job = (name, ms) =>
  new Promise((resolve) => {
    setTimeout(resolve, ms, name);
  }).then((text) => console.log(text));
const resize = () => job('resize', 500);
const upload = () => job('upload', 200);

Promise.resolve()
  .then(() => { /*<*/resize()/*>*/; })
  .then(/*<*/upload()/*>*/)
  .then(() => console.log('notify'));
