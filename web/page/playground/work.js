// What work may hold. Links, downloads and storage are all read through here.

export const HIVES = ["2.3", "3.1", "4"];
export const MOST_TABLES = 30;
export const MOST_VARIABLES = 20;
/** Of a table whose cells can be edited. */
export const MOST_ROWS = 200;
export const MOST_COLUMNS = 30;
export const LONGEST_TITLE = 80;

/** @type {Work} */
export const EMPTY = {
  title: "Untitled",
  query: "",
  variant: "",
  showsVariant: false,
  against: "variant",
  hive: "3.1",
  variables: [],
  tables: [],
};

/**
 * A name that Hive takes, that is safe in a path, and that none of the others has.
 * @param {string} wanted @param {{name: string}[]} others
 */
export function freeName(wanted, others) {
  const plain = wanted.normalize("NFKD").replace(/\p{M}/gu, "").toLowerCase().replace(/\W+/g, "_");
  const base = plain
    .replace(/^_+|_+$/g, "")
    .slice(0, 100)
    .replace(/^(?=\d|$)/, "t");
  let name = base;
  for (let number = 2; others.some((other) => other.name === name); number++) name = `${base}_${number}`;
  return name;
}

/** @param {unknown} holds @returns {asserts holds} */
function require(holds) {
  if (!holds) throw new Error("It does not hold work that this page can read.");
}

/** @param {unknown} value */
function text(value) {
  require(typeof value === "string");
  return value;
}

/** @template Item @param {unknown} value @param {number} most @param {(item: any) => Item} read */
function list(value, most, read) {
  require(Array.isArray(value) && value.length <= most);
  return value.map((item) => read(item ?? null));
}

/** @param {any} table @returns {WorkTable} */
function readTable(table) {
  const columns = list(table?.columns, table?.file ? Infinity : MOST_COLUMNS, (column) => ({
    name: text(column?.name),
    type: text(column?.type),
  }));
  const rows = list(table.rows, MOST_ROWS, (row) =>
    list(row, columns.length, (cell) => (cell === null ? null : text(cell))),
  );
  require(
    /^[a-z]\w{0,127}$/.test(text(table.name)) && columns.length && rows.every((row) => row.length === columns.length),
  );
  const file = table.file && { id: text(table.file.id), total: Number(table.file.total) };
  return { name: table.name, columns, rows, ...(file && { file }) };
}

/** @param {any} variable @returns {Variable} */
function readVariable(variable) {
  const range = variable?.until !== undefined && { until: text(variable.until) };
  return { name: text(variable?.name), value: text(variable.value), ...range };
}

/** Throws unless it is work. @param {any} value @returns {Work} */
export function readWork(value) {
  const tables = list(value?.tables, MOST_TABLES, readTable);
  require(new Set(tables.map(({ name }) => name)).size === tables.length);
  require(HIVES.includes(value.hive) && ["variant", ...HIVES].includes(value.against));
  return {
    title: text(value.title).slice(0, LONGEST_TITLE),
    query: text(value.query),
    variant: text(value.variant),
    showsVariant: value.showsVariant === true,
    against: value.against,
    hive: value.hive,
    variables: list(value.variables, MOST_VARIABLES, readVariable),
    tables,
  };
}

/**
 * For work that came from elsewhere, whose ids mean nothing here.
 * @param {Work} work @param {(table: WorkTable) => string} idOf @returns {Work}
 */
export function withFileIds(work, idOf) {
  const tables = work.tables.map((table) =>
    table.file ? { ...table, file: { ...table.file, id: idOf(table) } } : table,
  );
  return { ...work, tables };
}

/** Not randomUUID, which a host without HTTPS lacks. */
export function newId() {
  return crypto.getRandomValues(new BigUint64Array(1))[0].toString(36);
}
