/** @import {Orbit, Seen} from "./orbit.js" */
/** @import {Surface} from "./surface.js" */
/** @typedef {number[][]} Pose Each canonical joint's X, Y, Z and whether it was measured; then the gaze. */
/** @typedef {[number[], number]} Ball A point and a radius, in metres for someone of 1.75 m. */

const [PELVIS, SPINE, CHEST, NECK, HEAD, HEAD_TOP, GAZE] = [0, 1, 2, 3, 4, 5, 22];
const SHOULDER = { left: 6, right: 10 };
const HIP = { left: 14, right: 18 };
const ARM = [0.05, 0.039, 0.028, 0.02]; // radii from the shoulder outwards
const LEG = [0.074, 0.053, 0.037, 0.024];
const TILE = 0.5; // metres
const TILES = 5;
const CORNERS = Array.from({ length: 20 }, (_, n) => [Math.cos(n * Math.PI * 0.1), Math.sin(n * Math.PI * 0.1)]);

/** @type {(a: number[], b: number[], share: number) => number[]} */
const between = (a, b, share) => [0, 1, 2].map((axis) => a[axis] + (b[axis] - a[axis]) * share);

/** @type {(a: number[], b: number[]) => number} */
const distance = (a, b) => Math.hypot(a[0] - b[0], a[1] - b[1], a[2] - b[2]);

/**
 * The angle from which a camera sees the figure's front.
 * @param {Pose} pose
 */
export function facing(pose) {
  return Math.atan2(pose[HIP.right][2] - pose[HIP.left][2], pose[HIP.left][0] - pose[HIP.right][0]);
}

/**
 * The body as solids, each the hull of a few balls.
 * @param {Pose} pose
 * @returns {{balls: Ball[], colour: string, measured: boolean}[]}
 */
function solids(pose) {
  /** @type {(joint: number, sides: {left: number, right: number}, share: number, radius: number) => Ball[]} */
  const pair = (joint, { left, right }, share, radius) =>
    [-share, share].map((way) => [[0, 1, 2].map((n) => pose[joint][n] + (pose[left][n] - pose[right][n]) * way), radius]);
  const skull = between(pose[HEAD], pose[HEAD_TOP], 0.55);
  /** @type {(from: number[], metres: number) => number[]} */
  const ahead = (from, metres) => from.map((value, axis) => value + pose[GAZE][axis] * metres);
  const yoke = Object.values(SHOULDER).map((joint) => /** @type {Ball} */ ([between(pose[joint], pose[NECK], 0.25), 0.055]));
  const waist = pair(SPINE, HIP, 0.2, 0.082);
  /** @type {[number, Ball[]][]} */
  const trunk = [
    [PELVIS, [...pair(PELVIS, HIP, 0.36, 0.092), ...waist]],
    [CHEST, [...waist, ...pair(CHEST, SHOULDER, 0.14, 0.098), ...yoke]],
    [HEAD, [[pose[NECK], 0.042], [pose[HEAD], 0.038]]],
    [HEAD, [[skull, 0.09], [ahead(between(pose[HEAD], pose[HEAD_TOP], 0.1), 0.035), 0.056]]],
    [HEAD, [[ahead(between(pose[HEAD], skull, 0.7), 0.096), 0.016]]],
  ];
  const found = trunk.map(([joint, balls]) => ({ balls, colour: "trunk", measured: pose[joint][3] > 0 }));
  for (const colour of /** @type {const} */ (["left", "right"])) {
    for (const [root, radii] of /** @type {const} */ ([[SHOULDER[colour], ARM], [HIP[colour], LEG]])) {
      for (const n of [0, 1, 2]) {
        /** @type {Ball[]} */
        const balls = [[pose[root + n], radii[n]], [pose[root + n + 1], radii[n + 1]]];
        found.push({ balls, colour, measured: pose[root + n + 1][3] > 0 });
      }
    }
  }
  return found;
}

/**
 * The convex outline of some discs (Andrew's monotone chain).
 * @param {(Seen & {radius: number})[]} discs
 * @param {number} [squash] how flat they look, as on the floor
 */
function outline(discs, squash = 1) {
  const points = discs.flatMap(({ x, y, radius }) => CORNERS.map(([c, s]) => [x + c * radius, y + s * radius * squash]));
  points.sort((a, b) => a[0] - b[0] || a[1] - b[1]);
  const path = new Path2D();
  for (const order of [points, [...points].reverse()]) {
    /** @type {number[][]} */
    const chain = [];
    for (const [x, y] of order) {
      while (chain.length > 1) {
        const [[ax, ay], [bx, by]] = chain.slice(-2);
        if ((bx - ax) * (y - ay) > (by - ay) * (x - ax)) break;
        chain.pop();
      }
      chain.push([x, y]);
    }
    for (const [x, y] of chain) path.lineTo(x, y);
  }
  path.closePath();
  return path;
}

/**
 * Tiles that stay in place as the figure travels, and fade with distance.
 * @param {Surface} surface
 * @param {(point: number[]) => Seen} see
 * @param {number[]} centre
 */
function drawFloor({ pen, colour }, see, centre) {
  const [column, row] = [Math.round(centre[0] / TILE), Math.round(centre[2] / TILE)];
  pen.fillStyle = colour("edge");
  for (let i = column - TILES; i < column + TILES; i++) {
    for (let j = row - TILES; j < row + TILES; j++) {
      const away = Math.hypot((i + 0.5) * TILE - centre[0], (j + 0.5) * TILE - centre[2]) / (TILES * TILE);
      pen.globalAlpha = Math.max(0.9 - away, 0) * ((i + j) % 2 ? 0.3 : 0.12);
      pen.beginPath();
      for (const [a, b] of [[0, 0], [1, 0], [1, 1], [0, 1]]) {
        const { x, y } = see([(i + a) * TILE, 0, (j + b) * TILE]);
        pen.lineTo(x, y);
      }
      pen.fill();
    }
  }
}

/**
 * What was not measured, and only stands in, is faint.
 * @param {Surface} surface
 * @param {Orbit} orbit
 * @param {Pose} pose
 */
export function drawFigure(surface, orbit, pose) {
  const { pen, colour } = surface;
  const leg = [0, 1].reduce((sum, n) => sum + distance(pose[HIP.left + n], pose[HIP.left + n + 1]), 0);
  const size = leg / 0.84;
  const centre = [pose[PELVIS][0], Math.max(0.85, pose[PELVIS][1] - 0.3), pose[PELVIS][2]];
  const see = orbit.lens(surface, centre, 2.45);
  /** @type {(point: number[], radius: number) => Seen & {radius: number}} */
  const disc = (point, radius) => ({ ...see(point), radius: radius * size * see(point).scale });
  drawFloor(surface, see, centre);

  const parts = solids(pose).map((solid) => {
    const discs = solid.balls.map(([point, radius]) => disc(point, radius));
    return { ...solid, discs, depth: discs.reduce((sum, each) => sum + each.depth, 0) / discs.length };
  });
  const shadow = new Path2D();
  for (const { balls } of parts) {
    const cast = balls.map(([[x, y, z], radius]) => disc([x + 0.2 * y, 0, z - 0.2 * y], radius));
    shadow.addPath(outline(cast, Math.max(Math.sin(orbit.pitch + 0.15), 0.1)));
  }
  Object.assign(pen, { globalAlpha: 0.18, fillStyle: "#000" }).fill(shadow);

  for (const part of parts.sort((a, b) => b.depth - a.depth)) {
    const path = outline(part.discs);
    Object.assign(pen, { globalAlpha: part.measured ? 1 : 0.3, fillStyle: colour(part.colour) }).fill(path);
    pen.fillStyle = shading(pen, part.discs);
    pen.fill(path);
    Object.assign(pen, { strokeStyle: "#0003", lineWidth: 0.75 }).stroke(path);
  }
  pen.globalAlpha = 1;
}

/**
 * Light from the upper left, falling across a limb's length.
 * @param {CanvasRenderingContext2D} pen
 * @param {(Seen & {radius: number})[]} discs
 */
function shading(pen, discs) {
  const [first, last] = [discs[0], discs[discs.length - 1]];
  const angle = discs.length === 2 ? Math.atan2(last.x - first.x, first.y - last.y) : 0.15;
  const way = Math.cos(angle - 0.6) < 0 ? -1 : 1;
  const [dx, dy] = [way * Math.cos(angle), way * Math.sin(angle)];
  const low = Math.min(...discs.map(({ x, y, radius }) => x * dx + y * dy - radius));
  const high = Math.max(...discs.map(({ x, y, radius }) => x * dx + y * dy + radius));
  const gradient = pen.createLinearGradient(low * dx, low * dy, high * dx, high * dy);
  gradient.addColorStop(0, "#ffffff18");
  gradient.addColorStop(0.28, "#ffffff55");
  gradient.addColorStop(0.6, "#80808000");
  gradient.addColorStop(1, "#00000055");
  return gradient;
}
