import { clamp, painter } from "../clips/surface.js";
import { all, the } from "../dom.js";

const NEAR = 3; // steps within which a click moves a mark rather than adds one

/** @type {number[][]} */
const [low, median, high] = JSON.parse(the("#energy", HTMLScriptElement).text);
const canvas = the("#master", HTMLCanvasElement);
const starts = all("[name=start]", HTMLInputElement);
const names = all("#marks [name=name]", HTMLInputElement);

const paint = painter(canvas, ({ pen, width, height, colour }) => {
  const x = (/** @type {number} */ step) => (step / (median.length - 1)) * width;
  const y = (/** @type {number} */ speed) => height - 22 - (speed / (Math.max(...high) || 1)) * (height - 70);
  pen.beginPath();
  high.forEach((speed, step) => pen.lineTo(x(step), y(speed)));
  for (let step = low.length; step--; ) pen.lineTo(x(step), y(low[step]));
  pen.fillStyle = colour("wash");
  pen.fill();
  pen.beginPath();
  median.forEach((speed, step) => pen.lineTo(x(step), y(speed)));
  Object.assign(pen, { strokeStyle: colour("accent"), lineWidth: 2 }).stroke();
  pen.fillStyle = colour("muted");
  for (let step = 20; step < median.length; step += 20) pen.fillText(`${step}%`, x(step) - 10, height - 6);
  pen.fillStyle = colour("ink");
  starts.forEach((input, row) => {
    if (!input.value) return;
    pen.fillRect(x(input.valueAsNumber), 0, 1.5, height - 22);
    pen.fillText(names[row].value, x(input.valueAsNumber) + 6, 16 + 16 * (row % 2));
  });
});

canvas.addEventListener("click", ({ offsetX }) => {
  const step = clamp(Math.round((offsetX / canvas.clientWidth) * (median.length - 1)), 0, median.length - 1);
  const input = starts.find((each) => Math.abs(each.valueAsNumber - step) <= NEAR) ?? starts.find((each) => !each.value);
  if (!input) return;
  input.valueAsNumber = step;
  names[starts.indexOf(input)].focus({ preventScroll: true });
  paint();
});
the("#marks", HTMLFormElement).addEventListener("input", paint);
