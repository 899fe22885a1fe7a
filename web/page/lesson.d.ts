// lessons.json, as web/course/course.py writes it, and what marking.js makes of an answer.

interface Course {
  title: string;
  lessons: Lesson[];
}

interface Lesson {
  /** Its file's name, without the ending. */
  id: string;
  title: string;
  /** Markdown, as is the hint. */
  question: string;
  hint?: string;
  /** The SQL that makes the tables. */
  setup: string;
  starter: string;
  answer: string;
  /** The argument of --each, if the answer is a daily job. */
  each?: string;
  hive?: string;
  /** A pattern whose first group, in any match, is a word that an answer may not use. */
  forbidden?: string;
  /** What `setup` makes. */
  tables: LessonTable[];
  /** The variables of each run on those tables; without `each`, one run that has none. */
  runs: LessonRun[];
  /** What `answer` gives there. */
  expected: LessonTable[];
  /** Arguments of skep. An answer is right if every check ends with status 0. */
  commands: { checks: LessonCheck[]; trace: string[] };
}

interface LessonCheck {
  kind: "reference" | "rerun" | "shuffle";
  args: string[];
  trace: string[];
}

type LessonRun = Record<string, string>;

interface LessonTable {
  /** Empty for a query's result. */
  name: string;
  columns: string[];
  /** Of all its rows; `rows` has the first 1,000. */
  count: number;
  rows: (string | null)[][];
  /** In a verdict, the indexes of the rows that the other result lacks. */
  unpaired?: number[];
}

interface LessonRequest {
  args: string[];
  files: Record<string, string>;
  /** The files to hand back. */
  keep: string[];
}

interface LessonEngine {
  run(request: LessonRequest): Promise<{ status: number; stdout: string; stderr: string }>;
}

/** The answer could not be run, or not be judged. */
interface LessonFailure {
  kind: "error";
  /** One sentence. */
  message: string;
  /** skep's further lines, such as the SQL with a caret and a hint; may be empty. */
  detail: string;
  /** In the answer, from 1. */
  place?: { line: number; column: number };
}

interface WrongVerdict {
  kind: "wrong";
  problem: "rows" | "order" | "columns" | "rerun" | "shuffle" | "fails";
  /** One sentence on what differs. */
  message: string;
  /** The smallest tables on which it does. */
  tables: LessonTable[];
  /** Headings for the next two, such as "Expected" and "Yours". */
  labels: { expected: string; actual: string };
  expected?: LessonTable;
  /** None if the answer fails there, at `place`. */
  actual?: LessonTable;
  place?: LessonFailure["place"];
  /** Traces the answer on those tables, and writes the page to `keep[0]`. */
  trace: LessonRequest;
}

type LessonVerdict = { kind: "right"; message: string } | WrongVerdict | LessonFailure;

// What is read of `skep compare --format json`; docs/compare.md has all of it.

interface ComparedResult extends Omit<LessonTable, "name"> {
  kind: string;
  name?: string;
  whole?: Omit<LessonTable, "name">;
}

interface ComparedDifference {
  problem: "rows" | "order" | "lost-order" | "columns" | "missing";
  run: LessonRun;
  first: ComparedResult | null;
  other: ComparedResult | null;
}

interface ComparedSide {
  rows: number;
  results: ComparedResult[];
  error: { message: string; file: string; line: number; column: number; run: LessonRun } | null;
}

interface CompareReport {
  verdict: "same" | "different" | "inconclusive";
  causes?: Problem[];
  notes: string[];
  runs: LessonRun[];
  sides: ComparedSide[];
  differences: ComparedDifference[];
  search: {
    databases: number;
    gaps: (Place & { kind: string; file: string; text: string })[];
    counterexample: ComparedResult[] | null;
    sql: string | null;
  };
}
