"""Opening and scrubbing a 10,000-step recording in Chromium, and what watching costs a match."""

import os
import shutil
import socket
import subprocess
import sys
import time
from collections.abc import Sequence
from pathlib import Path
from tempfile import TemporaryDirectory
from urllib.parse import urlsplit

import numpy as np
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
        recorder = Recorder(scenario, "benchmark", 0, [AGENT], sinks) if sinks else None
        start = time.process_time()
        outcome = arena.play(scenario, "benchmark", np.array([0]), recorder or (lambda step: None))
        if recorder:
            recorder.finish(outcome)
        return 1e6 * (time.process_time() - start) / steps


def children_cpu() -> float:
    return os.times().children_user + os.times().children_system


def time_page(page: Page, record: Path) -> None:
    """Waiting is what users feel; CPU time is what stays comparable on a busy machine."""
    out, devtools = record.with_suffix(".html"), page.context.new_cdp_session(page)
    devtools.send("Performance.enable")

    def page_cpu() -> float:
        metrics = devtools.send("Performance.getMetrics")["metrics"]
        return next(metric["value"] for metric in metrics if metric["name"] == "ThreadTime")

    start, idle = time.perf_counter(), children_cpu()
    command = [sys.executable, "-m", "pursuit", "view", record, "--out", out]
    subprocess.run(command, check=True, stdout=subprocess.DEVNULL)
    page.goto(out.as_uri())
    page.wait_for_selector("#board .mover")
    waited, loaded = time.perf_counter() - start, page_cpu()
    sizes = [f"{path.stat().st_size / 1e6:.1f} MB" for path in (record, out)]
    print(f"{STEPS:,} steps with beliefs: a recording of {sizes[0]}, a page of {sizes[1]}")
    print(
        f"open: {waited:.2f} s (target 2 s); CPU: `pursuit view` {children_cpu() - idle:.2f} s, "
        f"the page {loaded:.2f} s"
    )
    rate = page.evaluate(SCRUB, JUMPS)
    print(
        f"scrub: {rate:.0f} frames a second (target 60); "
        f"CPU: {1000 * (page_cpu() - loaded) / JUMPS:.1f} ms a jump (target 16.7 ms)"
    )


def time_watching(record: Path) -> None:
    with LiveView() as absent, LiveView() as stalled:
        cases = {
            "beliefs published": [],
            "--record": [FileSink(record)],
            "--watch, no viewer": [absent],
            "--watch, a stalled viewer": [stalled],
        }
        with socket.create_connection(("127.0.0.1", urlsplit(stalled.url).port)):
            for name, sinks in cases.items():
                print(f"{name}: {min(play(1000, sinks) for _ in range(3)):.0f} µs of CPU a step")


def main() -> None:
    with TemporaryDirectory() as folder, sync_playwright() as playwright:
        record = Path(folder, "match.rec")
        play(STEPS, [FileSink(record)])
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
        time_page(browser.new_page(), record)
        browser.close()
        time_watching(record)


if __name__ == "__main__":
    main()
