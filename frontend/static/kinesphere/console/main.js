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

// Controls would cover a third of each poster, so they appear when a video is approached.
for (const video of all(".stimulus video", HTMLVideoElement)) {
  Object.assign(video, { controls: false, tabIndex: 0 });
  for (const approach of ["pointerenter", "focus"]) {
    video.addEventListener(approach, () => (video.controls = true));
  }
  video.addEventListener("pointerleave", ({ pointerType }) => {
    if (pointerType === "mouse" && video.paused && document.activeElement !== video) video.controls = false;
  });
}
