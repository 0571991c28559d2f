"use strict";

const TURNS = [0, 180, -90, 90]; // degrees, in the order of the moves

class Board {
  constructor(match) {
    this.match = match;
    const { width, height, sight } = match.stage;
    const span = Math.max(width, height);
    const margin = 4.5 * span;
    // On a large board the pieces outgrow their cells, so that they can still be found.
    this.scale = Math.max(1, span / 24);
    this.lit = svg("path", { class: "lit" });
    [this.guesses, this.marks, this.tags] = [svg("g"), svg("g"), svg("g")];
    this.movers = [...SEATS, PREY].map(() => svg("g"));
    this.places = [];
    const board = byId("board");
    const box = [
      -margin,
      -margin / 3,
      width * CELL + (4 * margin) / 3,
      height * CELL + (4 * margin) / 3,
    ];
    board.setAttribute("viewBox", box.join(" "));
    board.parentElement.style.setProperty("--shape", box[2] / box[3]);
    board.append(match.ground(sight ? "fog" : "lit"), this.lit, this.guesses, match.lines());
    board.append(...this.axes(span, margin), this.marks, ...this.movers.toReversed(), this.tags);
  }

  axes(span, margin) {
    const { width, height } = this.match.stage;
    const every = [1, 2, 5, 10, 20].find((gap) => span / gap <= 16);
    const label = (n, x, y) => svg("text", { class: "axis", x, y, "font-size": 0.62 * margin }, n);
    const ticks = (count) => [...Array(count).keys()].filter((n) => n % every === 0);
    return [
      ...ticks(width).map((x) => label(x, (x + 0.5) * CELL, height * CELL + 0.6 * margin)),
      ...ticks(height).map((y) => label(y, -0.55 * margin, (height - y - 0.5) * CELL)),
    ];
  }

  draw(scene) {
    const { frame, view, truth, showsPrey } = scene;
    const guesses = showsPrey || view === null ? null : scene.mind?.prey;
    const lookers = view === null ? SEATS : [view];
    const sight = this.match.stage.sight ?? [];
    const seen = lookers.flatMap((seat) =>
      sight.map((by) => this.match.corner(frame.state[seat], by)),
    );
    this.lit.setAttribute("d", seen.map(outline).join(""));
    this.guesses.replaceChildren(...this.match.heat(guesses, 0.7));
    this.marks.replaceChildren(...this.secret(truth), ...this.namedCells(scene));
    this.tags.replaceChildren(...SEATS.flatMap((seat) => this.tag(seat, scene)));
    SEATS.forEach((seat) => this.place(seat, frame, this.predator(seat, scene)));
    this.place(PREY, frame, showsPrey ? this.prey(frame) : []);

    const prey = showsPrey ? `at ${this.match.cellName(frame.state[PREY])}` : "out of sight";
    const predators = SEATS.map((seat) => this.match.cellName(frame.state[seat])).join(", ");
    byId("board").ariaLabel = `Predators at ${predators}. Prey ${prey}.`;
    byId("key-target").hidden = byId("key-station").hidden = !truth?.stations;
    byId("key-named").hidden = !frame.truth.meanings;
    byId("key-fog").hidden = !sight.length;
    byId("key-guess").hidden = view === null || !scene.mind?.prey;
  }

  centre(cell) {
    return this.match.corner(cell).map((edge) => edge + CELL / 2);
  }

  /** A piece glides to a neighbouring cell, and jumps over an edge or to a new round. */
  place(mover, frame, shapes) {
    const [x, y] = this.centre(frame.state[mover]);
    const [oldX, oldY] = this.places[mover] ?? [Infinity, 0];
    const jump = Math.abs(x - oldX) + Math.abs(y - oldY) > CELL;
    const tested = mover === this.match.stage.seat;
    const group = this.movers[mover];
    this.places[mover] = [x, y];
    group.setAttribute("class", classes({ mover: true, prey: mover === PREY, tested, jump }));
    group.style.transform = `translate(${x}px, ${y}px) scale(${this.scale})`;
    group.replaceChildren(...shapes);
  }

  predator(seat, { frame, view }) {
    const body = (size, attributes) =>
      seat === this.match.stage.seat
        ? svg("rect", {
            x: -size,
            y: -size,
            width: 2 * size,
            height: 2 * size,
            rx: size / 2.4,
            ...attributes,
          })
        : svg("circle", { r: size + 2, ...attributes });
    const shapes = [body(27), svg("text", { class: "number" }, seat)];
    const turn = (view ?? seat) === seat ? TURNS[frame.moves?.[seat]] : undefined;
    if (view === seat) shapes.push(body(27, { class: "viewpoint" }));
    if (turn !== undefined)
      shapes.push(svg("path", { d: "M34-10 46 0 34 10z", transform: `rotate(${turn})` }));
    return shapes;
  }

  prey(frame) {
    const body = svg("rect", {
      x: -23,
      y: -23,
      width: 46,
      height: 46,
      rx: 7,
      transform: "rotate(45)",
    });
    return frame.kind === "capture" ? [svg("circle", { class: "halo", r: 62 }), body] : [body];
  }

  secret(truth) {
    if (!truth?.stations) return [];
    const stations = truth.stations.map((cell, seat) => {
      const transform = `translate(${this.centre(cell)})`;
      return svg(
        "g",
        { class: "station", transform },
        svg("circle", { r: 21 }),
        svg("text", {}, seat),
      );
    });
    return [this.match.square(truth.capture_cell, { class: "target", rx: 8 }, 5), ...stations];
  }

  namedCells({ named }) {
    const cells = new Set(named?.filter((cell) => cell !== null));
    return [...cells].map((cell) => {
      const transform = `translate(${this.centre(cell)})`;
      return svg("circle", { class: "named", r: 40, transform });
    });
  }

  tag(seat, scene) {
    const symbol = scene.symbols?.[seat] ?? -1;
    if (symbol < 0) return [];
    const [x, y] = this.centre(scene.frame.state[seat]);
    const width = 26 + 14 * String(symbol).length;
    return svg(
      "g",
      {
        class: classes({ tag: true, garbled: scene.garbled(seat) }),
        transform: `translate(${x + 22} ${y - 36})`,
      },
      svg("rect", { x: -width / 2, y: -13, width, height: 26, rx: 13 }),
      svg("text", {}, `#${symbol}`),
    );
  }
}
