// app.mjs
import { readFile } from 'node:fs/promises';

await readFile(import.meta.filename);

setTimeout(() => console.log('timeout'), 0);
setImmediate(() => console.log('immediate'));
console.log('файл прочитан');
