import { all, pause } from "../dom.js";

const EVERY_SECONDS = 5;
// A page that is slow to make is asked for less often, so that it leaves the server to the raters.
const REST = 30;

// Parts marked as live are fetched anew, unless the user is in the middle of them.
for (let seconds = EVERY_SECONDS; ; ) {
  await pause(seconds);
  const asked = performance.now();
  const response = document.hidden ? null : await fetch(location.href).catch(() => null);
  if (!response?.ok) continue;
  seconds = Math.min(60, Math.max(EVERY_SECONDS, (REST * (performance.now() - asked)) / 1000));
  const fresh = new DOMParser().parseFromString(await response.text(), "text/html");
  for (const part of all("[data-live]", HTMLElement)) {
    const next = fresh.getElementById(part.id);
    if (!next || next.innerHTML === part.innerHTML || part.contains(document.activeElement)) continue;
    const scrolled = all(".scroll", HTMLElement, part).map((box) => box.scrollTop);
    part.replaceChildren(...next.childNodes);
    all(".scroll", HTMLElement, part).forEach((box, index) => (box.scrollTop = scrolled[index] ?? 0));
  }
}
