// A second engine, for what is asked as one types or adds a file, so that it need not wait for a run.
import { Engine } from "./engine.js";

// The first answer comes first.
const HEAD_START_MILLISECONDS = 800;
// A constant such as repeat('x', 2e9) keeps even a check busy.
const PATIENCE_MILLISECONDS = 15000;
// Most requests are over sooner than an engine starts again.
const GRACE_MILLISECONDS = 1000;

/** @type {Engine | undefined} */
let engine;
/** One at a time, so that stopping a request ends no other. @type {Promise<unknown>} */
let queue = new Promise((resolve) => setTimeout(resolve, HEAD_START_MILLISECONDS));

/** @param {(engine: Engine) => Promise<Outcome>} use */
function inTurn(use) {
  const outcome = queue.then(() => use((engine ??= new Engine())));
  queue = outcome.catch(() => {});
  return outcome;
}

/** For tables and files, which take a time that goes by their size. @type {Runner} */
export const assistant = { run: (request) => inTurn((engine) => engine.run(request)) };

/** For SQL, which may take any time. @param {AbortSignal} unwanted @returns {Runner} */
export function assistantUntil(unwanted) {
  return {
    run: (request) =>
      inTurn((engine) => {
        unwanted.throwIfAborted();
        let timer = setTimeout(() => engine.stop(), PATIENCE_MILLISECONDS);
        const hurry = () => {
          clearTimeout(timer);
          timer = setTimeout(() => engine.stop(), GRACE_MILLISECONDS);
        };
        unwanted.addEventListener("abort", hurry);
        return engine.run(request).finally(() => {
          clearTimeout(timer);
          unwanted.removeEventListener("abort", hurry);
        });
      }),
  };
}
