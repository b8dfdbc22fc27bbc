// The panes that show a lowering, and its downloads.

/** @import { Info, Step } from "gpulower" */
/** @import { ForWebGPU, Lowering } from "./engine.js" */
/** @import { LineLinks } from "./line-links.js" */

import { byId, download, fill, h } from "./dom.js";
import { Editor } from "./editor.js";
import { originsOf } from "./line-links.js";
import { differsFrom } from "./pipelines.js";
import { showResources } from "./resources-view.js";
import { withExtension } from "./state.js";
import { markStale } from "./status.js";
import { TraceView } from "./trace-view.js";

const binaries = {
  dxil: { label: "DXIL", extension: ".dxil" },
  spirv: { label: "SPIR-V", extension: ".spv" },
  wgsl: { label: "WGSL", extension: ".wgsl" },
};

export class Outputs {
  input = new Editor(byId("input"), "Input IR");
  output = new Editor(byId("output"), "Lowered IR");
  #wgsl = new Editor(byId("wgsl"), "WGSL");
  #trace;
  #links;
  /** @type {Lowering | undefined} */
  #traced;
  /** The IR that the first pass last received. */
  inputIR = "";

  /**
   * @param {Info[]} passes
   * @param {LineLinks} links
   */
  constructor(passes, links) {
    this.#trace = new TraceView(byId("steps"), passes);
    this.#links = links;
    byId("renumbering").onchange = () => this.#showTrace();
  }

  clear() {
    this.#traced = undefined;
    for (const id of ["steps", "resources"]) fill(byId(id));
    for (const editor of [this.input, this.output]) editor.open("", "llvm");
    this.#wgsl.open("", "wgsl");
  }

  /** Until new results come, the old ones are dimmed and cannot be downloaded. */
  outdate() {
    markStale(["trace", "resources", "input", "output", "wgsl"], true);
    for (const id of ["download-ir", "download-binary", "edit-ir"]) byId(id).disabled = true;
  }

  /**
   * @param {Lowering} lowering
   * @param {string} filename
   */
  show(lowering, filename) {
    const { input, text, written, failedPass, pipeline, passes } = lowering;
    const changes = text?.trace?.filter(({ ir }) => ir) ?? [];
    const link = (/** @type {Editor} */ editor, /** @type {Step | undefined} */ step) =>
      this.#links.link(editor, originsOf(input.ir === undefined ? step?.sourceMap : undefined, filename));
    const inputIR = input.ir ?? changes.at(0)?.ir;
    if (inputIR !== undefined) {
      this.input.show((this.inputIR = inputIR), "llvm");
      link(this.input, changes.at(0));
      markStale(["input"], false);
      byId("edit-ir").disabled = false;
    }
    if (text) {
      this.#traced = lowering;
      this.#showTrace();
      this.output.show(text.ir ?? "", "llvm");
      link(this.output, changes.at(-1));
      showResources(byId("resources"), written ?? text);
      markStale(["trace", "resources", "output"], false);
      // It keeps its room, so that the header does not wrap anew.
      byId("download-binary").style.visibility = pipeline?.emit ? "" : "hidden";
    }
    if (pipeline?.emit) {
      const { label, extension } = binaries[pipeline.emit];
      fill(byId("download-binary"), `Download ${label}`, differsFrom(passes, pipeline) && h("small", {}, " (whole pipeline)"));
      offerDownload("download-binary", withExtension(filename, extension), written?.binary ?? written?.wgsl);
    }
    offerDownload("download-ir", withExtension(filename, ".lowered.ll"), failedPass ? undefined : text?.ir);
  }

  /**
   * Shows the stages one after the other.
   * @param {ForWebGPU} lowered
   * @param {string} filename
   */
  showWGSL({ stages: { vertex, pixel, compute } = {}, problem }, filename) {
    const shaders = [vertex, pixel, compute].filter((shader) => shader !== undefined);
    const parts = shaders.map(({ wgsl = "", entries: [{ name, stage }], sourceMap }) => {
      const heading = shaders.length > 1 ? [`// The ${stage} shader ${name}, a module of its own.`, ""] : [];
      const [lines, origins] = [wgsl.split("\n"), originsOf(sourceMap, filename)];
      return { lines: [...heading, ...lines], origins: [...heading.map(() => []), ...lines.map((_, at) => origins[at] ?? [])] };
    });
    this.#wgsl.show(parts.length > 0 ? parts.flatMap(({ lines }) => lines).join("\n") : `// There is no WGSL: ${problem}`, "wgsl");
    this.#links.link(this.#wgsl, parts.flatMap(({ origins }) => origins));
    markStale(["wgsl"], false);
  }

  #showTrace() {
    this.#trace.show(this.#traced?.text?.trace ?? [], this.#traced?.failedPass, byId("renumbering").checked);
  }
}

/**
 * @param {string} id
 * @param {string} filename
 * @param {string | Uint8Array | undefined} content
 */
export function offerDownload(id, filename, content) {
  byId(id).disabled = !content;
  byId(id).onclick = () => download(filename, content ?? "");
}
