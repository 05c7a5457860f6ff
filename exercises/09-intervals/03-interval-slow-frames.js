const frames = ['погоня', 'взрыв', 'титры'];

const timer = setInterval(() => {
  console.log(frames.shift());
  if (!frames.length) clearInterval(timer);
  const end = Date.now() + 100;
  while (Date.now() < end) {}
}, 300);
