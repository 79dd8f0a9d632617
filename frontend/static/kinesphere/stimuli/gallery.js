import { all } from "../dom.js";

// The buttons below the filter act on what the page shows, so they wait until it is applied.
document.querySelector("#filters")?.addEventListener("change", () => {
  for (const button of all("main form[method=post][action*='/stimuli/'] button", HTMLButtonElement)) {
    Object.assign(button, { disabled: true, title: "Apply the filter first" });
  }
  document.querySelector("#filters button")?.classList.remove("quiet");
});
