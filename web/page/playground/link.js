// Work in the fragment of an address, which browsers send to no server: JSON, in gzip, in base64.
import { fileOf, holdFile } from "./files.js";
import { readWork, withFileIds } from "./work.js";

const LONGEST_LINK = 100 * 1000;
const LARGEST_WORK = 2 * 1000 * 1000;

class TooLarge extends Error {}

/** @param {Uint8Array} bytes */
function toBase64(bytes) {
  const binary = Array.from(bytes, (byte) => String.fromCharCode(byte)).join("");
  return btoa(binary).replaceAll("+", "-").replaceAll("/", "_").replaceAll("=", "");
}

/** @param {string} text */
function fromBase64(text) {
  return Uint8Array.from(atob(text.replaceAll("-", "+").replaceAll("_", "/")), (char) => char.charCodeAt(0));
}

/** @param {Work} work */
export async function writeLink(work) {
  const tooLarge = new TooLarge("This work is too large for a link. Download it, and send that file.");
  const large = work.tables.filter(({ file }) => file);
  const files = await Promise.all(large.map(fileOf));
  if (files.reduce((sum, bytes) => sum + bytes.length, 0) > LARGEST_WORK) throw tooLarge;
  const texts = Object.fromEntries(large.map(({ name }, index) => [name, toBase64(files[index])]));
  const json = new Blob([JSON.stringify({ work, files: texts })]);
  const packed = await new Response(json.stream().pipeThrough(new CompressionStream("gzip"))).arrayBuffer();
  const link = toBase64(new Uint8Array(packed));
  if (json.size > LARGEST_WORK || link.length > LONGEST_LINK) throw tooLarge;
  return new URL(`#work=${link}`, location.href).href;
}

/** Stops as soon as there is too much. @param {string} link */
function unpack(link) {
  if (link.length > LONGEST_LINK) throw new TooLarge();
  let size = 0;
  const limit = new TransformStream({
    transform(chunk, next) {
      if ((size += chunk.length) > LARGEST_WORK) throw new TooLarge();
      next.enqueue(chunk);
    },
  });
  const stream = new Blob([fromBase64(link)]).stream().pipeThrough(new DecompressionStream("gzip")).pipeThrough(limit);
  return new Response(stream).json().catch((error) => Promise.reject(size > LARGEST_WORK ? new TooLarge() : error));
}

/** @param {string} link */
export async function readLink(link) {
  try {
    const { work, files } = await unpack(link);
    return withFileIds(readWork(work), ({ name }) => holdFile(fromBase64(files[name])));
  } catch (cause) {
    const damaged = "It is damaged, or was cut short on its way. Ask for it again, or for a download of the work.";
    throw new Error(cause instanceof TooLarge ? "It holds more than a link may." : damaged, { cause });
  }
}
