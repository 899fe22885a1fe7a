// Files that are picked or dropped. A CSV file becomes a table; a script or a download opens as new work.
import { tell, toast } from "../dialogs.js";
import { byId, count, make, messageOf } from "../dom.js";
import { RESERVED } from "../editor/hive.js";
import { decodeText, readArchive } from "./archive.js";
import { importCsv } from "./csv_review.js";
import { LARGEST_FILE } from "./files.js";
import { EMPTY, freeName, LONGEST_TITLE, MOST_TABLES } from "./work.js";

/** @typedef {import("./playground.js").Playground} Playground */

const LARGEST_SCRIPT = 1000 * 1000;

/** @param {File} file @param {number} limit */
async function bytesOf(file, limit) {
  if (file.size > limit) throw new Error(`It is larger than ${limit / 1e6} MB. skep on a command line takes it.`);
  return new Uint8Array(await file.arrayBuffer());
}

/** @param {File} file */
const stemOf = (file) => file.name.replace(/\.\w+(\.gz)?$/, "");

/** @param {Playground} playground @param {File} file */
async function addTable({ tables }, file) {
  toast(`Reading ${file.name}…`);
  const name = freeName(stemOf(file), [...tables.tables, ...RESERVED.map((word) => ({ name: word }))]);
  const table = await importCsv(name, file.name, await bytesOf(file, LARGEST_FILE));
  if (!table) return toast(`${file.name} was not added.`);
  // Another may have taken the name meanwhile.
  const added = { ...table, name: freeName(name, tables.tables) };
  tables.add(added);
  toast(`Added table ${added.name}, with ${count(table.file?.total ?? table.rows.length, "row")}.`);
}

/** @param {Playground} playground @param {File} file */
async function take(playground, file) {
  if (/\.zip$/i.test(file.name)) {
    playground.openNew(readArchive(await bytesOf(file, MOST_TABLES * LARGEST_FILE)));
  } else if (/\.[sh]ql$/i.test(file.name)) {
    const { tables, variables, hive } = playground.work;
    const title = stemOf(file).slice(0, LONGEST_TITLE);
    const query = decodeText(await bytesOf(file, LARGEST_SCRIPT), file.name);
    playground.openNew({ ...EMPTY, title, query, tables, variables, hive });
  } else {
    await addTable(playground, file);
  }
}

/** @param {Playground} playground @param {FileList | null | undefined} files */
async function takeAll(playground, files) {
  for (const file of [...(files ?? [])])
    await take(playground, file).catch((error) => tell(`${file.name} cannot be opened`, messageOf(error)));
}

/** @param {Playground} playground @param {string} accept */
export function pickFiles(playground, accept) {
  const picker = make("input", { type: "file", multiple: true, accept });
  picker.onchange = () => takeAll(playground, picker.files);
  picker.click();
}

/** @param {Playground} playground */
export function acceptDrops(playground) {
  const view = byId("playground");
  /** @param {DragEvent} event */
  const onDrag = (event) => {
    if (!event.dataTransfer?.types.includes("Files")) return;
    event.preventDefault();
    view.classList.toggle("dropping", event.type === "dragover");
    if (event.type === "drop" && !view.hidden) takeAll(playground, event.dataTransfer.files);
  };
  for (const type of /** @type {const} */ (["dragover", "dragleave", "drop"])) addEventListener(type, onDrag);
}
