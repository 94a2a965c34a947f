"""A Result as HTML fragments, for notebooks and feedback pages. They carry their own styles and no script."""

import re
from html import escape

from mlkata.portable.result import ExerciseResult, Result
from mlkata.portable.wording import Row, feedback, headline, points

_COLOURS = {"passed": "#1a7f37", "not_attempted": "#8c959f"}
_FAILED_COLOUR = "#cf222e"
_MARKS = {"passed": "✓", "not_attempted": "·"}
_CODE = "font-family:ui-monospace,Menlo,Consolas,monospace;font-size:.92em;white-space:pre-wrap"
# MathJax would otherwise typeset whatever a student puts between dollar signs.
_NO_MATHS = "tex2jax_ignore mathjax_ignore"


def exercise_html(exercise: ExerciseResult) -> str:
    colour = _COLOURS.get(exercise.status, _FAILED_COLOUR)
    return (
        f'<div class="mlkata-exercise {_NO_MATHS}" style="border-left:4px solid {colour};'
        'padding:.3em .8em;margin:.4em 0;line-height:1.5;overflow-wrap:anywhere">'
        f'<div><b style="color:{colour}">{_MARKS.get(exercise.status, "✗")}</b> <b>{escape(exercise.name)}</b>'
        f"&ensp;{points(exercise.score, exercise.max_score)}&ensp;{prose_html(headline(exercise))}</div>"
        f"{''.join(map(_row_html, feedback(exercise)))}</div>"
    )


def result_html(result: Result) -> str:
    notes = [f'<div class="{_NO_MATHS}" style="opacity:.7">note: {escape(note)}</div>' for note in result.notes]
    total = [f"<div><b>{points(result.score, result.max_score)} points</b></div>"] * (len(result.exercises) > 1)
    return "\n".join([*map(exercise_html, result.exercises), *notes, *total])


def prose_html(text: str) -> str:
    """A sentence in which `backticks` mark code."""
    return re.sub(r"`([^`\n]+)`", r"<code>\1</code>", escape(text))


def _row_html(row: Row) -> str:
    if row.role == "mistake":
        style = "background:rgba(212,167,44,.18);padding:.3em .6em;margin:.3em 0;border-radius:4px"
        return f'<div style="{style}"><b>{escape(row.label)}</b> {prose_html(row.text)}</div>'
    return (
        f'<div style="display:flex;gap:1em"><span style="opacity:.7;flex:0 0 11em">{escape(row.label)}</span>'
        f'<span style="min-width:0;{"" if row.role == "note" else _CODE}">{escape(row.text)}</span></div>'
    )
