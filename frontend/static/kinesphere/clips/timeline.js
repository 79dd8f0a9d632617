import { clamp, clock, painter } from "./surface.js";

/** @import {Cut, Cuts, Edge} from "./cuts.js" */
/** @import {Player} from "./player.js" */
/** @import {Surface} from "./surface.js" */

// Pixels: the clips' lane at the top; the ruler and the strip of the whole take at the bottom.
const [LANE, RULER, STRIP, GRIP] = [28, 20, 18, 6];
const TICKS = [0.1, 0.2, 0.5, 1, 2, 5, 10, 15, 30, 60, 120, 300, 600, 1200, 3600]; // seconds

/** The clips over the energy curve, for the frames from `from` on that `span` counts. */
export class Timeline {
  from = 0;
  /** @type {Uint8Array} */
  curve = new Uint8Array();
  /** @type {{start: number, end: number}[]} */
  warnings = [];
  /** @type {((event: PointerEvent) => void) | null} */
  #drag = null;

  /**
   * @param {HTMLCanvasElement} canvas
   * @param {Cuts} cuts
   * @param {Player} player
   * @param {(cut: Cut) => string} title
   */
  constructor(canvas, cuts, player, title) {
    this.canvas = canvas;
    this.cuts = cuts;
    this.player = player;
    this.title = title;
    this.span = cuts.frames;
    this.paint = painter(canvas, (surface) => this.#draw(surface));
    cuts.addEventListener("change", this.paint);
    player.addEventListener("move", () => {
      const outside = player.frame < this.from || player.frame > this.from + this.span;
      this.#show(outside && !this.#drag ? player.frame - this.span / 10 : this.from);
    });
    canvas.addEventListener("pointerdown", (event) => {
      if (event.button) return;
      canvas.setPointerCapture(event.pointerId);
      this.#drag = this.#grab(event);
    });
    canvas.addEventListener("pointermove", (event) => {
      if (this.#drag) this.#drag(event);
      else canvas.style.cursor = this.#boundary(event) ? "col-resize" : event.offsetY < LANE ? "crosshair" : "";
    });
    canvas.addEventListener("lostpointercapture", () => {
      this.#drag = null;
      cuts.commit();
    });
    canvas.addEventListener("wheel", (event) => this.#wheel(event), { passive: false });
  }

  /**
   * @param {number} factor
   * @param {number} [about] the frame that stays in place
   */
  zoom(factor, about = this.player.frame) {
    const share = clamp((about - this.from) / this.span, 0, 1);
    this.span = Math.min(Math.max(this.span / factor, this.cuts.rate, 20), this.cuts.frames);
    this.#show(about - share * this.span);
  }

  /** @param {number} from */
  #show(from) {
    this.from = clamp(from, 0, this.cuts.frames - this.span);
    this.paint();
  }

  /** @param {number} frame */
  #x(frame) {
    return ((frame - this.from) / this.span) * this.canvas.clientWidth;
  }

  /** @param {MouseEvent} event */
  #frame({ offsetX }) {
    return this.from + (offsetX / this.canvas.clientWidth) * this.span;
  }

  /** @param {WheelEvent} event */
  #wheel(event) {
    const sideways = event.deltaX || (event.shiftKey ? event.deltaY : 0);
    if (event.ctrlKey || event.metaKey) this.zoom(Math.exp(-clamp(event.deltaY, -40, 40) / 100), this.#frame(event));
    else if (sideways) this.#show(this.from + (sideways / this.canvas.clientWidth) * this.span);
    else return;
    event.preventDefault();
  }

  /**
   * The boundary under the pointer. Of two in one place, that of the clip which the pointer is in.
   * @param {PointerEvent} event
   */
  #boundary(event) {
    if (event.offsetY > this.canvas.clientHeight - STRIP - RULER) return null;
    const frame = this.#frame(event);
    const pixels = this.canvas.clientWidth / this.span;
    let [best, nearest] = [/** @type {{cut: Cut, edge: Edge} | null} */ (null), GRIP];
    for (const cut of this.cuts.all) {
      // A clip too narrow to aim at is not moved by a stray click.
      if ((cut.stop - cut.start) * pixels < 2 * GRIP && cut !== this.cuts.chosen) continue;
      for (const edge of /** @type {const} */ (["start", "stop"])) {
        const away = Math.abs(cut[edge] - frame) * pixels + (cut.start <= frame && frame < cut.stop ? 0 : 0.5);
        if (away < nearest) [best, nearest] = [{ cut, edge }, away];
      }
    }
    return best;
  }

  /**
   * Act on a press, and return what dragging on from it does.
   * @param {PointerEvent} press
   * @returns {(event: PointerEvent) => void}
   */
  #grab(press) {
    const { cuts, player, canvas } = this;
    const [frame, boundary] = [this.#frame(press), this.#boundary(press)];
    if (press.offsetY > canvas.clientHeight - STRIP) {
      /** @param {PointerEvent} event */
      const pan = (event) => this.#show((event.offsetX / canvas.clientWidth) * cuts.frames - this.span / 2);
      player.play(false);
      pan(press);
      return pan;
    }
    if (boundary) {
      const { cut, edge } = boundary;
      const offset = cut[edge] - frame;
      player.play(false);
      cuts.choose(cut, edge);
      player.seek(cut[edge]);
      return (event) => {
        cuts.move(cut, edge, this.#frame(event) + offset, event.altKey);
        player.seek(cut[edge]);
      };
    }
    cuts.choose(cuts.at(frame));
    player.seek(frame);
    if (press.offsetY > LANE || cuts.chosen) return (event) => player.seek(this.#frame(event));
    return (event) => {
      if (!cuts.chosen && Math.abs(event.offsetX - press.offsetX) > GRIP) cuts.chosen = cuts.add(frame, 0);
      if (!cuts.chosen) return;
      const now = this.#frame(event);
      cuts.edge = now < frame ? "start" : "stop";
      cuts.move(cuts.chosen, "start", Math.min(now, frame), true);
      cuts.move(cuts.chosen, "stop", Math.max(now, frame), true);
      player.seek(cuts.chosen[cuts.edge]);
    };
  }

  /** @param {Surface} surface */
  #draw(surface) {
    const { pen, width, height, colour } = surface;
    const { cuts } = this;
    const floor = height - STRIP - RULER;
    /** @type {(name: string, alpha: number, x: number, y: number, wide: number, high: number) => void} */
    const box = (name, alpha, x, y, wide, high) =>
      Object.assign(pen, { fillStyle: colours[name], globalAlpha: alpha }).fillRect(x, y, wide, high);
    const colours = Object.fromEntries(["accent", "on-accent", "ink", "line", "muted", "bad", "warn", "card"].map((n) => [n, colour(n)]));

    box("line", 0.35, 0, 0, width, LANE);
    this.#drawCurve(surface, floor);
    for (const { start, end } of this.warnings) {
      box("warn", 0.9, this.#x(start * cuts.rate), floor - 3, Math.max(((end - start) * cuts.rate * width) / this.span, 3), 3);
    }
    for (const cut of cuts.all) {
      if (cut.stop < this.from || cut.start > this.from + this.span) continue;
      const [left, right, chosen] = [this.#x(cut.start), this.#x(cut.stop), cut === cuts.chosen];
      box("accent", chosen ? 0.22 : 0.07, left, LANE, right - left, floor - LANE);
      box("accent", chosen ? 1 : 0.28, left, 0, right - left, LANE);
      if (right - left > 4) for (const x of [left, right]) box("accent", 0.8, x - 0.5, 0, 1, floor);
      const [from, room] = [Math.max(left, 0) + 6, right - Math.max(left, 0) - 9];
      if (room < 14) continue;
      pen.save();
      pen.beginPath();
      pen.rect(from, 0, room, LANE);
      pen.clip();
      Object.assign(pen, { fillStyle: colours[chosen ? "on-accent" : "ink"], globalAlpha: 1 }).fillText(this.title(cut), from, 18);
      pen.restore();
    }
    if (cuts.chosen && cuts.edge) box("accent", 1, this.#x(cuts.chosen[cuts.edge]) - 2.5, 0, 5, floor);

    const tick = TICKS.find((seconds) => (seconds * cuts.rate * width) / this.span > 64) ?? 7200;
    for (let n = Math.ceil(this.from / cuts.rate / tick); this.#x(n * tick * cuts.rate) < width; n++) {
      const x = this.#x(n * tick * cuts.rate);
      box("muted", 1, x, floor, 1, 5);
      pen.fillText(clock(n * tick, tick < 1 ? 1 : 0), x + 4, floor + 14);
    }
    const whole = width / cuts.frames;
    box("line", 0.6, 0, height - STRIP, width, STRIP);
    box("muted", 0.35, this.from * whole, height - STRIP, Math.max(this.span * whole, 3), STRIP);
    for (const { start, stop } of cuts.all) box("accent", 0.9, start * whole, height - 11, Math.max((stop - start) * whole - 1, 0.5), 4);
    box("bad", 1, this.player.frame * whole - 0.5, height - STRIP, 1, STRIP);
    box("bad", 1, this.#x(this.player.frame) - 0.75, 0, 1.5, floor + 5);
  }

  /**
   * @param {Surface} surface
   * @param {number} floor
   */
  #drawCurve({ pen, width, colour }, floor) {
    const { curve } = this;
    if (!curve.length) return;
    /** @type {(x: number) => number} */
    const place = (x) => Math.min(((this.from + (x / width) * this.span) / this.cuts.frames) * curve.length, curve.length - 1);
    pen.beginPath();
    pen.moveTo(-1, floor);
    for (let x = 0; x <= width; x++) {
      const [at, first, last] = [place(x), Math.floor(place(x)), Math.floor(place(x + 1))];
      let value = curve[first] + ((curve[first + 1] ?? curve[first]) - curve[first]) * (at - first);
      for (let n = first + 1; n < last; n++) value = Math.max(value, curve[n]);
      pen.lineTo(x, floor - (value / 255) * (floor - LANE - 4));
    }
    pen.lineTo(width + 1, floor);
    Object.assign(pen, { fillStyle: colour("muted"), globalAlpha: 0.2 }).fill();
    Object.assign(pen, { strokeStyle: colour("muted"), globalAlpha: 1, lineWidth: 1 }).stroke();
  }
}
