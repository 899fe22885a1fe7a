// Uses the pages of `skep trace` and `skep lineage` in headless Chromium, as a person would.
const assert = require("node:assert/strict");
const { spawnSync } = require("node:child_process");
const fs = require("node:fs");
const os = require("node:os");
const path = require("node:path");
const { after, test } = require("node:test");
const { pathToFileURL } = require("node:url");
const { launchBrowser, watchForTroubles } = require("./browser.cjs");

/** @typedef {import("playwright-core").Page} Page */

const root = path.resolve(__dirname, "../..");
const skep = process.env.SKEP ?? path.join(root, "build/skep");
const folder = fs.mkdtempSync(path.join(os.tmpdir(), "skep-page-"));
const warehouse = path.join(folder, "warehouse");
spawnSync(skep, ["--warehouse", warehouse, "queries/setup.sql"], { cwd: root });

const launch = launchBrowser();

after(async () => {
  await (await launch).close();
  fs.rmSync(folder, { recursive: true });
});

/**
 * A test of the page for these arguments. It also fails on any error, dialog or request in the browser.
 * @param {string} name
 * @param {string[]} args
 * @param {(page: Page) => Promise<void>} check
 * @param {string} command
 * @param {string} cwd
 */
function pageTest(name, args, check, command = "trace", cwd = root) {
  test(name, async () => {
    const file = path.join(folder, `${name}.html`);
    spawnSync(skep, [command, "--warehouse", warehouse, "--html", file, ...args], { cwd });
    const page = await (await launch).newPage({ viewport: { width: 1280, height: 720 } });
    const address = pathToFileURL(file).href;
    const troubles = watchForTroubles(page.context(), address);
    await page.goto(address);
    await check(page);
    assert.deepEqual(troubles, []);
    await page.close();
  });
}

/** The cells of the rows that match, joined by spaces. @param {Page} page @param {string} selector */
function rows(page, selector) {
  return page.$$eval(selector, (lines) =>
    lines.map((line) =>
      [...line.querySelectorAll("td:not(.marks, .origin)")].map((cell) => cell.textContent).join(" "),
    ),
  );
}

/** @param {Page} page @param {string} title */
async function openStep(page, title) {
  await page.locator("nav button", { hasText: title }).last().click();
}

/** @param {Page} page @param {number} index */
async function clickRow(page, index) {
  await page.locator(".output tbody tr").nth(index).click();
}

/** @param {Page} page @param {string[]} keys */
async function press(page, ...keys) {
  for (const key of keys) await page.keyboard.press(key);
}

/** Whether both ends of the last match can be seen, with nothing over them. @param {Page} page @param {string} selector */
function isInSight(page, selector) {
  return page.locator(selector).last().evaluate((element) => {
    const { left, right, top, bottom } = element.getBoundingClientRect();
    const corners = [document.elementFromPoint(left + 4, top + 4), document.elementFromPoint(right - 6, bottom - 6)];
    return corners.every((corner) => element.contains(corner));
  });
}

/** A query for the numbers from 1, as `n`. @param {number} count */
function upTo(count) {
  return `(select pos + 1 n from (select posexplode(split(space(${count - 1}), ' '))) p)`;
}

/** @param {string} name @param {string} sql */
function script(name, sql) {
  fs.writeFileSync(path.join(folder, name), sql);
  return name;
}

/** @param {Page} page */
async function highlighted(page) {
  return (await page.locator("#sql mark").allTextContents()).join("");
}

const incremental = ["--each", "ds=2021-06-10..2021-06-12", "queries/incremental.sql"];
const numbers = "(values ('a', 1), ('b', 2), ('a', 3), ('a', 4)) t (k, n)";

pageTest(
  "arrow keys step, and the source follows",
  ["-e", `select '北京', n from ${numbers} where n > 2`],
  async (page) => {
    assert.match(await page.innerText("h2"), /^VALUES/);
    assert.ok(await page.isDisabled("#previous"));
    await page.keyboard.press("End");
    assert.equal(await highlighted(page), "select '北京', n");
    await page.keyboard.press("ArrowRight");
    await page.keyboard.press("ArrowLeft");
    assert.equal(await highlighted(page), "where n > 2");
    assert.deepEqual(await rows(page, ".output .is-dropped"), ["a 1", "b 2"]);
    await page.reload();
    assert.match(await page.innerText("h2"), /^WHERE/);
  },
);

pageTest("the day picker keeps the step, and a join lights its partners", incremental, async (page) => {
  await openStep(page, "FULL JOIN");
  await page.selectOption("#runs", "ds=2021-06-12");
  assert.deepEqual(await page.locator(".output tbody .mark").allInnerTexts(), ["left only", "left only", "right only"]);
  await clickRow(page, 2);
  assert.deepEqual(await rows(page, ".left .lit"), []);
  assert.deepEqual(await rows(page, ".right .lit"), ["2021-06-12 150 50"]);
  await openStep(page, "INSERT OVERWRITE");
  assert.deepEqual(await rows(page, ".chosen"), ["2021-06-12 150 50 370 160"]);
  await page.keyboard.press("[");
  assert.equal(await page.inputValue("#runs"), "ds=2021-06-11");
  assert.equal((await rows(page, ".output tbody tr")).length, 2);
});

pageTest("a group lights its rows", ["-e", `select k, sum(n) from ${numbers} group by k`], async (page) => {
  await openStep(page, "GROUP BY");
  await page.keyboard.press("ArrowDown");
  assert.deepEqual(await rows(page, ".lit"), ["a 1", "a 3", "a 4"]);
  await page.keyboard.press("Escape");
  assert.deepEqual(await rows(page, ".lit"), []);
});

const moving = `select sum(n) over (partition by k order by n rows 1 preceding) from ${numbers}`;
pageTest("a window lights its frame", ["-e", moving], async (page) => {
  await openStep(page, "Window");
  await clickRow(page, 2);
  assert.deepEqual(await rows(page, ".lit"), ["a 3", "a 4"]);
  assert.deepEqual(await rows(page, ".in-frame"), ["a 3 4", "a 4 7"]);
});

pageTest("a select item shows its working", ["-e", `select if(k = 'a', 0, n * 5) x from ${numbers}`], async (page) => {
  await openStep(page, "SELECT");
  await clickRow(page, 1);
  assert.equal(await page.textContent(".workings li"), "xk = 'a' is false, so n * 5 = 2 * 5 = 10");
});

const large = "with t as (select posexplode(split(space(999), ' '))) select 1 from t a join t b on a.pos + 900 = b.pos";
pageTest("a partner beyond the first rows appears when it is lit", ["-e", large], async (page) => {
  await openStep(page, "JOIN");
  await clickRow(page, 0);
  assert.deepEqual(await rows(page, ".right .lit"), ["900 "]);
});

const days = script("days.csv", ["ds,amt", ...Array.from({ length: 30 }, (_, i) => `d${i + 1},${i === 24 ? 0 : i + 1}`)].join("\n"));
const sorted = ["--csv", `t=${path.join(folder, days)}`, "-e", "select ds, amt * 2 from t where amt > 0 order by amt desc"];

pageTest("a row beyond the first is followed back, and a reload keeps it", sorted, async (page) => {
  await press(page, "End", "ArrowDown", "ArrowLeft", "ArrowLeft");
  assert.match(await page.innerText("h2"), /^WHERE/);
  assert.deepEqual(await rows(page, ".chosen, .lit"), ["d30 30", "d30 30"]);
  await page.reload();
  assert.ok(await isInSight(page, ".chosen .index"));
  assert.ok(await isInSight(page, ".lit .index"));
  await press(page, "ArrowLeft");
  await page.reload();
  assert.deepEqual(await rows(page, ".chosen"), ["d30 30"]);
  assert.match(await page.innerText(".note"), /Following row 1 of step 4 \(ORDER BY\)/);
});

pageTest("a first row is followed on to the end of a sort", sorted, async (page) => {
  await press(page, "ArrowDown", "End");
  assert.deepEqual(await rows(page, ".chosen"), ["d1 2"]);
  assert.ok(await isInSight(page, ".chosen .index"));
});

pageTest("a named row is lit, and its drop is told", [...sorted, "--follow", "ds = 'd25'"], async (page) => {
  await press(page, "ArrowRight");
  assert.deepEqual(await rows(page, ".chosen.is-dropped"), ["d25 0"]);
  await press(page, "End");
  assert.match(await page.innerText(".note"), /dropped in step 2 \(WHERE\): d25, 0/);
});

pageTest("a trail that fans out says where it is cut", ["-e", `select count(*) from ${upTo(3000)} t`], async (page) => {
  await press(page, "End", "ArrowDown");
  assert.equal(await page.locator(".cut").count(), 0);
  await press(page, "ArrowLeft", "ArrowLeft");
  assert.match(await page.innerText(".cut"), /cut before step \d+ \(Aggregate\)/);
});

const job = [
  script("load.sql", `create table sales as select n id, n % 50 shop, n * 10 cents from ${upTo(500)} t;
    create table shops as select n - 1 shop, concat('shop ', n - 1) name from ${upTo(50)} t;`),
  script("report.sql", `create table ranked as
    select id, name, cents, rank() over (partition by name order by cents desc) place
    from sales join shops on sales.shop = shops.shop where cents > 100;
    select name, sum(cents) total from ranked where place <= 2 group by name order by total desc limit 3;`),
];
pageTest("a row is followed through a long job", job, async (page) => {
  await press(page, "End", "ArrowDown");
  assert.deepEqual(await rows(page, ".chosen"), ["shop 0 9500"]);
  assert.equal(await page.innerText("h1"), "report.sql");
  while (await page.isEnabled("#previous")) {
    await press(page, "ArrowLeft");
    assert.ok((await rows(page, ".chosen")).length > 0, await page.innerText("main"));
    assert.equal(await page.locator(".cut").count(), 0);
  }
  assert.equal(await page.title(), "load.sql · skep trace");
  await page.locator("nav button", { hasText: "CREATE TABLE AS" }).first().click();
  assert.equal((await rows(page, ".chosen")).join(), "450 0 4500,500 0 5000");
  await press(page, "Escape", "ArrowDown");
  await openStep(page, "Result");
  assert.match(await page.innerText(".note"), /dropped in step 4 \(WHERE\) of the statement on line 1: 1, 1, 10/);
}, "trace", folder);

const running = ["--rows", "5000", "-e", `select sum(n) over (order by n) from ${upTo(5000)} t`];
pageTest("only the rows in view are drawn", running, async (page) => {
  await openStep(page, "Window");
  await page.locator(".output .scroller").evaluate((table) => table.scrollTo(0, table.scrollHeight));
  await page.locator(".output tbody tr", { hasText: "12502500" }).click();
  assert.ok(await isInSight(page, ".chosen .index"));
  await press(page, "ArrowUp", "ArrowRight");
  assert.deepEqual(await rows(page, ".chosen"), ["12497500"]);
  assert.ok(await isInSight(page, ".chosen .index"));
  assert.ok((await page.locator("tr").count()) < 150);
});

const plain = Array.from({ length: 15 }, (_, i) => `column_${i}`);
const wide = ["-e", `select *, n + 1 added from (select n, ${plain.map((name) => `n * 1000 ${name}`)} from ${upTo(30)} u) t`];
for (const [width, height] of [[1280, 720], [390, 780]])
  pageTest(`new columns, lit rows and workings are in sight at ${width} px`, wide, async (page) => {
    await page.setViewportSize({ width, height });
    await press(page, "End", ...Array(15).fill("ArrowDown"));
    for (const selector of [".chosen .made", ".chosen .index", ".workings"])
      assert.ok(await isInSight(page, selector), selector);
    assert.equal(await page.evaluate(() => document.documentElement.scrollWidth), width);
  });

pageTest("a click keeps the sideways scroll, and the type is large", wide, async (page) => {
  const scrolled = () => page.locator(".output .scroller").evaluate((table) => table.scrollLeft);
  await press(page, "End");
  const start = await scrolled();
  await press(page, "Shift+ArrowLeft");
  const moved = await scrolled();
  assert.ok(0 < moved && moved < start);
  const box = await page.locator(".output .scroller").boundingBox();
  await page.mouse.click((box?.x ?? 0) + 200, (box?.y ?? 0) + 80);
  assert.equal(await page.locator(".chosen").count(), 1);
  assert.equal(await scrolled(), moved);
  assert.ok((await page.locator("#sql pre").evaluate((sql) => parseFloat(getComputedStyle(sql).fontSize))) >= 14);
});

const lagged = `select lag(n) over (order by n desc) above from ${numbers}`;
pageTest("a window's row is not lit as its frame", ["-e", lagged], async (page) => {
  await openStep(page, "Window");
  assert.match(await page.innerText(".sentence"), /by n DESC/);
  assert.equal(await page.innerText(".output th.made"), "above");
  await clickRow(page, 1);
  assert.deepEqual(await rows(page, ".lit, .in-frame"), ["a 4", "a 4 NULL"]);
});

const texts = "select concat(s, '  ', s) a, upper('null') b, nullif(s, s) c from (values ('x')) t (s)";
pageTest("workings keep spaces, and tell the text NULL from NULL", ["-e", texts], async (page) => {
  await press(page, "End", "ArrowDown");
  assert.deepEqual(await page.locator(".workings strong").allInnerTexts(), ["x  x", "'NULL'", "NULL"]);
  assert.match(await page.innerText(".workings"), /concat\('x', ' {2}', 'x'\)/);
});

pageTest("totals are headed by the column that they go to", incremental, async (page) => {
  await openStep(page, "SELECT");
  assert.deepEqual(await page.locator(".output th.made").allTextContents(), ["total_open_cnt", "total_click_cnt"]);
});

pageTest("a cell can be selected", ["-e", "values ('Oslo'), ('Bergen')"], async (page) => {
  const cell = page.locator(".output tbody td", { hasText: "Bergen" });
  await cell.dblclick();
  assert.equal(await page.evaluate(() => getSelection()?.toString().trim()), "Bergen");
  await press(page, "ArrowUp");
  assert.equal(await page.evaluate(() => getSelection()?.toString().trim()), "Bergen");
});

const markup = "</script><!--<img src=x onerror=console.log(1)>&amp";
const marked = ["--each", `v=${markup},b`, "-e", "select '${v}' `<b>` -- </script>\n; select `</pre><i>`"];
pageTest("data, names, comments and errors stay text", marked, async (page) => {
  assert.deepEqual(await rows(page, ".output tbody tr"), [markup]);
  assert.equal(await page.inputValue("#runs"), `v=${markup}`);
  await page.keyboard.press("End");
  assert.match(await page.innerText(".failure"), /no column named <\/pre><i>/);
  assert.equal(await page.locator("img, b, i").count(), 0);
});

pageTest("Chinese text keeps the columns aligned", ["-e", "values ('北京市朝阳区', 1), ('Oslo', 22)"], async (page) => {
  const edges = await page.$$eval(".output td.number", (cells) => cells.map((cell) => cell.getBoundingClientRect().x));
  assert.deepEqual(edges, [edges[0], edges[0]]);
});

pageTest("it is as dark as the system, until switched", ["-e", "select 1"], async (page) => {
  const background = () => page.evaluate(() => getComputedStyle(document.body).backgroundColor);
  const light = await background();
  await page.emulateMedia({ colorScheme: "dark" });
  await page.reload();
  assert.notEqual(await background(), light);
  await page.click("#theme");
  assert.equal(await background(), light);
});

pageTest("a script with no steps says so", ["-e", "create table t (n int)"], async (page) => {
  await page.keyboard.press("ArrowDown");
  assert.match(await page.innerText("main"), /No statement/);
});

pageTest("a click narrows the lineage to one column", ["--allow-shell", "-d", "ds=<b>day"], async (page) => {
  const tables = () => page.locator(".table button:first-child").allTextContents();
  assert.equal((await tables()).length, 8);
  assert.match((await rows(page, "#steps tr")).join("\n"), /ds = '<b>day'/);
  await page.getByTitle("ods.orders.cents").click();
  assert.deepEqual((await tables()).sort(),
    ["ads.city_sales", "dw.customer_daily", "dw.customer_total", "dw.fact_order", "ods.orders"]);
  await page.locator("#indirect").uncheck();
  assert.equal((await rows(page, "#steps tr"))[0],
    "value ods.orders.cents dw.fact_order.amount jobs/dw/fact_order.sql:4 to_yuan(cents)");
  assert.equal(await page.locator("path").count(), 5);
}, "lineage", path.join(root, "queries/shop"));
