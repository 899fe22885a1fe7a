// The end of skep.js, after Emscripten's createSkep. Each message is a command line, which gets a fresh instance of the
// module, as it would a process.

const FOLDER = "/work";
const OUTPUTS = ["/tmp/stdout", "/tmp/stderr"];

/** @param {WebAssembly.Module} module @returns {Promise<Emscripten>} */
function instantiate(module) {
  return new Promise((resolve, reject) => {
    createSkep({
      thisProgram: "skep",
      stdin: () => null,
      instantiateWasm(imports, receive) {
        WebAssembly.instantiate(module, imports).then((instance) => receive(instance, module), reject);
        return {};
      },
    }).then(resolve, reject);
  });
}

/** @param {Emscripten["FS"]} FS @param {string} path */
function readText(FS, path) {
  return new TextDecoder("utf-8", { ignoreBOM: true }).decode(FS.readFile(path));
}

/** @param {WebAssembly.Module} module @param {CommandLine} command @returns {Promise<Outcome>} */
async function run(module, { args, files = {}, keep = [] }) {
  const { FS, callMain } = await instantiate(module);
  // An open takes the lowest free descriptor.
  OUTPUTS.forEach((path, index) => {
    FS.close(FS.getStream(index + 1));
    FS.open(path, "w");
  });
  FS.mkdirTree(FOLDER);
  FS.chdir(FOLDER);
  for (const [name, contents] of Object.entries(files)) {
    const path = `${FOLDER}/${name}`;
    FS.mkdirTree(path.slice(0, path.lastIndexOf("/")));
    FS.writeFile(path, typeof contents === "string" ? new TextEncoder().encode(contents) : contents);
  }
  const status = callMain([...args]);
  const [stdout, stderr] = OUTPUTS.map((path) => readText(FS, path));
  const kept = keep.filter((name) => FS.analyzePath(name).exists);
  return { status, stdout, stderr, files: Object.fromEntries(kept.map((name) => [name, readText(FS, name)])) };
}

/** @param {MessageEvent<{ id: number, module: WebAssembly.Module, command: CommandLine }>} event */
self.onmessage = async ({ data: { id, module, command } }) => {
  try {
    postMessage({ id, outcome: await run(module, command) });
  } catch (error) {
    postMessage({ id, failure: error instanceof Error ? error.message : String(error) });
  }
};
