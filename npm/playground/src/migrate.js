// Reads a state of format 1, whose HLSL was for clang.

/** Passes that were chosen for clang's IR need these first, to bring ours into that form. */
const completeInput = ["sroa", "instsimplify", "simplifycfg", "dse", "adce", "split-pointer-merges", "allot-registers"];
const passesByTarget = {
  directx: [...completeInput, "expand-matrix-products"],
  vulkan: [...completeInput, "raise-declared", "expand-matrix-products"],
};

/** @param {string} flags */
function toDXC(flags) {
  const words = flags
    .replace(/-fnative-(half|int16)-type/g, "-enable-16bit-types")
    .replace(/-std=hlsl(\w+)/g, "-HV$1")
    .replace(/-fmatrix-memory-layout=row-major/g, "-Zpr")
    .split(/\s+/);
  return words.filter((word, at) => word && (word !== "-enable-16bit-types" || words.indexOf(word) === at)).join(" ");
}

/**
 * The caller checks the fields of the result.
 * @param {Record<string, any>} old
 */
export function migrate(old) {
  const state = { ...old, version: 2, model: old.model ?? "6.5", entry: old.entry || "main", stage: old.stage ?? "compute" };
  if (old.language !== "hlsl") return state;
  const isForVulkan = old.target === "vulkan";
  const hasPasses = Array.isArray(old.passes) && old.passes.length > 0;
  return {
    ...state,
    output: old.output || (isForVulkan ? "spirv" : ""),
    flags: typeof old.flags === "string" ? toDXC(old.flags) : old.flags,
    passes: hasPasses ? [...passesByTarget[isForVulkan ? "vulkan" : "directx"], ...old.passes] : old.passes,
  };
}
