// Light or dark: as the system is, unless the switch has chosen the other. It runs before the page is first drawn.
const system = matchMedia("(prefers-color-scheme: dark)");
const root = document.documentElement;
const KEY = "skep:theme";

/** A choice of theme is not worth a complaint about storage. @template T @param {() => T} use */
function ifStored(use) {
  try {
    return use();
  } catch {
    return undefined;
  }
}

function apply() {
  const chosen = ifStored(() => localStorage.getItem(KEY));
  root.classList.toggle("dark", chosen ? chosen === "dark" : system.matches);
}

function flip() {
  const isDark = root.classList.toggle("dark");
  const theme = isDark ? "dark" : "light";
  ifStored(() => (isDark === system.matches ? localStorage.removeItem(KEY) : localStorage.setItem(KEY, theme)));
}

apply();
system.onchange = apply;
addEventListener("DOMContentLoaded", () => document.getElementById("theme")?.addEventListener("click", flip));
