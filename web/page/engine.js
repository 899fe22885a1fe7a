// skep's command line, in a worker. web/engine/ is the other side.
import { Refusal } from "./commands.js";

/** @type {Promise<WebAssembly.Module> | undefined} */
let compiled;

// Not compileStreaming, which needs the host to know the type of a .wasm file.
async function compile() {
  try {
    const response = await fetch("skep.wasm");
    if (!response.ok) throw new Error(`the server answered ${response.status}`);
    return await WebAssembly.compile(await response.arrayBuffer());
  } catch (cause) {
    compiled = undefined; // so that the next run tries again
    throw new Error(`skep.wasm could not be loaded: ${cause instanceof Error ? cause.message : cause}`, { cause });
  }
}

/** A browser's stack is smaller than skep's own limit on nesting needs. @param {string} failure in its words */
function errorOf(failure) {
  if (/call stack|recursion/.test(failure))
    return new Refusal("The statement is nested too deep for this browser. Compute it in steps.");
  return new Error(`skep could not finish in this browser: ${failure}`);
}

export class Engine {
  /** @type {Map<number, { resolve(outcome: Outcome): void, reject(error: Error): void }>} */
  #pending = new Map();
  #nextId = 0;
  /** @type {Worker | undefined} */
  #worker = this.#start();

  #start() {
    (compiled ??= compile()).catch(() => {}); // a run reports it
    const worker = new Worker("skep.js");
    worker.onmessage = ({ data: { id, outcome, failure } }) => {
      const run = this.#pending.get(id);
      this.#pending.delete(id);
      if (outcome) run?.resolve(outcome);
      else run?.reject(errorOf(failure));
    };
    worker.onerror = () => this.#end(new Error("skep.js could not be loaded"));
    return worker;
  }

  /** @param {Error} reason */
  #end(reason) {
    this.#worker?.terminate();
    this.#worker = undefined;
    for (const run of this.#pending.values()) run.reject(reason);
    this.#pending.clear();
  }

  /** @param {CommandLine} command @returns {Promise<Outcome>} */
  run(command) {
    const id = this.#nextId++;
    const worker = (this.#worker ??= this.#start());
    return new Promise((resolve, reject) => {
      this.#pending.set(id, { resolve, reject });
      (compiled ??= compile()).then((module) => worker.postMessage({ id, module, command })).catch(reject);
    });
  }

  /** Ends whatever is running or waiting, which is rejected with an AbortError. */
  stop() {
    this.#end(new DOMException("stopped", "AbortError"));
    this.#worker = this.#start();
  }
}
