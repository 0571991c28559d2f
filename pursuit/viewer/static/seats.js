"use strict";
// The table of predators, and the list of their faults.

const MOVES = [
  ["→", "right"],
  ["←", "left"],
  ["↑", "up"],
  ["↓", "down"],
  ["•", "stay"],
];
const SILENCES = { "-1": ["nothing", " to report"], "-2": ["off the air", ""] };
const MOST_FAULTS = 50;

const quiet = (...text) => html("span", { class: "quiet" }, ...text);
const wordy = (text) => html("span", { class: "wordy" }, text); // left out on a phone

function drawSeats(match, scene) {
  const { frame, view, truth } = scene;
  const table = byId("seats");
  table.className = classes({ roleless: !frame.truth.roles, silent: !frame.truth.meanings });
  byId("speech-heading").textContent = view === null ? "Says" : `Seat ${view} hears`;
  const row = (seat) => {
    const name = match.nameOf(seat, scene);
    return html(
      "tr",
      {},
      html("td", { title: name }, match.piece(seat), name),
      html("td", { class: "role" }, truth?.roles ? SIDES[truth.roles[seat]] : quiet("?")),
      html("td", {}, ...moveOf(seat, scene)),
      html("td", { class: "speech" }, ...speechOf(match, seat, scene)),
    );
  };
  table.tBodies[0].replaceChildren(...SEATS.map(row));
}

function moveOf(seat, { frame, view }) {
  const fault = frame.faults?.findLast((one) => one.seat === seat);
  if (fault)
    return [html("b", { class: "wrong", title: fault.detail }, "✕", wordy(` ${fault.kind}`))];
  if (!frame.moves) return [];
  if ((view ?? seat) !== seat) return [quiet("?")];
  const [arrow, word] = MOVES[frame.moves[seat]];
  return [arrow, wordy(` ${word}`)];
}

function speechOf(match, seat, scene) {
  const symbol = scene.symbols?.[seat];
  if (symbol === undefined) return [];
  if (symbol < 0) return [quiet(SILENCES[symbol][0], wordy(SILENCES[symbol][1]))];
  const cell = scene.named[seat];
  const garbled = scene.garbled(seat);
  return [
    html("span", { class: classes({ symbol: true, garbled }) }, `#${symbol}`),
    ...(cell === null ? [quiet(" unknown")] : [wordy(" prey at"), ` ${match.cellName(cell)}`]),
    garbled &&
      html("small", { class: "wrong", title: `It said #${scene.frame.said[seat]}` }, " garbled"),
  ];
}

/** Repeats of a fault share a row, which leads to the first. A forfeit comes before the rest. */
function drawFaults(match, seek) {
  const key = (fault) => [fault.seat, fault.kind, fault.forfeit, fault.detail].join();
  const groups = [...Map.groupBy(match.faults, key).values()];
  groups.sort(([a], [b]) => Boolean(b.forfeit) - Boolean(a.forfeit));
  const rows = groups.slice(0, MOST_FAULTS).map((group) => faultRow(match, group, seek));
  if (groups.length > MOST_FAULTS) {
    rows.push(html("li", {}, quiet(`The timeline has ${groups.length - MOST_FAULTS} more.`)));
  }
  byId("faults").hidden = !rows.length;
  byId("faults")
    .querySelector("ul")
    .replaceChildren(...rows);
}

function faultRow(match, group, seek) {
  const [fault] = group;
  const times = group.reduce((sum, one) => sum + (one.count ?? 1), 0);
  const jump = html("button", {}, `Step ${fault.step}`);
  jump.onclick = () => seek(fault.index);
  const heading = html(
    "div",
    { class: "bar" },
    match.piece(fault.seat),
    html("b", { class: "wrong" }, fault.kind),
    times > 1 && html("span", {}, counted(times, "time")),
    fault.forfeit && html("span", { class: "badge fault" }, "Forfeit"),
    jump,
  );
  const texts = [fault.detail, fault.stderr].filter(Boolean);
  return html("li", {}, heading, ...texts.map((text) => html("pre", {}, text.trimEnd())));
}
