import { all } from "../dom.js";
import { watchJob } from "./jobs.js";
import { uploadFirst } from "./upload.js";

all("[data-job]", HTMLElement).forEach(watchJob);
all("[data-upload]", HTMLElement).forEach(uploadFirst);

for (const master of all("[data-tick-all]", HTMLInputElement)) {
  master.addEventListener("change", () => {
    for (const box of all(`input[name="${master.dataset.tickAll}"]`, HTMLInputElement)) {
      box.checked = master.checked;
    }
  });
}
