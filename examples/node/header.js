// A build step for an engine: writes a C header with a shader's bindings, and a struct for each cbuffer.
//
//   node examples/node/header.js examples/shaders/mesh.ps.dxil > mesh.h

/** @import { Member } from "gpulower" */

import { readFileSync } from "node:fs";
import { lower } from "gpulower";

/** @type {Record<string, [type: string, bytes: number]>} */
const scalars = { half: ["uint16_t", 2], float: ["float", 4], double: ["double", 8], i16: ["uint16_t", 2], i64: ["uint64_t", 8] };

/** @param {string} name */
const identifier = (name) => name.replace(/\W/g, "_");

/**
 * Declares each member at its offset. An array or matrix is flat, with the padding between its rows.
 * @param {Member[]} members
 * @param {string} indent
 * @returns {string[]}
 */
function fields(members, indent) {
  let end = 0;
  return members.flatMap(({ name, type, hlslType = "", offset, size, members: inner, dimensions }) => {
    const padding = offset > end ? [`${indent}uint8_t padding${end}[${offset - end}];`] : [];
    const field = identifier(name || `field${offset}`);
    end = offset + size;
    if (inner && !dimensions) return [...padding, `${indent}struct {`, ...fields(inner, `${indent}  `), `${indent}} ${field};`];
    const word = hlslType.startsWith("int") ? "int32_t" : "uint32_t";
    const [scalar, bytes] = inner ? ["uint8_t", 1] : (scalars[/half|float|double|i16|i64/.exec(type)?.[0] ?? ""] ?? [word, 4]);
    return [...padding, `${indent}${scalar} ${field}${size > bytes ? `[${size / bytes}]` : ""};`];
  });
}

const [filename] = process.argv.slice(2);
const { resources } = await lower(readFileSync(filename), { emit: "spirv", filename });
const lines = ["#include <stddef.h>", "#include <stdint.h>", "#pragma pack(push, 1)"];
for (const { name, kind, space, binding, members = [] } of resources) {
  const symbol = identifier(kind === "Counter" ? `${name}_counter` : name);
  if (kind !== "PushConstant") lines.push(`enum { ${symbol}_set = ${space}, ${symbol}_binding = ${binding} };`);
  if (members.length > 0) lines.push(`struct ${symbol} {`, ...fields(members, "  "), "};");
  for (const { name: member, offset } of members.filter((field) => field.name)) {
    lines.push(`_Static_assert(offsetof(struct ${symbol}, ${identifier(member)}) == ${offset}, "");`);
  }
}
console.log([...lines, "#pragma pack(pop)"].join("\n"));
