// What the page's modules hand each other. lesson.d.ts has the course, and compare's report.

declare module "*.def" {
  const text: string;
  export default text;
}

type Child = Node | string | false | null | undefined;
type Attributes = Record<string, string | number | boolean | undefined | ((event: any) => unknown)>;
type Editors = import("./editor/editor.js").Editor[];

/** An engine, or a task's use of one. */
interface Runner {
  run(command: CommandLine): Promise<Outcome>;
}

interface Script {
  /** Of its file. */
  name: string;
  sql: string;
}

/** What a script runs on. */
interface Context {
  /** The SQL that makes the tables. */
  setup: string;
  /** The tables that are read from NAME.csv, in `files`. */
  attached: string[];
  files: Record<string, string | Uint8Array>;
  hive?: string;
  /** As the first run has them. */
  variables: Record<string, string>;
  /** Arguments of --each. */
  each: string[];
}

// What the engine says

type Cell = string | null;

interface Rows {
  columns: string[];
  types?: string[];
  /** The first of `total`, or else of `count`. */
  rows: Cell[][];
  total?: number;
  count?: number;
  /** Its cells are padded text, not values. */
  is_listing?: boolean;
  /** The indexes of those that another result lacks. */
  unpaired?: number[];
}

interface TypedRows extends Rows {
  types: string[];
  total: number;
}

/** Counts from 1, and in characters. */
interface Place {
  line: number;
  column: number;
  end_column?: number;
}

interface Problem extends Place {
  file: string;
  message: string;
  severity?: "error" | "warning";
  detail?: string;
  hint?: string;
}

type Finding = Required<Problem> & { name: string };

/** Of web/commands/rows_command.c. */
interface RunReport {
  results: (TypedRows & { run: string; line: number })[];
  omitted: number;
  tables: (TypedRows & { name: string })[];
  findings: Finding[];
  failed_run: string | null;
}

/** Of web/commands/table_command.c. */
interface TableSql {
  sql: string;
  misfits: [row: number, column: number][];
  error: string | null;
}

// Charts

interface Line {
  name: string;
  /** By their places along the axis. */
  points: Map<number, Cell>;
}

interface Series {
  axis: string;
  labels: Map<number, string>;
  lines: Line[];
}

// The playground. Work is never changed in place, so an old table is a step to undo, and a key for its SQL.

interface WorkTable {
  name: string;
  columns: { name: string; type: string }[];
  /** Of a file, only the first few. */
  rows: Cell[][];
  /** Set if the table is too large to edit, and stays a CSV file. */
  file?: { id: string; total: number };
}

interface Variable {
  name: string;
  value: string;
  /** Set if there is a run for each day from `value` to this. */
  until?: string;
}

interface Work {
  title: string;
  query: string;
  variant: string;
  showsVariant: boolean;
  /** What Compare holds the query against: "variant", or a version of Hive. */
  against: string;
  hive: string;
  variables: Variable[];
  tables: WorkTable[];
}

interface SavedWork {
  id: string;
  /** When, in milliseconds. */
  changed: number;
  work: Work;
}
