import { jsonLanguage } from "@codemirror/lang-json";
import { StreamLanguage } from "@codemirror/language";
import { clike } from "@codemirror/legacy-modes/mode/clike";
import { classHighlighter, highlightCode } from "@lezer/highlight";
import { h } from "./dom.js";

/** @type {[RegExp, string][]} */
const llvmTokens = [
  [/^;.*/, "comment"],
  [/^([-\w$.]+|"[^"]*"):(?=\s*(;|$))/, "labelName"],
  [/^c?"[^"]*"?/, "string"],
  [/^%([-\w$.]+|"[^"]*")/, "variableName"],
  [/^@([-\w$.]+|"[^"]*")/, "namespace"],
  [/^[!#][-\w$.]*/, "meta"],
  [/^(0x[\dA-Za-z]+|-?\d+(\.\d*(e[-+]?\d+)?)?)/, "number"],
  [/^(true|false|null|none|undef|poison|zeroinitializer)\b/, "atom"],
  [/^(i\d+|half|bfloat|float|double|void|ptr|label|token|metadata|target(?=\()|addrspace|x)\b/, "typeName"],
  [/^(align|noundef|nonnull|dereferenceable|inbounds|nuw|nsw|tail|reassoc|nnan|ninf|nsz|arcp|afn|contract|fast|(local_)?unnamed_addr)\b/, "meta"],
  [/^\w+/, "keyword"],
];

const llvm = StreamLanguage.define({
  name: "llvm",
  languageData: { commentTokens: { line: ";" } },
  token(stream) {
    if (stream.eatSpace()) return null;
    for (const [pattern, style] of llvmTokens) if (stream.match(pattern)) return style;
    stream.next();
    return null;
  },
});

/** @param {string} list */
const words = (list) => Object.fromEntries(list.split(" ").map((word) => [word, true]));

/**
 * @param {string} name
 * @param {string} keywords beyond those of C
 * @param {RegExp} types
 */
function cLike(name, keywords, types) {
  const blocks = "do else for if struct switch while";
  return StreamLanguage.define(
    clike({
      name,
      keywords: words(`${blocks} break case const continue default enum inline return sizeof static typedef ${keywords}`),
      blockKeywords: words(blocks),
      atoms: words("true false"),
      types: /** @type {any} */ ((/** @type {string} */ word) => types.test(word)),
    }),
  );
}

/** @type {Record<string, import("@codemirror/language").Language>} */
export const languages = {
  llvm,
  json: jsonLanguage,
  hlsl: cLike(
    "hlsl",
    "cbuffer centroid column_major linear nointerpolation noperspective precise discard export groupshared in inout namespace numthreads out packoffset register row_major template typename using",
    /^(void|vector|matrix|(bool|u?int|half|float|double)(\d\d_t)?(\d(x\d)?)?|[A-Z]\w*Buffer|Buffer|(RW)?Texture\w+|Sampler\w*State)$/,
  ),
  wgsl: cLike(
    "wgsl",
    "alias continuing diagnostic discard enable fn let loop override requires var",
    /^(bool|[fiu](16|32)|vec\d[fiuh]?|mat\dx\d[fh]?|array|atomic|ptr|sampler\w*|texture_\w+)$/,
  ),
  opencl: cLike("opencl", "kernel global local constant private restrict __kernel __global __local __constant __private", /^(void|bool|size_t|(u?(char|short|int|long)|half|float|double)\d*)$/),
};

/**
 * Colours part of a line of LLVM IR as the editor would.
 * @param {string} line
 * @param {number} from
 * @param {number} to
 */
export function highlight(line, from, to) {
  /** @type {(Node | string)[]} */
  const parts = [];
  const add = (/** @type {string} */ text, /** @type {string} */ className) => parts.push(className ? h("span", { className }, text) : text);
  if (from < to) highlightCode(line, llvm.parser.parse(line), classHighlighter, add, () => {}, from, to);
  return parts;
}
