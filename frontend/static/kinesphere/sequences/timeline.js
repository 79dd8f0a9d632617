import { Player } from "../clips/player.js";
import { clock, painter } from "../clips/surface.js";
import { all, the } from "../dom.js";

/** @typedef {{start: number, end: number, label: string, votes?: number[]}} Span */

const [SHOWN, LEFT, RIGHT, LANE] = [60, 84, 84, 26]; // seconds, then pixels
const COLOURS = ["#2f7fc1", "#d9772b", "#2a9d78", "#c266a0", "#8a78d0", "#b59a1e", "#56b4e9", "#8c8c8c"];

/** @type {{segments: Span[], lanes: Record<string, Span[]>, emotions: string[]}} */
const { segments, lanes, emotions } = JSON.parse(the("#found", HTMLScriptElement).text);
const player = new Player(the("#player", HTMLElement));
const canvas = the("#lanes", HTMLCanvasElement);
const bars = all(".tally progress", HTMLProgressElement);
const counts = all("[data-votes]", HTMLElement);
const length = player.range.stop / player.rate;
const rows = Object.entries({ Actions: segments, "Upper body": lanes.upper ?? [], "Lower body": lanes.lower ?? [] });

/** The votes at the start, and after each segment. Their fractions only settle ties. */
const tallies = [{ at: 0, votes: emotions.map(() => 0) }];
for (const { end, votes } of segments) {
  tallies.push({ at: end, votes: tallies[tallies.length - 1].votes.map((sum, place) => sum + Math.floor(votes?.[place] ?? 0)) });
}

/** @param {number[]} votes */
function shares(votes) {
  const total = votes.reduce((sum, each) => sum + each, 0);
  return votes.map((each) => (total ? each / total : 1 / votes.length));
}

function view() {
  const span = Math.min(length, SHOWN);
  return { from: Math.min(Math.floor(player.frame / player.rate / span) * span, length - span), span };
}

const paint = painter(canvas, ({ pen, width, height, colour }) => {
  const { from, span } = view();
  const x = (/** @type {number} */ at) => LEFT + (Math.max(0, Math.min(at - from, span)) / span) * (width - LEFT - RIGHT);
  pen.textBaseline = "middle";
  rows.forEach(([title, spans], row) => {
    const top = 8 + row * LANE;
    pen.fillStyle = colour("muted");
    pen.fillText(title, 8, top + 11);
    for (const { start, end, label } of spans) {
      const wide = x(end) - x(start);
      if (!wide) continue;
      pen.fillStyle = colour(row ? "wash" : "accent");
      pen.fillRect(x(start), top, Math.max(wide - 1, 1), LANE - 4);
      pen.fillStyle = colour(row ? "ink" : "on-accent");
      if (pen.measureText(label).width < wide - 6) pen.fillText(label, x(start) + 3, top + 11);
    }
  });
  const [top, bottom] = [20 + rows.length * LANE, height - 26];
  const seen = tallies.filter(({ at }, place) => at <= from + span + 0.01 && (tallies[place + 1]?.at ?? Infinity) > from);
  const most = Math.max(...seen.flatMap(({ votes }) => shares(votes)));
  const y = (/** @type {number} */ share) => bottom - (share / most) * (bottom - top);
  pen.fillStyle = colour("muted");
  if (emotions.length) pen.fillText("Vote share", 8, (top + bottom) / 2);
  for (const part of [0, 0.25, 0.5, 0.75, 1]) pen.fillText(clock(from + part * span, 0), x(from + part * span) - 12, height - 10);
  const last = shares(seen[seen.length - 1].votes);
  let taken = -Infinity;
  for (const place of [...emotions.keys()].sort((a, b) => last[b] - last[a])) {
    pen.strokeStyle = pen.fillStyle = COLOURS[place % COLOURS.length];
    pen.lineWidth = 2;
    pen.beginPath();
    seen.forEach(({ at, votes }, step) => {
      pen.lineTo(x(at), y(shares(votes)[place]));
      pen.lineTo(x(seen[step + 1]?.at ?? length), y(shares(votes)[place]));
    });
    pen.stroke();
    taken = Math.max(y(last[place]), taken + 13);
    pen.fillText(emotions[place], width - RIGHT + 6, taken, RIGHT - 10);
  }
  pen.fillStyle = colour("ink");
  pen.fillRect(x(player.frame / player.rate) - 1, 4, 2, bottom);
});

function show() {
  const now = (player.frame + 1.01) / player.rate;
  the("#doing", HTMLElement).textContent = segments.find(({ start, end }) => start < now && now <= end)?.label ?? "other";
  const { votes } = tallies.filter(({ at }) => at <= now).at(-1) ?? tallies[0];
  votes.forEach((each, place) => {
    bars[place].value = each / (Math.max(...votes) || 1);
    counts[place].textContent = each.toFixed(0);
  });
  paint();
}

canvas.addEventListener("click", ({ offsetX }) => {
  const { from, span } = view();
  player.seek((from + ((offsetX - LEFT) / (canvas.clientWidth - LEFT - RIGHT)) * span) * player.rate);
});
player.addEventListener("move", show);
show();
