// How the page reads a job's text.

/**
 * @typedef {object} JobResource
 * @property {string} name
 * @property {string} [kind]
 * @property {string} [format]
 * @property {number} [channels]
 * @property {number} [count]
 * @property {any} [data]
 * @property {any} [members]
 * @property {{ register: number, space?: number }} [dx]
 */

/**
 * Gives an empty job for a text that is none. The executor says what is wrong with it.
 * @param {string} text
 * @returns {Record<string, any> & { resources: JobResource[] }}
 */
export function parseJob(text) {
  try {
    const parsed = JSON.parse(text.replace(/^\uFEFF/, ""));
    const job = parsed.run ?? parsed;
    return { ...job, resources: (job.resources ?? []).filter((/** @type {JobResource} */ { name }) => typeof name === "string") };
  } catch {
    return { resources: [] };
  }
}

/** @param {string} job */
export function storageFormatsOf(job) {
  const written = parseJob(job).resources.filter(({ kind }) => String(kind).startsWith("RWTexture"));
  return Object.fromEntries(
    written.map(({ name, format = "UInt32", channels = 4 }) => {
      const kind = /^Float/.test(format) ? "float" : /^Int/.test(format) ? "sint" : "uint";
      return [name, `${["r", "rg", "rgba", "rgba"][channels - 1]}${/\d+/.exec(format)?.[0] ?? 32}${kind}`];
    }),
  );
}
