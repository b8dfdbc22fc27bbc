// What a build script does on each run: node cold.js WASM SHADER

import { readFileSync } from "node:fs";
import { createLowerer } from "../npm/src/index.js";

const [wasm, shader] = process.argv.slice(2).map((path) => readFileSync(path));
(await createLowerer({ wasm })).lower(shader, { emit: "spirv" });
