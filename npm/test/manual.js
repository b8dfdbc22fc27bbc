// Reads the code blocks of the manual.

import assert from "node:assert/strict";
import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { root } from "./support.js";

const fenced = /^```(.*)\n([^]*?)^```$/gm;
const read = (page) => readFileSync(join(root, page), "utf8");

/** The pages of which the tests run every block. */
export const runPages = ["README.md", ...readdirSync(join(root, "docs/guides")).map((name) => `docs/guides/${name}`)].filter((page) =>
  page.endsWith(".md"),
);

export const proseOf = (page) => read(page).replace(fenced, "");

export const allBlocksOf = (page) => [...read(page).matchAll(fenced)].map(([, language, code]) => ({ page, language, code }));

export const blocksOf = (page, language) => allBlocksOf(page).flatMap((block) => (block.language === language ? block.code : []));

/** Gives the commands of a page, without their comments. */
export function commandsOf(page) {
  const lines = blocksOf(page, "sh").join("").replace(/\\\n\s*/g, "").split("\n");
  return lines.map((line) => line.replace(/(^|\s+)#.*/, "")).filter(Boolean);
}

/** Hands out the blocks of some languages, and knows which of them no test has taken. */
export function trackBlocks(...languages) {
  const blocks = runPages.flatMap(allBlocksOf).filter(({ language }) => languages.includes(language));
  const left = new Set(blocks);
  function take(page, text) {
    const found = blocks.filter((block) => block.page === page && block.code.includes(text));
    assert.equal(found.length, 1, `${page} should have one block with ${text}`);
    left.delete(found[0]);
    return found[0].code;
  }
  return { take, left };
}
