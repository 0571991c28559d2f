// Go to the side of the prey that is farthest from the teammates.
const SHIFTS = [[1, 0], [-1, 0], [0, 1], [0, -1], [0, 0]];
const best = (items, worth) => items.map(worth).reduce((top, w, i, all) => (w > all[top] ? i : top), 0);

function act({ grid, prey, predators, seat }) {
  const around = (cell) => SHIFTS.map((shift) => cell.map((v, i) => (v + shift[i] + grid[i]) % grid[i]));
  const apart = (a, b) => a.reduce((sum, v, i) => sum + Math.min(Math.abs(v - b[i]), grid[i] - Math.abs(v - b[i])), 0);
  const others = predators.filter((_, other) => other !== seat);
  const sides = around(prey).slice(0, 4);
  const goal = sides[best(sides, (side) => Math.min(...others.map((other) => apart(side, other))))];
  return best(around(predators[seat]), (cell) => -apart(cell, goal));
}

console.log(JSON.stringify({ type: "hello", protocol: 1, batch: 64 }));
require("node:readline").createInterface({ input: process.stdin }).on("line", (line) => {
  const { type, id, observations } = JSON.parse(line);
  if (type === "start" || type === "act")
    console.log(JSON.stringify({ type: "reply", id, answers: observations?.map(act) }));
});
