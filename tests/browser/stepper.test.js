import assert from 'node:assert/strict';
import { test } from 'node:test';
import { LAPTOP, PHONE, assertAccessible, built, chip, follow, startSite } from './support.js';

const site = await startSite();

const printed = (page) => page.locator('.printed li:visible samp').allTextContents();
const step = async (page) => Number(await page.getAttribute('.stepper', 'data-step'));

test("by keyboard, it plays the learner's own order, and the other branch of the race", async () => {
  const page = await site.visit('/exercises/top-level-pair', {
    ...LAPTOP,
    colorScheme: 'dark',
  });
  for (const line of await page.locator('.pool button').allTextContents()) await chip(page, line).click();
  const own = await built(page);
  await follow(page, '#check');
  await follow(page, '.to-steps');

  await page.keyboard.press('End');
  assert.deepEqual(await printed(page), own);
  await page.keyboard.press('Home');
  assert.deepEqual(await printed(page), []);
  await page.keyboard.press('ArrowRight');
  assert.match(await page.textContent('.line.current'), /setTimeout/);
  assert.match(await page.textContent('dd.q-timers .waiting:visible'), /setTimeout/);
  await page.keyboard.press('ArrowLeft');
  assert.equal(await page.locator('.waiting:visible').count(), 0);

  await page.keyboard.press('Space');
  await page.waitForSelector('.fork:visible');
  assert.equal(
    await page.textContent('[data-go=play]'),
    await page.getAttribute('[data-go=play]', 'data-play'),
    'playing stops at the race',
  );
  await assertAccessible(page);
  const atFork = await step(page);
  await page.locator('.fork:visible a:not([aria-current])').press('Enter');
  await page.waitForSelector(`.fork a[aria-current]:has-text("${own[1]}")`);
  assert.equal(await step(page), atFork);
  await page.keyboard.press('End');
  assert.deepEqual(await printed(page), own.toReversed());
});

test('after a wrong answer it opens where that went wrong, and fits a phone', async () => {
  const page = await site.visit('/exercises/fifteen-lines', PHONE);
  const { code } = await site.api('/exercises/fifteen-lines?lang=uk');
  const [first, tooSoon] = [code.split("'").at(-2), code.split('setTimeout')[1].split("'")[1]];
  for (const line of [first, tooSoon]) await chip(page, line).tap();
  await follow(page, '#check', 'tap');
  await follow(page, 'a[href$="/steps"]', 'tap');

  assert.deepEqual(await printed(page), [first]);
  assert.equal(await page.textContent('.mistake:visible code'), tooSoon);
  const [machine, remote, lines] = await Promise.all(
    ['.machine', '.remote', '.lines'].map((part) => page.locator(part).boundingBox()),
  );
  assert.ok(lines.y >= 0 && machine.y + machine.height <= remote.y && remote.y + remote.height <= 641);
  await assertAccessible(page);
});

test("under a lesson's example it opens in place", async () => {
  const page = await site.visit('/lessons/phases', LAPTOP);
  await page.locator('.example summary').first().click();
  const output = await page.locator('.example').first().locator('.orders samp').allTextContents();
  await page.locator('.to-steps').first().click();
  await page.waitForSelector('.example .stepper');
  await page.keyboard.press('End');
  assert.deepEqual(await printed(page), output);
  await assertAccessible(page);
});
