// A browser may refuse storage, or run out of it. The page works without.

/** @param {string} key */
export function recall(key) {
  try {
    return localStorage.getItem(`gpulower.${key}`);
  } catch {
    return null;
  }
}

/**
 * Reports whether the value was stored.
 * @param {string} key
 * @param {string} value
 */
export function remember(key, value) {
  try {
    localStorage.setItem(`gpulower.${key}`, value);
    return true;
  } catch {
    return false;
  }
}

/** @param {string} key */
export function forget(key) {
  if (recall(key) !== null) localStorage.removeItem(`gpulower.${key}`);
}

/**
 * Lists what follows a prefix in the keys that have it.
 * @param {string} prefix
 */
export function keysUnder(prefix) {
  const start = `gpulower.${prefix}`;
  try {
    return Object.keys(localStorage).filter((key) => key.startsWith(start)).map((key) => key.slice(start.length));
  } catch {
    return [];
  }
}
