/**
 * A canvas cleared for drawing in CSS pixels, with the stylesheet's colours.
 * @param {HTMLCanvasElement} canvas
 */
export function surface(canvas) {
  const { clientWidth: width, clientHeight: height } = canvas;
  const [wide, high] = [Math.round(width * devicePixelRatio), Math.round(height * devicePixelRatio)];
  if (canvas.width !== wide || canvas.height !== high) Object.assign(canvas, { width: wide, height: high });
  const pen = /** @type {CanvasRenderingContext2D} */ (canvas.getContext("2d"));
  pen.setTransform(devicePixelRatio, 0, 0, devicePixelRatio, 0, 0);
  pen.clearRect(0, 0, width, height);
  pen.font = "12px system-ui, sans-serif";
  const style = getComputedStyle(canvas);
  return { pen, width, height, colour: (/** @type {string} */ name) => style.getPropertyValue(`--${name}`).trim() };
}

/** @typedef {ReturnType<typeof surface>} Surface */

/**
 * A function that asks for `draw` at the next frame. A new size or colour scheme does so too.
 * @param {HTMLCanvasElement} canvas
 * @param {(surface: Surface) => void} draw
 */
export function painter(canvas, draw) {
  let asked = false;
  const ask = () => {
    if (asked) return;
    asked = true;
    requestAnimationFrame(() => {
      asked = false;
      draw(surface(canvas));
    });
  };
  new ResizeObserver(ask).observe(canvas);
  matchMedia("(prefers-color-scheme: dark)").addEventListener("change", ask);
  return ask;
}

/** @type {(value: number, low: number, high: number) => number} */
export const clamp = (value, low, high) => Math.max(low, Math.min(high, value));

/** @type {(seconds: number, digits?: number) => string} */
export function clock(seconds, digits = 2) {
  const rounded = Number(seconds.toFixed(digits));
  return `${Math.floor(rounded / 60)}:${(rounded % 60).toFixed(digits).padStart(digits ? digits + 3 : 2, "0")}`;
}
