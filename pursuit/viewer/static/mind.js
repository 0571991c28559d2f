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
    mind.reference &&
      fact("Reference", mark("reference"), choices(named(REFERENCES, mind.reference), [reference])),
  ].filter(Boolean);
  const teammates = truth?.team.filter((_, seat) => seat !== subject) ?? [];
  const columns = [
    mind.prey && fact("Prey", prey !== undefined && mark("prey"), map(match, mind.prey, prey)),
    mind.capture_cell &&
      fact(
        "Capture cell",
        mark("capture_cell"),
        map(match, mind.capture_cell, truth?.capture_cell),
      ),
    stacked.length && html("div", { class: "stack" }, ...stacked),
  ].filter(Boolean);
  if (mind.protocol) {
    const listed = mind.protocol.map((chance, n) => [`number ${n + 1}`, chance]);
    const spoken = truth?.protocol === undefined ? [] : [`number ${truth.protocol + 1}`];
    columns.push(fact("Protocol", mark("protocol"), choices(likeliest(listed, spoken, 7), spoken)));
  }
  if (mind.team) {
    const alone = !columns.length;
    const teams = likeliest(mind.team, teammates, alone ? 8 : 7);
    columns.push(fact("Team", mark("team"), choices(teams, teammates), alone));
  }
  const row = columns.length && html("div", { class: "row" }, ...columns);
  return [row, mind.meanings && vocabulary(match, mind, truth)].filter(Boolean);
}

function secretFacts(match, { subject, truth }) {
  const text = (title, words) => fact(title, "", html("p", {}, words), true);
  if (!truth) return [text("Secret", "Nothing: it is a newcomer.")];
  const team = [...new Set(truth.team.filter((_, seat) => seat !== subject))].join(", ");
  if (!truth.roles) return [text("Team", team)];
  const sides = SIDES.map((side) => [side]);
  const row = [
    fact("Capture cell", match.cellName(truth.capture_cell), map(match, [], truth.capture_cell)),
    truth.meanings &&
      fact("Vocabulary", REFERENCES[Number(truth.relative)], dictionary(match, truth)),
    fact(`Role of seat ${subject}`, "", choices(sides, [SIDES[truth.roles[subject]]])),
  ];
  return [html("div", { class: "row" }, ...row)];
}

/** Each symbol on the cell that it names. A relative one counts from a speaker at (0, 0). */
function dictionary(match, { meanings }) {
  if (meanings.length > MOST_NUMBERED_WORDS)
    return html("p", {}, counted(meanings.length, "symbol"));
  const picture = map(match, []);
  meanings.forEach((cell, symbol) => {
    const [x, y] = match.corner(cell);
    picture.append(svg("text", { x: x + CELL / 2, y: y + CELL / 2 }, symbol));
  });
  return picture;
}

function map(match, chances, trueCell) {
  const { width, height } = match.stage;
  return svg(
    "svg",
    {
      class: "map",
      viewBox: `0 0 ${width * CELL} ${height * CELL}`,
      preserveAspectRatio: "xMinYMin",
      overflow: "visible",
    },
    match.ground("ground"),
    ...match.heat(chances),
    match.lines(),
    trueCell !== undefined && match.square(trueCell, { class: "true" }),
  );
}

/** In the agent's own order, so that rows keep still. The truth always has a row. */
function likeliest(chances, trueNames, most) {
  const missing = [...new Set(trueNames)].filter((name) =>
    chances.every(([known]) => known !== name),
  );
  const rows = [...chances, ...missing.map((name) => [name, 0])];
  const rank = ([name, chance]) => (trueNames.includes(name) ? 2000 : chance);
  const kept = rows.toSorted((a, b) => rank(b) - rank(a)).slice(0, most);
  return rows.filter((row) => kept.includes(row));
}

function choices(chances, trueNames) {
  const row = ([name, chance]) =>
    html(
      "li",
      {
        class: classes({ true: trueNames.includes(name) }),
        style: `--chance: ${(chance ?? 0) / 10}%`,
      },
      html("span", { title: name }, name),
      chance !== undefined && html("span", {}, percent(chance)),
    );
  return html("ul", { class: "choices" }, ...chances.map(row));
}

function vocabulary(match, mind, truth) {
  const misread = (mind.relative ?? truth?.relative) !== truth?.relative;
  const right = mind.meanings.map((cell, symbol) => !misread && cell === truth?.meanings?.[symbol]);
  const spelled = (cell, relative) =>
    `${match.cellName(cell)}${relative ? " from the speaker" : ""}`;
  const tile = (cell, symbol) => {
    const chance = cell < 0 ? 0 : (mind.confidence?.[symbol] ?? 1000);
    const guess = cell < 0 ? "unknown" : `${spelled(cell, mind.relative)}, ${percent(chance)} sure`;
    const meaning = truth?.meanings
      ? `\nTruth: ${spelled(truth.meanings[symbol], truth.relative)}`
      : "";
    const title = `#${symbol}: ${guess}${meaning}`;
    return html(
      "li",
      { class: classes({ true: right[symbol] }), style: `--chance: ${chance / 10}%`, title },
      symbol,
    );
  };
  const many = right.length > MOST_NUMBERED_WORDS;
  const tiles = html("ul", { class: classes({ words: true, many }) });
  mind.meanings.forEach((cell, symbol) => tiles.append(tile(cell, symbol)));
  const verdict =
    truth?.meanings && `${right.filter(Boolean).length} of ${right.length} symbols right`;
  return fact("Vocabulary", verdict, tiles, true);
}
