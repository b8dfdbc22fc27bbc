// Compiles HLSL with the playground's clang, which has the headers that packaged ones lack, and prints its IR.

import { readFileSync } from "node:fs";
import { parseArgs } from "node:util";
import { runLLVM } from "@yowasp/clang";
import { adviceFor, compile, requestFor } from "./src/clang.js";
import { blank } from "./src/state.js";

const text = /** @type {const} */ ({ type: "string" });
const { values, positionals } = parseArgs({ allowPositionals: true, options: { target: text, stage: text, model: text, entry: text, flags: text } });
if (positionals.length !== 1) {
  console.error("usage: hlsl.js FILE [--target directx|vulkan] [--stage compute|vertex|pixel] [--model 6.5] [--entry NAME] [--flags=FLAGS]");
  process.exit(2);
}

const state = { ...blank, ...values, language: "hlsl", source: readFileSync(positionals[0], "utf8") };
const compiled = await compile(runLLVM, requestFor(state));
const advice = adviceFor(compiled, state);
process.stderr.write(compiled.log + advice.map(({ message }) => `${message}\n`).join(""));
if (compiled.ir === undefined || advice.length > 0) process.exitCode = 1;
else process.stdout.write(compiled.ir);
