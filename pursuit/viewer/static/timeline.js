"use strict";
// Lanes under the scrubber: captures, faults, and how much belief the truth had at each step.

const BELIEF_LANES = {
  capture_cell: "Capture cell",
  role: "Role",
  protocol: "Protocol",
  vocabulary: "Vocabulary",
  team: "Team",
};
const INSET = 6; // half of the scrubber's thumb

function drawTimeline(match) {
  const lanes = lanesOf(match);
  byId("lanes").replaceChildren(...lanes.map(({ name, title }) => html("li", { title }, name)));
  const canvas = byId("timeline");
  const { width, height } = canvas.getBoundingClientRect();
  [canvas.width, canvas.height] = [width * devicePixelRatio, height * devicePixelRatio];
  const pen = canvas.getContext("2d");
  const span = { width: width - 2 * INSET, height: height / lanes.length - 3 };
  pen.scale(devicePixelRatio, devicePixelRatio);
  pen.translate(INSET, 1.5);
  for (const lane of lanes) {
    pen.fillStyle = colour("sunk");
    pen.fillRect(0, 0, span.width, span.height);
    pen.fillStyle = pen.strokeStyle = colour(lane.colour);
    lane.draw(pen, span);
    pen.translate(0, span.height + 3);
  }
}

function lanesOf(match) {
  const { frames, faults, stage, marked } = match;
  const captures = [...frames.keys()].filter((index) => frames[index].kind === "capture");
  const events = (name, colour, indices, shape) => ({
    name,
    colour,
    title: "[ and ] jump between these",
    draw: (pen, span) => drawEvents(pen, span, indices, frames.length, shape),
  });
  const belief = (part) => ({
    name: BELIEF_LANES[part],
    colour: "tested",
    title: "How much of its belief the agent under test gives to the truth",
    draw: (pen, span) =>
      drawCurve(
        pen,
        span,
        frames.map((frame) => frame.asked.minds?.[stage.seat]?.marks[part] ?? 0),
      ),
  });
  const shown = (part) => marked.has(part) && !(part === "protocol" && marked.has("vocabulary"));
  return [
    events("Captures", "prey", captures, diamond),
    ...(faults.length
      ? [
          events(
            "Faults",
            "fault",
            faults.map((fault) => fault.index),
            cross,
          ),
        ]
      : []),
    ...Object.keys(BELIEF_LANES).filter(shown).map(belief),
  ];
}

/** A canvas cannot read light-dark(), so an element resolves it. */
function colour(name) {
  const canvas = byId("timeline");
  canvas.style.color = `var(--${name})`;
  return getComputedStyle(canvas).color;
}

function drawEvents(pen, { width, height }, indices, count, shape) {
  const places = new Set(
    indices.map((index) => Math.round((width * index) / Math.max(1, count - 1))),
  );
  const crowded = places.size > width / 12;
  for (const x of places) {
    if (crowded) pen.fillRect(x, 2, 1, height - 4);
    else shape(pen, x, height / 2, Math.min(6, height / 2 - 1));
  }
}

function diamond(pen, x, y, size) {
  pen.fill(new Path2D(`M${x - size} ${y}L${x} ${y - size}L${x + size} ${y}L${x} ${y + size}z`));
}

function cross(pen, x, y, size) {
  const arm = size - 2;
  pen.lineWidth = 2;
  pen.stroke(
    new Path2D(`M${x - arm} ${y - arm}l${2 * arm} ${2 * arm}m0 ${-2 * arm}l${-2 * arm} ${2 * arm}`),
  );
}

/** Each column of pixels shows the mean of its frames. */
function drawCurve(pen, { width, height }, chances) {
  const frameAt = (x) => Math.round(((chances.length - 1) * x) / width);
  pen.beginPath();
  for (let x = 0; x <= width; x++) {
    const column = chances.slice(frameAt(x), Math.max(frameAt(x) + 1, frameAt(x + 1)));
    const mean = column.reduce((sum, chance) => sum + chance, 0) / column.length;
    pen.lineTo(x, 1 + (height - 1) * (1 - mean / 1000));
  }
  pen.lineWidth = 1.5;
  pen.stroke();
  pen.lineTo(Math.floor(width), height);
  pen.lineTo(0, height);
  pen.globalAlpha = 0.22;
  pen.fill();
  pen.globalAlpha = 1;
}
