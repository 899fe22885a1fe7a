// Work as a zip file, which skep runs on a command line and this page opens again.
import { strToU8, unzipSync, zipSync } from "fflate";
import { filesOf, flagsOf, Refusal, SETUP_FILE } from "../commands.js";
import { QUERY_FILE, VARIANT_FILE } from "./context.js";
import { holdFile, LARGEST_FILE } from "./files.js";
import { MOST_TABLES, readWork, withFileIds } from "./work.js";

const WORK_FILE = "work.json";

/** @param {string} word */
function quote(word) {
  return /^[\w.=-]+$/.test(word) ? word : `'${word.replaceAll("'", "'\\''")}'`;
}

/** @param {Context} context */
function runScript(context) {
  const words = ["skep", "--scratch", "--no-project", "-i", SETUP_FILE, ...flagsOf(context), QUERY_FILE];
  return `#!/bin/sh
# Runs ${QUERY_FILE} as the playground does.
cd "$(dirname "$0")" || exit
TZ=UTC ${words.map(quote).join(" ")}
`;
}

/** @param {Work} work @param {Context} context */
export function writeArchive({ query, variant, ...rest }, context) {
  const files = {
    ...filesOf(context, { name: QUERY_FILE, sql: query }, ...(variant ? [{ name: VARIANT_FILE, sql: variant }] : [])),
    "run.sh": runScript(context),
    [WORK_FILE]: JSON.stringify(rest),
  };
  const entries = Object.entries(files).map(([name, data]) => [name, typeof data === "string" ? strToU8(data) : data]);
  return new Blob([/** @type {BlobPart} */ (zipSync(Object.fromEntries(entries), { level: 3 }))], {
    type: "application/zip",
  });
}

/** @param {Uint8Array} bytes @param {string} name */
export function decodeText(bytes, name) {
  try {
    return new TextDecoder("utf-8", { fatal: true }).decode(bytes);
  } catch (cause) {
    throw new Refusal(`${name} is not text in UTF-8. Save it so, and open it again.`, { cause });
  }
}

/** The files beside WORK_FILE. A folder that was zipped again has them a level down. @param {Uint8Array} bytes */
function unpack(bytes) {
  let room = MOST_TABLES * LARGEST_FILE;
  /** @param {import("fflate").UnzipFileInfo} file */
  const filter = ({ name, originalSize }) => {
    if (!/\.(csv|sql|json)$/.test(name)) return false;
    if (originalSize > LARGEST_FILE || (room -= originalSize) < 0) throw new Refusal("It holds too much.");
    return true;
  };
  const files = Object.entries(unzipSync(bytes, { filter }));
  const found = files.map(([path]) => path).filter((path) => path.split("/").at(-1) === WORK_FILE);
  const top = found.sort((a, b) => a.length - b.length)[0]?.slice(0, -WORK_FILE.length) ?? "";
  return new Map(files.filter(([path]) => path.startsWith(top)).map(([path, data]) => [path.slice(top.length), data]));
}

/** The scripts come from their own files, which may have been edited since. @param {Uint8Array} bytes */
export function readArchive(bytes) {
  try {
    const files = unpack(bytes);
    /** @param {string} name */
    const need = (name) => {
      const data = files.get(name);
      if (!data) throw new Refusal(`It has no ${name}. This page opens only the zip files that its Download makes.`);
      return data;
    };
    /** @param {string} name */
    const textOf = (name) => decodeText(need(name), name);
    const rest = JSON.parse(textOf(WORK_FILE));
    const variant = files.has(VARIANT_FILE) ? textOf(VARIANT_FILE) : "";
    const work = readWork({ ...rest, query: textOf(QUERY_FILE), variant });
    return withFileIds(work, ({ name }) => holdFile(need(`${name}.csv`)));
  } catch (cause) {
    throw cause instanceof Refusal ? cause : new Error("It is damaged, or was not made by Download.", { cause });
  }
}
