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
import { startProxy } from './proxy.js';

const BINARY = process.env.LOOPQUIZ ?? fileURLToPath(new URL('../../target/debug/loopquiz', import.meta.url));

export const PHONE = {
  viewport: { width: 360, height: 640 },
  hasTouch: true,
  isMobile: true,
};
export const LAPTOP = { viewport: { width: 1280, height: 800 } };

export const PASSWORD = 'correct horse';

/** Starts a server with no data. If it `isSlow`, the browser reaches it through the proxy. */
export async function startSite({ isSlow = false } = {}) {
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
  const proxy = isSlow ? await startProxy(url) : undefined;
  const baseURL = proxy?.url ?? url;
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
    proxy?.close();
    await stop();
    rmSync(data, { recursive: true });
    assert.deepEqual(problems, []);
  });

  return {
    proxy,
    setUpLink: new URL(setUpLink).pathname,
    api: async (path) => (await fetch(`${url}/api/v1${path}`)).json(),
    stop,
    start: () => start(new URL(url).host),
    restart: () => stop().then(() => start(new URL(url).host)),
    /** Opens a page in a browser of its own, with no cookies. */
    async visit(path, options) {
      const context = await browser.newContext({ baseURL, locale: 'uk', ...options });
      context.on('weberror', (failure) => problems.push(failure.error().message));
      context.on('console', (message) => {
        if (message.text().includes('Content Security Policy')) problems.push(message.text());
      });
      const page = await context.newPage();
      await page.goto(path);
      return page;
    },
  };
}

/** Opens a page in another tab of the same browser. */
export async function openTab(page, path) {
  const tab = await page.context().newPage();
  await tab.goto(path);
  return tab;
}

export const button = (name) => `role=button[name="${name}"]`;
export const link = (name) => `role=link[name="${name}"]`;
export const pathOf = (page) => new URL(page.url()).pathname;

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
