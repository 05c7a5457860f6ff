// jobs.mjs
function plan(job) {
  process.nextTick(() => {
    console.log(job, 'tick');
  });
  queueMicrotask(() => {
    console.log(job, 'micro');
  });
}

setTimeout(() => plan('mail'), 0);
plan('upload');
