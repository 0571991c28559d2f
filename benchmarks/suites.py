"""How well each built-in team does on its own: python benchmarks/suites.py [SEED]"""

import sys
import time

from pursuit import evaluate, load_scenario
from pursuit.agents.suites import SUITES
from pursuit.evaluation import seed_text

RUNS = {"classic": 2000, "herding": 200}
SIZES = {"classic": (5, 10, 20), "herding": (7, 11)}


def measured(game: str, team: str, size: int, seed: str) -> str:
    scenario = load_scenario(game, {"team": team, "size": size})
    evaluate(scenario, "member", 1, seed)
    started = time.process_time()
    (result,) = evaluate(scenario, "member", RUNS[game], seed).results
    steps = sum(result.scores) if game == "classic" else result.runs * scenario.steps
    cost = (time.process_time() - started) / steps * 1e6
    return f"{size}x{size}: {result.mean:6.2f} ± {result.stderr:.2f} ({cost:4.1f} µs a step)"


if __name__ == "__main__":
    seed = seed_text(sys.argv[1] if sys.argv[1:] else None)
    for name, (game, _, teams) in SUITES.items():
        print(name)
        for team in teams:
            cells = [measured(game, team, size, seed) for size in SIZES[game]]
            print(f"  {team:21}", *cells, sep="  ", flush=True)
    print(f"seed {seed}")
