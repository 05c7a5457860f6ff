function download(mirror, ms) {
  new Promise((done) => setTimeout(done, ms))
    .then(() => console.log(mirror, 'load'))
    .then(() => console.log(mirror, 'unzip'));
}

download('east', 101);
download('west', 100);
