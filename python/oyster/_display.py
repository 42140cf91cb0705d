"""Clauses as a frame, and as a table for a notebook."""

from collections.abc import Sequence
from html import escape

import pandas as pd

_ROWS = 200
_COLOURS = ("#c0504d", "#2f7fb5")


def clause_frame(rows: Sequence[tuple[str, str, float, int, str]], subject: str) -> pd.DataFrame:
    return pd.DataFrame(list(rows), columns=[subject, "head", "weight", "literals", "body"])


def clause_table(clauses: pd.DataFrame) -> str:
    """HTML, in which each weight has a bar to the left or the right."""
    widest = max(clauses["weight"].abs().max(), 1e-9)
    rows = []
    for subject, head, weight, _, body in clauses.head(_ROWS).itertuples(index=False):
        width = 50 * abs(weight) / widest
        left, colour = 50 - width * (weight < 0), _COLOURS[weight > 0]
        style = f"margin-left:{left:.1f}%;width:{width:.1f}%;height:.9em;background:{colour}"
        text = f"<code>{escape(body)}</code>" if head != "bias" else "<i>bias</i>"
        rows.append(
            f"<tr><td>{escape(str(subject))}</td><td>{weight:+.2f}</td>"
            f'<td style="width:10em"><div style="{style}"></div></td>'
            f'<td style="text-align:left">{text}</td></tr>'
        )
    more = f"<p>and {len(clauses) - _ROWS} more</p>" * (len(clauses) > _ROWS)
    header = f"<tr><th>{clauses.columns[0]}</th><th>weight</th><th></th><th>if</th></tr>"
    # Those classes keep a notebook from reading $ as the start of a formula.
    return f'<table class="tex2jax_ignore mathjax_ignore">{header}{"".join(rows)}</table>{more}'
