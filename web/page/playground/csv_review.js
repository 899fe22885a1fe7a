// A file of which the engine has something to say is shown before it is added, with the options that its hints name.
import { assistant } from "../assistant.js";
import { showDialog } from "../dialogs.js";
import { button, fill, make, messageOf, select, textBox } from "../dom.js";
import { drawFinding } from "../results/findings.js";
import { drawFigure } from "../results/grid.js";
import { LARGEST_EDITABLE, previewOf, readCsv } from "./csv.js";

/** @type {[string, string][]} */
const ENCODINGS = [
  ["windows-1252", "Western European (Windows-1252)"],
  ["windows-1250", "Central European (Windows-1250)"],
  ["windows-1251", "Cyrillic (Windows-1251)"],
  ["gb18030", "Simplified Chinese (GBK)"],
  ["big5", "Traditional Chinese (Big5)"],
  ["shift_jis", "Japanese (Shift JIS)"],
  ["euc-kr", "Korean (EUC-KR)"],
  ["utf-16le", "UTF-16"],
  ["utf-16be", "UTF-16, big-endian"],
];

const OPTIONS = {
  "--csv-null": "A cell that means NULL",
  "--csv-text": "Columns to keep as text",
  "--csv-delimiter": "Between cells",
  "--csv-skip": "Lines above the header",
};

class Review {
  /** What the latest options give. @type {WorkTable | undefined} */
  table;
  /** @type {Map<string, string>} */
  #flags = new Map();
  #readings = 0;

  /** @param {string} name @param {Uint8Array} bytes @param {Finding[]} findings */
  constructor(name, bytes, findings) {
    this.name = name;
    this.bytes = bytes;
    this.outcome = make("div", { class: "review", role: "status" });
    this.addButton = button("Add the table", () => this.addButton.closest("dialog")?.close("add"), {
      class: "primary",
    });
    const isGzip = bytes[0] === 0x1f && bytes[1] === 0x8b; // whose bytes are no text to recode
    const needsEncoding = !isGzip && findings.some(({ hint }) => hint.includes("--encoding"));
    const options = bytes.length <= LARGEST_EDITABLE ? Object.entries(OPTIONS) : [];
    this.children = [
      ...(needsEncoding ? this.#drawEncodings(bytes) : []),
      this.outcome,
      options.length > 0 && make("div", "options", ...options.map(([flag, label]) => this.#drawOption(flag, label))),
    ];
    this.#read();
  }

  /** @param {Uint8Array} original */
  #drawEncodings(original) {
    /** @param {string} encoding */
    const recode = (encoding) => (this.bytes = new TextEncoder().encode(new TextDecoder(encoding).decode(original)));
    const first = { 0xfffe: "utf-16le", 0xfeff: "utf-16be" }[(original[0] << 8) | original[1]] ?? ENCODINGS[0][0];
    recode(first);
    const choice = select(ENCODINGS, first, (encoding) => recode(encoding) && this.#read(), { autofocus: true });
    const question = make("p", "", "It is not in UTF-8. Choose the encoding in which it reads correctly.");
    return [question, make("label", "", "Encoding ", choice)];
  }

  /** @param {string} flag @param {string} label */
  #drawOption(flag, label) {
    /** @param {string} value */
    const set = (value) => {
      this.#flags.set(flag, value);
      this.#read();
    };
    return make("label", "", label, textBox("", set, { placeholder: flag }));
  }

  async #read() {
    const reading = ++this.#readings;
    this.addButton.disabled = true;
    const flags = [...this.#flags].flatMap(([flag, value]) => (value ? `${flag}=${value}` : []));
    const { table, findings } = await readCsv(assistant, this.name, this.bytes, flags).catch((error) => ({
      table: undefined,
      findings: [{ message: messageOf(error) }],
    }));
    if (reading !== this.#readings) return;
    this.table = table;
    this.addButton.disabled = !table;
    const drawn = findings.map((finding) => drawFinding({ ...finding, file: "", line: 0, column: 0 }, []));
    fill(this.outcome, ...drawn, table && drawFigure(previewOf(table), table.name));
  }
}

/**
 * Nothing if the user cancels.
 * @param {string} name of the table @param {string} fileName @param {Uint8Array} bytes
 * @returns {Promise<WorkTable | undefined>}
 */
export async function importCsv(name, fileName, bytes) {
  const { table, findings } = await readCsv(assistant, name, bytes);
  if (!findings.length) return table;
  const review = new Review(name, bytes, findings);
  const cancel = button("Cancel", () => dialog.close());
  const dialog = showDialog(fileName, ...review.children, make("footer", "", cancel, review.addButton));
  await new Promise((resolve) => dialog.addEventListener("close", resolve));
  return dialog.returnValue === "add" ? review.table : undefined;
}
