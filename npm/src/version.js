/** The same as in package.json and passes.Version; a test holds them together. */
export const version = "0.1.0";
