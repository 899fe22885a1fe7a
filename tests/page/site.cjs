// What the tests of the playground and of the lessons do to the site.
const assert = require("node:assert/strict");
const { after, test } = require("node:test");
const { launchBrowser, serveSite, watchForTroubles } = require("./browser.cjs");

/** @typedef {import("playwright-core").Page} Page */

const launch = launchBrowser();
const serve = serveSite();
after(async () => (await launch).close());

const PHONE = { viewport: { width: 375, height: 667 }, isMobile: true, hasTouch: true };
const OUTPUT = "main:not([hidden]) .output";

/**
 * A test in a fresh profile, with a page that has loaded nothing yet. It also fails on any trouble in the browser.
 * @param {string} name
 * @param {(page: Page, address: string) => Promise<void>} check
 * @param {import("playwright-core").BrowserContextOptions} options
 */
function siteTest(name, check, options = {}) {
  test(name, async (t) => {
    const context = await (await launch).newContext({ viewport: { width: 1280, height: 720 }, ...options });
    t.after(() => context.close());
    const troubles = watchForTroubles(context, await serve);
    await check(await context.newPage(), await serve);
    assert.deepEqual(troubles, []);
  });
}

/** Waits until nothing is running. @param {Page} page */
async function settle(page) {
  await page.waitForSelector(`${OUTPUT}:not([aria-busy=true])`);
}

/** @param {Page} page @param {string} name */
function button(page, name) {
  return page.getByRole("button", { name, exact: true }).first();
}

/** Presses a button, and waits for what it starts. @param {Page} page @param {string} name */
async function press(page, name) {
  await button(page, name).click();
  await settle(page);
}

/** @param {Page} page @param {string} label */
function editor(page, label = "Query") {
  return page.getByRole("textbox", { name: label, exact: true });
}

/** Replaces an editor's text. @param {Page} page @param {string} sql @param {string} [label] */
async function write(page, sql, label) {
  await editor(page, label).press("Control+a");
  await page.keyboard.insertText(sql);
}

/** The output's rows, with their cells joined by spaces. @param {Page} page @param {string} within */
function rows(page, within = "") {
  return page.$$eval(`${OUTPUT} ${within} tbody tr`, (lines) =>
    lines.map((line) => [...line.querySelectorAll("td")].map((cell) => cell.textContent).join(" ")),
  );
}

/** @param {Page} page */
function output(page) {
  return page.innerText(OUTPUT);
}

/** The frame of the trace, once it is drawn. @param {Page} page */
async function traceFrame(page) {
  const frame = page.frameLocator("dialog iframe");
  await frame.locator("main h2").waitFor();
  return frame;
}

/** @param {Page} page */
async function assertFitsWidth(page) {
  assert.equal(await page.evaluate(() => document.documentElement.scrollWidth), page.viewportSize()?.width);
}

module.exports = { assertFitsWidth, button, editor, output, PHONE, press, rows, settle, siteTest, traceFrame, write };
