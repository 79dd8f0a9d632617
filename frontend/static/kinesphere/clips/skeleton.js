import { all, the } from "../dom.js";
import { Orbit } from "./orbit.js";
import { painter } from "./surface.js";

const REACH = 14; // pixels within which a click takes a point
const LIMBS = [["shoulder", "elbow", "wrist"], ["shoulder", "hip", "knee", "ankle", "toe"]];
const CHAINS = [
  ["head", "neck"],
  ["left_shoulder", "right_shoulder"],
  ["left_hip", "right_hip"],
  ...["left", "right"].flatMap((side) => LIMBS.map((limb) => limb.map((joint) => `${side}_${joint}`))),
];

/** @type {{names: string[], parents: number[], pose: number[][]}} */
const { names, parents, pose } = JSON.parse(the("#question", HTMLScriptElement).text);
const canvas = the("canvas", HTMLCanvasElement);
const lists = new Map(all("#joints select", HTMLSelectElement).map((list) => [list.name, list]));
const ranges = [0, 1, 2].map((axis) => [Math.min, Math.max].map((end) => end(...pose.map((point) => point[axis]))));
const centre = ranges.map(([low, high]) => (low + high) / 2);
const extent = 1.25 * Math.max(...ranges.map(([low, high]) => high - low)) || 1;

/** @type {import("./orbit.js").Seen[]} */
let seen = [];
/** @type {number[]} */
let near = [];
/** @type {HTMLSelectElement | undefined} */
let asked;

/** @type {(joint: string) => number} */
const nodeOf = (joint) => names.indexOf(lists.get(joint)?.value ?? "");
/** @type {(joint: string) => string} */
const sideOf = (joint) => /^(left|right)_/.exec(joint)?.[1] ?? "ink";

const paint = painter(canvas, (surface) => {
  const { pen, colour } = surface;
  seen = pose.map(orbit.lens(surface, centre, extent));
  /** @type {(from: number, to: number, name: string, lineWidth: number) => void} */
  const line = (from, to, name, lineWidth) => {
    if (from < 0 || to < 0) return;
    pen.beginPath();
    for (const node of [from, to]) pen.lineTo(seen[node].x, seen[node].y);
    Object.assign(pen, { strokeStyle: colour(name), lineWidth, lineCap: "round" }).stroke();
  };
  /** @type {(node: number, name: string, radius: number) => void} */
  const dot = (node, name, radius) => {
    if (node < 0) return;
    pen.beginPath();
    pen.arc(seen[node].x, seen[node].y, radius, 0, 2 * Math.PI);
    Object.assign(pen, { fillStyle: colour(name) }).fill();
  };
  parents.forEach((parent, node) => line(parent, node, "edge", 1.5));
  for (const chain of CHAINS) {
    const side = sideOf(chain[0]) === sideOf(chain[1]) && chain[0] !== "head" ? sideOf(chain[0]) : "trunk";
    chain.slice(1).forEach((joint, n) => line(nodeOf(chain[n]), nodeOf(joint), side, 5));
  }
  names.forEach((_, node) => dot(node, "muted", 4));
  if (asked) dot(nodeOf(asked.name), "accent", 10);
  for (const joint of lists.keys()) dot(nodeOf(joint), sideOf(joint), 6.5);
  if (!near.length) return;
  const [{ x, y }, text] = [seen[near[0]], near.slice(0, 4).map((node) => names[node]).join(", ")];
  dot(near[0], "accent", 8);
  Object.assign(pen, { font: "14px system-ui, sans-serif", strokeStyle: colour("card"), lineWidth: 5 }).strokeText(text, x + 13, y + 5);
  Object.assign(pen, { fillStyle: colour("ink") }).fillText(text, x + 13, y + 5);
});
const orbit = new Orbit(canvas, paint);
// Seen from where the points spread widest, which is the front or the back.
const spread = (/** @type {(x: number, z: number) => number} */ term) =>
  pose.reduce((sum, [x, , z]) => sum + term(x - centre[0], z - centre[2]), 0);
Object.assign(orbit, { pitch: 0.05, yaw: -Math.atan2(spread((x, z) => 2 * x * z), spread((x, z) => x * x - z * z)) / 2 });

/** @param {HTMLSelectElement | undefined} list */
function ask(list) {
  asked = list;
  for (const each of lists.values()) each.classList.toggle("asked", each === list);
  const hint = list ? `Click the ${list.name.replace("_", " ")}` : "Turn the figure to check left and right, then save";
  the("#asked", HTMLElement).textContent = hint;
  paint();
}

/** @param {MouseEvent} event */
function aim({ offsetX, offsetY }) {
  const away = seen.map(({ x, y }) => Math.hypot(x - offsetX, y - offsetY));
  near = [...away.keys()].filter((node) => away[node] < REACH).sort((a, b) => away[a] - away[b]);
  canvas.style.cursor = near.length ? "pointer" : "";
  paint();
}

canvas.addEventListener("pointermove", aim);
canvas.addEventListener("click", (event) => {
  aim(event);
  if (orbit.dragged > 4 || !near.length || !asked) return;
  const order = [...lists.values()];
  for (const list of order) if (list.value === names[near[0]]) list.value = "";
  asked.value = names[near[0]];
  const later = order.slice(order.indexOf(asked) + 1).find((list) => !list.value);
  ask(later ?? order.find((list) => list.required && !list.value));
});
for (const list of lists.values()) {
  for (const kind of ["focus", "change"]) list.addEventListener(kind, () => ask(list));
}
the("#swap", HTMLButtonElement).addEventListener("click", () => {
  for (const [joint, left] of lists) {
    const right = lists.get(joint.replace("left_", "right_")) ?? left;
    [left.value, right.value] = [right.value, left.value];
  }
  paint();
});
ask([...lists.values()].find((list) => !list.value));
