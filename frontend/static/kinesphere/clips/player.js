import { the } from "../dom.js";
import { drawFigure, facing } from "./figure.js";
import { Orbit } from "./orbit.js";
import { Poses } from "./poses.js";
import { clamp, clock, painter } from "./surface.js";

const THREE_QUARTERS = 0.6; // radians from the front

/** Plays `console/clips/player.html`, and fires "move" whenever its frame changes. */
export class Player extends EventTarget {
  playing = false;
  #tick = 0;

  /** @param {HTMLElement} root */
  constructor(root) {
    super();
    this.rate = Number(root.dataset.rate);
    this.range = { start: Number(root.dataset.start), stop: Number(root.dataset.stop) };
    /** What playing repeats. */
    this.loop = this.range;
    this.frame = this.range.start;
    this.button = the("[data-play]", HTMLButtonElement, root);
    this.slider = the("[type=range]", HTMLInputElement, root);
    this.speed = the("select", HTMLSelectElement, root);
    this.clock = the("[data-clock]", HTMLElement, root);
    const canvas = the("canvas", HTMLCanvasElement, root);
    /** @type {import("./figure.js").Pose | null} */
    let shown = null;
    this.paint = painter(canvas, (surface) => {
      const pose = this.poses.at(this.frame);
      if (pose && !shown) orbit.yaw = facing(pose) + THREE_QUARTERS;
      shown = pose ?? shown;
      if (shown) drawFigure(surface, orbit, shown);
    });
    const orbit = new Orbit(canvas, this.paint);
    /** @type {Poses} */
    this.poses = new Poses(root.dataset.poses ?? "", this.rate, this.range, (ok) => {
      the("[role=alert]", HTMLElement, root).hidden = ok;
      this.paint();
    });
    this.button.addEventListener("click", () => this.play(!this.playing));
    this.slider.addEventListener("input", () => this.seek(this.slider.valueAsNumber));
    this.seek(this.frame);
  }

  /** @param {number} frame */
  seek(frame) {
    const { start, stop } = this.range;
    this.frame = clamp(frame, start, stop - 1);
    this.slider.valueAsNumber = this.frame;
    this.clock.textContent = `${clock((this.frame - start) / this.rate)} / ${clock((stop - start) / this.rate)}`;
    this.paint();
    this.dispatchEvent(new Event("move"));
  }

  /** @param {boolean} playing */
  play(playing) {
    this.playing = playing;
    this.button.textContent = playing ? "Pause" : "Play";
    cancelAnimationFrame(this.#tick);
    let before = 0;
    /** @param {number} now */
    const advance = (now) => {
      const seconds = before ? Math.min((now - before) / 1000, 0.25) : 0;
      before = now;
      const next = this.frame + seconds * this.rate * Number(this.speed.value);
      const { start, stop } = this.frame < this.loop.stop ? this.loop : this.range;
      // The clock waits for a window that has not arrived.
      if (this.poses.at(this.frame)) this.seek(next > stop - 1 ? start : next);
      this.#tick = requestAnimationFrame(advance);
    };
    if (playing) this.#tick = requestAnimationFrame(advance);
  }
}
