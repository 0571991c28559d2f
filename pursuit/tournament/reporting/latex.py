"""The standings as a table for a paper."""

import re

from pursuit.tournament.reporting.columns import NOTHING, UNRELIABLE, columns, is_unreliable
from pursuit.tournament.results import Results

_ESCAPES = str.maketrans(
    {character: f"\\{character}" for character in "&%$#_{}"}
    | {character: f"{{{character}}}" for character in "[]*`"}
    | {
        "\\": r"\textbackslash{}",
        "~": r"\textasciitilde{}",
        "^": r"\textasciicircum{}",
        "<": r"\textless{}",
        ">": r"\textgreater{}",
        "|": r"\textbar{}",
        "±": r"$\pm$",
        NOTHING: "--",
    }
)


def escaped(text: str) -> str:
    plain = re.sub(r"[\x00-\x1f\x7f-\x9f]", " ", text).translate(_ESCAPES)
    return re.sub(r"-(?=-)", "-{}", plain) if "--" in text else plain


def table(results: Results) -> str:
    shown = columns(results)
    heading, *rows = (
        " & ".join(map(escaped, row)) + r" \\"
        for row in zip(*([column.heading, *column.cells] for column in shown))
    )
    note = rf"\multicolumn{{{len(shown)}}}{{l}}{{\footnotesize {escaped(UNRELIABLE)}}}"
    lines = [
        r"% Needs \usepackage{booktabs}. Intervals and rank ranges are at 95%.",
        rf"\begin{{tabular}}{{{''.join('r' if column.numeric else 'l' for column in shown)}}}",
        r"\toprule",
        heading,
        r"\midrule",
        *rows,
        r"\bottomrule",
        *[note] * is_unreliable(results),
        r"\end{tabular}",
    ]
    return "\n".join(lines) + "\n"
