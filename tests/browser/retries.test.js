// Behind a slow proxy: scripts try again while that can help, and stop when it cannot.
import assert from 'node:assert/strict';
import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { test } from 'node:test';
import {
  ADMIN,
  chooseFile,
  fillNewClass,
  placeLines,
  signIn,
  startDraft,
  startSchool,
  waitUntilSaved,
} from './school.js';
import { LAPTOP, PASSWORD, PHONE, button, follow, openTab } from './support.js';

const { site, admin } = await startSchool();
const { proxy } = site;

const alertSaying = (page, text) => page.locator('#alert-bar', { hasText: text }).waitFor();

test('a sign-up whose reply is lost is sent again, and signs the user in', async () => {
  const page = await site.visit('/sign-up', LAPTOP);
  await page.fill('#login', 'невдаха');
  await page.fill('#password', PASSWORD);
  proxy.dropNextReply(/^POST \/sign-up/);
  await follow(page, '.account .primary');
  assert.equal(proxy.count(/^POST \/sign-up/), 2);
  assert.equal(await page.textContent('.account-link span'), 'невдаха');
});

test('a class is made once, through a 502 and then a lost reply', async () => {
  await fillNewClass(admin, 'Одна група');
  proxy.failNext(/^POST \/teach\/classes/);
  proxy.dropNextReply(/^POST \/teach\/classes/);
  await follow(admin, button('Створити групу'));
  assert.equal(proxy.count(/^POST \/teach\/classes/), 3);
  await admin.goto('/teach');
  assert.equal(await admin.getByRole('link', { name: 'Одна група' }).count(), 1);
});

test('an answer sent while the server is down arrives once it is back', async () => {
  const page = await site.visit('/exercises/top-level-pair', LAPTOP);
  await placeLines(page, 2);
  await site.stop();
  try {
    await page.click('#check');
    await alertSaying(page, 'Сервер не відповідає');
  } finally {
    await site.start();
  }
  await page.locator('.verdict.right').waitFor();
});

test('the editor takes a save whose reply was lost for its own, and goes on saving', async () => {
  const draft = await startDraft(admin);
  const lost = proxy.dropNextReply(/^POST \/teach\/drafts/);
  await admin.fill('#title_uk', 'Початок');
  await lost;
  await admin.fill('#title_uk', 'Початок і кінець');
  await waitUntilSaved(admin);
  const tab = await openTab(admin, draft);
  assert.equal(await tab.inputValue('#title_uk'), 'Початок і кінець');
  await tab.close();
});

test("the editor's preview catches up after a 502", async () => {
  await startDraft(admin);
  const failed = proxy.failNext(/^GET \/teach\/drafts/);
  await admin.fill('#prompt_uk', '**Жирно**');
  await failed;
  await admin.locator('.rendered strong').waitFor();
});

test("the lecture screen and a voter's phone go on after a 502", async () => {
  await admin.goto('/teach/exercises/top-level-pair');
  await follow(admin, button('Показати аудиторії'));
  await proxy.failNext(/^GET \/teach\/rooms/);
  const voter = await site.visit(await admin.getAttribute('.address a', 'href'), PHONE);
  await placeLines(voter, 2);
  await follow(voter, '#check');
  await admin.getByText('1 відповідь').waitFor();

  await proxy.failNext(/^GET \/r\//);
  await follow(admin, button('Показати відповіді'));
  await follow(admin, button('Показати правильну'));
  await voter.getByRole('heading', { name: 'Правильно' }).waitFor();
  await voter.close();
});

/** Sends a file of this size as a course to import. */
async function upload(page, megabytes) {
  await chooseFile(page, '#file', megabytes);
  await page.click(button('Імпортувати'));
}

/** Checks that an upload ends in the error about its size, and returns how many times it was posted. */
async function postsOfRefusedUpload(megabytes) {
  const earlier = proxy.count(/^POST \/teach\/files/);
  await admin.goto('/teach/files');
  await upload(admin, megabytes);
  await alertSaying(admin, '8 МБ');
  assert.equal(await admin.locator('body.sending').count(), 0, 'the page has given up');
  return proxy.count(/^POST \/teach\/files/) - earlier;
}

test('an upload over 8 MB shows its error without being sent', async () => {
  assert.equal(await postsOfRefusedUpload(9), 0);
});

test('an upload that only its other fields take over 8 MB is refused by the server, and not sent again', async () => {
  assert.equal(await postsOfRefusedUpload(8), 1);
});

test('a large upload after the session ended stays chosen, and offers to sign in', async () => {
  const page = await signIn(site, ADMIN);
  await page.goto('/teach/files');
  await follow(await openTab(page, '/account'), button('Вийти'));
  await upload(page, 2);
  await page.locator('#alert-bar a[href="/sign-in"]').waitFor();
  assert.match(await page.inputValue('#file'), /course\.zip$/);
});

test('a file that has gone since it was chosen is asked for again, and the server is not blamed', async () => {
  const folder = mkdtempSync(join(tmpdir(), 'loopquiz-upload-'));
  const file = join(folder, 'course.zip');
  writeFileSync(file, 'soon gone');
  await admin.goto('/teach/files');
  await admin.setInputFiles('#file', file);
  rmSync(folder, { recursive: true });
  await admin.click(button('Імпортувати'));
  await alertSaying(admin, 'Виберіть його ще раз');
  assert.equal(await admin.locator('body.sending').count(), 0, 'the page has given up');
});
