import { all, the } from "../dom.js";
import { Refusal, insist } from "./network.js";
import { Player } from "./player.js";

/**
 * @typedef {{answer: string, video: string, action: string}} Trial
 * @typedef {{total: number, rated: number, trials: Trial[]}} State
 */

const form = the("#answers", HTMLFormElement);
const questions = the("#questions", HTMLFieldSetElement);
const hint = the("#hint", HTMLElement);
const problem = the("#problem", HTMLElement);
const player = new Player(the("#video", HTMLVideoElement), the("#play", HTMLButtonElement));

/** @type {State} */
let state = JSON.parse(the("#state", HTMLScriptElement).text);

/** Ticking "I don't know" excuses the scales of its question. */
function excuse() {
  for (const box of all("[data-excuses]", HTMLInputElement)) {
    const question = box.closest("[data-question]") ?? form;
    for (const radio of all("[type=radio]", HTMLInputElement, question)) radio.disabled = box.checked;
  }
}

async function show() {
  const [trial, next] = state.trials;
  if (!trial) return location.reload();
  the("#instructions", HTMLElement).hidden = true;
  the("#trial", HTMLElement).hidden = false;
  form.reset();
  excuse();
  questions.disabled = problem.hidden = true;
  const count = the("#count", HTMLElement);
  count.textContent = `Clip ${state.rated + 1} of ${state.total}`;
  count.focus();
  scrollTo(0, 0);
  Object.assign(the("#progress", HTMLProgressElement), { max: state.total, value: state.rated });
  the("#action", HTMLElement).textContent = trial.action && `Action: ${trial.action}`;
  try {
    hint.textContent = "Loading the clip…";
    await player.load(trial.video);
    if (next) player.fetch(next.video).catch(() => {});
    hint.textContent = "Watch the clip to its end, then answer.";
    player.play();
    await player.watched();
    hint.textContent = "";
    questions.disabled = false;
  } catch (error) {
    hint.textContent = error instanceof Error ? error.message : "";
  }
}

/** @param {string} text */
function complain(text) {
  Object.assign(problem, { hidden: false, textContent: text });
}

form.addEventListener("change", excuse);
form.addEventListener("submit", async (event) => {
  event.preventDefault();
  if (questions.disabled) return;
  const body = JSON.stringify(Object.fromEntries(new FormData(form)));
  const headers = { "Content-Type": "application/json", Accept: "application/json" };
  questions.disabled = true;
  try {
    const waiting = () => complain("No connection. Keep this page open: your answers will be sent.");
    const answer = await insist(state.trials[0].answer, { method: "POST", body, headers }, waiting);
    state = JSON.parse(await answer.text());
    show();
  } catch (error) {
    if (!(error instanceof Refusal)) throw error;
    complain(error.message);
    questions.disabled = false;
  }
});

const begin = the("#begin", HTMLButtonElement);
begin.addEventListener("click", show);
begin.disabled = false;
if (state.rated) show();
else if (state.trials.length) player.fetch(state.trials[0].video).catch(() => {});
