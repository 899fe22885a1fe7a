// The work's title, and the ways in and out: Open, Download and Share.
import { assistant } from "../assistant.js";
import { ask, showDialog, tell, toast } from "../dialogs.js";
import { button, fill, make, messageOf, signButton, textBox } from "../dom.js";
import { writeArchive } from "./archive.js";
import { contextOf, lenientContextOf } from "./context.js";
import { EXAMPLES } from "./examples.js";
import { pickFiles } from "./incoming.js";
import { writeLink } from "./link.js";
import { deleteSaved, listSaved } from "./shelf.js";
import { EMPTY, LONGEST_TITLE } from "./work.js";

/** @typedef {import("./playground.js").Playground} Playground */

/** @param {Work} work */
async function download(work) {
  try {
    const href = URL.createObjectURL(writeArchive(work, await lenientContextOf(assistant, work)));
    const name = work.title
      .replace(/[^\p{L}\p{N}]+/gu, "-")
      .replace(/^-|-$/g, "")
      .toLowerCase();
    make("a", { href, download: `${name || "work"}.zip` }).click();
    setTimeout(() => URL.revokeObjectURL(href), 60 * 1000);
    await contextOf(assistant, work).catch((error) => toast(`Downloaded, with a fault to mend. ${messageOf(error)}`));
  } catch (error) {
    tell("This cannot be downloaded", messageOf(error));
  }
}

/** @param {Work} work */
async function share(work) {
  const link = await writeLink(work).catch((error) => tell("This cannot be shared as a link", messageOf(error)));
  if (!link) return;
  const box = textBox(link, () => {}, { readonly: true, "aria-label": "The link", onfocus: () => box.select() });
  const status = make("span", { class: "count", role: "status" });
  const copy = async () => {
    try {
      await navigator.clipboard.writeText(link);
      status.textContent = "Copied.";
    } catch {
      box.focus();
      status.textContent = "This browser leaves the copying to you.";
    }
  };
  const about =
    "The link itself holds the scripts, the tables and the variables, as they are now. Nothing is uploaded.";
  const footer = make("footer", "", status, button("Copy the link", copy, { class: "primary", autofocus: true }));
  showDialog("Share", make("p", "", about), box, footer);
}

/** @param {Playground} playground */
function showOpen(playground) {
  /** @param {() => unknown} act */
  const closing = (act) => () => {
    dialog.close();
    act();
  };
  /** @param {string} title @param {string} about @param {() => void} open */
  const choice = (title, about, open) =>
    make(
      "button",
      { class: "choice", onclick: closing(open) },
      make("strong", "", title),
      make("span", "count", about),
    );
  /** @param {SavedWork} saved */
  const remove = async ({ id, work }) => {
    const warning = make("p", "", `“${work.title}” will be gone from this browser for good.`);
    if (!(await ask("Delete this work?", "Delete", warning))) return;
    deleteSaved(id);
    if (id === playground.shelf.current?.id) playground.openLatest();
    drawSaved();
    dialog.querySelector("button")?.focus();
  };
  /** @param {SavedWork} saved */
  const drawOne = (saved) => {
    const when = new Date(saved.changed).toLocaleString(undefined, { dateStyle: "medium", timeStyle: "short" });
    const isOpen = saved.id === playground.shelf.current?.id;
    const about = [isOpen && "Open now", saved.changed && when].filter(Boolean).join(" · ");
    const open = choice(saved.work.title || EMPTY.title, about, () => playground.openSaved(saved.id));
    return make(
      "li",
      "",
      open,
      signButton("×", `Delete ${saved.work.title}`, () => remove(saved)),
    );
  };
  const own = make("ul", "choices");
  const drawSaved = () => fill(own, ...listSaved().map(drawOne));
  const examples = EXAMPLES.map(({ about, work }) =>
    make(
      "li",
      "",
      choice(work.title, about, () => playground.openNew(work)),
    ),
  );
  const fromFile = button(
    "From a file…",
    closing(() => pickFiles(playground, ".zip,.sql,.hql")),
  );
  const dialog = showDialog(
    "Open",
    make(
      "div",
      "actions",
      button(
        "New, empty work",
        closing(() => playground.openNew(EMPTY)),
      ),
      fromFile,
    ),
    make("h3", "", "Your work in this browser"),
    drawSaved(),
    make("h3", "", "Examples"),
    make("ul", "choices", ...examples),
  );
}

/** @param {Playground} playground */
export function drawWorkBar(playground) {
  const attributes = {
    class: "title",
    "aria-label": "Title of this work",
    placeholder: EMPTY.title,
    maxlength: LONGEST_TITLE,
  };
  const title = textBox("", (typed) => playground.change({ title: typed }), attributes);
  const buttons = [
    button("Open", () => showOpen(playground)),
    button("Download", () => download(playground.work)),
    button("Share", () => share(playground.work)),
  ];
  return { title, buttons };
}
