// Runs compile.py in the site's own Python, under Node.js: node compile.mjs FOLDER PART
import { mkdirSync, readFileSync } from "node:fs";
import { join, sep } from "node:path";
import { loadPyodide } from "./pyodide.mjs";

const [folder, part] = process.argv.slice(2);
const python = await loadPyodide({ indexURL: folder + sep, env: { PART: part, PYTHONNODEBUGRANGES: "1" } });
for (const name of ["stdlib", "libraries", "app"]) {
  mkdirSync(join(folder, name), { recursive: true });
  python.mountNodeFS(`/${name}`, join(folder, name));
}
try {
  python.runPython(readFileSync(join(folder, "compile.py"), "utf8"));
} catch (error) {
  console.error(error.message);
  process.exit(1);
}
