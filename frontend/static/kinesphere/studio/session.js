import { Outbox } from "./outbox.js";

/** @typedef {import("./outbox.js").Cue} Cue */
/**
 * @typedef {object} Step
 * @property {string} emotion
 * @property {string} [definition]
 * @property {string} [scenario]
 * @property {string} [story]
 * @property {{scenario: string, story: string} | null} [spare]
 * @property {string} [action]
 * @property {string} [instruction]
 * @property {number} [times]
 * @property {number} [music]
 * @property {number} [from]
 * @property {number} [seconds]
 */

/** Where a session stands. All of it follows from the cues, so a reload finds its place again. */
export class Session {
  outbox = new Outbox();
  step = 0;
  claps = 0;
  running = false;
  /** @type {Cue[]} The starts of the takes that were not discarded. */
  takes = [];
  /** @type {Set<string>} The scenarios that the spare stands in for. */
  #swapped = new Set();
  #latest = 0;

  /**
   * @param {Step[]} steps
   * @param {Cue[]} stored
   */
  constructor(steps, stored) {
    this.steps = steps;
    const cues = new Map([...stored, ...this.outbox.waiting].map((cue) => [cue.key, cue]));
    [...cues.values()].sort((a, b) => a.at - b.at).forEach((cue) => this.#follow(cue));
  }

  /** @returns {Step | undefined} Nothing once the sheet is finished. */
  get current() {
    return this.steps[this.step];
  }

  get spare() {
    return this.#swapped.has(this.current?.scenario ?? "");
  }

  set spare(used) {
    if (used && this.current?.spare) this.#swapped.add(this.current.scenario ?? "");
    else this.#swapped.delete(this.current?.scenario ?? "");
  }

  /**
   * @param {Cue["kind"]} kind
   * @param {number} at
   */
  log(kind, at) {
    // Two cues in one millisecond must keep their order.
    this.#latest = Math.max(at, this.#latest + 0.001);
    const step = kind === "discard" ? (this.takes.at(-1)?.step ?? 0) : this.step;
    // Unlike randomUUID, this is there on a lab's plain-HTTP address too.
    const bytes = [...crypto.getRandomValues(new Uint8Array(16))];
    const hex = bytes.map((byte) => byte.toString(16).padStart(2, "0")).join("");
    const key = hex.replace(/(.{8})(.{4})(.{4})(.{4})/, "$1-$2-$3-$4-");
    const cue = { key, kind, at: this.#latest, step: Math.min(step, this.steps.length - 1), spare: this.spare };
    this.#follow(cue);
    this.outbox.add(cue);
  }

  /** @param {Cue} cue */
  #follow(cue) {
    if (cue.kind === "clap") {
      this.claps += 1;
      return;
    }
    this.step = cue.step;
    this.running = cue.kind === "start";
    if (cue.kind === "start") {
      this.takes.push(cue);
      this.spare = cue.spare;
    } else if (cue.kind === "discard") {
      this.takes.pop();
    } else if (cue.at - (this.takes.at(-1)?.at ?? 0) >= (this.current?.seconds ?? 0)) {
      this.step += 1; // a piece that was stopped early is played again
    }
  }
}
