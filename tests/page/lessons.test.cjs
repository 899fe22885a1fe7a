// Takes the course's lessons as a student would.
const assert = require("node:assert/strict");
const fs = require("node:fs");
const path = require("node:path");
const { site } = require("./browser.cjs");
const {
  assertFitsWidth,
  button,
  editor,
  output,
  PHONE,
  press,
  rows,
  siteTest,
  traceFrame,
  write,
} = require("./site.cjs");

/** @type {{lessons: {id: string, title: string, answer: string, each?: string, expected: {rows: string[][]}[]}[]}} */
const course = JSON.parse(fs.readFileSync(path.join(site, "lessons.json"), "utf8"));
const ANSWER = "Your answer";

siteTest("a wrong answer gets the smallest tables, and is traced there", async (page, address) => {
  await page.goto(address);
  await page.getByRole("link", { name: "Lessons" }).click();
  await write(page, "select ds, rides, sum(rides) over () from daily_rides order by ds", ANSWER);
  await press(page, "Check my answer");
  assert.match(await output(page), /^Not right yet/);
  assert.equal((await rows(page, "figure:not(.left, .right)")).length, 2);
  assert.notDeepEqual(await rows(page, ".left"), await rows(page, ".right"));
  assert.equal(await page.locator(".right .unpaired").count(), 1);
  await press(page, "Trace my answer on these tables");
  assert.match(await (await traceFrame(page)).locator("main").innerText(), /daily_rides, which has 2 rows/);
});

siteTest("a right answer leads on, and drafts and progress survive a reload", async (page, address) => {
  await page.goto(`${address}#lessons`);
  await write(
    page,
    "select ds, rides, sum(rides) over (order by ds rows unbounded preceding) from daily_rides order by 1",
    ANSWER,
  );
  await press(page, "Check my answer");
  assert.match(await output(page), /^Right[^]*reference answer/);
  await page.locator(".output").getByRole("link", { name: "Next lesson" }).click();
  await page.getByRole("heading", { name: course.lessons[1].title }).waitFor();
  await write(page, "select 'draft'", ANSWER);
  await button(page, "Start again").click();
  await button(page, "Undo").click();
  await page.reload();
  assert.equal(await editor(page, ANSWER).innerText(), "select 'draft'");
  assert.equal(await page.innerText(".course .count"), `1 of ${course.lessons.length} solved`);
  await page.getByRole("link", { name: `1 solved: ${course.lessons[0].title}` }).click();
  await editor(page, ANSWER).getByText("unbounded").waitFor();
});

siteTest("a verdict says when it is of other text, and marking can be stopped", async (page, address) => {
  await page.goto(`${address}#lessons`);
  await write(page, course.lessons[0].answer, ANSWER);
  await press(page, "Check my answer");
  await write(page, "select 1", ANSWER);
  assert.match(await output(page), /^Out of date[^]*Right/);
  await page.keyboard.press("Control+z");
  assert.match(await output(page), /^Right/);
  const numbers = "with t as (select posexplode(split(space(9000), ' ')) as (n, blank))";
  await write(page, `${numbers} select '', 0, max(hash(a.n, b.n, c.n)) from t a, t b, t c`, ANSWER);
  await button(page, "Check my answer").click();
  await press(page, "Stop");
  assert.match(await output(page), /^Stopped/);
});

siteTest("two sites on one host keep their drafts apart, and a damaged draft is passed over", async (page, address) => {
  await page.goto(`${address}#lessons`);
  const starter = await editor(page, ANSWER).innerText();
  await write(page, "select 'first'", ANSWER);
  await page.goto(`${address}other/index.html#lessons`);
  assert.equal(await editor(page, ANSWER).innerText(), starter);
  await write(page, "select 'second'", ANSWER);
  await page.goto(`${address}#lessons`);
  assert.equal(await editor(page, ANSWER).innerText(), "select 'first'");
  await page.evaluate(() => Object.keys(localStorage).forEach((key) => localStorage.setItem(key, '{"draft":5}')));
  await page.reload();
  assert.equal(await editor(page, ANSWER).innerText(), starter);
});

siteTest("an error leads to its place", async (page, address) => {
  await page.goto(`${address}#lessons`);
  await write(page, "select ds,\nnope from daily_rides", ANSWER);
  assert.equal(await page.textContent(".cm-lintRange-error"), "nope");
  await press(page, "Check my answer");
  assert.match(await output(page), /no column named nope/);
  await button(page, "Line 2").click();
  assert.equal(await page.evaluate(() => getSelection()?.anchorNode?.textContent?.slice(0, 4)), "nope");
});

siteTest(
  "a daily job runs for the lesson's days, and is marked, on a phone",
  async (page, address) => {
    const lesson = course.lessons.find(({ each }) => each);
    assert.ok(lesson);
    await page.goto(`${address}#lesson=${lesson.id}`);
    await write(page, lesson.answer, ANSWER);
    await press(page, "Run");
    assert.deepEqual((await rows(page)).sort(), lesson.expected[0].rows.map((row) => row.join(" ")).sort());
    await press(page, "Check my answer");
    assert.match(await output(page), /^Right/);
    await assertFitsWidth(page);
  },
  PHONE,
);

siteTest("a teacher's HTML stays text, in a course of any length", async (page, address) => {
  const question = "**Bold** <img src=x> [link](javascript:alert(1))";
  const lessons = Array.from({ length: 120 }, (_, n) => ({
    ...course.lessons[0],
    id: `a&b ${n}`,
    title: `<b>${n}`,
    question,
  }));
  await page.route("**/lessons.json", (route) => route.fulfill({ json: { title: "<i>Mine", lessons } }));
  await page.goto(`${address}#lessons`);
  await page.getByRole("link", { name: "120 <b>119" }).click();
  await page.getByRole("heading", { name: "<b>119" }).waitFor();
  assert.equal(await page.innerText(".question > .prose"), "Bold <img src=x> [link](javascript:alert(1))");
  assert.equal(await page.locator("#lessons :is(img, b, i)").count(), 0);
});
