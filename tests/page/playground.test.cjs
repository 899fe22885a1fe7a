// Uses the playground as a person would: the editor, the tables, and Run, Stop, Trace and Compare.
const assert = require("node:assert/strict");
const { gzipSync } = require("node:zlib");
const site = require("./site.cjs");
const { button, editor, output, press, rows, settle, siteTest, traceFrame, write } = site;

/** @typedef {import("playwright-core").Page} Page */

/** @param {string} name @param {(page: Page) => Promise<void>} check @param {object} [options] */
function playgroundTest(name, check, options) {
  siteTest(
    name,
    async (page, address) => {
      await page.goto(address);
      await settle(page);
      await check(page);
    },
    options,
  );
}

/** @param {Page} page @param {string} sql */
async function run(page, sql) {
  await write(page, sql);
  await press(page, "Run");
  return rows(page);
}

/** @param {Page} page @param {string} name @param {string | Buffer} content */
async function pick(page, name, content) {
  const [chooser] = await Promise.all([page.waitForEvent("filechooser"), button(page, "Add a CSV file…").click()]);
  await chooser.setFiles({ name, mimeType: "text/csv", buffer: Buffer.from(content) });
}

/** @param {Page} page @param {string} title */
async function openExample(page, title) {
  await button(page, "Open").click();
  await page.locator(".choice", { hasText: title }).last().click();
  await settle(page);
}

/** @param {number} count */
const numbers = (count) => `(select posexplode(split(space(${count - 1}), ' ')) as (n, blank))`;
const ENDLESS = `with t as ${numbers(9000)} select max(hash(a.n, b.n, c.n)) from t a, t b, t c`;

playgroundTest("it opens on running totals, with their chart", async (page) => {
  assert.equal((await rows(page)).at(-1), "2021-06-16 830 375");
  await page
    .getByRole("img", { name: "Line chart of all_opens, all_clicks by ds" })
    .hover({ position: { x: 60, y: 60 } });
  assert.equal(await page.locator(".line circle").count(), 14);
  assert.equal(await page.evaluate(() => document.documentElement.scrollHeight), 720);
  assert.equal(await page.textContent(".readout"), "2021-06-10all_opens100all_clicks50");
});

playgroundTest("only a series gets a chart, with a line for each group", async (page) => {
  await run(page, "select ds, if(opens > 100, 'busy', 'calm'), clicks from daily_counts");
  assert.deepEqual(await page.locator(".legend button").allInnerTexts(), ["calm", "busy"]);
  await run(page, "select opens, clicks from daily_counts");
  assert.equal(await page.locator(".chart").count(), 0);
});

playgroundTest("findings are underlined as one types, also after wide characters", async (page) => {
  await write(page, "select '😀北京', nope from daily_counts;\nselect ds from daily_counts where ds = null");
  assert.equal(await page.textContent(".cm-lintRange-error"), "nope");
  assert.equal((await page.locator(".cm-lintRange-warning").allTextContents()).join(""), "ds = null");
  assert.match(await page.innerText(".status"), /^Line 1: no column named nope/);
  await page.getByLabel("Name of column 2").fill("nope");
  await page.locator(".cm-lintRange-error").waitFor({ state: "detached" });
});

playgroundTest("a column is completed from the tables", async (page) => {
  await write(page, "select '😀' from daily_counts d where d.");
  await page.keyboard.type("cl");
  await page.locator("[role=option][aria-selected]", { hasText: "clicks" }).click();
  assert.match(await editor(page).innerText(), /d\.clicks$/);
});

playgroundTest("an error leads to its place, and earlier results stay", async (page) => {
  assert.deepEqual(await run(page, "select 1;\nselect nope from daily_counts"), ["1"]);
  await button(page, "Line 2").click();
  assert.equal(await page.evaluate(() => String(getSelection())), "nope");
});

playgroundTest("NULL is not 'NULL', text stays text, and a large result is cut", async (page) => {
  const cells = await run(page, "select null, 'NULL', '', '<img src=x>' `<b>`");
  assert.deepEqual(cells, ["NULL 'NULL' '' <img src=x>"]);
  assert.equal(await page.locator(".output :is(img, b)").count(), 0);
  assert.equal((await run(page, `select n from ${numbers(5000)} t`)).length, 100);
  assert.match(await output(page), /the first 1,000 of 5,000 rows/);
  await page.locator(".output .scroller").press("End");
  await page.locator(".output tbody tr").nth(150).waitFor();
});

playgroundTest("each statement's result has a tab, and a listing is not padded", async (page) => {
  assert.equal((await run(page, "select '${x}'; describe daily_counts"))[0], "ds string ");
  await button(page, "Result 1").click();
  assert.match(await output(page), /add it under Variables[^]*1 row, from line 1/);
});

playgroundTest("Stop ends a run, a trace or a comparison that would take hours", async (page) => {
  for (const action of ["Run", "Trace", "Compare"]) {
    await write(page, ENDLESS);
    await button(page, action).click();
    await press(page, "Stop");
    assert.match(await output(page), /^Stopped/);
    assert.equal((await run(page, "select 6 * 7")).join(), "42");
  }
});

playgroundTest("a check that would take hours holds up no later one", async (page) => {
  await page.addInitScript(() => {
    // No engine answers about this text, and no limit on time ends the wait: only a change of the text can.
    const wait = setTimeout;
    const waitBriefly = (/** @type {() => void} */ act, delay = 0) => delay < 1e4 && wait(act, delay);
    Object.assign(window, { setTimeout: waitBriefly });
    const { postMessage } = Worker.prototype;
    Worker.prototype.postMessage = function (/** @type {{command: CommandLine}} */ message) {
      if (String(message.command.files?.["query.sql"]).includes("endless")) document.body.dataset.isStuck = "";
      else postMessage.call(this, message);
    };
  });
  await page.reload();
  await write(page, "select 'endless'");
  await page.waitForSelector("body[data-is-stuck]");
  await write(page, "select nope");
  assert.equal(await page.textContent(".cm-lintRange-error"), "nope");
});

playgroundTest("one types over a long line, and too deep a one is refused", async (page) => {
  await run(page, `select ${"1 + ".repeat(1500)}1`);
  assert.match(await output(page), /nested more than 1000 deep/);
  await editor(page).press("Control+a");
  await page.keyboard.type("select 7");
  await press(page, "Run");
  assert.deepEqual(await rows(page), ["7"]);
});

playgroundTest("a statement too deep for the browser's stack is refused in plain words", async (page) => {
  await write(page, `select * from ${"(select * from ".repeat(950)}daily_counts${") t".repeat(950)}`);
  await press(page, "Trace");
  assert.match(await output(page), /^This cannot be run\s+The statement is nested too deep/);
  assert.deepEqual(await run(page, "select 7"), ["7"]);
});

playgroundTest("a result says when it is out of date, and which script gave it", async (page) => {
  const isOutOfDate = () => page.getByText("Out of date").isVisible();
  await page.getByLabel("Title of this work").fill("Mine");
  assert.equal(await isOutOfDate(), false);
  for (const change of [
    () => write(page, "select 1"),
    () => page.getByLabel("opens, row 1").fill("1"),
    () => page.getByLabel("Version of Hive").selectOption("4"),
    () => button(page, "Add a variable").click(),
  ]) {
    await change();
    assert.equal(await isOutOfDate(), true);
    await press(page, "Run");
    assert.equal(await isOutOfDate(), false);
  }
  await press(page, "Compare");
  await write(page, "select 2", "Variant");
  assert.equal(await isOutOfDate(), true);
  await press(page, "Run");
  assert.match(await output(page), /^From the variant/);
});

playgroundTest("cells, rows and columns are edited, and each change is undone", async (page) => {
  await page.getByLabel("opens, row 1").fill("");
  await page.keyboard.press("ArrowDown");
  await page.keyboard.type("1");
  await button(page, "Add a row").click();
  await page.keyboard.type("it's; ${x}");
  await page.getByLabel("clicks, row 3").click();
  await button(page, "Remove row 3").click();
  await button(page, "Remove column clicks").click();
  const edited = await run(page, "select * from daily_counts");
  assert.deepEqual(
    [edited[0], edited[1], edited[2], edited[6]],
    ["2021-06-10 NULL", "2021-06-11 1", "2021-06-13 40", "it's; ${x} NULL"],
  );
  await button(page, "Remove table daily_counts").click();
  for (let step = 0; step < 7; step++) await button(page, "Undo").click();
  assert.deepEqual(await run(page, "select count(*), sum(opens), sum(clicks) from daily_counts"), ["7 830 375"]);
});

playgroundTest("a cell that does not fit its type is marked, and stops a run", async (page) => {
  await page.getByLabel("opens, row 2").fill("1.5");
  assert.equal(await page.locator("[aria-invalid]").inputValue(), "1.5");
  await press(page, "Run");
  assert.match(await output(page), /daily_counts: in row 2, “1.5” does not fit opens, which is INT/);
  await page.getByLabel("Type of column 2").selectOption("double");
  assert.deepEqual(await run(page, "select min(opens) from daily_counts"), ["1.5"]);
});

playgroundTest("a dropped file, as a spreadsheet saves it, becomes a table", async (page) => {
  const dataTransfer = await page.evaluateHandle(() => {
    const transfer = new DataTransfer();
    transfer.items.add(new File(["\ufeffDay;Net Price\r\n09.06.2021;1,5\r\n10.06.2021;\r\n"], "<b>Café prices.csv"));
    return transfer;
  });
  await editor(page).dispatchEvent("drop", { dataTransfer });
  assert.equal(await page.getByLabel("net price, row 1").inputValue(), "1.5");
  assert.doesNotMatch(await editor(page).innerText(), /Price/);
  assert.deepEqual(await run(page, "select day, `net price` * 2 from b_cafe_prices"), [
    "2021-06-09 3.0",
    "2021-06-10 NULL",
  ]);
});

playgroundTest("a file in another encoding is asked about, and a broken one refused", async (page) => {
  await pick(page, "daily_counts.csv", Buffer.from("city\n\xb1\xb1\xbe\xa9\n", "latin1"));
  await page.getByRole("combobox", { name: "Encoding" }).selectOption("gb18030");
  await button(page, "Add the table").click();
  await button(page, "Rows of daily_counts_2").waitFor();
  assert.deepEqual(await run(page, "select city from daily_counts_2"), ["北京"]);
  await pick(page, "broken.csv", 'a,b\n1,"2\n');
  assert.match(await page.innerText("dialog .finding"), /broken.csv:2[^]*quote/);
  assert.ok(await button(page, "Add the table").isDisabled());
  await button(page, "Cancel").click();
  await pick(page, "latin.csv.gz", gzipSync(Buffer.from("a\ncaf\xe9\n", "latin1")));
  assert.match(await page.innerText("dialog .finding"), /latin.csv:2: the text is not UTF-8/);
});

playgroundTest("a file's warning comes with the options that mend it", async (page) => {
  await pick(page, "sales.csv", "day,n\n03/04/2021,1\n04/04/2021,n/a\n05/04/2021,2\n06/04/2021,3\n");
  await page.getByLabel("Columns to keep as text").fill("day");
  await page.getByLabel("A cell that means NULL").fill("n/a");
  await button(page, "Add the table").click();
  await button(page, "Rows of sales").waitFor();
  assert.deepEqual(await run(page, "select min(day), sum(n) from sales"), ["03/04/2021 6"]);
});

playgroundTest("a large file stays a file, also after a reload", async (page) => {
  await pick(page, "big.csv", `n\n${Array.from({ length: 5000 }, (_, n) => n).join("\n")}`);
  await page.getByText("5,000 rows", { exact: true }).waitFor();
  await write(page, "select sum(n), nope from big");
  assert.equal(await page.textContent(".cm-lintRange-error"), "nope");
  await write(page, "select sum(n) from big");
  await page.reload();
  await settle(page);
  assert.deepEqual(await rows(page), ["12497500"]);
});

playgroundTest("a job runs for a range of days", async (page) => {
  await openExample(page, "A daily job");
  assert.equal((await rows(page)).at(-1), "2021-06-16 830");
  await page.getByLabel("Last day").fill("2021-06-11");
  assert.deepEqual(await run(page, "select '${ds}'"), ["2021-06-11"]);
  await page.getByLabel("Run for").selectOption("ds=2021-06-10");
  assert.deepEqual(await rows(page), ["2021-06-10"]);
});

playgroundTest("a trace follows a row through a job's days, in a sandbox", async (page) => {
  await openExample(page, "A daily job");
  await press(page, "Trace");
  const frame = await traceFrame(page);
  assert.equal(await frame.locator("body").evaluate(() => origin), "null");
  for (const key of ["]", "End", "ArrowDown", "ArrowDown", "Home"]) await page.keyboard.press(key);
  assert.match(await frame.locator(".chosen").innerText(), /2021-06-11\s+120/);
  await page.keyboard.press("Escape");
  await frame.locator(".chosen").waitFor({ state: "detached" });
  await page.keyboard.down("Escape");
  await page.locator("dialog").waitFor({ state: "detached" });
  assert.equal(await page.innerText(":focus"), "Trace");
});

playgroundTest("Compare finds tables on which a variant differs, and traces it there", async (page) => {
  await button(page, "Compare").click();
  await write(page, "select ds from daily_counts where opens >= 999");
  await write(page, "select ds from daily_counts where opens > 999", "Variant");
  await press(page, "Compare");
  assert.match(await output(page), /The same on your tables[^]*Different on made-up tables/);
  assert.equal(await page.locator(".verdict.good").count(), 0, "no rows on either side earn no tick");
  assert.match((await rows(page, "figure:not(.left, .right)")).join(), /^\S+ 999 \S+$/);
  await press(page, "Trace Variant on these tables");
  assert.match(await (await traceFrame(page)).locator("main").innerText(), /has 1 row\b[^]*999/);
});

playgroundTest("versions of Hive are chosen, and compared", async (page) => {
  await openExample(page, "An upgrade of Hive");
  assert.deepEqual(await rows(page), ["green NULL", "blue 7"]);
  await press(page, "Compare");
  assert.match(await output(page), /^Different on your tables[^]*Hive 4/);
  await page.getByLabel("Version of Hive").selectOption("4");
  await press(page, "Run");
  assert.deepEqual(await rows(page), ["blue 7", "red 12"]);
});

playgroundTest("the keyboard reaches everything, and no editor holds it", async (page) => {
  const reached = new Set();
  for (let step = 0; step < 45; step++) {
    await page.keyboard.press("Tab");
    reached.add(await page.evaluate(() => document.activeElement?.ariaLabel ?? document.activeElement?.textContent));
  }
  for (const name of ["Share", "Run", "Compare", "Query", "Result", "opens, row 7", "New table", "Add a variable"])
    assert.ok(reached.has(name), name);
  await page.getByLabel("opens, row 7").focus();
  for (const key of ["ArrowDown", "Tab", "Tab", "Tab", "Enter"]) await page.keyboard.press(key);
  assert.equal(await page.textContent("#toast"), "Removed column opens.Undo");
  await write(page, "select 1 + 1");
  await page.keyboard.press("Control+Enter");
  await settle(page);
  assert.deepEqual(await rows(page), ["2"]);
  assert.equal(await page.textContent("#announcement"), "1 row");
});

playgroundTest(
  "it is as dark as the system, until switched",
  async (page) => {
    const background = () => page.evaluate(() => getComputedStyle(document.body).backgroundColor);
    assert.equal(await background(), "rgb(22, 24, 29)");
    await button(page, "Switch between light and dark").click();
    await page.reload();
    assert.equal(await background(), "rgb(255, 255, 255)");
    await press(page, "Trace");
    assert.equal(await (await traceFrame(page)).locator("html.dark").count(), 0);
  },
  { colorScheme: "dark" },
);

playgroundTest(
  "it fits a phone, however wide the result",
  async (page) => {
    await run(page, "select *, repeat('wide ', 30) from daily_counts");
    await site.assertFitsWidth(page);
    await press(page, "Compare");
    await site.assertFitsWidth(page);
  },
  site.PHONE,
);
