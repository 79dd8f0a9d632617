import { the } from "../dom.js";

const QUIET_MS = 120;

const controls = the("#preview", HTMLFormElement);
const settings = the("#style", HTMLFormElement);
const canvas = the("canvas", HTMLCanvasElement, controls);
const status = the("[role=status]", HTMLElement, controls);
const action = the("select", HTMLSelectElement, controls);
const slider = the("[type=range]", HTMLInputElement, controls);
const clock = the("output", HTMLOutputElement, controls);

let seconds = 0;
let timer = 0;
let busy = false;
let drawn = "";

function address() {
  const query = new URLSearchParams({ action: action.value, at: slider.value });
  for (const [name, value] of new FormData(settings)) {
    if (name !== "name" && name !== "csrfmiddlewaretoken") query.set(name, String(value));
  }
  return `${controls.action}?${query}`;
}

function showTime() {
  clock.value = seconds ? `${(slider.valueAsNumber * seconds).toFixed(1)} of ${seconds.toFixed(1)} s` : "";
  slider.ariaValueText = clock.value;
}

/** @param {string} wanted */
async function draw(wanted) {
  const response = await fetch(wanted, { headers: { Accept: "application/json" } }).catch(() => null);
  if (!response) throw new Error("The server cannot be reached. Change a setting to try again.");
  if (response.redirected) throw new Error("You are signed out. Sign in again in another tab.");
  if (response.status === 400) throw new Error((await response.json()).error);
  if (!response.ok) throw new Error("The picture could not be drawn.");
  const picture = await createImageBitmap(await response.blob());
  Object.assign(canvas, { width: picture.width, height: picture.height, hidden: false });
  canvas.getContext("2d")?.drawImage(picture, 0, 0);
  picture.close();
  seconds = Number(response.headers.get("Clip-Seconds"));
  showTime();
  const automatic = new URL(wanted).searchParams.get("camera") === "auto";
  the("#preview-camera", HTMLElement).textContent = automatic
    ? `Camera for this action: ${response.headers.get("Clip-Camera")?.toLowerCase()}. Rendering settles it from all the action's clips.`
    : "";
}

/** One request at a time, and then one more if the settings have changed meanwhile. */
async function refresh() {
  if (busy) return;
  busy = true;
  controls.ariaBusy = "true";
  for (let wanted = "", failed = false; wanted !== address(); ) {
    wanted = address();
    if (wanted === drawn) continue;
    await draw(wanted).then(
      () => (failed = false),
      (error) => ([failed, status.textContent] = [true, error.message]),
    );
    drawn = failed ? "" : wanted;
    status.hidden = !failed;
    status.className = failed ? "notice error" : "";
  }
  controls.ariaBusy = "false";
  busy = false;
}

for (const form of [controls, settings]) {
  form.addEventListener("input", () => {
    showTime();
    clearTimeout(timer);
    timer = setTimeout(refresh, QUIET_MS);
  });
}
controls.addEventListener("submit", (event) => event.preventDefault());
refresh();
