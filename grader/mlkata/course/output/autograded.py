"""The notebook that the formgrader shows: a student's answers with our verdicts, and nothing of the handout."""

import json
from collections.abc import Iterator
from dataclasses import replace
from html import escape

from mlkata.course.assignment.assignment import Assignment
from mlkata.course.assignment.plan import Item
from mlkata.course.marks.mark import ItemMark, Mark
from mlkata.course.output.pages import page, typeset
from mlkata.handout.cells import Json, code_cell, markdown_cell, notebook
from mlkata.portable.result import ExerciseResult
from mlkata.render.html import exercise_html, prose_html

# What nbgrader leaves in a released cell for a written answer.
_NO_ANSWER = "YOUR ANSWER HERE"
# Markdown passes one line of HTML through untouched, unless it seems to hold mathematics.
_INERT = str.maketrans({"\n": "&#10;", "\r": "&#13;", "$": "&#36;", "\\": "&#92;"})


def autograded_notebook(assignment: Assignment, mark: Mark, topic: str) -> str:
    assert mark.result
    # This is for markers. Even so it holds no hidden input that feedback may not, in case it is passed on.
    result = assignment.visible(mark.result)
    doubts = {each.id: each.doubt for each in mark.result.exercises}
    cells = [markdown_cell(f"# {assignment.titles[topic]}")]
    for exercise in (exercise for exercise in result.exercises if exercise.topic == topic):
        source = "\n\n\n".join(part.text for part in exercise.code) or f"# {exercise.name} has no answer."
        if doubt := doubts[exercise.id]:
            cells.append(_doubt_cell(mark.items[exercise.id], doubt))
        cells += _exercise_cells(mark.items[exercise.id].item, source, replace(exercise, doubt=""))
    if questions := [each for each in mark.items.values() if each.item.topic == topic and each.item.kind == "written"]:
        cells.append(markdown_cell(f"<style>{page('mathematics.css')}</style>"))
        cells += [cell for question in questions for cell in _question_cells(question)]
    return json.dumps(notebook(cells))


def _exercise_cells(item: Item, source: str, exercise: ExerciseResult) -> Iterator[Json]:
    yield code_cell(source, nbgrader=_tag(item.answer_cell, solution=True))
    # nbgrader reads a score from the plain text, and shows the HTML.
    data = {"text/plain": repr(float(exercise.score)), "text/html": exercise_html(exercise)}
    output = {"output_type": "execute_result", "execution_count": None, "metadata": {}, "data": data}
    tag = _tag(item.graded_cell, grade=True, locked=True, points=item.max_score)
    yield code_cell(f"# The checks of {item.name}", nbgrader=tag) | {"outputs": [output]}


def _doubt_cell(exercise: ItemMark, doubt: str) -> Json:
    state = "needs your mark" if exercise.score is None else "was in doubt"
    heading = f"<b><code>{escape(exercise.item.name)}</code> {state}.</b>"
    return _for_markers(f'<div class="alert alert-warning">{heading} {prose_html(doubt)}</div>')


def _question_cells(question: ItemMark) -> Iterator[Json]:
    item = question.item
    yield markdown_cell(f"### `{item.name}`\n\n{_inert(typeset(item.question))}")
    if item.rubric:
        yield _for_markers(page("rubric.html", item=item, given=question.criteria))
    tag = _tag(item.answer_cell, grade=True, solution=True, points=item.max_score)
    yield markdown_cell(_inert(typeset(question.answer)) if question.answer else _NO_ANSWER, nbgrader=tag)


def _for_markers(html: str) -> Json:
    """The tag lets nbgrader's own feedback template leave the cell out."""
    return markdown_cell(_inert(html), tags=["for-markers"])


def _inert(html: str) -> str:
    """The formgrader would run a script in a student's Markdown, and needs the network for mathematics. So it gets
    text that is already typeset."""
    return f'<div class="tex2jax_ignore mathjax_ignore" style="overflow-x:auto">{str(html).translate(_INERT)}</div>'


def _tag(grade_id: str, **settings: bool | float) -> Json:
    flags = dict.fromkeys(("grade", "solution", "locked", "task"), False)
    return {"schema_version": 3, "grade_id": grade_id, **flags, **settings}
