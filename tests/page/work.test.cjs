// The playground never loses work: reloads, tabs, links, downloads, and storage that fails.
const assert = require("node:assert/strict");
const { execFileSync } = require("node:child_process");
const fs = require("node:fs");
const os = require("node:os");
const path = require("node:path");
const { gzipSync } = require("node:zlib");
const { button, editor, rows, settle, siteTest, write } = require("./site.cjs");

/** @typedef {import("playwright-core").Page} Page */

const skep = process.env.SKEP ?? path.resolve(__dirname, "../../build/skep");

/** @param {Page} page @param {string} address */
async function visit(page, address) {
  await page.goto(address);
  await settle(page);
  return page;
}

/** Waits for the editor to hold this. @param {Page} page @param {string} sql */
async function expectQuery(page, sql) {
  await editor(page).getByText(sql, { exact: true }).waitFor();
}

/** @param {Page} page */
async function linkOf(page) {
  await button(page, "Share").click();
  const link = await page.getByLabel("The link").inputValue();
  await page.keyboard.press("Escape");
  return link;
}

/** @param {Page} page @param {string} file */
async function openFile(page, file) {
  await button(page, "Open").click();
  const [chooser] = await Promise.all([page.waitForEvent("filechooser"), button(page, "From a file…").click()]);
  await chooser.setFiles(file);
}

siteTest("work survives a reload, and two tabs keep each other's changes", async (page, address) => {
  await write(await visit(page, address), "select 1");
  const other = await visit(await page.context().newPage(), address);
  await expectQuery(other, "select 1");
  await write(other, "select max(opens) from daily_counts");
  await expectQuery(page, "select max(opens) from daily_counts");
  await page.getByLabel("opens, row 1").fill("900");
  await other.close();
  await page.reload();
  await settle(page);
  assert.deepEqual(await rows(page), ["900"]);
});

siteTest("a tab that missed a change saves a copy", async (page, address) => {
  await page.addInitScript(() => addEventListener("storage", (event) => event.stopImmediatePropagation()));
  await visit(page, address);
  const other = await visit(await page.context().newPage(), address);
  await write(other, "select 'other'");
  await page.waitForFunction(() => JSON.stringify({ ...localStorage }).includes("'other'"));
  await write(page, "select 'asleep'");
  await Promise.all([page.reload(), other.reload()]);
  await expectQuery(page, "select 'asleep'");
  await expectQuery(other, "select 'other'");
});

siteTest("a link holds the work, and never overwrites one's own", async (page, address) => {
  await write(await visit(page, address), "select '北京', max(opens) from daily_counts");
  await page.getByLabel("opens, row 1").fill("900");
  const link = await linkOf(page);
  await page.getByLabel("opens, row 1").fill("1");
  await page.getByLabel("Title of this work").fill("Mine");
  await write(page, "select 'mine'");

  const other = await visit(await page.context().newPage(), link);
  assert.deepEqual(await rows(other), ["北京 900"]);
  await other.getByRole("link", { name: "Back to your own work" }).click();
  await expectQuery(other, "select 'mine'");
  await other.goBack();
  await other.getByText("This work came in a link").waitFor();
  await write(other, "select 'theirs, changed'");
  await other.waitForURL(address);
  await other.reload();
  await expectQuery(other, "select 'theirs, changed'");
  await button(other, "Open").click();
  await other.locator(".choice", { hasText: "Mine" }).click();
  await expectQuery(other, "select 'mine'");
});

siteTest("Back and Forward lead to the work that was open there", async (page, address) => {
  await write(await visit(page, address), "select 'mine'");
  await page.goto(await linkOf(page));
  await page.getByText("This work came in a link").waitFor();
  await write(page, "select 'copy'");
  await page.goBack();
  await expectQuery(page, "select 'mine'");
  await page.goForward();
  await expectQuery(page, "select 'copy'");
});

siteTest("saved work that is damaged opens as text", async (page, address) => {
  await write(await visit(page, address), "select 'precious'");
  await page.evaluate(() => {
    for (const [key, text] of Object.entries(localStorage)) localStorage.setItem(key, text.slice(0, -9));
  });
  await page.reload();
  assert.match(await editor(page).innerText(), /^-- This work is damaged[^]*select 'precious'/);
});

siteTest("a damaged or oversized link is refused, and one's own work stays", async (page, address) => {
  await write(await visit(page, address), "select 'mine'");
  const link = await linkOf(page);
  /** @param {string} json */
  const holding = (json) => `${address}#work=${gzipSync(json).toString("base64url")}`;
  const refusals = /** @type {const} */ ([
    [link.slice(0, -9), /damaged/],
    [holding('{"work":{"tables":[null]}}'), /damaged/],
    [holding(" ".repeat(50e6)), /more than a link may/],
  ]);
  for (const [bad, message] of refusals) {
    await page.goto(bad);
    assert.match(await page.innerText("dialog"), message);
    await button(page, "OK").click();
    await expectQuery(page, "select 'mine'");
  }
});

siteTest("a download runs on the command line, and opens again", async (page, address) => {
  const folder = fs.mkdtempSync(path.join(os.tmpdir(), "skep-download-"));
  const value = "$(touch made) `touch made` it's";
  await write(await visit(page, address), 'select "${ds}", sum(opens) from daily_counts');
  await page.getByLabel("Title of this work").fill("../My <work>");
  await button(page, "Add a variable").click();
  await page.getByLabel("Value", { exact: true }).fill(value);
  const [download] = await Promise.all([page.waitForEvent("download"), button(page, "Download").click()]);
  assert.equal(download.suggestedFilename(), "my-work.zip");
  const zip = path.join(folder, "work.zip");
  await download.saveAs(zip);
  execFileSync("python3", ["-m", "zipfile", "-e", zip, folder]);
  const env = { ...process.env, PATH: `${path.dirname(skep)}:${process.env.PATH}` };
  assert.equal(execFileSync("sh", [path.join(folder, "run.sh")], { env, encoding: "utf8" }), `${value}\t830\n`);
  assert.ok(!fs.existsSync(path.join(folder, "made")));

  await write(page, "select 'later'");
  await openFile(page, zip);
  await page.getByRole("cell", { name: value }).waitFor();
  await button(page, "Open").click();
  assert.equal(await page.locator(".choice", { hasText: "../My <work>" }).count(), 2);
  fs.rmSync(folder, { recursive: true });
});

siteTest("a download that was edited and zipped again opens with its own script", async (page, address) => {
  const folder = fs.mkdtempSync(path.join(os.tmpdir(), "skep-download-"));
  await write(await visit(page, address), "select hour(from_unixtime(0))");
  await page.getByLabel("Version of Hive").selectOption("4");
  const [download] = await Promise.all([page.waitForEvent("download"), button(page, "Download").click()]);
  /** @param {string[]} args */
  const zipfile = (...args) => execFileSync("python3", ["-m", "zipfile", ...args], { cwd: folder });
  zipfile("-e", await download.path(), "work");
  const env = { PATH: `${path.dirname(skep)}:${process.env.PATH}`, TZ: "Asia/Tokyo" };
  assert.equal(execFileSync("sh", ["work/run.sh"], { cwd: folder, env, encoding: "utf8" }), "0\n");

  fs.mkdirSync(path.join(folder, "work/was"));
  fs.renameSync(path.join(folder, "work/query.sql"), path.join(folder, "work/was/query.sql"));
  /** @param {BufferEncoding} encoding */
  const openEdited = (encoding) => {
    fs.writeFileSync(path.join(folder, "work/query.sql"), "select 'café'", encoding);
    zipfile("-c", `${encoding}.zip`, "work");
    return openFile(page, path.join(folder, `${encoding}.zip`));
  };
  await openEdited("utf8");
  await expectQuery(page, "select 'café'");
  await openEdited("latin1");
  await page.getByText("query.sql is not text in UTF-8").waitFor();
  fs.rmSync(folder, { recursive: true });
});

siteTest("full storage is told, until old work makes room", async (page, address) => {
  await write(await visit(page, address), `select '${"old ".repeat(400)}'`);
  await button(page, "Open").click();
  await button(page, "New, empty work").click();
  await page.evaluate(() => {
    for (let size = 1 << 22, key = 0; size;) {
      try {
        localStorage.setItem(`filler${key++}`, "x".repeat(size));
      } catch {
        size >>= 1;
      }
    }
  });
  await write(page, `select '${"long ".repeat(200)}'`);
  assert.match(await page.getByRole("alert").innerText(), /not being saved: this browser's storage is full/);
  for (const name of ["Open", "Delete Running totals", "Delete"]) await button(page, name).click();
  await page.locator("#unsaved").waitFor({ state: "hidden" });
  await page.reload();
  assert.match(await editor(page).innerText(), /long long/);
});

siteTest("with storage off it works, and says so", async (page, address) => {
  await page.addInitScript(() => {
    const get = () => {
      throw new DOMException("denied", "SecurityError");
    };
    for (const name of ["localStorage", "indexedDB"]) Object.defineProperty(window, name, { get });
  });
  await visit(page, address);
  assert.equal((await rows(page)).length, 7);
  assert.match(await page.getByRole("alert").innerText(), /storage is switched off/);
});
