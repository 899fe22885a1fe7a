// Work to start from. A first visit opens the first.
import { EMPTY } from "./work.js";

/**
 * @param {string} name
 * @param {Record<string, string>} types
 * @param {(string | number | null)[][]} rows
 * @returns {WorkTable}
 */
function table(name, types, rows) {
  const columns = Object.entries(types).map(([column, type]) => ({ name: column, type }));
  return { name, columns, rows: rows.map((row) => row.map((cell) => (cell === null ? null : String(cell)))) };
}

const dailyCounts = table("daily_counts", { ds: "string", opens: "int", clicks: "int" }, [
  ["2021-06-10", 100, 50],
  ["2021-06-11", 120, 60],
  ["2021-06-12", 150, 50],
  ["2021-06-13", 40, 10],
  ["2021-06-14", 30, 15],
  ["2021-06-15", 210, 120],
  ["2021-06-16", 180, 70],
]);

/** @type {{about: string, work: Work}[]} */
export const EXAMPLES = [
  {
    about: "A window function, and a self-join to compare it with",
    work: {
      ...EMPTY,
      title: "Running totals",
      query: `-- Each day's opens and clicks so far.
SELECT ds,
  sum(opens)  OVER (ORDER BY ds) AS all_opens,
  sum(clicks) OVER (ORDER BY ds) AS all_clicks
FROM daily_counts
ORDER BY ds;
`,
      variant: `-- By a self-join. Is it always the same?
SELECT a.ds, sum(b.opens), sum(b.clicks)
FROM daily_counts a
JOIN daily_counts b ON b.ds <= a.ds
GROUP BY a.ds
ORDER BY a.ds;
`,
      tables: [dailyCounts],
    },
  },
  {
    about: "A variable with a range of days, and a table that each run adds to",
    work: {
      ...EMPTY,
      title: "A daily job",
      query: `-- Runs once for each day: yesterday's total, plus today's opens.
INSERT INTO totals
SELECT today.ds, coalesce(eve.total_opens, 0) + today.opens
FROM daily_counts today
LEFT JOIN totals eve ON eve.ds = date_sub(today.ds, 1)
WHERE today.ds = '\${ds}';
`,
      variables: [{ name: "ds", value: "2021-06-10", until: "2021-06-16" }],
      tables: [dailyCounts, table("totals", { ds: "string", total_opens: "bigint" }, [])],
    },
  },
  {
    about: "One query, to which two versions of Hive give different answers",
    work: {
      ...EMPTY,
      title: "An upgrade of Hive",
      query: `-- Press Compare, to run this as Hive 3.1 and as Hive 4.
SELECT name, score
FROM players
ORDER BY score
LIMIT 2;
`,
      against: "4",
      tables: [
        table("players", { name: "string", score: "int" }, [
          ["red", 12],
          ["green", null],
          ["blue", 7],
        ]),
      ],
    },
  },
];
