// Bundles the extension into dist/, which the Go program embeds. With --tests, bundles what the tests need.
import { existsSync } from "node:fs";
import { copyFile } from "node:fs/promises";
import { argv, chdir } from "node:process";
import { build } from "esbuild";

chdir(import.meta.dirname);
const common = { absWorkingDir: import.meta.dirname, bundle: true, target: "chrome138", logLevel: "warning" };

if (argv.includes("--tests")) {
  await build({ ...common, entryPoints: ["**/*.test.ts"], entryNames: "[name]", outdir: ".tests", platform: "node", target: "node20", format: "esm" });
  await build({ ...common, entryPoints: ["../e2e/testdata/frameworks.js"], outdir: ".tests", minify: true });
} else {
  await Promise.all([
    build({ ...common, entryPoints: { panel: "panel/main.tsx", worker: "worker/main.ts" }, outdir: "dist", format: "esm" }),
    build({ ...common, entryPoints: ["panel/panel.css"], outdir: "dist" }),
    // Minified, since it is sent to and parsed in every frame.
    build({ ...common, entryPoints: { page: "page/main.ts", capture: "capture/main.ts" }, outdir: "dist", minify: true }),
    ...["panel/panel.html", "icon.png"].map((file) => copyFile(file, `dist/${file.split("/").pop()}`)),
    copyFile("../manifest/extension.json", "dist/manifest.json"),
  ]);
  if (existsSync("models/build.js")) await (await import("./models/build.js")).default(common);
}
