import { clamp } from "./surface.js";

/** @typedef {{start: number, stop: number, labels: Record<string, string>}} Cut In frames. */
/** @typedef {{start: number, end: number, labels: Record<string, string>}} Timed In seconds. */
/** @typedef {"start" | "stop"} Edge */

const MIN_FRAMES = 2;
const UNDOS = 200;

/** The clips being edited, in order. Fires "change" after each edit or new choice. */
export class Cuts extends EventTarget {
  /** @type {Cut[]} */
  all = [];
  /** @type {Cut | null} */
  chosen = null;
  /** @type {Edge | null} */
  edge = null;
  /** @type {string[]} */
  #past = [];
  #present = "[]";
  #saved = "[]";

  /**
   * @param {number} frames
   * @param {number} rate
   * @param {Timed[]} timed
   */
  constructor(frames, rate, timed) {
    super();
    this.frames = frames;
    this.rate = rate;
    this.replace(timed);
    this.#past = [];
    this.#saved = this.#present;
  }

  get unsaved() {
    return this.#present !== this.#saved;
  }

  get undoable() {
    return this.#past.length > 0;
  }

  /** The clips to send, and a function to call once they are stored. */
  sending() {
    const sent = this.#present;
    const timed = this.all.map(({ start, stop, labels }) => ({ start: start / this.rate, end: stop / this.rate, labels }));
    return { timed, stored: () => void (this.#saved = sent) };
  }

  /** End an edit: all that changed since the last is one step to undo. */
  commit() {
    this.all.sort((a, b) => a.start - b.start || a.stop - b.stop);
    const now = JSON.stringify(this.all);
    if (now !== this.#present) this.#past = [...this.#past.slice(-UNDOS), this.#present];
    this.#present = now;
    this.dispatchEvent(new Event("change"));
  }

  undo() {
    const place = this.chosen ? this.all.indexOf(this.chosen) : -1;
    this.#present = this.#past.pop() ?? this.#present;
    this.all = JSON.parse(this.#present);
    this.choose(this.all[place] ?? null, this.edge);
  }

  /** @param {Timed[]} timed */
  replace(timed) {
    /** @type {(seconds: number) => number} */
    const frame = (seconds) => Math.min(Math.round(seconds * this.rate), this.frames);
    this.all = timed.map(({ start, end, labels }) => ({ start: frame(start), stop: frame(end), labels }));
    this.choose(null);
  }

  /**
   * @param {Cut | null} cut
   * @param {Edge | null} [edge]
   */
  choose(cut, edge = null) {
    [this.chosen, this.edge] = [cut, cut && edge];
    this.commit();
  }

  /** @param {number} frame */
  at(frame) {
    return [this.chosen, ...this.all].find((cut) => cut && cut.start <= frame && frame < cut.stop) ?? null;
  }

  /**
   * Move a boundary as far as there is room. One that a neighbour shares moves for both.
   * @param {Cut} cut
   * @param {Edge} edge
   * @param {number} frame
   * @param {boolean} alone leave the neighbour's where it is
   */
  move(cut, edge, frame, alone) {
    const facing = edge === "start" ? "stop" : "start";
    const joined = alone ? undefined : this.all.find((other) => other[facing] === cut[edge]);
    const others = this.all.filter((other) => other !== joined).map((other) => other[facing]);
    const [low, high] =
      edge === "start"
        ? [Math.max(joined ? joined.start + MIN_FRAMES : 0, ...others.filter((f) => f <= cut.start)), cut.stop - MIN_FRAMES]
        : [cut.start + MIN_FRAMES, Math.min(joined ? joined.stop - MIN_FRAMES : this.frames, ...others.filter((f) => f >= cut.stop))];
    cut[edge] = clamp(Math.round(frame), low, high);
    if (joined) joined[facing] = cut[edge];
  }

  /**
   * A new clip in the first gap from `frame` on, or null where there is none.
   * @param {number} frame
   * @param {number} length
   */
  add(frame, length) {
    let start = Math.round(frame);
    for (const cut of this.all) if (cut.start < start + MIN_FRAMES && start < cut.stop) start = cut.stop;
    if (start + MIN_FRAMES > this.frames) return null;
    const cut = { start, stop: start + MIN_FRAMES, labels: {} };
    this.move(cut, "stop", start + length, true);
    this.all.push(cut);
    return cut;
  }

  /**
   * Split the clip at `frame`, or the recording if it is uncut. False if that leaves too little.
   * @param {number} frame
   */
  split(frame) {
    const cut = this.all.length ? this.at(frame) : { start: 0, stop: this.frames, labels: {} };
    if (!cut || frame - cut.start < MIN_FRAMES || cut.stop - frame < MIN_FRAMES) return false;
    const later = { start: frame, stop: cut.stop, labels: { ...cut.labels } };
    this.all = [...this.all.filter((other) => other !== cut), { ...cut, stop: frame }, later];
    this.choose(later);
    return true;
  }

  remove() {
    this.all = this.all.filter((cut) => cut !== this.chosen);
    this.choose(null);
  }
}
