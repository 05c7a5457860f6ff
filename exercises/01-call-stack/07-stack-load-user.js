let user = 'guest';
const show = () => console.log('hi', user);

function load(done) {
  setTimeout(() => {
    user = 'Mira';
    console.log('db');
    /*<*/done/*>*/;
  }, 100);
}

/*<*/load(show())/*>*/;
console.log('menu');
