// Reads the field Flags of an HLSL shader, which takes DXC's spellings.

/** @import { Diagnostic, HLSLOptions } from "gpulower" */

/** @type {Map<string, HLSLOptions>} */
const switches = new Map([
  ["-enable-16bit-types", { enable16BitTypes: true }],
  ["-Zpr", { rowMajor: true }],
  ["-Zpc", { rowMajor: false }],
  ["-Gis", { strict: true }],
  ["-WX", { warningsAreErrors: true }],
]);

/** The option that each flag with a value sets. */
const valued = { "-T": "profile", "-E": "entry", "-HV": "version", "-denorm": "denorm", "-rootsig-define": "rootSignatureDefine", "-D": "" };

/** @param {string} text */
export function parseFlags(text) {
  /** @type {HLSLOptions} */
  const options = {};
  const ignored = [];
  const words = text.split(/\s+/).filter(Boolean);
  for (let word; (word = words.shift()); ) {
    const [flag, option] = Object.entries(valued).find(([name]) => word?.startsWith(name)) ?? [];
    if (!flag) {
      if (switches.has(word)) Object.assign(options, switches.get(word));
      else ignored.push(word);
      continue;
    }
    const value = word.slice(flag.length) || (words.shift() ?? "");
    const [name, ...body] = value.split("=");
    Object.assign(options, option ? { [option]: value } : { defines: { ...options.defines, [name]: body.length ? body.join("=") : "1" } });
  }
  const taken = [...Object.keys(valued), ...switches.keys()].join(", ");
  /** @type {Diagnostic[]} */
  const diagnostics = ignored.length ? [{ severity: "warning", message: `ignoring ${ignored.join(" ")}; the page takes ${taken}` }] : [];
  return { options, diagnostics };
}
