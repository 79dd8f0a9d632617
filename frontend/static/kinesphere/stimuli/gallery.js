import { all } from "../dom.js";

// The buttons below the filter act on what the page shows, so they wait until it is applied.
document.querySelector("#filters")?.addEventListener("change", () => {
  for (const button of all("main form[method=post][action*='/stimuli/'] button", HTMLButtonElement)) {
    Object.assign(button, { disabled: true, title: "Apply the filter first" });
  }
  document.querySelector("#filters button")?.classList.remove("quiet");
});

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
