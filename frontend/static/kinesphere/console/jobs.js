import { pause, the } from "../dom.js";

/**
 * Keep a job's bar up to date, and show the page anew when the job ends.
 * @param {HTMLElement} job
 */
export async function watchJob(job) {
  const bar = the("progress", HTMLProgressElement, job);
  const delay = the("[data-delay]", HTMLElement, job);
  for (;;) {
    await pause(0.7);
    const response = await fetch(job.dataset.job ?? "").catch(() => null);
    if (!response || response.status >= 500) continue;
    if (!response.ok || response.redirected) return;
    /** @type {{open: boolean, done: number, total: number, delay: string}} */
    const state = await response.json();
    if (!state.open) return location.replace(location.pathname + location.search);
    const reason = state.delay && `Waiting, since ${state.delay}.`;
    if (delay.textContent !== reason) delay.textContent = reason;
    if (state.total) Object.assign(bar, { max: state.total, value: state.done });
  }
}
