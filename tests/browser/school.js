// The people, classes and assignments that the tests of forms start from. All are made through the pages.
import { LAPTOP, PASSWORD, button, follow, pathOf, startSite } from './support.js';

export const ADMIN = 'викладач';
export const PROGRAM = "console.log('start');\nsetTimeout(() => console.log('timer'), 0);";

/** Starts a site behind the slow proxy. `admin` is a page of its first account, which also teaches. */
export async function startSchool() {
  const site = await startSite({ isSlow: true });
  const admin = await site.visit(site.setUpLink, LAPTOP);
  await sendCredentials(admin, ADMIN);
  return { site, admin };
}

/** Fills in and sends the page's form of signing in or up. */
export async function sendCredentials(page, login, password = PASSWORD) {
  await page.fill('#login', login);
  await page.fill('#password', password);
  await follow(page, '.account .primary');
}

/** Returns a page of a new learner's browser. */
export async function signUp(site, login) {
  const page = await site.visit('/sign-up', LAPTOP);
  await sendCredentials(page, login);
  return page;
}

/** Returns a page of another browser, with a session of its own. */
export async function signIn(site, login) {
  const page = await site.visit('/sign-in', LAPTOP);
  await sendCredentials(page, login);
  return page;
}

export async function signOut(page) {
  await page.goto('/account');
  await follow(page, button('Вийти'));
}

export async function fillNewClass(page, name) {
  await page.goto('/teach');
  // Once there is a class, the form is folded.
  if (await page.isHidden('#new-class')) await page.click('details:has(#new-class) summary');
  await page.fill('#name', name);
}

/** Returns the class's path. */
export async function makeClass(page, name) {
  await fillNewClass(page, name);
  await follow(page, button('Створити групу'));
  return pathOf(page);
}

/** Ends on the page of first-login codes. */
export async function enrol(page, classPath, names) {
  await page.goto(`${classPath}/roster`);
  await page.fill('#text', names.join('\n'));
  await follow(page, button('Перевірити список'));
  await follow(page, button('Додати до групи'));
}

/** Publishes an assignment of two questions, and returns its path. */
export async function assign(page, classPath, title) {
  await page.goto(`${classPath}/assignments/new`);
  await page.fill('#title', title);
  await page.$$eval('.shelf', (shelves) => shelves.forEach((shelf) => (shelf.open = true)));
  await page.check('[name=exercise][value=top-level-pair]');
  await page.check('[name=exercise][value=fifteen-lines]');
  await follow(page, button('Опублікувати'));
  return pathOf(page);
}

/** Opens the editor on a new draft, and returns its path. */
export async function startDraft(page) {
  await page.goto('/teach');
  await page.fill('#source', PROGRAM);
  await follow(page, button('Створити вправу'));
  return pathOf(page);
}

/** Places the first free lines of an ordering exercise. */
export async function placeLines(page, count) {
  for (let placed = 0; placed < count; placed += 1) await page.locator('.pool button:enabled').first().click();
}

/** Puts a file of this size, made in the page, in a file field. */
export async function chooseFile(page, selector, megabytes) {
  const bytes = megabytes * 1024 * 1024;
  await page.locator(selector).evaluate((input, length) => {
    const transfer = new DataTransfer();
    transfer.items.add(new File([new Uint8Array(length)], 'course.zip'));
    input.files = transfer.files;
  }, bytes);
}

/** Waits until the page says that the server has all of its form. */
export const waitUntilSaved = (page) => page.locator('.saving:not(:empty)').waitFor();

/** The error that the server has put on the page. */
export const problemOf = (page) => page.textContent('main [role=alert]');
