import assert from 'node:assert/strict';
import { test } from 'node:test';
import { LAPTOP, PHONE, assertAccessible, built, chip, follow, isRight, startSite } from './support.js';

const site = await startSite();

/** The labels of a two-line exercise, in the order of its source: the timeout's, then the immediate's. */
async function labels(exercise, lang) {
  const { code } = await site.api(`/exercises/${exercise}?lang=${lang}`);
  return ['setTimeout', 'setImmediate'].map((call) => code.split(call)[1].split("'")[1]);
}

test('on a phone, a guest answers, signs up, switches language, wins a race and keeps the progress', async () => {
  const page = await site.visit('/exercises/pair-inside-read', PHONE);
  for (const line of (await labels('pair-inside-read', 'uk')).reverse()) await chip(page, line).tap();
  await follow(page, '#check', 'tap');
  assert.match(await page.textContent('.verdict'), /лише один/);

  await follow(page, 'main a[href^="/sign-up"]', 'tap');
  await page.fill('#login', 'Мар’яна');
  await page.fill('#password', 'довгий пароль');
  await follow(page, '.account .primary', 'tap');
  assert.ok(await isRight(page), 'signing up leads back to the result');

  const [inUkrainian, inRussian] = [await labels('top-level-pair', 'uk'), await labels('top-level-pair', 'ru')];
  await page.goto('/exercises/top-level-pair');
  await chip(page, inUkrainian[0]).tap();
  await follow(page, '.languages [lang=ru]', 'tap');
  assert.deepEqual(await built(page), [inRussian[0]]);
  await chip(page, inRussian[1]).tap();
  await follow(page, '#check', 'tap');
  assert.match(await page.textContent('.verdict'), /гонка/);
  assert.equal(await page.locator('.orders .terminal').count(), 2);

  await follow(page, '.sections a[href="/progress"]', 'tap');
  await site.restart();
  await page.reload();
  assert.equal(await page.getAttribute('html', 'lang'), 'ru');
  assert.equal(await page.textContent('.account-link span'), 'Мар’яна');
  assert.equal(await page.locator('.course-map .solved').count(), 2);
  await assertAccessible(page);
});

test('a 15-line program stays in view on a phone while its lines are placed', async () => {
  const page = await site.visit('/exercises/fifteen-lines', PHONE);
  assert.equal(await page.locator('.line').count(), 15);
  const codeIsInView = () =>
    page.$$eval('.line', (rows) =>
      rows.every((row) => {
        const { left, top, width, height } = row.getBoundingClientRect();
        return row.contains(document.elementFromPoint(left + width / 2, top + height / 2));
      }),
    );
  while (await page.locator('.pool button:enabled').count()) {
    await page.locator('.pool button:enabled').first().tap();
    assert.ok(await codeIsInView());
  }
  await page.locator('#check').scrollIntoViewIfNeeded();
  assert.ok((await page.evaluate(() => scrollY)) > 0 && (await codeIsInView()));
});

test('an order is built by keyboard and by dragging, undone, and kept across a reload', async () => {
  const page = await site.visit('/exercises/fifteen-lines', LAPTOP);
  const [a, b, c, d] = await page.locator('.pool button').allTextContents();
  await chip(page, a).focus();
  for (const key of ['Enter', 'ArrowRight', 'Space']) await page.keyboard.press(key);
  assert.deepEqual(await built(page), [a, c]);

  await chip(page, b).dragTo(page.locator('.built li').first(), {
    targetPosition: { x: 90, y: 3 },
  });
  assert.deepEqual(await built(page), [b, a, c]);
  await page
    .locator('.built .grip')
    .first()
    .dragTo(page.locator('.built li').last(), {
      targetPosition: { x: 20, y: 30 },
    });
  assert.deepEqual(await built(page), [a, c, b]);
  await page.locator('.built [value^="up:"]').last().press('Enter');
  await page.locator('.built [value^="remove:"]').first().press('Enter');
  assert.deepEqual(await built(page), [b, c]);

  await page.keyboard.press('Control+z');
  await page.click('[value=undo]');
  await chip(page, d).click();
  await page.reload();
  assert.deepEqual(await built(page), [a, c, b, d]);
});

test('with JavaScript off, an order is built and stepped through', async () => {
  const page = await site.visit('/exercises/top-level-pair', {
    ...LAPTOP,
    javaScriptEnabled: false,
  });
  for (const selector of [
    '.pool button:enabled',
    '[value=undo]',
    '.pool button:enabled',
    '.pool button:enabled',
    '#check',
  ])
    await follow(page, selector);
  assert.ok(await isRight(page));
  await follow(page, '.to-steps');
  await follow(page, '[data-go=forward]');
  assert.match(await page.textContent('[data-frame]:visible'), /setTimeout/);
  assert.equal(await page.locator('.waiting:visible').count(), 1);
});

test('the other pages are accessible at both sizes and in both themes', async () => {
  for (const options of [PHONE, { ...LAPTOP, colorScheme: 'dark', locale: 'ru' }]) {
    const page = await site.visit('/', options);
    for (const path of [
      '/',
      '/lessons/next-tick',
      '/lessons/phases',
      '/progress',
      '/sign-up',
      '/nowhere',
      '/playground',
    ]) {
      await page.goto(path);
      await page.$$eval('details', (all) => all.forEach((details) => (details.open = true)));
      await assertAccessible(page);
    }
    await page.fill('#source', 'alert(1)');
    await follow(page, '#run');
    await assertAccessible(page);
    await follow(page, '[value^="repair:"]');
    assert.equal(await page.textContent('.orders samp'), '1');
    await assertAccessible(page);
  }
  await assertAccessible(await site.visit('/', { ...PHONE, locale: 'de' }));
});
