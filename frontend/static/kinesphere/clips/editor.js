import { all, the } from "../dom.js";
import { Cuts } from "./cuts.js";
import { Player } from "./player.js";
import { clock } from "./surface.js";
import { Timeline } from "./timeline.js";

/** @import {Cut, Edge, Timed} from "./cuts.js" */

const NEW_CLIP = 2; // seconds
const JSON_ONLY = { Accept: "application/json" };

/** @type {{cuts: Timed[], inherited: Record<string, string>, version: string, warnings: Timed[]}} */
const state = JSON.parse(the("#state", HTMLScriptElement).text);
const form = the("#editor", HTMLFormElement);
const list = the("#cuts", HTMLSelectElement);
const method = the("#method", HTMLSelectElement);
const problem = the("#problem", HTMLElement);
const status = the("#status", HTMLElement);
const canvas = the("#timeline", HTMLCanvasElement);
const times = { start: the("#start", HTMLInputElement), stop: the("#end", HTMLInputElement) };
const labels = all("[data-label]", HTMLInputElement);
const player = new Player(the("#player", HTMLElement));
const cuts = new Cuts(player.range.stop, player.rate, state.cuts);
const timeline = new Timeline(canvas, cuts, player, title);
let busy = "";

/** @param {Cut} cut */
function title(cut) {
  const texts = ["action", "take", "emotion"].map((field) => cut.labels[field] || state.inherited[field]);
  return texts.filter((text) => text && text !== "-").join(" · ");
}

/** @param {string} text */
function complain(text) {
  const sentence = text.charAt(0).toUpperCase() + text.slice(1) + (text.endsWith(".") ? "" : ".");
  Object.assign(problem, { hidden: !text, textContent: sentence });
}

function show() {
  const { chosen } = cuts;
  list.length = cuts.all.length;
  [...list.options].forEach((option, place) => {
    const cut = cuts.all[place];
    const text = `${clock(cut.start / cuts.rate)} – ${clock(cut.stop / cuts.rate)} ${title(cut)}`.trim();
    if (option.text !== text) option.text = text;
  });
  list.selectedIndex = chosen ? cuts.all.indexOf(chosen) : -1;
  the("#chosen", HTMLFieldSetElement).disabled = !chosen;
  times.start.value = chosen ? (chosen.start / cuts.rate).toFixed(3) : "";
  times.stop.value = chosen ? (chosen.stop / cuts.rate).toFixed(3) : "";
  for (const input of labels) {
    Object.assign(input, { value: chosen?.labels[input.id] ?? "", placeholder: state.inherited[input.id] ?? "" });
  }
  player.loop = chosen ?? player.range;
  const count = cuts.all.length === 1 ? "1 clip" : `${cuts.all.length || "No"} clips`;
  const stored = cuts.all.length ? `${count}, saved` : "Not cut";
  status.textContent = busy || (cuts.unsaved ? `${count}, not saved` : stored);
  const unusable = { remove: !chosen, clear: !cuts.all.length, undo: !cuts.undoable, propose: busy, save: busy };
  for (const [name, off] of Object.entries(unusable)) the(`[data-do=${name}]`, HTMLButtonElement).disabled = Boolean(off);
}

/**
 * The server's answer, or null once the reason for none is shown.
 * @param {string} doing
 * @param {string} address
 * @param {RequestInit} [options]
 */
async function ask(doing, address, options) {
  if (busy) return null;
  busy = doing;
  complain("");
  show();
  const answer = await fetch(address, { headers: JSON_ONLY, ...options })
    .then((response) => response.json())
    .catch(() => ({ error: "The server did not answer, or you are signed out. Your edits are still here: try again" }));
  busy = "";
  state.version = answer.version ?? state.version;
  complain(answer.error ?? "");
  show();
  return answer.error ? null : answer;
}

/**
 * @param {Cut | undefined} cut
 * @param {Edge | null} [edge]
 */
function visit(cut, edge = null) {
  if (!cut) return;
  cuts.choose(cut, edge);
  player.seek(cut[edge ?? "start"]);
}

/**
 * Move the boundary that is taken or, if none is, the playhead.
 * @param {number} way
 * @param {KeyboardEvent} event
 */
function nudge(way, { shiftKey, altKey }) {
  const [frames, { chosen, edge }] = [way * (shiftKey ? 10 : 1), cuts];
  player.play(false);
  if (!chosen || !edge) return player.seek(Math.round(player.frame) + frames);
  cuts.move(chosen, edge, chosen[edge] + frames, altKey);
  visit(chosen, edge);
}

/** @param {number} way */
function step(way) {
  const ahead = cuts.all.filter((cut) => way * (cut.start - player.frame) >= 0);
  visit(cuts.chosen ? cuts.all[cuts.all.indexOf(cuts.chosen) + way] : ahead.at(way > 0 ? 0 : -1));
}

/** @type {Record<string, () => unknown>} */
const deeds = {
  add() {
    const cut = cuts.add(player.frame, NEW_CLIP * cuts.rate);
    complain(cut ? "" : "There is no room for a clip from here on: split one instead");
    if (cut) cuts.choose(cut, "stop");
  },
  split: () => complain(cuts.split(Math.round(player.frame)) ? "" : "Move the playhead into a clip to split it"),
  remove: () => cuts.remove(),
  clear: () => cuts.replace([]),
  undo: () => cuts.undo(),
  zoomIn: () => timeline.zoom(2),
  zoomOut: () => timeline.zoom(0.5),
  fit: () => timeline.zoom(0),
  async propose() {
    const answer = await ask("Looking…", `${form.dataset.proposal}?${new URLSearchParams({ by: method.value })}`);
    if (answer) cuts.replace(answer.cuts);
  },
  async save() {
    const { timed, stored } = cuts.sending();
    const body = new FormData(form);
    body.set("cuts", JSON.stringify(timed));
    body.set("version", state.version);
    if (await ask("Saving…", form.dataset.save ?? "", { method: "POST", body })) stored();
    show();
  },
};

/** @type {Record<string, (event: KeyboardEvent) => unknown>} */
const keys = {
  " ": () => player.play(!player.playing),
  arrowleft: (event) => nudge(-1, event),
  arrowright: (event) => nudge(1, event),
  arrowup: () => step(-1),
  arrowdown: () => step(1),
  "[": () => visit(cuts.chosen ?? cuts.at(player.frame) ?? undefined, "start"),
  "]": () => visit(cuts.chosen ?? cuts.at(player.frame) ?? undefined, "stop"),
  escape: () => cuts.choose(cuts.edge && cuts.chosen),
  n: deeds.add,
  s: deeds.split,
  delete: deeds.remove,
  backspace: deeds.remove,
  "+": deeds.zoomIn,
  "=": deeds.zoomIn,
  "-": deeds.zoomOut,
  0: deeds.fit,
};

document.addEventListener("keydown", (event) => {
  const [key, target] = [event.key?.toLowerCase(), /** @type {HTMLElement} */ (event.target)];
  // Some keyboards type brackets with AltGr, which Windows reports as Ctrl and Alt.
  const command = (event.ctrlKey && !event.altKey) || event.metaKey;
  const ours = target === document.body || form.contains(target);
  const typing = target.matches("input, select") || (key === " " && target.matches("button, a"));
  if (!ours || event.defaultPrevented || (typing && !(command && key === "s"))) return;
  const deed = command ? { s: deeds.save, z: deeds.undo }[key] : keys[key];
  if (!deed) return;
  event.preventDefault();
  if (typing) canvas.focus(); // leaving a field commits it
  deed(event);
});
for (const button of all("[data-do]", HTMLButtonElement)) {
  button.addEventListener("click", (event) => {
    deeds[button.dataset.do ?? ""]();
    if (event.detail) canvas.focus({ preventScroll: true });
  });
}
for (const edge of /** @type {const} */ (["start", "stop"])) {
  times[edge].addEventListener("change", () => {
    const frame = times[edge].valueAsNumber * cuts.rate;
    if (cuts.chosen && Number.isFinite(frame)) cuts.move(cuts.chosen, edge, frame, false);
    visit(cuts.chosen ?? undefined, edge);
  });
}
for (const input of labels) {
  // Kept at each key, since a click on the timeline chooses another clip before the field is left.
  input.addEventListener("input", () => {
    if (cuts.chosen) cuts.chosen.labels[input.id] = input.value;
    if (cuts.chosen && !input.value) delete cuts.chosen.labels[input.id];
    cuts.commit();
  });
}
list.addEventListener("change", () => visit(cuts.all[list.selectedIndex]));
form.addEventListener("submit", (event) => event.preventDefault());
cuts.addEventListener("change", show);
addEventListener("beforeunload", (event) => cuts.unsaved && event.preventDefault());

const query = new URLSearchParams(location.search);
timeline.warnings = state.warnings;
player.seek((Number(query.get("at")) || 0) * cuts.rate);
show();
if (query.has("by")) {
  method.value = query.get("by") ?? "";
  deeds.propose();
}
fetch(form.dataset.energy ?? "", { headers: JSON_ONLY })
  .then(async (response) => {
    if (!response.ok) throw new Error(response.statusText);
    timeline.curve = new Uint8Array(await response.arrayBuffer());
    timeline.paint();
  })
  .catch(() => complain("The energy curve cannot be loaded, but the clips can still be edited"));
