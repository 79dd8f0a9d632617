import { all, the } from "../dom.js";
import { Player } from "./music.js";
import { Session } from "./session.js";

/** @type {{steps: import("./session.js").Step[], cues: import("./outbox.js").Cue[], fade: number, music: Record<string, string>}} */
const script = JSON.parse(the("#script", HTMLScriptElement).text);
const screen = the(".prompter", HTMLElement);
const stage = the("main", HTMLElement);
const session = new Session(script.steps, script.cues);
const player = screen.classList.contains("music") ? new Player(script.fade) : null;
const SHORT_FADE = 0.3; // seconds

let obstacle = player ? "Loading the music" : "";
let remark = "";
let changing = false; // a piece has been asked for, and has not begun yet
// A take that was open at a reload goes on, but music has stopped and nobody knows when.
let brokenOff = Boolean(player) && session.running;

const now = () => Date.now() / 1000;
const running = () => session.running && !brokenOff;
const elapsed = () => now() - (session.takes.at(-1)?.at ?? 0);

/**
 * @param {string} id
 * @param {string} [text]
 */
function write(id, text = "") {
  the(`#${id}`, HTMLElement).textContent = text;
}

function show() {
  const step = session.current;
  const times = step?.times ?? 1;
  const done = session.takes.filter((take) => take.step === session.step).length;
  const hidden = player && !running(); // a label is shown only with its music
  const phase = running() ? (done > 1 && !player ? `Go: repetition ${done}` : "Go") : step ? "Ready" : "Finished";
  write("place", step ? `Step ${session.step + 1} of ${script.steps.length}${done && !running() ? " (done)" : ""}` : "");
  write("state", obstacle || remark || phase);
  write("emotion", step ? (hidden ? "…" : step.emotion) : "Thank you");
  write("definition", step?.definition);
  write("story", session.spare ? step?.spare?.story : step?.story);
  write("action", `${step?.action ?? ""}${times > 1 ? ` × ${times}` : ""}`);
  write("instruction", step?.instruction);
  write("go", running() ? "Stop" : "Start");
  screen.classList.toggle("running", running());
  for (const [button, { possible }] of controls) button.disabled = changing || !possible();
  for (let fit = 1; fit > 0.2; fit *= 0.92) {
    stage.style.setProperty("--fit", String(fit));
    if (stage.scrollHeight <= stage.clientHeight) break;
  }
}

/** @param {number} index */
async function playStep(index) {
  const { music = 0, from = 0 } = script.steps[index];
  changing = true;
  try {
    await player?.play(music, from);
    if (brokenOff) session.log("discard", now());
    brokenOff = false;
    session.step = index;
    session.log("start", now());
  } catch {
    if (running()) stop(now());
    remark = "This browser cannot play the piece";
  }
  changing = false;
  show();
}

/** @param {number} at */
function stop(at, fade = SHORT_FADE) {
  session.log("stop", at);
  player?.stop(fade);
}

/** @type {Record<string, {possible: () => unknown, act: (at: number) => void}>} by first key */
const COMMANDS = {
  Space: {
    possible: () => session.current && !obstacle,
    act: (at) => (running() ? stop(at) : player ? playStep(session.step) : session.log("start", at)),
  },
  n: { possible: running, act: (at) => session.log("start", at) },
  s: { possible: () => !running() && session.current?.spare, act: () => (session.spare = !session.spare) },
  c: {
    possible: () => true,
    act(at) {
      session.log("clap", at);
      remark = `Clap ${session.claps} logged`;
    },
  },
  d: {
    possible: () => session.takes.length,
    act(at) {
      session.log("discard", at);
      player?.stop(SHORT_FADE);
      brokenOff = false;
      remark = "Take discarded";
    },
  },
  ArrowLeft: { possible: () => !running() && session.step > 0, act: () => (session.step -= 1) },
  ArrowRight: { possible: () => !running() && session.current, act: () => (session.step += 1) },
  f: {
    possible: () => document.fullscreenEnabled,
    act: () => (document.fullscreenElement ? document.exitFullscreen() : screen.requestFullscreen()),
  },
};

const keysOf = (/** @type {HTMLElement} */ button) => (button.dataset.keys ?? "").split(" ");
const controls = new Map(all("[data-keys]", HTMLButtonElement).map((b) => [b, COMMANDS[keysOf(b)[0]]]));

/**
 * @param {HTMLButtonElement} button
 * @param {Event} event
 */
function press(button, event) {
  if (button.disabled) return;
  remark = "";
  // When the key went down, however long the page took to hear of it.
  controls.get(button)?.act(now() - (performance.now() - event.timeStamp) / 1000);
  show();
  navigator.wakeLock?.request().catch(() => {});
}

for (const button of controls.keys()) button.addEventListener("click", (event) => press(button, event));

addEventListener("keydown", (event) => {
  const key = event.key === " " ? "Space" : event.key.length === 1 ? event.key.toLowerCase() : event.key;
  const button = [...controls.keys()].find((each) => keysOf(each).includes(key));
  if (!button || event.ctrlKey || event.metaKey || event.altKey) return;
  event.preventDefault();
  if (!event.repeat) press(button, event);
});
// Firefox would also click a focused button when the space bar comes up.
addEventListener("keyup", (event) => event.key === " " && event.preventDefault());
addEventListener("resize", show);
addEventListener("pagehide", () => player && running() && stop(now(), 0));

setInterval(() => {
  const seconds = Math.max(0, Math.floor(elapsed()));
  write("clock", running() ? `${Math.floor(seconds / 60)}:${String(seconds % 60).padStart(2, "0")}` : "");
  if (!player || !running() || changing || elapsed() < (session.current?.seconds ?? 0)) return;
  remark = "";
  if (session.step + 1 < script.steps.length) playStep(session.step + 1);
  else stop(now(), script.fade);
  show();
}, 50);

show();
session.outbox.send();
player?.load(script.music).then(
  () => ((obstacle = ""), show()),
  () => ((obstacle = "The music did not load: reload the page"), show()),
);
