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
const loaded = the("#loaded", HTMLProgressElement);

/** @type {State} */
let state = JSON.parse(the("#state", HTMLScriptElement).text);

/** @param {string} key */
function tell(key) {
  // A screen reader would read it out again.
  if (hint.textContent !== say(key)) hint.textContent = say(key);
}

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
    tell("loading");
    await player.load(trial.video, {
      retrying: () => tell("waiting"),
      progress: (value) => {
        tell("loading");
        Object.assign(loaded, { hidden: false, value });
      },
    });
    loaded.hidden = true;
    if (next) player.fetch(next.video).catch(() => {});
    tell("watch");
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
    const retrying = () => from.complain(say("offline"));
    const answer = await insist(address, { method: "POST", body, headers }, { retrying });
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

const stage = the(".stage", HTMLElement);
new ResizeObserver(() => questions.form.style.setProperty("--stage", `${stage.offsetHeight}px`)).observe(stage);

const unsent = kept();
if (unsent && unsent.address === state.trials[0].answer) await send(questions, unsent.address, unsent.body);
keep(null);
the("#starting", HTMLElement).remove();
if (state.rated) {
  show();
} else {
  about.fields.disabled = false;
  player.fetch(state.trials[0].video).catch(() => {});
}
