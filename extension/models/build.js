// Packages wllama. As published, it builds its workers from strings and can load code from a CDN, and an extension may do neither.
import { copyFile, readFile, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { build } from "esbuild";

const source = join(import.meta.dirname, "../../node_modules/@wllama/wllama");
const outdir = join(import.meta.dirname, "../dist");

/** Fails the build when a new release no longer has the code that is replaced. */
function patched(text, replacements) {
  for (const [pattern, replacement] of replacements) {
    const changed = text.replace(pattern, replacement);
    if (changed === text) throw new Error(`wllama no longer has ${pattern}: update extension/models/build.js`);
    text = changed;
  }
  return text;
}

export default async function bundle() {
  const read = (path) => readFile(join(source, path), "utf8");
  const [library, engine, worker] = await Promise.all(["esm/index.js", "src/wasm/wllama.js", "src/workers-code/llama-cpp.js"].map(read));
  const contents = patched(library, [
    // The options that were written into the worker's code travel as its name.
    ["createWorker(completeCode)", 'new Worker("/wllama-worker.js", { type: "module", name: JSON.stringify(runOptions) })'],
    ['new Blob([moduleCode], { type: "text/javascript" })', '"/wllama-thread.js"'],
    // Otherwise a call to a worker that has died waits for ever.
    ["this.worker.onerror = this.logger.error", 'this.worker.onerror = (event) => { this.abort(event.message ?? "its worker stopped", ""); this.wllamaExit(); }'],
    [/^var (WLLAMA_EMSCRIPTEN_CODE|LLAMA_CPP_WORKER_CODE) = .*$/gm, 'var $1 = "";'],
    [/"https:\/\/cdn\.[^"]*"/g, '""'],
  ]);
  const start = patched(engine, [["var Module", "var unusedModule"]]);
  await Promise.all([
    build({ stdin: { contents }, outfile: join(outdir, "wllama.js"), format: "esm", target: "chrome138", minify: true, logLevel: "warning" }),
    writeFile(join(outdir, "wllama-worker.js"), `const RUN_OPTIONS = JSON.parse(self.name);\nfunction wModuleInit() { ${start}; return Module; }\n${worker}`),
    writeFile(join(outdir, "wllama-thread.js"), engine),
    copyFile(join(source, "esm/wasm/wllama.wasm"), join(outdir, "wllama.wasm")),
    copyFile(join(source, "LICENCE"), join(outdir, "wllama-licence.txt")),
  ]);
}
