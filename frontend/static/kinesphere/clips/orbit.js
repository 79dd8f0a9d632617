import { clamp } from "./surface.js";

/** @typedef {{x: number, y: number, depth: number, scale: number}} Seen */

const DISTANCE = 2.6; // heights of the view

/** A camera that the pointer and the arrow keys turn around a point. */
export class Orbit {
  yaw = 0;
  pitch = 0.2;
  dragged = 0; // pixels since the pointer went down

  /**
   * @param {HTMLCanvasElement} canvas
   * @param {() => void} changed
   */
  constructor(canvas, changed) {
    /** @type {(across: number, down: number) => void} */
    const turn = (across, down) => {
      this.yaw -= across;
      this.pitch = clamp(this.pitch + down, -0.1, 1.4);
      changed();
    };
    let last = { clientX: 0, clientY: 0 };
    canvas.addEventListener("pointerdown", (event) => {
      canvas.setPointerCapture(event.pointerId);
      [last, this.dragged] = [event, 0];
    });
    canvas.addEventListener("pointermove", (event) => {
      if (!canvas.hasPointerCapture(event.pointerId)) return;
      const [across, down] = [event.clientX - last.clientX, event.clientY - last.clientY];
      this.dragged += Math.hypot(across, down);
      last = event;
      turn(across / 110, down / 220);
    });
    canvas.addEventListener("keydown", (event) => {
      const way = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] }[event.key];
      if (!way) return;
      event.preventDefault();
      turn(way[0] * 0.15, way[1] * 0.1);
    });
  }

  /**
   * Where points appear, with `centre` in the middle and `extent` filling the height.
   * @param {{width: number, height: number}} size
   * @param {number[]} centre
   * @param {number} extent
   * @returns {(point: number[]) => Seen}
   */
  lens({ width, height }, centre, extent) {
    const [sin, cos, rise, level] = [Math.sin(this.yaw), Math.cos(this.yaw), Math.sin(this.pitch), Math.cos(this.pitch)];
    return (point) => {
      const [x, y, z] = centre.map((middle, axis) => (point[axis] - middle) / extent);
      const near = x * sin + z * cos;
      const depth = DISTANCE - (near * level + y * rise);
      const pixels = (Math.min(height, width * 1.2) * DISTANCE) / Math.max(depth, 0.1);
      return {
        x: width / 2 + (x * cos - z * sin) * pixels,
        y: height / 2 - (y * level - near * rise) * pixels,
        depth,
        scale: pixels / extent,
      };
    };
  }
}
