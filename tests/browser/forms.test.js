// Behind a slow proxy: double clicks, stale tabs, the addresses of results, confirmations and private pages.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import {
  assign,
  enrol,
  fillNewClass,
  makeClass,
  problemOf,
  signUp,
  startDraft,
  startSchool,
  waitUntilSaved,
} from './school.js';
import { LAPTOP, PASSWORD, assertAccessible, button, follow, link, openTab, pathOf } from './support.js';

const { site, admin } = await startSchool();
const classPath = await makeClass(admin, 'КН-21');
await enrol(admin, classPath, ['Ярош Олена']);

const SAVE = button('Зберегти');
const shownCodes = (page) => page.locator('.codes .code-word').allTextContents();

/** Clicks twice, 150 ms apart. The page keeps the time, so a busy test cannot stretch the gap. */
async function clickTwice(page, selector) {
  const click = page.locator(selector).evaluate((target) => {
    target.click();
    setTimeout(() => target.click(), 150);
  });
  await Promise.all([page.waitForEvent('load'), click]);
}

/** Whether a first-login code or a reset link still leads to choosing a password. */
async function leadsToPassword(address) {
  const page = await site.visit(address, LAPTOP);
  const hasField = await page.isVisible('[autocomplete=new-password]');
  await page.context().close();
  return hasField;
}

/** Checks that `read` gives the same after a reload, after Back, and in the other language. */
async function assertResultStays(page, read) {
  const result = await read();
  await page.reload();
  assert.deepEqual(await read(), result, 'after a reload');
  await follow(page, '.brand');
  await page.goBack();
  assert.deepEqual(await read(), result, 'after Back');
  for (const lang of ['ru', 'uk']) {
    await follow(page, `.languages [lang=${lang}]`);
    assert.equal(await page.getAttribute('html', 'lang'), lang);
    assert.deepEqual(await read(), result, `in ${lang}`);
  }
}

test('a double click signs up, and leaves the user signed in', async () => {
  const page = await site.visit('/sign-up', LAPTOP);
  await page.fill('#login', 'двічі');
  await page.fill('#password', PASSWORD);
  await clickTwice(page, '.account .primary');
  assert.equal(await page.textContent('.account-link span'), 'двічі');
  assert.equal(await page.locator('main [role=alert]').count(), 0);
});

test('a double click makes one class', async () => {
  await fillNewClass(admin, 'Одна група');
  await clickTwice(admin, button('Створити групу'));
  assert.match(pathOf(admin), /^\/teach\/classes\/\d+$/);
  await admin.goto('/teach');
  assert.equal(await admin.getByRole('link', { name: 'Одна група' }).count(), 1);
  assert.equal(await admin.inputValue('#name'), '', 'a form that was carried out leaves no draft');
});

test('an extension saved in an old tab keeps a mark given by hand', async () => {
  const sitting = `${await assign(admin, classPath, 'Дві вкладки')}/members/1`;
  await admin.goto(sitting);
  const oldTab = await openTab(admin, sitting);
  await admin.locator('[name=given]').first().fill('0,5');
  await follow(admin, SAVE);
  await oldTab.fill('#until', '2099-01-01T10:00');
  await follow(oldTab, SAVE);
  await oldTab.close();

  await admin.goto(sitting);
  assert.equal(await admin.locator('[name=given]').first().inputValue(), '0,5');
  assert.equal(await admin.inputValue('#until'), '2099-01-01T10:00');
});

test('a title saved in an old tab does not bring a dropped question back', async () => {
  const plan = `${await assign(admin, classPath, 'Стара назва')}/edit`;
  await admin.goto(plan);
  const oldTab = await openTab(admin, plan);
  await admin.locator('[name=dropped]').first().check();
  await follow(admin, SAVE);
  await oldTab.fill('#title', 'Нова назва');
  // The draft that a reload restores must still be an edit of what the tab first saw.
  await oldTab.reload();
  await follow(oldTab, SAVE);
  await oldTab.close();

  await admin.goto(plan);
  assert.equal(await admin.inputValue('#title'), 'Нова назва');
  assert.equal(await admin.locator('[name=dropped]').first().isChecked(), true);
});

test('Back to a saved form shows what is stored now, so saving it again undoes nothing', async () => {
  const plan = `${await assign(admin, classPath, 'Назад')}/edit`;
  await admin.goto(plan);
  await admin.locator('[name=dropped]').first().check();
  await follow(admin, SAVE);
  const otherTab = await openTab(admin, plan);
  await otherTab.locator('[name=dropped]').first().uncheck();
  await follow(otherTab, SAVE);
  await otherTab.close();

  await admin.goBack();
  assert.equal(await admin.locator('[name=dropped]').first().isChecked(), false);
});

test('a field changed in two tabs is overwritten only after a warning', async () => {
  const settings = `${await makeClass(admin, 'Спірна')}/settings`;
  await admin.goto(settings);
  const oldTab = await openTab(admin, settings);
  await admin.fill('#name', 'Перша');
  await follow(admin, SAVE);
  await oldTab.fill('#name', 'Друга');
  await follow(oldTab, SAVE);
  assert.match(await problemOf(oldTab), /Нічого не збережено/);
  assert.equal(await oldTab.inputValue('#name'), 'Друга');
  await admin.reload();
  assert.equal(await admin.inputValue('#name'), 'Перша');

  await follow(oldTab, SAVE);
  await oldTab.close();
  await admin.reload();
  assert.equal(await admin.inputValue('#name'), 'Друга');
});

test('the editor in an old tab saves over a newer draft only when told to', async () => {
  const draft = await startDraft(admin);
  const oldTab = await openTab(admin, draft);
  await admin.fill('#title_uk', 'Перша');
  await waitUntilSaved(admin);
  await oldTab.fill('#title_uk', 'Друга');
  await oldTab.locator('[value=overwrite]').waitFor();
  await admin.reload();
  assert.equal(await admin.inputValue('#title_uk'), 'Перша');

  await follow(oldTab, '[value=overwrite]');
  await oldTab.close();
  await admin.reload();
  assert.equal(await admin.inputValue('#title_uk'), 'Друга');
});

test('first-login codes stay through a reload, Back and the language switch', async () => {
  await enrol(admin, classPath, ['Ґалаґан Марко', 'Шевчук Ірина']);
  const codes = await shownCodes(admin);
  assert.equal(codes.length, 2);
  await assertResultStays(admin, () => shownCodes(admin));
  assert.ok(await leadsToPassword(`/join?code=${codes[0]}`));
});

test('a reset link stays, and still works, after a reload, Back and the language switch', async () => {
  await signUp(site, 'забудько');
  await admin.goto('/admin/users');
  await follow(admin, link('забудько'));
  await follow(admin, '[value=reset]');
  const resetLink = await admin.inputValue('#link');
  await assertResultStays(admin, () => admin.inputValue('#link'));
  assert.ok(await leadsToPassword(resetLink));
});

test('issuing all codes anew asks first, and only a yes voids the old ones', async () => {
  const ownClass = await makeClass(admin, 'Нові коди');
  await enrol(admin, ownClass, ['Бондар Тарас']);
  const [oldCode] = await shownCodes(admin);
  await admin.goto(`${ownClass}/members`);
  await follow(admin, button('Видати нові коди'));
  assert.equal(await admin.textContent('h1'), 'Ви впевнені?');
  await assertAccessible(admin);
  await follow(admin, link('Скасувати'));
  assert.ok(await leadsToPassword(`/join?code=${oldCode}`));

  await follow(admin, button('Видати нові коди'));
  await follow(admin, '[name=confirms]');
  const [newCode] = await shownCodes(admin);
  assert.ok(await leadsToPassword(`/join?code=${newCode}`));
  assert.equal(await leadsToPassword(`/join?code=${oldCode}`), false);
});

test('after signing out, Back shows nothing of the account', async () => {
  const page = await signUp(site, 'попередник');
  await page.goto('/progress');
  await follow(page, '.account-link');
  assert.equal(await page.textContent('h1'), 'попередник');
  await follow(page, button('Вийти'));
  for (const expected of ['/sign-in', '/progress']) {
    await page.goBack();
    assert.equal(pathOf(page), expected);
    assert.doesNotMatch(await page.content(), /попередник/);
  }
});

test('a private page that the browser brings back from memory is loaded anew', async () => {
  const page = await signUp(site, 'сусід');
  await page.goto('/account');
  await follow(await openTab(page, '/account'), button('Вийти'));
  // Safari does this to a page that it was told not to store. Chromium does not, so the test raises the event.
  const comeBack = page.evaluate(() => dispatchEvent(new PageTransitionEvent('pageshow', { persisted: true })));
  await Promise.all([page.waitForEvent('load'), comeBack]);
  assert.equal(pathOf(page), '/sign-in');
});
