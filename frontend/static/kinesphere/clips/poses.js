/** @import {Pose} from "./figure.js" */

const POINTS = 23;
const WINDOW = 300; // poses
const KEPT = 40; // windows
const SOLE = 0.025; // metres
const RETRY = 3000; // ms

/**
 * Files put the floor at any height. It is taken to lie a sole below where the body usually ends.
 * @param {Float32Array} values
 */
function floorOf(values) {
  const heights = values.filter((_, n) => n % 4 === 1);
  const lowest = Array.from({ length: heights.length / POINTS }, (_, n) =>
    Math.min(...heights.subarray(n * POINTS, (n + 1) * POINTS - 1)),
  );
  return lowest.sort((a, b) => a - b)[Math.floor(lowest.length / 4)] - SOLE;
}

/** A recording's poses, fetched a window at a time and at about 60 a second. */
export class Poses {
  /** @type {Map<number, Float32Array>} */
  #windows = new Map();
  /** @type {Set<number>} */
  #awaited = new Set();
  /** @type {number | undefined} */
  #floor;

  /**
   * @param {string} address
   * @param {number} rate
   * @param {{start: number, stop: number}} range
   * @param {(ok: boolean) => void} arrived
   */
  constructor(address, rate, range, arrived) {
    this.address = address;
    this.range = range;
    this.arrived = arrived;
    this.step = Math.max(Math.round(rate / 60), 1);
  }

  /**
   * The pose at a frame, or null while it is on its way.
   * @param {number} frame may lie between two
   * @returns {Pose | null}
   */
  at(frame) {
    const place = (frame - this.range.start) / this.step;
    const index = Math.floor(place / WINDOW);
    this.#need(index);
    const values = this.#windows.get(index);
    if (!values) return null;
    this.#need(index + 1);
    const last = values.length / (POINTS * 4) - 1;
    const before = Math.min(Math.floor(place) - index * WINDOW, last);
    const [a, b] = [before, Math.min(before + 1, last)].map((n) => values.subarray(n * POINTS * 4));
    /** @type {(n: number) => number} */
    const value = (n) => a[n] + (b[n] - a[n]) * (place % 1);
    return Array.from({ length: POINTS }, (_, n) => [value(4 * n), value(4 * n + 1), value(4 * n + 2), a[4 * n + 3]]);
  }

  /** @param {number} index */
  async #need(index) {
    const start = this.range.start + index * WINDOW * this.step;
    // Two at a time, so that scrubbing through an hour asks for little more than where it stops.
    if (start >= this.range.stop || this.#windows.has(index) || this.#awaited.has(index) || this.#awaited.size > 1) return;
    this.#awaited.add(index);
    const count = Math.min(WINDOW + 1, Math.ceil((this.range.stop - start) / this.step));
    try {
      const response = await fetch(`${this.address}?start=${start}&step=${this.step}&count=${count}`);
      if (!response.ok || response.redirected) throw new Error(response.statusText);
      const values = new Float32Array(await response.arrayBuffer());
      this.#floor ??= floorOf(values);
      for (let n = 1; n < values.length; n += 4) if ((n >> 2) % POINTS < POINTS - 1) values[n] -= this.#floor;
      this.#windows.set(index, values);
      if (this.#windows.size > KEPT) this.#windows.delete([...this.#windows.keys()][0]);
      this.#awaited.delete(index);
      this.arrived(true);
    } catch {
      this.arrived(false);
      setTimeout(() => this.#awaited.delete(index), RETRY);
    }
  }
}
