"""Beliefs come from untrusted agents: only what fits the game is kept."""

from heapq import nlargest
from math import isfinite

from pursuit.protocols.language import REFERENCES
from pursuit.protocols.observation import Belief
from pursuit.recording.entries import SEATS, Published

_MOST_TEAMS = 32
_LONGEST_NAME = 80


def fitted(belief: Belief, area: int, protocols: int) -> Published:
    """`protocols` is the length of the candidate list."""
    lengths = dict.fromkeys(("prey", "capture_cell", "meanings", "confidence"), area)
    lengths |= {"role": SEATS, "reference": len(REFERENCES), "protocol": protocols}
    kept = Published()
    for part, length in lengths.items():
        if not (values := getattr(belief, part)):
            continue
        if len(values) != length:
            kept.malformed.append(f"{part} has {len(values):,} entries, not {length}")
        elif part == "meanings" and max(values) >= area:
            kept.malformed.append(f"meanings names cell {max(values)}, of {area}")
        elif part != "meanings" and not (min(values) >= 0 and isfinite(sum(values))):
            kept.malformed.append(f"{part} holds something other than chances")
        else:
            setattr(kept, part, values)
    if team := belief.team:
        likeliest = set(nlargest(_MOST_TEAMS, team, team.__getitem__))
        kept.team = {name[:_LONGEST_NAME]: team[name] for name in team if name in likeliest}
    return kept
