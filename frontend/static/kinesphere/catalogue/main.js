import { all } from "../dom.js";

// A new search plots its first match, unless a clip is then picked from the menu.
for (const menu of all("#clip", HTMLSelectElement)) {
  all("#find", HTMLInputElement)[0]?.addEventListener("input", () => menu.removeAttribute("name"));
  menu.addEventListener("change", () => menu.setAttribute("name", "clip"));
}
