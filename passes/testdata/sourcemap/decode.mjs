// Reads a result as JSON, and prints what Node's own decoder finds for each column of each line of its WGSL.
import { readFileSync } from "node:fs";
import { SourceMap } from "node:module";

const { wgsl, sourceMap } = JSON.parse(readFileSync(0, "utf8"));
const decoded = new SourceMap(sourceMap);
const texts = (sourceMap.sourcesContent ?? []).map((text) => text.split("\n"));

function originAt(line, column) {
  const { generatedLine, originalSource, originalLine, originalColumn } = decoded.findEntry(line, column);
  if (generatedLine !== line) return "";
  const text = texts[sourceMap.sources.indexOf(originalSource)]?.[originalLine].slice(originalColumn) ?? "";
  return `${originalSource}:${originalLine + 1}: ${text}`;
}

console.log(JSON.stringify(wgsl.split("\n").map((text, line) => [...text].map((_, column) => originAt(line, column)))));
