"""One of our values beside a published one."""

from math import floor, hypot, log10

from pursuit.analysis import Estimate
from pursuit.reproduce import Row

SHORT = {
    "greedy": "GR",
    "greedy-probabilistic": "GP",
    "teammate-aware": "TA",
    "destinations": "PD",
}


def compared(quantity: str, ours: Estimate, published: Estimate | None, note: str = "") -> Row:
    """They agree if they are within three combined standard errors, and the printed rounding."""
    row: Row = {"quantity": quantity, "ours": ours.mean, "stderr": ours.stderr}
    if published is None:
        blanks = dict.fromkeys(("published", "published_stderr", "difference", "agrees"))
        return row | blanks | {"note": note}
    # A value that comes with no error is printed to at least three significant digits.
    rounding = 0 if published.stderr else 0.005 * 10 ** floor(log10(abs(published.mean)))
    difference, error = ours.mean - published.mean, hypot(ours.stderr or 0, published.stderr or 0)
    return row | {
        "published": published.mean,
        "published_stderr": published.stderr,
        "difference": round(difference, 9),
        "agrees": abs(difference) <= 3 * error + rounding,
        "note": note,
    }
