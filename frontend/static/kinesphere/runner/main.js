import { the } from "../dom.js";
import { Refusal, insist } from "./network.js";
import { keep, kept } from "./outbox.js";
import { Player } from "./player.js";
import { Questionnaire } from "./questionnaire.js";
import { say } from "./words.js";

/**
 * @typedef {{answer: string, video: string, context: string, practice: boolean, instructed: number | null}} Trial
 * @typedef {{total: number, rated: number, trials: Trial[], end: string}} State
 */

const about = new Questionnaire(the("#about", HTMLFormElement));
const questions = new Questionnaire(the("#answers", HTMLFormElement));
const player = new Player(the("#video", HTMLVideoElement), the("#play", HTMLButtonElement));
const hint = the("#hint", HTMLElement);

/** @type {State} */
let state = JSON.parse(the("#state", HTMLScriptElement).text);

async function show() {
  const [trial, next] = state.trials;
  if (!trial) return location.replace(state.end);
  the("#instructions", HTMLElement).hidden = true;
  the("#trial", HTMLElement).hidden = false;
  questions.reset();
  const count = the("#count", HTMLElement);
  const number = say("clip", { number: state.rated + 1, total: state.total });
  count.textContent = trial.practice ? `${number}: ${say("practice")}` : number;
  count.focus();
  scrollTo(0, 0);
  Object.assign(the("#progress", HTMLProgressElement), { max: state.total, value: state.rated });
  the("#context", HTMLElement).textContent = trial.context;
  the("#instructed", HTMLElement).hidden = !trial.instructed;
  the("#instruction", HTMLElement).textContent = say("instructed", { point: trial.instructed ?? 0 });
  try {
    hint.textContent = say("loading");
    await player.load(trial.video);
    if (next) player.fetch(next.video).catch(() => {});
    hint.textContent = say("watch");
    player.play();
    await player.watched();
    hint.textContent = "";
    questions.fields.disabled = false;
  } catch (error) {
    hint.textContent = error instanceof Error ? error.message : "";
  }
}

/**
 * @param {Questionnaire} from
 * @param {string} address
 * @param {string} body
 */
async function send(from, address, body) {
  const headers = { "Content-Type": "application/json", Accept: "application/json" };
  from.fields.disabled = true;
  keep({ address, body });
  try {
    const waiting = () => from.complain(say("offline"));
    const answer = await insist(address, { method: "POST", body, headers }, waiting);
    state = JSON.parse(await answer.text());
    return true;
  } catch (error) {
    if (!(error instanceof Refusal)) throw error;
    from.complain(error.message);
    return (from.fields.disabled = false);
  } finally {
    keep(null);
  }
}

about.onSubmit(async (answers) => {
  const asked = about.form.querySelector("[data-question]");
  if (!asked || (await send(about, "about", JSON.stringify(answers)))) show();
});
questions.onSubmit(async (answers) => {
  const body = JSON.stringify({ ...answers, _playback: player.evidence() });
  if (await send(questions, state.trials[0].answer, body)) show();
});

const unsent = kept();
if (unsent && unsent.address === state.trials[0].answer) await send(questions, unsent.address, unsent.body);
keep(null);
if (state.rated) {
  show();
} else {
  about.fields.disabled = false;
  player.fetch(state.trials[0].video).catch(() => {});
}
