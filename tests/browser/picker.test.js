// The questions that the assignment form offers follow its terms, without a reload.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { ADMIN, makeClass, sendCredentials } from './school.js';
import { PHONE, assertAccessible, button, follow, startSite } from './support.js';

const site = await startSite();

test('a time limit or withheld results bring personal variants to the top', async () => {
  const page = await site.visit(site.setUpLink, PHONE);
  await sendCredentials(page, ADMIN);
  await page.goto(`${await makeClass(page, 'КН-21')}/assignments/new`);
  async function assertOffers({ exam }) {
    assert.equal(await page.locator('#picker > #variants[open]:first-child').count(), exam ? 1 : 0);
    assert.equal(await page.isVisible('#picker [data-for-exam]'), exam);
  }

  await assertOffers({ exam: false });
  await page.fill('#minutes', '30');
  await assertOffers({ exam: true });
  await page.fill('#minutes', '');
  await assertOffers({ exam: false });
  await page.selectOption('#withholds_feedback', 'true');
  await assertOffers({ exam: true });

  await page.fill('#title', 'Контрольна');
  await page.click('summary:text("Гарантія чи перегони")');
  await page.check('[name=race_variant][value=thread-pool]');
  await page.reload();
  await assertOffers({ exam: true });
  assert.ok(await page.isVisible('[name=race_variant]:checked'));
  await assertAccessible(page);
  await follow(page, button('Опублікувати'));
  assert.match(await page.textContent('main'), /Файли та пул потоків, гарантія чи перегони/);
});
