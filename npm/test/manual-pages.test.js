// The links of all Markdown files, and the form of the blocks that other tests run.

import assert from "node:assert/strict";
import { existsSync } from "node:fs";
import { join, posix } from "node:path";
import { test } from "node:test";
import { allBlocksOf, proseOf, runPages } from "./manual.js";
import { root, shell } from "./support.js";

const files = shell("git", ["ls-files", "-z", "--cached", "--others", "--exclude-standard"], root).split("\0");
const pages = files.filter((file) => file.endsWith(".md") && existsSync(join(root, file)));

/** Makes the anchors as GitHub does, but for those of repeated headings. */
function anchorsOf(page) {
  const headings = [...proseOf(page).matchAll(/^#+ (.*)/gm)].map(([, heading]) => heading);
  return headings.map((heading) => heading.toLowerCase().replace(/[^\w -]/g, "").replaceAll(" ", "-"));
}

function linksOf(page) {
  const targets = [...proseOf(page).replace(/`[^`\n]*`/g, "").matchAll(/\]\(([^)]*)\)/g)].map(([, target]) => target);
  return targets.filter((target) => !/^\w+:/.test(target)).map((target) => {
    const [path, anchor] = target.split("#");
    return { page, file: path ? posix.join(posix.dirname(page), path) : page, anchor };
  });
}

const isBroken = ({ file, anchor }) => !existsSync(join(root, file)) || (anchor !== undefined && !anchorsOf(file).includes(anchor));

test("every relative link leads to a file and a heading", () => {
  const links = pages.flatMap(linksOf);
  assert.ok(links.some(({ anchor }) => anchor));
  assert.deepEqual(links.filter(isBroken), []);
});

test("every page that the source names exists", () => {
  const named = shell("git", ["grep", "-IohE", "docs/[a-z0-9/-]+\\.md(#[a-z0-9-]+)?", "--", ":!*.md"], root).trim().split("\n");
  assert.deepEqual(named.map((name) => name.split("#")).filter(([file, anchor]) => isBroken({ file, anchor })), []);
});

test("the README leads to every page", () => {
  const linked = linksOf("README.md").map(({ file }) => file);
  assert.deepEqual(pages.filter((page) => page.startsWith("docs/") && !linked.includes(page)), []);
});

test("each block of the README and the guides is of a kind that a test runs", () => {
  // manual-programs.test.js takes the first two, and manual-commands.test.js the others.
  const languages = ["js", "go", "sh", "hlsl", "html", "json", "c"];
  assert.deepEqual(runPages.flatMap(allBlocksOf).filter(({ language }) => !languages.includes(language)), []);
  for (const page of runPages) assert.doesNotMatch(proseOf(page), /^( {4}|\t| *```| *~~~)/m, `${page} has a block in another form`);
});
