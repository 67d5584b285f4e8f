// The map's layers, and paint that the server has not yet taken.
// A daub says what its squares were, so the server can tell when another tab has changed them first.
// Until it is saved it stays on the screen, and in sessionStorage against a reload.

import { shape } from "./map-view.js";

const STRIDE = 200;
export const indexOf = ([column, row]) => column + row * STRIDE;
const squareOf = (index) => [index % STRIDE, Math.floor(index / STRIDE)];
export const reversed = (daubs) => daubs.map((daub) => ({ ...daub, was: daub.now, now: daub.was })).reverse();

export function line([x0, y0], [x1, y1]) {
  const steps = Math.max(Math.abs(x1 - x0), Math.abs(y1 - y0), 1);
  return Array.from({ length: steps + 1 }, (_, n) => [Math.round(x0 + ((x1 - x0) * n) / steps), Math.round(y0 + ((y1 - y0) * n) / steps)]);
}

export function block([x0, y0], [x1, y1], { hollow = false } = {}) {
  const squares = [];
  for (let y = Math.min(y0, y1); y <= Math.max(y0, y1); y++) {
    for (let x = Math.min(x0, x1); x <= Math.max(x0, x1); x++) if (!hollow || x === x0 || x === x1 || y === y0 || y === y1) squares.push([x, y]);
  }
  return squares;
}

export function widened(squares, breadth) {
  const reach = (breadth - 1) / 2;
  return squares.flatMap(([x, y]) => block([x - reach, y - reach], [x + reach, y + reach]));
}

// Neighbours in a row share a rectangle, or a fill of 40,000 squares would be slow to show.
export function patch(indices, { fill, opacity }) {
  const all = new Set(indices);
  let d = "";
  for (const index of all) {
    const [x, y] = squareOf(index);
    if (x && all.has(index - 1)) continue;
    let run = 1;
    while (x + run < STRIDE && all.has(index + run)) run++;
    d += `M${x} ${y}h${run}v1h${-run}z`;
  }
  return shape("path", { d, fill, opacity, "shape-rendering": "crispEdges" });
}

export class Canvas {
  ground = null;

  constructor(key) {
    this.key = key;
    this.unsaved = JSON.parse(sessionStorage.getItem(key) ?? "[]");
  }

  // Takes the server's ground, which now has the first `saved` daubs in it.
  load(ground, saved = 0) {
    this.ground = ground;
    this.layers = {};
    for (const [layer, [rows, words]] of Object.entries(ground?.layers ?? {})) this.layers[layer] = rows.map((row) => Array.from(row, (sign) => words[sign]));
    this.add(this.unsaved.splice(0).slice(saved));
  }

  holds([x, y]) { return x >= 0 && y >= 0 && x < this.ground?.width && y < this.ground?.height; }
  at(layer, [x, y]) { return this.layers[layer][y][x]; }

  // The squares that are joined to this one and like it.
  region(layer, start) {
    const [word, found] = [this.at(layer, start), new Map([[indexOf(start), start]])];
    for (const [x, y] of found.values()) {
      for (const next of [[x - 1, y], [x + 1, y], [x, y - 1], [x, y + 1]]) {
        if (this.holds(next) && this.at(layer, next) === word) found.set(indexOf(next), next);
      }
    }
    return [...found.values()];
  }

  daubs(layer, now, indices) {
    const byWas = new Map();
    for (const index of indices) {
      const was = this.holds(squareOf(index)) ? this.at(layer, squareOf(index)) : now;
      if (was !== now) (byWas.get(was) ?? byWas.set(was, []).get(was)).push(index);
    }
    return [...byWas].map(([was, squares]) => ({ layer, was, now, squares }));
  }

  add(daubs) {
    for (const { layer, now, squares } of daubs) {
      for (const [x, y] of squares.map(squareOf)) if (this.holds([x, y])) this.layers[layer][y][x] = now;
    }
    this.unsaved.push(...daubs);
    try {
      sessionStorage.setItem(this.key, JSON.stringify(this.unsaved));
    } catch {
      // With storage full, the warning on leaving the page is the only guard.
      sessionStorage.removeItem(this.key);
    }
  }
}
