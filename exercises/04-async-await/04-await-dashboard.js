const request = (ms) =>
  new Promise((done) => setTimeout(done, ms));

async function main() {
  const news = request(500);
  await request(200);
  console.log('user');
  await news;
  console.log('feed');
  await request(300);
  console.log('ads');
}
main();
