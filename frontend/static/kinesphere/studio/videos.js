import { all, pause, the } from "../dom.js";

const SECTION = "#reference-videos";

/** @param {HTMLElement} cutting */
async function hasEnded(cutting) {
  /** @type {{open: boolean, done: number, total: number}} */
  const job = await (await fetch(cutting.dataset.cutting ?? "")).json();
  if (job.total) Object.assign(the("progress", HTMLProgressElement, cutting), { max: job.total, value: job.done });
  return !job.open;
}

// Only this section is drawn anew: a reload would lose the editor's unsaved work.
for (let jobs; (jobs = all("[data-cutting]", HTMLElement)).length; ) {
  await pause(1);
  try {
    if (!(await Promise.all(jobs.map(hasEnded))).includes(true)) continue;
    const fresh = new DOMParser().parseFromString(await (await fetch(location.href)).text(), "text/html");
    the(SECTION, HTMLElement).replaceWith(document.importNode(the(SECTION, HTMLElement, fresh), true));
  } catch {
    await pause(5); // the server is away
  }
}
