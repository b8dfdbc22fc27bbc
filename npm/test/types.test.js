import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import ts from "typescript";
import { importStaged, root, wasmPath } from "./support.js";

const source = ts.createSourceFile("gpulower.d.ts", readFileSync(join(root, "npm/gpulower.d.ts"), "utf8"), ts.ScriptTarget.Latest, true);

test("the declared fields are Go's", async () => {
  const { Instance, instantiate } = await importStaged("instance.js");
  const { shapes } = new Instance(await instantiate({ module: await WebAssembly.compile(readFileSync(wasmPath)), maxMemoryBytes: 2 ** 30 }));
  // TypeScript may narrow a string to its values.
  const widen = (type) => type.replaceAll(" ", "").replace(/".*"|ErrorCode|StorageFormat|LinkedStage/, "string").replace(/^Input$/, "Uint8Array");
  for (const [name, fields] of shapes.structs) {
    const declared = source.statements.find((s) => ts.isInterfaceDeclaration(s) && s.name.text === name)?.members ?? [];
    assert.deepEqual(
      declared.map((field) => `${name}.${field.name.text}${field.questionToken ? "?" : ""}: ${widen(field.type.getText())}`).sort(),
      [...fields].map(([key, { type, optional }]) => `${name}.${key}${optional ? "?" : ""}: ${type.replace("integer", "number")}`).sort(),
    );
  }
});

test("the declared values are the package's exports", async () => {
  const values = source.statements.filter((s) => !ts.isInterfaceDeclaration(s) && !ts.isTypeAliasDeclaration(s));
  const names = values.map((s) => (s.declarationList?.declarations[0] ?? s).name.text);
  assert.deepEqual([...new Set(names)].sort(), Object.keys(await importStaged()).sort());
});
