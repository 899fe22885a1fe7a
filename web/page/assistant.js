// A second engine, for what is asked as one types, so that it need not wait for a run.
import { Engine } from "./engine.js";

// A constant such as repeat('x', 2e9) keeps even a check busy.
const PATIENCE_MILLISECONDS = 15000;

// The first answer comes first.
const HEAD_START_MILLISECONDS = 800;
const headStart = new Promise((resolve) => setTimeout(resolve, HEAD_START_MILLISECONDS));

/** @type {Engine | undefined} */
let engine;

/** @type {Runner} */
export const assistant = {
  async run(request) {
    await headStart;
    engine ??= new Engine();
    const timer = setTimeout(() => engine?.stop(), PATIENCE_MILLISECONDS);
    return engine.run(request).finally(() => clearTimeout(timer));
  },
};
