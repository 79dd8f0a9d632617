import { all } from "../dom.js";

// The browser's own controls would cover most of a small figure.
for (const video of all(".samples video", HTMLVideoElement)) {
  const button = document.createElement("button");
  const label = () => {
    button.textContent = video.paused ? "Play" : "Pause";
    button.ariaLabel = `${button.textContent} ${video.ariaLabel}`;
  };
  const toggle = () => (video.paused ? video.play().catch(label) : video.pause());
  button.className = "quiet small";
  for (const target of [video, button]) target.addEventListener("click", toggle);
  for (const change of ["play", "pause"]) video.addEventListener(change, label);
  label();
  video.controls = false;
  video.nextElementSibling?.append(button);
}
