// Behind a slow proxy: what was typed survives, and returns only to whoever typed it.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import {
  ADMIN,
  assign,
  chooseFile,
  enrol,
  fillNewClass,
  makeClass,
  placeLines,
  problemOf,
  sendCredentials,
  signIn,
  signOut,
  signUp,
  startDraft,
  startSchool,
  waitUntilSaved,
} from './school.js';
import { LAPTOP, PASSWORD, built, button, follow, link, openTab, pathOf } from './support.js';

const { site, admin } = await startSchool();
const classPath = await makeClass(admin, 'КН-21');
await enrol(admin, classPath, ['Ярош Олена']);
await signUp(site, 'Марко');
await signUp(site, 'Ірина');

const EXERCISE = '/exercises/fifteen-lines';
const storageOf = (page) => page.evaluate(() => JSON.stringify([{ ...sessionStorage }, { ...localStorage }]));

/** Signs out in another tab, which leaves this page as it was. */
async function endSessionElsewhere(page) {
  const tab = await openTab(page, '/account');
  await follow(tab, button('Вийти'));
  await tab.close();
}

/** What a field of a page holds for a tab that has no draft of it. */
async function storedValue(page, path, selector) {
  const tab = await openTab(page, path);
  const value = await tab.inputValue(selector);
  await tab.close();
  return value;
}

test('a refused form keeps its fields, through the language switch too, and stores none of them', async () => {
  const sitting = `${await assign(admin, classPath, 'Помилка')}/members/1`;
  await admin.goto(sitting);
  const mark = admin.locator('[name=given]').first();
  await mark.fill('900');
  await admin.fill('#until', '2099-01-01T10:00');
  await follow(admin, button('Зберегти'));
  assert.match(await problemOf(admin), /максимальний бал/);
  assert.equal(await storedValue(admin, sitting, '#until'), '');

  await follow(admin, '.languages [lang=ru]');
  const problemInRussian = await problemOf(admin);
  await follow(admin, '.languages [lang=uk]');
  assert.match(problemInRussian, /больше баллов/);
  assert.equal(await mark.inputValue(), '900');
  assert.equal(await admin.inputValue('#until'), '2099-01-01T10:00');
});

test('a reload restores what was typed and chosen, and the user can discard it', async () => {
  await fillNewClass(admin, 'Недописана');
  await admin.selectOption('#time_zone', 'Asia/Tokyo');
  await admin.reload();
  assert.equal(await admin.inputValue('#name'), 'Недописана');
  assert.equal(await admin.inputValue('#time_zone'), 'Asia/Tokyo');
  await follow(admin, button('Скинути'));
  assert.equal(await admin.inputValue('#name'), '');
});

test("a page's second form keeps its refused text through the language switch", async () => {
  await admin.goto(`${classPath}/settings`);
  await admin.fill('#login', 'ніхто');
  await follow(admin, '[value=add-instructor]');
  await follow(admin, '.languages [lang=ru]');
  await follow(admin, '.languages [lang=uk]');
  assert.equal(await admin.inputValue('#login'), 'ніхто');
});

test('a reload of the editor shows the last save, not the form that was refused before it', async () => {
  await startDraft(admin);
  await admin.fill('#source', 'this is no program');
  await follow(admin, button('Опублікувати'));
  assert.ok(await problemOf(admin));
  await admin.fill('#source', "console.log('mended');");
  await waitUntilSaved(admin);
  await admin.reload();
  assert.equal(await admin.inputValue('#source'), "console.log('mended');");
});

test('text typed during a save is saved after a reload, with no false conflict', async () => {
  const draft = await startDraft(admin);
  const isSave = (request) => request.method() === 'POST';
  let saves = 0;
  // More is typed while the first save is on its way, and no later save gets through.
  await admin.route(draft, async (route) => {
    if (!isSave(route.request())) return route.continue();
    saves += 1;
    if (saves > 1) return route.abort();
    await admin.fill('#title_uk', 'Початок і кінець');
    return route.continue();
  });
  const secondSave = admin.waitForEvent('requestfailed', isSave);
  await admin.fill('#title_uk', 'Початок');
  await secondSave;
  await admin.reload();
  await admin.unrouteAll();
  await waitUntilSaved(admin);
  assert.equal(await storedValue(admin, draft, '#title_uk'), 'Початок і кінець');
});

test('the language switch keeps a pasted program, even beside a file that is too large to send', async () => {
  await admin.goto('/teach');
  await admin.fill('#source', '// вставлене');
  await chooseFile(admin, '#files', 9);
  await follow(admin, '.languages [lang=ru]');
  await follow(admin, '.languages [lang=uk]');
  assert.equal(await admin.inputValue('#source'), '// вставлене');
});

test('a reload in an exam shows the last save, not the answer from before a language switch', async () => {
  const ownClass = await makeClass(admin, 'Іспит');
  const page = await site.visit(await admin.inputValue('#link'), LAPTOP);
  await page.fill('#name', 'Мельник Софія');
  await sendCredentials(page, 'Софія');
  await assign(admin, ownClass, 'Контрольна');
  await page.goto('/');
  await follow(page, link('Контрольна'));
  await follow(page, 'main .primary');
  await placeLines(page, 1);
  await follow(page, '.languages [lang=ru]');
  await placeLines(page, 1);
  await waitUntilSaved(page);
  await page.reload();
  assert.equal((await built(page)).length, 2);
});

test('a half-built answer survives signing in from its exercise, with a wrong password on the way', async () => {
  const page = await site.visit(EXERCISE, LAPTOP);
  await placeLines(page, 2);
  const lines = await built(page);
  await follow(page, '.account-link');
  await sendCredentials(page, 'Марко', 'not the password');
  assert.match(await problemOf(page), /Неправильний логін або пароль/);
  await sendCredentials(page, 'Марко');
  assert.equal(pathOf(page), EXERCISE);
  assert.deepEqual(await built(page), lines);
});

test("an answer sent after the session ended waits for its account, and is no guest's", async () => {
  const page = await signIn(site, 'Марко');
  await page.goto(EXERCISE);
  await placeLines(page, 2);
  const lines = await built(page);
  await endSessionElsewhere(page);
  await follow(page, '#check');
  assert.equal(pathOf(page), '/sign-in');
  assert.match(await page.textContent('main'), /Сеанс завершився/);

  await sendCredentials(page, 'Марко');
  assert.deepEqual(await built(page), lines);
  await follow(page, '#check');
  assert.match(pathOf(page), /^\/attempts\//);
  assert.equal(await page.textContent('.account-link span'), 'Марко');
});

test("an account's unsent answer returns to that account alone", async () => {
  const page = await signIn(site, 'Марко');
  await page.goto(EXERCISE);
  await placeLines(page, 2);
  const lines = await built(page);
  await endSessionElsewhere(page);
  await follow(page, '#check');
  await sendCredentials(page, 'Ірина');
  assert.equal(pathOf(page), EXERCISE);
  assert.deepEqual(await built(page), [], 'for another account');

  await endSessionElsewhere(page);
  await page.goto(EXERCISE);
  assert.deepEqual(await built(page), [], 'for a guest');
  await page.goto('/sign-in');
  await sendCredentials(page, 'Марко');
  await page.goto(EXERCISE);
  assert.deepEqual(await built(page), lines);
});

test('signing out leaves no draft in the tab', async () => {
  const page = await signIn(site, 'Ірина');
  await page.goto('/playground');
  await page.fill('#source', '// моя таємниця');
  assert.match(await storageOf(page), /моя таємниця/);
  await signOut(page);
  assert.doesNotMatch(await storageOf(page), /моя таємниця/);
});

test('after signing out, Back shows no unsent answer', async () => {
  const exercises = await site.api('/exercises');
  const race = exercises.find(({ kind }) => kind === 'race');
  const page = await signIn(site, 'Ірина');
  await page.goto(EXERCISE);
  await placeLines(page, 2);
  await page.goto(`/exercises/${race.id}`);
  await page.check('[value=race]');
  await signOut(page);
  await page.goBack();
  await page.goBack();
  assert.equal(await page.isChecked('[value=race]'), false);
  await page.goBack();
  assert.equal(pathOf(page), EXERCISE);
  assert.deepEqual(await built(page), []);
});

test('a password is never kept, though the rest of its form is', async () => {
  await admin.goto(classPath);
  const page = await site.visit(await admin.inputValue('#link'), LAPTOP);
  async function assertOnlyPasswordIsGone(when) {
    assert.equal(await page.inputValue('#name'), 'Коваль Марко', when);
    assert.equal(await page.inputValue('#password'), '', when);
    const everything = [await page.content(), await storageOf(page), decodeURI(page.url())].join();
    assert.doesNotMatch(everything, /correct.horse/, when);
  }
  await page.fill('#name', 'Коваль Марко');
  await page.fill('#password', PASSWORD);
  await page.reload();
  await assertOnlyPasswordIsGone('after a reload');

  await sendCredentials(page, 'Марко');
  assert.match(await problemOf(page), /уже зайнято/);
  await assertOnlyPasswordIsGone('after an error');

  await page.fill('#password', PASSWORD);
  await follow(page, '.languages [lang=ru]');
  await assertOnlyPasswordIsGone('in the other language');
});

test('the editor saves again after signing in again in another tab', async () => {
  const page = await signIn(site, ADMIN);
  const draft = await startDraft(page);
  await endSessionElsewhere(page);
  await page.fill('#title_uk', 'Без сеансу');
  const opened = page.context().waitForEvent('page');
  await page.click('#alert-bar a');
  const tab = await opened;
  await tab.waitForLoadState();
  await sendCredentials(tab, ADMIN);
  await tab.close();

  // Under automation every tab has the focus all the time, so coming back raises no event by itself.
  await page.evaluate(() => dispatchEvent(new Event('focus')));
  await waitUntilSaved(page);
  assert.equal(await storedValue(page, draft, '#title_uk'), 'Без сеансу');
  assert.equal(await page.isVisible('#alert-bar'), false);
  await follow(page, button('Опублікувати'));
  assert.match(pathOf(page), /^\/teach\/exercises\//);
});

test('a preview keeps the edits of an assignment', async () => {
  const plan = `${await assign(admin, classPath, 'До перегляду')}/edit`;
  await admin.goto(plan);
  await admin.fill('#title', 'Після перегляду');
  await follow(admin, '[value=save-and-preview]');
  assert.match(pathOf(admin), /\/preview\/1$/);
  await admin.goBack();
  assert.equal(await admin.inputValue('#title'), 'Після перегляду');
  assert.equal(await storedValue(admin, plan, '#title'), 'Після перегляду');
});

test('a pasted list is still there on returning from its preview, by the link or by Back', async () => {
  await admin.goto(`${classPath}/roster`);
  await admin.fill('#text', 'Шевчук Ірина');
  await follow(admin, button('Перевірити список'));
  await admin.goBack();
  assert.equal(await admin.inputValue('#text'), 'Шевчук Ірина');
  await follow(admin, button('Перевірити список'));
  await follow(admin, '#enrol a');
  assert.equal(await admin.inputValue('#text'), 'Шевчук Ірина');
});

test('saying no to deleting an assignment keeps its edits', async () => {
  await admin.goto(`${await assign(admin, classPath, 'Майже видалене')}/edit`);
  await admin.fill('#title', 'Залишене');
  await follow(admin, '[value=delete]');
  await follow(admin, link('Скасувати'));
  assert.equal(await admin.inputValue('#title'), 'Залишене');
});

test('what was typed outlives a restart that loses the kept form', async () => {
  await admin.goto(`${classPath}/settings`);
  await admin.fill('#login', 'невідомий колега');
  await follow(admin, '[value=add-instructor]');
  assert.ok(await problemOf(admin));
  await site.restart();
  await admin.reload();
  assert.equal(await admin.inputValue('#login'), 'невідомий колега');
});

test("long typing in the editor is saved, and stays far below Safari's 100 changes of the address", async () => {
  const draft = await startDraft(admin);
  await admin.evaluate(() => {
    window.addressChanges = 0;
    for (const method of ['replaceState', 'pushState']) history[method] = () => (window.addressChanges += 1);
  });
  const text = 'Довгий текст умови. '.repeat(8).trim();
  await admin.locator('#prompt_uk').pressSequentially(text);
  await waitUntilSaved(admin);
  await admin.locator('#shown-prompt_uk').getByText(text).waitFor();
  assert.ok((await admin.evaluate(() => window.addressChanges)) < 10);
  assert.equal(await storedValue(admin, draft, '#prompt_uk'), text);
});
