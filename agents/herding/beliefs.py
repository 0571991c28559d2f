"""What the newcomers publish of their minds. Every array has a row for each row of a view."""

from typing import Any, NamedTuple

import numpy as np

from pursuit.agents.herding.lists import Lists
from pursuit.protocols.observation import Belief
from pursuit.world.compiled import Bools, Floats, Ints


class Readings(NamedTuple):
    """The languages that the team may be speaking, the listed protocols first."""

    chances: Floats  # [row, language]
    relative: Bools  # [row, language]
    values: Ints  # [row, language, symbol]: the likeliest
    sureness: Floats  # [row, language, symbol]: its chance, if that is the language
    listed: int


def listed_readings(lists: Lists, matches: Ints, chances: Floats) -> Readings:
    own = matches[:, None] * lists.protocols + np.arange(lists.protocols)
    values = lists.languages.values[own]
    sureness = np.broadcast_to(1.0, values.shape)
    return Readings(chances, lists.languages.relative[own], values, sureness, lists.protocols)


def published(
    prey: Floats, capture_cell: Floats, role: Floats, readings: Readings | None
) -> list[Belief]:
    parts: dict[str, Any] = {"prey": prey, "capture_cell": capture_cell, "role": role}
    if readings is not None:
        parts |= _language_parts(readings)
    # Rounding can leave a certainty a little over 1.
    columns = [(part if name == "meanings" else part.clip(0, 1)) for name, part in parts.items()]
    return [Belief(**dict(zip(parts, row))) for row in zip(*map(np.ndarray.tolist, columns))]


def _language_parts(readings: Readings) -> dict[str, Any]:
    chances, relative, values, sureness, listed = readings
    reference = np.column_stack([(chances * ~relative).sum(1), (chances * relative).sum(1)])
    weights = (chances * (relative == reference.argmax(1)[:, None]))[:, :, None] * sureness
    meanings = np.take_along_axis(values, weights.argmax(1)[:, None], axis=1)
    confidence = (weights * (values == meanings)).sum(1)
    return {
        "reference": reference,
        "meanings": np.where(confidence > 0, meanings[:, 0], -1),
        "confidence": confidence,
    } | ({"protocol": chances[:, :listed]} if listed else {})
