// Answers wait here until the server has them, so that they outlive a reload while offline.
// Where the browser blocks storage or has none left, they wait in the open page alone.
const KEY = `unsent:${location.pathname}`;

/** @typedef {{address: string, body: string}} Unsent */

/** @param {Unsent | null} unsent */
export function keep(unsent) {
  try {
    if (unsent) localStorage.setItem(KEY, JSON.stringify(unsent));
    else localStorage.removeItem(KEY);
  } catch {}
}

/** @returns {Unsent | null} */
export function kept() {
  try {
    return JSON.parse(localStorage.getItem(KEY) ?? "null");
  } catch {
    return null;
  }
}
