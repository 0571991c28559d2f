"""The standings as a table for a paper."""

import re

from pursuit.tournament.reporting.columns import NOTHING, UNRELIABLE, Column, columns, is_unreliable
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
    heading, *rows = (" & ".join(row) + r" \\" for row in zip(*map(_cells, shown)))
    note = rf"\multicolumn{{{len(shown)}}}{{l}}{{\footnotesize {escaped(UNRELIABLE)}}}"
    lines = [
        r"% Needs \usepackage{booktabs,graphicx}. Intervals and rank ranges are at 95%.",
        r"\noindent\resizebox{\ifdim\width>\linewidth\linewidth\else\width\fi}{!}{%",
        rf"\begin{{tabular}}{{{''.join('r' if column.numeric else 'l' for column in shown)}}}",
        r"\toprule",
        heading,
        r"\midrule",
        *rows,
        r"\bottomrule",
        *([note] if is_unreliable(results) else []),
        r"\end{tabular}}",
    ]
    return "\n".join(lines) + "\n"


def _cells(column: Column) -> list[str]:
    cells = list(map(escaped, [column.heading, *column.cells]))
    return [re.sub("^-(?=[0-9])", "$-$", cell) for cell in cells] if column.numeric else cells
