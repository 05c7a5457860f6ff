// Each kind is answered wrongly, then rightly from what the last hint shows.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { LAPTOP, PHONE, assertAccessible, chip, follow, isRight, startSite } from './support.js';

const site = await startSite();
const exercises = await site.api('/exercises');

const shownOrders = (page) =>
  page.$$eval('.orders .terminal', (lists) =>
    lists.map((list) => [...list.querySelectorAll('samp')].map((line) => line.textContent)),
  );

async function selectEach(page, values) {
  for (const [index, select] of (await page.locator('[name=choice]').all()).entries())
    await select.selectOption(values(index));
}

/** For each kind: the lesson to take it from, a wrong answer, what to read from the full answer, and how to give that. */
const KINDS = {
  order: {
    lesson: 'phases',
    wrong: (page) => page.locator('.pool button').first().click(),
    read: shownOrders,
    async right(page, [lines]) {
      while (await page.locator('.built [value^="remove:"]').count()) await page.click('[value=undo]');
      for (const line of lines) await chip(page, line).click();
    },
  },
  type: {
    lesson: 'phases',
    async wrong(page) {
      assert.equal(await page.getAttribute('#text', 'autocapitalize'), 'none');
      await page.fill('#text', '?');
    },
    read: shownOrders,
    right: (page, [lines]) => page.fill('#text', ` ${lines.join(' \n\n')}\n`),
  },
  race: {
    lesson: 'timeout-vs-immediate',
    wrong: (page) => page.check('[value=race]'),
    read: shownOrders,
    async right(page, [lines]) {
      const pair = (await page.locator('.choices label:first-of-type code').allTextContents()).map((line) =>
        lines.indexOf(line),
      );
      await page.check(`[value=${pair.length ? ['first', 'second'][Number(pair[0] > pair[1])] : 'guaranteed'}]`);
    },
  },
  select: {
    lesson: 'phases',
    async wrong(page) {
      for (const box of await page.locator('[name=choice]').all()) await box.check();
    },
    read: shownOrders,
    async right(page, orders) {
      for (const option of await page.locator('.choices label').all()) {
        const lines = String(await option.locator('samp').allTextContents());
        await option.locator('input').setChecked(orders.map(String).includes(lines));
      }
    },
  },
  queues: {
    lesson: 'phases',
    wrong: (page) => selectEach(page, () => 'close'),
    read: (page) =>
      page.$$eval('.orders > :first-child li', (lines) => lines.map((line) => line.className.replace('q-', ''))),
    right: (page, queues) => selectEach(page, (index) => queues[index]),
  },
  timing: {
    lesson: 'phases',
    wrong: (page) => page.fill('#time', '7'),
    read: async (page) => (await page.textContent('.verdict')).match(/\d+(?=\sмс)/g).at(-1),
    right: (page, ms) => page.fill('#time', ms),
  },
  fix: {
    lesson: 'timeout-vs-immediate',
    wrong() {},
    read: (page) => page.locator('.task .line').allTextContents(),
    async right(page, solution) {
      for (const select of await page.locator('[name=choice]').all()) {
        const label = await select.evaluate((element, code) => {
          const before = new Range();
          before.setStart(element.closest('.line'), 0);
          before.setEndBefore(element);
          const texts = [...element.options].map((option) => option.text).sort((a, b) => b.length - a.length);
          const number = [...element.closest('.lines').children].indexOf(element.closest('.line'));
          return texts.find((text) => code[number].startsWith(text, String(before).length));
        }, solution);
        await select.selectOption({ label });
      }
    },
  },
};

for (const [index, [kind, { lesson, wrong, read, right }]] of Object.entries(KINDS).entries()) {
  test(`the kind "${kind}" is answered wrongly and rightly`, async () => {
    const { id } = exercises.find((exercise) => exercise.kind === kind && exercise.lesson === lesson);
    const page = await site.visit(
      `/exercises/${id}`,
      index % 2 ? { ...LAPTOP, locale: 'ru', colorScheme: 'dark' } : PHONE,
    );
    await wrong(page);
    await assertAccessible(page);
    await follow(page, '#check');
    assert.equal(await isRight(page), false);
    assert.equal(await page.locator('.orders').count(), 0, 'the answer is not shown before the hints');
    await assertAccessible(page);

    while (await page.locator('a[href^="?hint="]').count()) await follow(page, 'a[href^="?hint="]');
    await assertAccessible(page);
    const solution = await read(page);
    await follow(page, '.verdict .primary');
    await right(page, solution);
    await follow(page, '#check');
    assert.equal(await isRight(page), true);
    await assertAccessible(page);
  });
}
