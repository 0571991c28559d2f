"use strict";
// What one predator believes, with the truth marked on it wherever the point of view allows.

const REFERENCES = ["absolute", "relative"];
const MOST_NUMBERED_WORDS = 150;

function drawMind(match, scene) {
  const { subject, truth, mind } = scene;
  const name = match.nameOf(subject, scene);
  const facts = mind ? beliefFacts(match, scene) : [];
  const believes = facts.length > 0;
  const own = scene.view === null ? "The team's secret" : `What ${name} was told`;
  byId("mind-title").textContent = believes ? `What ${name} believes` : own;
  byId("mind-key").hidden = !(believes && truth);
  byId("facts").replaceChildren(...(believes ? facts : secretFacts(match, scene)));
  byId("mind-note").textContent = mind?.malformed
    ? `Left out of this belief: ${mind.malformed.join("; ")}.`
    : believes || match.stage.members[subject]
      ? ""
      : `${name} published no belief at this step. An agent does so with a belief() method.`;
}

function fact(title, verdict, body, wide = false) {
  const heading = html("h3", {}, title, html("b", {}, verdict));
  return html("div", { class: classes({ fact: true, wide }), "data-fact": title }, heading, body);
}

function beliefFacts(match, scene) {
  const { frame, subject, truth, mind } = scene;
  const mark = (part) => truth && part in mind.marks && percent(mind.marks[part]);
  const prey = scene.view === null ? frame.asked.state[PREY] : undefined;
  const role = SIDES[truth?.roles?.[subject]];
  const reference = truth?.meanings && REFERENCES[Number(truth.relative)];
  const named = (names, chances) => names.map((name, n) => [name, chances[n]]);
  const stacked = [
    mind.role && fact("Role", mark("role"), choices(named(SIDES, mind.role), [role])),
    mind.reference && fact("Reference", mark("reference"), choices(named(REFERENCES, mind.reference), [reference])),
  ].filter(Boolean);
  const teammates = truth?.team.filter((_, seat) => seat !== subject) ?? [];
  return [
    mind.prey && fact("Prey", prey !== undefined && mark("prey"), map(match, mind.prey, prey)),
    mind.capture_cell && fact("Capture cell", mark("capture_cell"), map(match, mind.capture_cell, truth?.capture_cell)),
    stacked.length && html("div", { class: "stack" }, ...stacked),
    mind.meanings && vocabulary(match, mind, truth),
    mind.team && fact("Team", mark("team"), choices(withTruth(mind.team, teammates), teammates), true),
  ].filter(Boolean);
}

function secretFacts(match, { subject, truth }) {
  const text = (title, words) => fact(title, "", html("p", {}, words), !truth?.roles);
  if (!truth) return [text("Secret", "Nothing: it is a newcomer.")];
  const team = [...new Set(truth.team.filter((_, seat) => seat !== subject))].join(", ");
  if (!truth.roles) return [text("Team", team)];
  return [
    text("Capture cell", match.cellName(truth.capture_cell)),
    text(`Role of seat ${subject}`, SIDES[truth.roles[subject]]),
    text("Language", truth.meanings ? `${REFERENCES[Number(truth.relative)]} reference` : "none"),
  ];
}

function map(match, chances, trueCell) {
  const { width, height } = match.stage;
  return svg(
    "svg",
    { class: "map", viewBox: `0 0 ${width * CELL} ${height * CELL}`, preserveAspectRatio: "xMinYMin", overflow: "visible" },
    match.ground("ground"),
    ...match.heat(chances),
    match.lines(),
    trueCell !== undefined && match.square(trueCell, { class: "true" }),
  );
}

/** A team that the agent has no model of still gets a row. */
function withTruth(chances, names) {
  const missing = [...new Set(names)].filter((name) => chances.every(([known]) => known !== name));
  return [...chances, ...missing.map((name) => [name, 0])];
}

function choices(chances, trueNames) {
  const row = ([name, chance]) =>
    html(
      "li",
      { class: classes({ true: trueNames.includes(name) }), style: `--chance: ${chance / 10}%` },
      html("span", { title: name }, name),
      html("span", {}, percent(chance)),
    );
  return html("ul", { class: "choices" }, ...chances.map(row));
}

function vocabulary(match, mind, truth) {
  const misread = (mind.relative ?? truth?.relative) !== truth?.relative;
  const right = mind.meanings.map((cell, symbol) => !misread && cell === truth?.meanings?.[symbol]);
  const spelled = (cell, relative) => `${match.cellName(cell)}${relative ? " from the speaker" : ""}`;
  const tile = (cell, symbol) => {
    const chance = cell < 0 ? 0 : (mind.confidence?.[symbol] ?? 1000);
    const guess = cell < 0 ? "unknown" : `${spelled(cell, mind.relative)}, ${percent(chance)} sure`;
    const meaning = truth?.meanings ? `\nTruth: ${spelled(truth.meanings[symbol], truth.relative)}` : "";
    const title = `#${symbol}: ${guess}${meaning}`;
    return html("li", { class: classes({ true: right[symbol] }), style: `--chance: ${chance / 10}%`, title }, symbol);
  };
  const many = right.length > MOST_NUMBERED_WORDS;
  const tiles = html("ul", { class: classes({ words: true, many }) });
  mind.meanings.forEach((cell, symbol) => tiles.append(tile(cell, symbol)));
  const verdict = truth?.meanings && `${right.filter(Boolean).length} of ${right.length} symbols right`;
  return fact("Vocabulary", verdict, tiles, true);
}
