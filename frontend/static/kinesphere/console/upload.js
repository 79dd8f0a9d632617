import { all, the } from "../dom.js";

const AT_ONCE = 4;

/** @param {number} bytes */
const megabytes = (bytes) => Math.ceil(bytes / 2 ** 20).toLocaleString("en");

/** @param {Event} event */
const askFirst = (event) => event.preventDefault();

/**
 * @param {string} address
 * @param {File} file
 * @param {string} token
 * @param {(bytes: number) => void} progress
 * @returns {Promise<void>}
 */
function put(address, file, token, progress) {
  const name = file.webkitRelativePath || file.name;
  // Unlike fetch, XMLHttpRequest reports how much of a body has gone.
  const request = new XMLHttpRequest();
  request.open("PUT", `${address}?${new URLSearchParams({ name })}`);
  request.setRequestHeader("X-CSRFToken", token);
  request.setRequestHeader("Accept", "application/json");
  request.responseType = "json";
  let sent = 0;
  request.upload.addEventListener("progress", ({ loaded }) => {
    progress(loaded - sent);
    sent = loaded;
  });
  return new Promise((resolve, reject) => {
    request.addEventListener("loadend", () => {
      if (request.status === 204) resolve();
      else reject(new Error(request.response?.error ?? `${name} could not be sent. Try again.`));
    });
    request.send(file);
  });
}

/**
 * Send the chosen files one by one, with their paths, before the form itself.
 * @param {HTMLElement} area
 */
export function uploadFirst(area) {
  const form = /** @type {HTMLFormElement} */ (area.closest("form"));
  const bar = the("progress", HTMLProgressElement, area);
  const problem = the("[role=alert]", HTMLElement, area);
  const sent = the("[data-sent]", HTMLElement, area);
  const token = the("[name=csrfmiddlewaretoken]", HTMLInputElement, form).value;
  /** @type {WeakSet<File>} */
  const arrived = new WeakSet();
  form.addEventListener("submit", async (event) => {
    event.preventDefault();
    if (!bar.hidden) return;
    const chosen = all("[type=file]", HTMLInputElement, area).flatMap((input) => [...(input.files ?? [])]);
    const waiting = chosen.filter((file) => !arrived.has(file));
    Object.assign(bar, { hidden: false, value: 0, max: waiting.reduce((sum, file) => sum + file.size, 1) });
    problem.hidden = true;
    /** @param {number} bytes */
    const advance = (bytes) => {
      bar.value += bytes;
      sent.textContent = `${megabytes(bar.value)} of ${megabytes(bar.max)} MB sent. Keep this page open.`;
      sent.hidden = false;
    };
    addEventListener("beforeunload", askFirst);
    const lane = async () => {
      for (let file; (file = waiting.pop()); ) {
        await put(area.dataset.upload ?? "", file, token, advance);
        arrived.add(file);
      }
    };
    const lanes = await Promise.allSettled(Array.from({ length: AT_ONCE }, lane));
    const broken = lanes.find((outcome) => outcome.status === "rejected");
    removeEventListener("beforeunload", askFirst);
    bar.hidden = sent.hidden = true;
    if (broken) Object.assign(problem, { hidden: false, textContent: broken.reason.message });
    else form.submit();
  });
}
