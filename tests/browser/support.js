// A real server and a real Chromium. LOOPQUIZ and CHROMIUM name other binaries than the usual ones.
import assert from 'node:assert/strict';
import { execFileSync, spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { after } from 'node:test';
import { fileURLToPath } from 'node:url';
import axe from 'axe-core';
import { chromium } from 'playwright-core';

const BINARY = process.env.LOOPQUIZ ?? fileURLToPath(new URL('../../target/debug/loopquiz', import.meta.url));

export const PHONE = {
  viewport: { width: 360, height: 640 },
  hasTouch: true,
  isMobile: true,
};
export const LAPTOP = { viewport: { width: 1280, height: 800 } };

export async function startSite() {
  const data = mkdtempSync(join(tmpdir(), 'loopquiz-'));
  let server;
  async function start(address) {
    server = spawn(BINARY, ['--listen', address, '--data', data], {
      stdio: ['ignore', 'pipe', 'inherit'],
      env: { ...process.env, RUST_LOG: 'error' },
    });
    const [banner] = await once(server.stdout, 'data');
    return String(banner).match(/http:\S+/g);
  }
  async function stop() {
    server.kill('SIGKILL');
    await once(server, 'exit');
  }
  const [url, setUpLink] = await start('127.0.0.1:0');
  const browser = await chromium.launch({
    executablePath:
      process.env.CHROMIUM ??
      execFileSync('sh', ['-c', 'command -v chromium'], {
        encoding: 'utf8',
      }).trim(),
    args: ['--disable-background-networking'],
  });
  const problems = [];
  after(async () => {
    await browser.close();
    await stop();
    rmSync(data, { recursive: true });
    assert.deepEqual(problems, []);
  });

  return {
    setUpLink,
    api: async (path) => (await fetch(`${url}/api/v1${path}`)).json(),
    restart: () => stop().then(() => start(new URL(url).host)),
    async visit(path, options) {
      const page = await (await browser.newContext({ baseURL: url, locale: 'uk', ...options })).newPage();
      page.on('pageerror', (error) => problems.push(error.message));
      page.on(
        'console',
        (message) => message.text().includes('Content Security Policy') && problems.push(message.text()),
      );
      await page.goto(path);
      return page;
    },
  };
}

export const chip = (page, text) =>
  page.locator('.pool').getByRole('button', { name: text, exact: true, disabled: false }).first();
export const built = (page) => page.locator('.built .text').allTextContents();

/** Clicks something that loads a page, and waits for that page's scripts. */
export async function follow(page, selector, how = 'click') {
  await Promise.all([page.waitForEvent('load'), page.locator(selector).first()[how]()]);
}

export async function isRight(page) {
  return (await page.locator('.verdict').getAttribute('class')).includes('right');
}

export async function assertAccessible(page) {
  await page.evaluate(axe.source);
  const { violations } = await page.evaluate(() =>
    window.axe.run({
      preload: false,
      rules: { 'target-size': { enabled: true } },
    }),
  );
  const found = violations.map(({ id, nodes }) => `${id}: ${nodes[0].html} ${nodes[0].failureSummary}`);
  assert.deepEqual(found, [], page.url());
  assert.ok(
    await page.evaluate(() => document.documentElement.scrollWidth <= document.documentElement.clientWidth),
    `${page.url()} scrolls sideways`,
  );
}
