"""Opening and scrubbing a 10,000-step recording in Chromium, and what watching costs a match."""

import shutil
import socket
import time
from collections.abc import Sequence
from pathlib import Path
from tempfile import TemporaryDirectory
from urllib.parse import urlsplit

import numpy as np
from measuring import SEED, figure, pursuit, row, table
from playwright.sync_api import Page, sync_playwright

from pursuit.launching.arena import Arena, lineup_for
from pursuit.launching.specs import parse_agent
from pursuit.recording.recorder import Recorder
from pursuit.recording.sinks import FileSink, Sink
from pursuit.viewer import LiveView
from pursuit.world.scenario import Herding

AGENT = "bayes"
STEPS = 10_000
JUMPS = 200

SCRUB = """async (jumps) => {
  const scrub = document.getElementById("scrub"), start = performance.now();
  for (let jump = 0; jump < jumps; jump++) {
    scrub.value = (jump * 7919) % scrub.max;
    scrub.dispatchEvent(new Event("input"));
    await new Promise(requestAnimationFrame);
  }
  return (1000 * jumps) / (performance.now() - start);
}"""


def play(steps: int, sinks: Sequence[Sink]) -> float:
    """CPU microseconds a step, with every agent inline."""
    scenario = Herding(steps=steps)
    with Arena(lineup_for(scenario, parse_agent(AGENT))) as arena:
        recorder = Recorder(scenario, SEED, 0, [AGENT], sinks) if sinks else None
        start = time.process_time()
        outcome = arena.play(scenario, SEED, np.array([0]), recorder or (lambda step: None))
        if recorder:
            recorder.finish(outcome)
        return 1e6 * (time.process_time() - start) / steps


def time_page(page: Page, record: Path) -> None:
    """Waiting is what users feel; CPU time is what stays comparable on a busy machine."""
    out, devtools = record.with_suffix(".html"), page.context.new_cdp_session(page)
    devtools.send("Performance.enable")

    def page_cpu() -> float:
        metrics = devtools.send("Performance.getMetrics")["metrics"]
        return next(metric["value"] for metric in metrics if metric["name"] == "ThreadTime")

    start = time.perf_counter()
    pursuit("view", record, "--out", out)
    page.goto(out.as_uri())
    page.wait_for_selector("#board .mover")
    waited, loaded = time.perf_counter() - start, page_cpu()
    label = f"`pursuit view` on {record.stat().st_size / 1e6:.1f} MB, and opening its page"
    row(label, f"{figure(waited)} s", "2 s")
    rate = page.evaluate(SCRUB, JUMPS)
    jump = figure(1000 * (page_cpu() - loaded) / JUMPS)
    row("Scrubbing", f"{rate:.0f} frames a second; {jump} ms of CPU a jump", "60")


def time_watching(record: Path) -> None:
    with LiveView() as stalled, socket.create_connection(("127.0.0.1", urlsplit(stalled.url).port)):
        cases = [], [FileSink(record)], [stalled]
        costs = [figure(min(play(1000, sinks) for _ in range(3))) for sinks in cases]
    label = "CPU a step: unrecorded, recorded, and with a stalled live viewer"
    row(label, "{}, {} and {} µs".format(*costs), "")


def main() -> None:
    table("Viewing", "Measured", "Target")
    with TemporaryDirectory() as folder:
        record = Path(folder, "match.rec")
        if chromium := shutil.which("chromium"):
            play(STEPS, [FileSink(record)])
            with sync_playwright() as playwright:
                time_page(playwright.chromium.launch(executable_path=chromium).new_page(), record)
        else:
            row("Opening and scrubbing", "skipped: there is no `chromium`", "")
        time_watching(record)


if __name__ == "__main__":
    main()
