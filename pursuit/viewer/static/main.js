"use strict";
// Gets the match, from inside the page or from a live feed, and puts the parts together.

const POLL_MILLISECONDS = 200;
const dark = matchMedia("(prefers-color-scheme: dark)");

class Viewer {
  constructor(stage, frames) {
    const match = (this.match = new Match(stage));
    const board = new Board(match);
    this.player = new Player(match, (scene) => {
      board.draw(scene);
      drawSeats(match, scene);
      drawMind(match, scene);
      drawCounters(match, scene.frame);
    });
    drawTitles(stage);
    document.body.classList.remove("waiting");
    this.extend(frames);
    const repaint = () => drawTimeline(match);
    new ResizeObserver(repaint).observe(byId("timeline"));
    new MutationObserver(repaint).observe(document.documentElement, { attributes: true });
    dark.addEventListener("change", repaint);
    addEventListener("hashchange", () => this.followLink());
    this.followLink();
  }

  extend(frames) {
    this.match.extend(frames);
    if (frames.some((frame) => frame.faults))
      drawFaults(this.match, (index) => this.player.seek(index));
    drawTimeline(this.match);
    this.player.show();
  }

  followLink() {
    const step = /step=(\d+)/.exec(location.hash)?.[1];
    if (!step) return;
    const index = this.match.frames.findIndex((frame) => frame.step >= Number(step));
    this.player.seek(index < 0 ? this.player.end : index);
  }
}

function drawTitles({ agents, seat, game, width, height, run, seed, scenario }) {
  const title = `${agents[seat]} plays ${game}`;
  const facts = [`${width}×${height} torus`, `seat ${seat}`, `run ${run}`, seed && `seed ${seed}`];
  document.title = byId("title").textContent = byId("title").title = title;
  byId("subtitle").textContent = facts.filter(Boolean).join(" · ");
  byId("tally").hidden = game !== "herding";
  for (const [name, value] of Object.entries({ ...(seed && { seed }), ...scenario })) {
    byId("settings").append(
      html("dt", {}, name),
      html("dd", {}, [value ?? "none"].flat().join(", ")),
    );
  }
}

function drawCounters({ last, stage }, frame) {
  byId("step").textContent = frame.step;
  byId("steps").textContent = ` / ${last.step}`;
  byId("captures").textContent = frame.captures;
  byId("all-captures").textContent = ` / ${last.captures}`;
  const [text, tone] = statusOf(frame, stage.game === "herding" ? "capture" : "step");
  Object.assign(byId("status"), { hidden: !text, textContent: text, className: `badge ${tone}` });
}

function statusOf({ ending, kind, score, step }, unit) {
  if (ending === "cut") return ["Recording cut off", "fault"];
  if (ending === "forfeit") return [`Forfeit: ${counted(score, unit)}`, "fault"];
  if (kind === "capture") return [step ? "Captured" : "Starts captured", "capture"];
  return [ending ? `Final: ${counted(score, unit)}` : "", ""];
}

async function unpack(base64) {
  const text = atob(base64);
  const bytes = new Uint8Array(text.length).map((_, n) => text.charCodeAt(n));
  return new Response(
    new Blob([bytes]).stream().pipeThrough(new DecompressionStream("gzip")),
  ).json();
}

function announce(text, tone = "") {
  Object.assign(byId("live"), { hidden: false, textContent: text, className: `badge ${tone}` });
}

/** The page asks for what it lacks, at its own pace, so the match never waits for it. */
async function follow() {
  let viewer, take;
  byId("waiting").textContent = "Waiting for the match to start…";
  for (;;) {
    const news = await fetch(`feed?from=${viewer?.match.frames.length ?? 0}`)
      .then((reply) => reply.json())
      .catch(() => null);
    if (!news) {
      byId("waiting").textContent = "The match's server has stopped.";
      announce("Disconnected", "fault");
      break;
    }
    if (viewer && news.take !== take) return location.reload(); // the run is being played again
    if (viewer && news.frames.length) viewer.extend(news.frames);
    if (!viewer && news.frames.length) {
      [viewer, take] = [new Viewer(news.stage, news.frames), news.take];
      viewer.player.growing = true;
      viewer.player.toggle();
      announce("Live", "live");
    }
    if (news.over) {
      announce("Match over");
      break;
    }
    if (!news.more) await new Promise((resolve) => setTimeout(resolve, POLL_MILLISECONDS));
  }
  if (viewer) viewer.player.growing = false;
}

byId("about").onclick = () => byId("help").showModal();
byId("theme").onclick = () => {
  const { dataset } = document.documentElement;
  dataset.theme = (dataset.theme ? dataset.theme === "dark" : dark.matches) ? "light" : "dark";
};

const packed = byId("match").textContent;
if (packed) unpack(packed).then(({ stage, frames }) => new Viewer(stage, frames));
else follow();
