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
