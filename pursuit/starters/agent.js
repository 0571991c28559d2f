// A predator that takes the side of the prey which its teammates leave free.
// It reads one JSON message a line and answers likewise. Debug with console.error.

const SHIFTS = [[1, 0], [-1, 0], [0, 1], [0, -1], [0, 0]]; // right, left, up, down, stay

function act({ grid, prey, predators, seat }) {
  const me = predators[seat];
  const team = predators.filter((cell) => cell !== me);
  const moved = (cell, shift) => cell.map((at, i) => (at + shift[i] + grid[i]) % grid[i]);
  const gap = (a, b, size) => Math.min(Math.abs(a - b), size - Math.abs(a - b));
  const distance = (a, b) => gap(a[0], b[0], grid[0]) + gap(a[1], b[1], grid[1]);
  const among = (cells, cell) => cells.some((other) => other && distance(other, cell) === 0);

  let goals = team; // while the prey is out of sight, they are likely to be near it
  if (prey) {
    const sides = SHIFTS.slice(0, 4).map((shift) => moved(prey, shift));
    const room = (side) => Math.min(...team.map((mate) => distance(side, mate)));
    const mine = cheapest(sides, (side) => distance(side, me) - 1000 * room(side));
    // Surrounded but not caught: it belongs elsewhere, so step back.
    if (sides.every((side) => among(predators, side))) return mine;
    goals = [sides[mine]];
  }
  const cost = (cell) =>
    goals.reduce((sum, goal) => sum + distance(cell, goal), 1000 * among([prey, ...team], cell));
  return cheapest(SHIFTS.map((shift) => moved(me, shift)), cost);
}

function cheapest(cells, cost) {
  const costs = cells.map(cost);
  return costs.indexOf(Math.min(...costs));
}

async function main() {
  const { createInterface } = await import("node:readline");
  const send = (message) => console.log(JSON.stringify(message));
  // Up to `batch` runs are played at once: keep any state in a Map by each observation's `match`.
  send({ type: "hello", protocol: 1, batch: 1024 });
  for await (const line of createInterface({ input: process.stdin })) {
    const { type, id, observations } = JSON.parse(line);
    if (type === "start") send({ type: "reply", id }); // new runs begin: forget the old ones
    if (type === "act") send({ type: "reply", id, answers: observations.map(act) });
    if (type === "bye") process.exit();
  }
}

main();
