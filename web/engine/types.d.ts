/** One run of skep, in UTC and in a folder of its own. */
interface CommandLine {
  args: string[];
  /** What the folder starts with. */
  files?: Record<string, string | Uint8Array>;
  /** The files to read back. */
  keep?: string[];
}

interface Outcome {
  status: number;
  stdout: string;
  stderr: string;
  /** Those of `keep` that exist. */
  files: Record<string, string>;
}

/** What the worker uses of Emscripten's module. */
interface Emscripten {
  callMain(args: string[]): number;
  FS: {
    analyzePath(path: string): { exists: boolean };
    chdir(path: string): void;
    close(stream: object): void;
    getStream(descriptor: number): object;
    mkdirTree(path: string): void;
    open(path: string, flags: string): object;
    readFile(path: string): Uint8Array;
    writeFile(path: string, bytes: Uint8Array): void;
  };
}

declare function createSkep(settings: {
  thisProgram: string;
  stdin(): null;
  instantiateWasm(
    imports: WebAssembly.Imports,
    receive: (instance: WebAssembly.Instance, module: WebAssembly.Module) => void,
  ): object;
}): Promise<Emscripten>;
