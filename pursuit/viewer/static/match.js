"use strict";
// The frames that frames.py makes, and what a point of view may show of them.

const SEATS = [0, 1, 2, 3];
const PREY = 4;
const CELL = 100;
const SIDES = ["right side", "left side", "above", "below"];

class Match {
  frames = [];
  faults = [];
  /** The parts of its belief for which the seat under test has been marked. */
  marked = new Set();

  constructor(stage) {
    this.stage = stage;
  }

  get last() {
    return this.frames.at(-1);
  }

  extend(frames) {
    for (const frame of frames) {
      const previous = this.last;
      frame.truth ??= previous.truth;
      // Nobody is asked anything in these frames, so the last beliefs stand, with their prey.
      frame.asked = frame.kind === "step" || !previous ? frame : previous.asked;
      for (const fault of frame.faults ?? [])
        this.faults.push({ ...fault, index: this.frames.length });
      for (const part in frame.minds?.[this.stage.seat]?.marks) this.marked.add(part);
      this.frames.push(frame);
    }
  }

  /** `view` is a seat, or null for the whole truth. */
  scene(index, view) {
    const frame = this.frames[index];
    const subject = view ?? this.stage.seat;
    const told = view === null || this.stage.members[view];
    return {
      frame,
      view,
      subject,
      truth: told ? frame.truth : null,
      showsPrey: view === null || frame.sees[view],
      mind: frame.asked.minds?.[subject],
      symbols: view === null ? frame.aired : frame.heard?.[view],
      named: view === null ? frame.means : frame.reads?.[view],
      garbled: (seat) => view === null && frame.said?.[seat] !== frame.aired?.[seat],
    };
  }

  nameOf(seat, scene) {
    const { agents, scenario } = this.stage;
    const known = scene.truth || scenario.reveal_team;
    const name = agents[seat]?.replace(/^[\w.~/-]*\/(?=[\w.:-]+$)/, ""); // a path's last part
    return name ?? (known ? scene.frame.truth.team[seat] : "teammate");
  }

  piece(seat) {
    return html("i", { class: classes({ piece: true, tested: seat === this.stage.seat }) }, seat);
  }

  xy(cell) {
    return [Math.floor(cell / this.stage.height), cell % this.stage.height];
  }

  cellName(cell) {
    return `(${this.xy(cell).join(", ")})`;
  }

  /** Where a cell, or the one at an offset from it, is drawn: its top left corner. Up is up. */
  corner(cell, [dx, dy] = [0, 0]) {
    const { width, height } = this.stage;
    const [x, y] = this.xy(cell);
    return [((x + dx) % width) * CELL, (height - 1 - ((y + dy) % height)) * CELL];
  }

  square(cell, attributes, inset = 0) {
    const [x, y] = this.corner(cell);
    const side = CELL - 2 * inset;
    return svg("rect", { x: x + inset, y: y + inset, width: side, height: side, ...attributes });
  }

  ground(name) {
    return svg("rect", {
      class: name,
      width: this.stage.width * CELL,
      height: this.stage.height * CELL,
    });
  }

  lines() {
    const { width, height } = this.stage;
    const every = Math.ceil(Math.max(width, height) / 64);
    let d = `M0 0H${width * CELL}V${height * CELL}H0z`;
    for (let x = every; x < width; x += every) d += `M${x * CELL} 0V${height * CELL}`;
    for (let y = every; y < height; y += every) d += `M0 ${y * CELL}H${width * CELL}`;
    return svg("path", { class: "lines", d });
  }

  /** Chances by cell, as one path for each shade. The root keeps small chances visible. */
  heat(chances, strongest = 1) {
    const shades = new Map();
    chances?.forEach((chance, cell) => {
      const shade = Math.round(20 * Math.sqrt(chance / 1000));
      if (shade) shades.set(shade, (shades.get(shade) ?? "") + outline(this.corner(cell)));
    });
    return [...shades].map(([shade, d]) =>
      svg("path", { class: "guess", d, "fill-opacity": (strongest * shade) / 20 }),
    );
  }
}

function outline([x, y]) {
  return `M${x} ${y}h${CELL}v${CELL}h-${CELL}z`;
}
