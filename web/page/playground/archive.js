// Work as a zip file, which skep runs on a command line and this page opens again.
import { strFromU8, strToU8, unzipSync, zipSync } from "fflate";
import { filesOf, flagsOf, SETUP_FILE } from "../commands.js";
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
${words.map(quote).join(" ")}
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

/** The files by their bare names, as a folder that was zipped again has them a level down. @param {Uint8Array} bytes */
function unpack(bytes) {
  let room = MOST_TABLES * LARGEST_FILE;
  /** @param {import("fflate").UnzipFileInfo} file */
  const filter = ({ name, originalSize }) => {
    if (!/\.(csv|sql|json)$/.test(name)) return false;
    if (originalSize > LARGEST_FILE || (room -= originalSize) < 0) throw new RangeError("It holds too much.");
    return true;
  };
  return new Map(Object.entries(unzipSync(bytes, { filter })).map(([path, data]) => [path.split("/").at(-1), data]));
}

/** The scripts come from their own files, which may have been edited since. @param {Uint8Array} bytes */
export function readArchive(bytes) {
  try {
    const files = unpack(bytes);
    /** @param {string} name */
    const need = (name) => {
      const data = files.get(name);
      if (!data) throw new RangeError(`It has no ${name}. This page opens only the zip files that its Download makes.`);
      return data;
    };
    const rest = JSON.parse(strFromU8(need(WORK_FILE)));
    const variant = files.has(VARIANT_FILE) ? strFromU8(need(VARIANT_FILE)) : "";
    const work = readWork({ ...rest, query: strFromU8(need(QUERY_FILE)), variant });
    return withFileIds(work, ({ name }) => holdFile(need(`${name}.csv`)));
  } catch (cause) {
    throw cause instanceof RangeError ? cause : new Error("It is damaged, or was not made by Download.", { cause });
  }
}
