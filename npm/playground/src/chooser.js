// The choice of a pipeline, or of single passes with their options.

/** @import { Diagnostic, Info, OptionInfo, Pipeline } from "gpulower" */
/** @import { State } from "./state.js" */

import { byId, expand, fill, h, quiet } from "./dom.js";

export class Chooser {
  #infos;
  #pipelines;
  #onChange;
  /** @type {string[]} */
  #specs = [];

  /**
   * @param {Info[]} infos
   * @param {Pipeline[]} pipelines
   * @param {(change: Partial<State>) => void} onChange
   */
  constructor(infos, pipelines, onChange) {
    this.#infos = infos.toSorted((a, b) => a.name.localeCompare(b.name));
    this.#pipelines = pipelines;
    this.#onChange = onChange;
    const select = byId("pipeline");
    const named = pipelines.map(({ name }) => h("option", { value: name }, `${name} pipeline`));
    fill(select, h("option", { value: "" }, "Whole pipeline"), named, h("option", { value: "chosen", disabled: true }, "Chosen passes"));
    select.onchange = () => {
      const { passes = [], emit } = pipelines.find(({ name }) => name === select.value) ?? {};
      this.show(passes);
      onChange({ passes, ...(emit && { output: emit }) });
    };
    byId("choose").onclick = () => expand("choose");
  }

  /** @param {string[]} specs */
  show(specs) {
    this.#specs = specs;
    byId("pipeline").value = specs.length ? (this.#pipelines.find(({ passes }) => passes.join() === specs.join())?.name ?? "chosen") : "";
    const choice = h("select", { id: "new-pass", ariaLabel: "Pass to add" }, this.#infos.map(({ name, description }) => h("option", { value: name }, `${name}: ${description}`)));
    choice.value = byId("new-pass")?.value ?? choice.value;
    const add = h("button", { id: "add-pass", onclick: () => this.#change([...this.#specs, choice.value]) }, "Add");
    const list = specs.length ? h("ol", {}, specs.map((spec, at) => this.#row(spec, at))) : quiet("The input and the output pick the pipeline. Add a pass to run it alone, or pick a pipeline to edit its list.");
    fill(byId("chooser"), list, h("div", { className: "add" }, choice, add));
  }

  /**
   * Puts a pass's refusal of its options beside them.
   * @param {Diagnostic[]} diagnostics
   */
  showProblems(diagnostics) {
    for (const [at, spec] of this.#specs.entries()) {
      const { name, settings } = this.#parse(spec);
      const isAbout = (/** @type {Diagnostic} */ { severity, code, pass, message }) =>
        severity === "error" && (pass === name || message.includes(` of ${name} `)) && (code === "usage" || [...settings.keys()].some((key) => message.includes(key)));
      byId(`pass-${at}-problem`).textContent = diagnostics.find(isAbout)?.message ?? "";
    }
    if (byId("chooser").querySelector(".problem:not(:empty)")) expand("choose", true);
  }

  /**
   * @param {string[]} specs
   * @param {string} [focus] the id of the control that has the focus once the list is drawn again
   */
  #change(specs, focus = document.activeElement?.id ?? "") {
    const scrollTop = byId("chooser").firstElementChild?.scrollTop;
    this.show(specs);
    byId("chooser").firstElementChild?.scrollTo({ top: scrollTop });
    (byId(focus)?.disabled === false ? byId(focus) : byId("new-pass")).focus();
    this.#onChange({ passes: specs });
  }

  /**
   * @param {string} spec
   * @param {number} at
   */
  #row(spec, at) {
    const { name, settings } = this.#parse(spec);
    const info = this.#infos.find((candidate) => candidate.name === name);
    const controls = info?.options?.map((option) =>
      optionControl(`pass-${at}-${option.name}`, option, settings.get(option.name), (value) => {
        if (value === option.default || value === "") settings.delete(option.name);
        else settings.set(option.name, value);
        const list = Array.from(settings, (setting) => setting.join("=")).join(";");
        // Drawing the list again would swallow the click that ended the typing.
        this.#specs = this.#specs.with(at, list ? `${name}<${list}>` : name);
        byId("pipeline").value = "chosen";
        this.#onChange({ passes: this.#specs });
      }),
    );
    const swap = (/** @type {number} */ to) => this.#specs.with(at, this.#specs[to]).with(to, this.#specs[at]);
    const move = (/** @type {string} */ way, /** @type {string} */ arrow, /** @type {number} */ to) =>
      h("button", { id: `pass-${at}-${way}`, ariaLabel: `Move ${name} ${way}`, disabled: !(to in this.#specs), onclick: () => this.#change(swap(to), `pass-${to}-${way}`) }, arrow);
    const remove = h("button", { id: `pass-${at}-remove`, ariaLabel: `Remove ${name}`, onclick: () => this.#change(this.#specs.toSpliced(at, 1)) }, "×");
    return h(
      "li",
      {},
      [move("up", "↑", at - 1), move("down", "↓", at + 1), remove, h("code", { title: info?.description ?? "" }, name)],
      controls && h("div", { className: "options" }, controls),
      h("p", { id: `pass-${at}-problem`, className: "problem", role: "alert" }),
    );
  }

  /**
   * Reads name<key=value;...>. The brackets of a printer are part of its name.
   * @param {string} spec
   */
  #parse(spec) {
    const match = this.#infos.some(({ name }) => name === spec) ? null : /^([^<]*)<(.*)>$/.exec(spec);
    const pairs = (match?.[2].split(";") ?? []).filter(Boolean).map((setting) => setting.split("="));
    return { name: match?.[1] ?? spec, settings: new Map(pairs.map(([key, value = "true"]) => [key, value])) };
  }
}

/**
 * @param {string} id
 * @param {OptionInfo} option
 * @param {string | undefined} value
 * @param {(value: string) => void} onChange
 */
function optionControl(id, option, value = option.default, onChange) {
  const control = option.values ? h("select", { id }, option.values.map((choice) => h("option", {}, choice))) : h("input", { id, size: 6, inputMode: "numeric" });
  control.value = value;
  const problem = h("span", { className: "problem", role: "alert" });
  control[option.values ? "onchange" : "oninput"] = () => {
    const text = control.value.trim();
    const isValid = Boolean(option.values) || /^(-?\d+|0x[\da-f]+|)$/i.test(text);
    problem.textContent = isValid ? "" : "takes a whole number";
    if (isValid) onChange(text);
  };
  return h("label", { title: option.description }, option.name, control, problem);
}
