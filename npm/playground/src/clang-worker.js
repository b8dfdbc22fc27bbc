// Answers each request with { compiled } or { failure }, after { progress } while clang downloads.

import { runLLVM } from "@yowasp/clang";
import { compile } from "./clang.js";

self.onmessage = async ({ data }) => {
  try {
    await runLLVM(undefined, {}, { fetchProgress: ({ doneLength, totalLength }) => postMessage({ progress: doneLength / totalLength }) });
    postMessage({ compiled: await compile(runLLVM, data) });
  } catch (error) {
    postMessage({ failure: String(error) });
  }
};
