// An exam's open page: its clock, a pause, a second tab, and a change that comes too late.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { makeClass, placeLines, problemOf, sendCredentials, waitUntilSaved } from './school.js';
import {
  LAPTOP,
  PASSWORD,
  PHONE,
  assertAccessible,
  built,
  button,
  follow,
  link,
  openTab,
  pathOf,
  startSite,
} from './support.js';

const PROGRAM = "setTimeout(() => console.log('c'));\nprocess.nextTick(() => console.log('b'));\nconsole.log('a');";

const site = await startSite();
const admin = await site.visit(site.setUpLink, LAPTOP);
await sendCredentials(admin, 'викладач');
const classPath = await makeClass(admin, 'КН-21');

const learner = await site.visit(new URL(await admin.inputValue('input[readonly]')).pathname, PHONE);
await learner.fill('#name', 'Ярош Олена');
await learner.fill('#login', 'олена');
await learner.fill('#password', PASSWORD);
await follow(learner, 'form:has(#name) .primary');

/** Publishes an exam of 30 minutes with withheld results, and opens its one question for the learner. */
async function startExam(title) {
  await admin.goto('/teach');
  await admin.fill('#source', PROGRAM);
  await follow(admin, button('Створити вправу'));
  await follow(admin, button('Опублікувати'));
  const exercise = pathOf(admin).split('/').pop();

  await admin.goto(`${classPath}/assignments/new`);
  await admin.fill('#title', title);
  await admin.fill('#minutes', '30');
  await admin.selectOption('#withholds_feedback', 'true');
  assert.equal(await admin.isVisible('#most_tries'), false);
  await admin.$$eval('.shelf', (shelves) => shelves.forEach((shelf) => (shelf.open = true)));
  await admin.check(`[name=exercise][value="${exercise}"]`);
  await follow(admin, button('Опублікувати'));

  const list = `/assignments/${pathOf(admin).split('/').pop()}`;
  await learner.goto(list);
  await follow(learner, button('Почати'));
  return { list, question: pathOf(learner) };
}

const whatCounts = (page, which) => page.locator(`[data-will-count=${which}]`).waitFor();

test('the clock of an open page follows added minutes', async () => {
  await startExam('Додані хвилини');
  await admin.fill('.add-minutes [name=minutes]', '15');
  await follow(admin, button('Додати хвилини всім'));
  await assertAccessible(admin);
  await learner.locator('.exam-bar', { hasText: /\b44:\d\d/ }).waitFor();
});

test('a pause takes the question off an open page, and the answer is there afterwards', async () => {
  const { list, question } = await startExam('Тривога');
  await placeLines(learner, 2);
  await waitUntilSaved(learner);
  const lines = await built(learner);

  await follow(admin, button('Призупинити для всіх'));
  await learner.waitForURL(list);
  await learner.getByText('Викладач призупинив завдання').waitFor();
  await assertAccessible(learner);

  await follow(admin, button('Продовжити для всіх'));
  await learner.locator(`a.primary[href="${question}"]`).waitFor();
  await learner.goto(question);
  assert.deepEqual(await built(learner), lines);
});

test('the page says which answer will count', async () => {
  await startExam('Що зарахують');
  await whatCounts(learner, 'nothing');
  await placeLines(learner, 3);
  await whatCounts(learner, 'this');
  await assertAccessible(learner);
});

test('a click in a stale tab replaces nothing until the learner chooses', async () => {
  const { question } = await startExam('Дві вкладки');
  const staleTab = await openTab(learner, question);
  await placeLines(learner, 3);
  await whatCounts(learner, 'this');
  await learner.waitForLoadState('networkidle');
  await waitUntilSaved(learner);
  const lines = await built(learner);

  await placeLines(staleTab, 1);
  await staleTab.locator('#newer').waitFor();
  await assertAccessible(staleTab);
  await follow(staleTab, link('Залишити збережену'));
  assert.deepEqual(await built(staleTab), lines);
  await staleTab.close();
});

test('a change made after the work was handed in elsewhere is reported as not counted', async () => {
  const { list } = await startExam('Запізно');
  // Else the page might learn of the end from its clock first.
  await learner.route('**/clock', (route) => route.abort());
  const otherTab = await openTab(learner, list);
  await follow(otherTab, button('Здати роботу достроково'));
  await follow(otherTab, 'main form .primary, main form .danger');
  await otherTab.close();

  await placeLines(learner, 1);
  await learner.waitForURL((url) => url.pathname === list);
  assert.match(await problemOf(learner), /не зараховано/);
});
