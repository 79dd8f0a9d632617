import { the } from "../dom.js";

/** @type {Record<string, string>} */
const words = JSON.parse(the("#words", HTMLScriptElement).text);

/**
 * @param {string} key
 * @param {Record<string, number>} [blanks]
 */
export function say(key, blanks = {}) {
  return words[key].replace(/\{(\w+)\}/g, (_, name) => String(blanks[name]));
}
