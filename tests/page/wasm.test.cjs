// The site's own skep.js and skep.wasm, run as a worker would run them, against the cases and the native program.
const assert = require("node:assert/strict");
const { spawnSync } = require("node:child_process");
const { webcrypto } = require("node:crypto");
const fs = require("node:fs");
const path = require("node:path");
const { test } = require("node:test");
const vm = require("node:vm");

const ROOT = path.join(__dirname, "../..");
const SITE = path.join(ROOT, "build/web");
const compiled = new WebAssembly.Module(fs.readFileSync(path.join(SITE, "skep.wasm")));

/** @param {string} folder @returns {[string, Uint8Array][]} */
function filesUnder(folder) {
  return fs.readdirSync(path.join(ROOT, folder), { withFileTypes: true }).flatMap((entry) => {
    const name = `${folder}/${entry.name}`;
    return entry.isDirectory() ? filesUnder(name) : [[name, new Uint8Array(fs.readFileSync(path.join(ROOT, name)))]];
  });
}

const FOLDERS = ["tests/conformance", "tests/sql", "tests/versions", "tests/fixtures", "queries"];
const files = Object.fromEntries(FOLDERS.flatMap(filesUnder));

const worker = vm.createContext({ console, crypto: webcrypto, performance, TextDecoder, TextEncoder });
vm.runInContext("self = globalThis; location = { href: '' }", worker);
vm.runInContext(fs.readFileSync(path.join(SITE, "skep.js"), "utf8"), worker);

/** @param {...string} args @returns {Promise<Outcome>} */
function skep(...args) {
  return new Promise((resolve, reject) => {
    /** @param {{ outcome?: Outcome, failure?: string }} reply */
    worker.postMessage = ({ outcome, failure }) => (outcome ? resolve(outcome) : reject(new Error(failure)));
    worker.onmessage({ data: { module: compiled, command: { args, files } } });
  });
}

/** @param {...string} args */
function native(...args) {
  const options = { cwd: ROOT, env: { TZ: "UTC" } };
  return spawnSync("build/skep", args, { ...options, encoding: "utf8" });
}

const CASES = ["tests/conformance", "tests/sql", "queries/tests"];
/** @type {Record<string, string[]>} */
const SUITES = {
  "the cases": CASES,
  "the cases, unoptimised": ["--no-rewrites", "--batch-size", "3", ...CASES],
  "the cases, spilling": ["--morsel-size", "16", "--batch-size", "2", "--spill-size", "1", ...CASES],
  "Hive 2.3's cases": ["--hive", "2.3", "tests/versions"],
  "Hive 3.1's cases": ["--hive", "3.1", "tests/versions"],
  "Hive 4's cases": ["--hive", "4", "tests/versions"],
};

for (const [name, args] of Object.entries(SUITES)) {
  test(name, async () => {
    const { stdout } = await skep("test", "--no-warnings", "-d", "data=/work/tests/conformance/data", ...args);
    const [, passed, failed] = stdout.match(/^(\d+) passed, (\d+) failed/m) ?? assert.fail(stdout);
    // docs/web.md lists this as missing.
    const refused = stdout.match(/error: no character set is named 'IBM01140'/g) ?? [];
    assert.equal(Number(failed), refused.length, stdout);
    assert.ok(Number(passed) > 500, stdout);
  });
}

const AS_NATIVE = {
  "numbers past 32 bits": `
    create table t (k bigint); insert into t values (1), (4294967297), (-9223372036854775807);
    select k from t order by k limit 2147483647;
    select a.k, b.k from t a join (select 1L k union all select 2L) b on a.k = b.k;
    select k from (select k, row_number() over (order by k) n from t) x where n <= 4294967297;
    select k from t where k in (select k from t where k > 0)`,
  "wide decimals and doubles": `
    select 12345678901234567890.123456789BD * 98765432.987654321BD, 1BD / 3.000000000000000000000000000007BD,
           99999999999999999999999999999999999999BD % 7.000000000000000001BD, 1.7976931348623157e308, 4.9e-324,
           1.2345678901234567e-200, trunc(0.29d, 2), trunc(-1.5e300d, -299)`,
  "zones, long ago and far ahead": `
    select from_utc_timestamp('2090-07-01 00:00:00', 'America/New_York'), to_utc_timestamp('1900-01-01', 'Asia/Shanghai'),
           from_utc_timestamp('2022-10-30 08:30:00', 'America/Ojinaga'), from_unixtime(4102444800)`,
  encodings: `
    select hex(encode('한', 'EUC_KR')), hex(encode('中文', 'Big5')), hex(encode('a中', 'GBK')), hex(encode('あ', 'EUC_JP')),
           decode(unhex('E9'), 'latin1')`,
};

for (const [name, sql] of Object.entries(AS_NATIVE)) {
  test(`as on Linux: ${name}`, async () => {
    const expected = native("--scratch", "-e", sql);
    assert.equal(expected.status, 0, expected.stderr);
    assert.equal((await skep("-e", sql)).stdout, expected.stdout);
  });
}

test("a search finds the tables that it finds on Linux", async () => {
  const args = "compare --search --tries 500 --setup queries/setup.sql --each ds=daily_counts.ds".split(" ");
  args.push("queries/full_window.sql", "queries/incremental.sql");
  const { status, stdout } = await skep(...args);
  assert.equal(status, 1);
  assert.equal(stdout, native(...args).stdout);
});

test("a run leaves nothing for the next", async () => {
  assert.equal((await skep("-e", "create table t (k int)")).status, 0);
  assert.match((await skep("-e", "select * from t")).stderr, /error: .*\bt\b/);
});

test("too much for the memory is an error", async () => {
  const { status, stderr } = await skep("-e", "select size(collect_list(repeat(x, 100000000))) from (select explode(split('abcdefghijklmnop', '')) x) t");
  assert.equal(status, 1);
  assert.match(stderr, /out of memory/);
});

test("another program is refused", async () => {
  for (const sql of ["!echo hello;", "select transform(1) using 'cat'"]) {
    const { status, stdout } = await skep("--allow-shell", "-e", sql);
    assert.deepEqual([status, stdout], [1, ""]);
  }
});
