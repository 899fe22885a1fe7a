// A second engine, for what is asked as one types, so that it need not wait for a run.
import { Engine } from "./engine.js";

// A constant such as repeat('x', 2e9) keeps even a check busy.
const PATIENCE_MILLISECONDS = 15000;

/** @type {Engine | undefined} */
let engine;

/** @type {Runner} */
export const assistant = {
  async run(request) {
    engine ??= new Engine();
    const timer = setTimeout(() => engine?.stop(), PATIENCE_MILLISECONDS);
    return engine.run(request).finally(() => clearTimeout(timer));
  },
};
