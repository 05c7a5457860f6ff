import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import { test } from 'node:test';
import {
  LAPTOP,
  PASSWORD,
  PHONE,
  assertAccessible,
  built,
  button,
  chip,
  follow,
  isRight,
  link,
  startSite,
} from './support.js';

const RACE = "setTimeout(() => console.log('timer'), 0);\nsetImmediate(() => console.log('immediate'));";
const site = await startSite();
let instructor, classPage, learners;

/** The rows of a workbook's first sheet, read without the library that wrote it. */
function rowsOf(file) {
  const script = `
import json, sys, zipfile, xml.etree.ElementTree as xml
book = zipfile.ZipFile(sys.argv[1])
texts = [''.join(item.itertext()) for item in xml.parse(book.open('xl/sharedStrings.xml')).getroot()]
value = lambda cell: texts[int(cell[0].text)] if cell.get('t') == 's' else float(cell[0].text)
print(json.dumps([[value(cell) for cell in row] for row in xml.parse(book.open('xl/worksheets/sheet1.xml')).findall('.//{*}row')]))`;
  return JSON.parse(execFileSync('python3', ['-c', script, file], { encoding: 'utf8' }));
}

async function assign(title, fill) {
  await instructor.goto(classPage);
  await follow(instructor, link('Нове завдання'));
  await instructor.locator('#title').fill(title);
  await fill();
  await assertAccessible(instructor);
  await follow(instructor, button('Опублікувати'));
}

test('from the set-up link to two different valid orders with full marks in the XLSX', async () => {
  instructor = await site.visit(site.setUpLink, { ...LAPTOP, timezoneId: 'Europe/Kyiv' });
  await instructor.getByLabel('Логін').fill('викладач');
  await instructor.getByLabel('Новий пароль').fill(PASSWORD);
  await follow(instructor, button('Зберегти й увійти'));

  await follow(instructor, button('Створити вправу'));
  await instructor.locator('#source').fill(RACE);
  await instructor.getByText('Перегони: 2 порядки').waitFor();
  await instructor.locator('#title_uk').fill('Хто перший');
  await instructor.locator('#prompt_uk').fill('Буває **по-різному**.');
  await instructor.locator('.rendered strong').waitFor();
  await instructor.reload();
  assert.equal(await instructor.locator('#title_uk').inputValue(), 'Хто перший');
  await assertAccessible(instructor);
  await follow(instructor, button('Опублікувати'));

  await instructor.goto('/teach');
  await instructor.getByLabel('Назва групи').fill('КН-21');
  assert.equal(await instructor.getByLabel('Часовий пояс').inputValue(), 'Europe/Kyiv');
  await follow(instructor, button('Створити групу'));
  classPage = instructor.url();
  await follow(instructor, link('Додати список'));
  await instructor.locator('#text').fill('Прізвище\tІм’я\nЯрош\tОлена\nҐалаґан\tМарко\nЗайвий\tРядок');
  await follow(instructor, button('Перевірити список'));
  await instructor.getByLabel('Зайвий Рядок').uncheck();
  await follow(instructor, button('Додати до групи'));
  const codes = await instructor.locator('.codes .code-word').allTextContents();
  await assertAccessible(instructor);
  await assign('Перегони', () => instructor.getByLabel('Хто перший').check());

  learners = [];
  for (const [index, order] of ['timer immediate', 'immediate timer'].entries()) {
    const learner = await site.visit('/join', { ...PHONE, locale: ['uk', 'ru'][index] });
    await learner.locator('#code').fill(codes[index]);
    await follow(learner, 'main .primary', 'tap');
    await learner.locator('#password').fill(PASSWORD);
    await follow(learner, 'main .primary', 'tap');
    await follow(learner, link('Перегони'), 'tap');
    await follow(learner, 'main .primary', 'tap');
    for (const line of order.split(' ')) await chip(learner, line).tap();
    await assertAccessible(learner);
    await follow(learner, '#check', 'tap');
    assert.ok(await isRight(learner));
    learners.push(learner);
  }

  await follow(instructor, link('Журнал'));
  const [download] = await Promise.all([instructor.waitForEvent('download'), instructor.click('text=XLSX')]);
  assert.equal(download.suggestedFilename(), 'КН-21.xlsx');
  assert.deepEqual(rowsOf(await download.path()), [
    ['Прізвище та ім’я', 'Логін', 'Перегони / 1', 'Разом / 1'],
    ['Ґалаґан Марко', 'Ґалаґан Марко', 1, 1],
    ['Ярош Олена', 'Ярош Олена', 1, 1],
  ]);
});

test('moves made while the connection is lost are saved when it returns, and survive a reload', async () => {
  await assign('Контрольна', async () => {
    await instructor.getByLabel('Хвилин на роботу').fill('20');
    await instructor.getByLabel('Результати').selectOption('true');
    await instructor.$$eval('.shelf', (shelves) => shelves.forEach((shelf) => (shelf.open = true)));
    await instructor.locator('[name=variant][value=next-tick]').check();
  });
  const [learner] = learners;
  await learner.goto('/');
  await follow(learner, link('Контрольна'));
  await follow(learner, button('Почати'));
  const question = learner.url();
  const place = () => learner.locator('.pool button:enabled').first().tap();
  const saved = () => learner.locator('.saving:not(:empty)').waitFor();
  await place();
  await saved();

  await learner.context().setOffline(true);
  await place();
  await learner.getByText('Не збережено').waitFor();
  await learner.locator('#check').dispatchEvent('click');
  await place();
  await learner.context().setOffline(false);
  await saved();
  const lines = await built(learner);
  await learner.goto(question);
  assert.deepEqual([await built(learner), lines.length], [lines, 3]);

  await learner.route('**/questions/*', (route) =>
    route.request().method() === 'POST' ? route.abort() : route.continue(),
  );
  await place();
  await learner.reload();
  await learner.unrouteAll();
  await saved();
  await learner.goto(question);
  assert.equal((await built(learner)).length, 4);
});

test('dropped files become drafts, and a selection becomes a slot', async () => {
  await instructor.goto('/teach');
  const files = await instructor.evaluateHandle((source) => {
    const transfer = new DataTransfer();
    for (const name of ['one.js', 'two.js']) transfer.items.add(new File([source], name));
    return transfer;
  }, RACE);
  await Promise.all([
    instructor.waitForEvent('load'),
    instructor.dispatchEvent('main', 'drop', { dataTransfer: files }),
  ]);
  await follow(instructor, link('two'));
  await instructor.getByLabel('Вид запитання').selectOption('fix');
  await instructor.locator('#source').evaluate((source) => source.setSelectionRange(0, 'setTimeout'.length));
  await instructor.click('#make-slot');
  await instructor.getByLabel('Варіанти фрагмента 1').fill('setTimeout\nprocess.nextTick');
  await instructor.locator('#target').fill('timer\nimmediate');
  await instructor.locator('.sample select').waitFor();
  await follow(instructor, button('Опублікувати'));
  assert.match(instructor.url(), /teach\/exercises\/x/);
  await assertAccessible(instructor);
  await follow(instructor, button('Додати до відкритого курсу'));
  await instructor.getByText('Вправа у відкритому курсі').waitFor();
});

test('the room sees its answers arrive, then the tally, then the stepper', async () => {
  await instructor.goto('/teach/exercises/pair-inside-read');
  await follow(instructor, button('Показати аудиторії'));
  const guest = await site.visit(await instructor.locator('.address a').getAttribute('href'), PHONE);
  await guest.locator('.pool button:enabled').first().tap();
  await follow(guest, '#check', 'tap');
  await instructor.getByText('1 відповідь').waitFor();
  for (const name of ['Показати відповіді', 'Показати правильну']) {
    await assertAccessible(instructor);
    await follow(instructor, button(name));
    await instructor.getByText('100%').waitFor();
  }
  await follow(instructor, link('Пройти покроково'));
  await instructor.locator('.stepper').waitFor();
});

test('the pages of instructors and of their learners are accessible, on a phone and in the dark too', async () => {
  const inClass = ['', '/members', '/members/1', '/gradebook', '/insight', '/settings', '/roster', '/assignments/1'];
  const paths = ['/teach', '/teach/bank', '/teach/lessons', '/teach/files', '/admin', '/admin/users', '/admin/users/2'];
  paths.push(...[...inClass, '/assignments/1/edit', '/assignments/1/members/1'].map((rest) => classPage + rest));
  const own = ['/', '/assignments/2', '/progress', '/practice', '/account', '/search?q=tick', '/cheat-sheet'];
  await instructor.setViewportSize(PHONE.viewport);
  for (const [index, path] of [...paths, ...own].entries()) {
    const page = own.includes(path) ? learners[0] : instructor;
    await page.emulateMedia({ colorScheme: index % 2 ? 'dark' : 'light' });
    await page.goto(path);
    await assertAccessible(page);
  }
});
