function connect(pause) {
  if (pause > 400) {
    console.log('offline');
    return;
  }
  console.log('wait', pause);
  setTimeout(connect, pause, pause * 2);
}

connect(100);
