"""The notebook that the formgrader shows: a student's answers with our verdicts, and nothing of the handout."""

import json
from collections.abc import Iterator

from mlkata.course.assignment.assignment import Assignment
from mlkata.course.assignment.plan import Item
from mlkata.course.marks.mark import ItemMark, Mark
from mlkata.handout.cells import Json, code_cell, markdown_cell, notebook
from mlkata.portable.result import ExerciseResult
from mlkata.render.html import exercise_html

# What nbgrader leaves in a released cell for a written answer.
_NO_ANSWER = "YOUR ANSWER HERE"
# Markdown passes one line of HTML through untouched, unless it seems to hold mathematics.
_INERT = str.maketrans({"\n": "&#10;", "\r": "&#13;", "$": "&#36;", "\\": "&#92;"})


def autograded_notebook(assignment: Assignment, mark: Mark, topic: str) -> str:
    assert mark.result
    # nbgrader can turn this notebook into feedback, so it shows no more than feedback may.
    result = assignment.visible(mark.result)
    cells = [markdown_cell(f"# {assignment.titles[topic]}")]
    for exercise in (exercise for exercise in result.exercises if exercise.topic == topic):
        source = "\n\n\n".join(part.text for part in exercise.code) or f"# {exercise.name} has no answer."
        cells += _exercise_cells(mark.items[exercise.id].item, source, exercise)
    for each in mark.items.values():
        if each.item.topic == topic and each.item.kind == "written":
            cells += _question_cells(each)
    return json.dumps(notebook(cells))


def _exercise_cells(item: Item, source: str, exercise: ExerciseResult) -> Iterator[Json]:
    yield code_cell(source, nbgrader=_tag(item.answer_cell, solution=True))
    # nbgrader reads a score from the plain text, and shows the HTML.
    data = {"text/plain": repr(float(exercise.score)), "text/html": exercise_html(exercise)}
    output = {"output_type": "execute_result", "execution_count": None, "metadata": {}, "data": data}
    tag = _tag(item.graded_cell, grade=True, locked=True, points=item.max_score)
    yield code_cell(f"# The checks of {item.name}", nbgrader=tag) | {"outputs": [output]}


def _question_cells(question: ItemMark) -> Iterator[Json]:
    item = question.item
    yield markdown_cell(f"### `{item.name}`\n\n{item.question}")
    tag = _tag(item.answer_cell, grade=True, solution=True, points=item.max_score)
    yield markdown_cell(_inert_markdown(question.answer) if question.answer else _NO_ANSWER, nbgrader=tag)


def _inert_markdown(text: str) -> str:
    """The formgrader would run a script in a student's Markdown, so it gets the text already typeset."""
    from mlkata.render.markdown import markdown_html  # most notebooks have no written answer

    return f'<div class="tex2jax_ignore mathjax_ignore">{markdown_html(text).translate(_INERT)}</div>'


def _tag(grade_id: str, **settings: bool | float) -> Json:
    flags = dict.fromkeys(("grade", "solution", "locked", "task"), False)
    return {"schema_version": 3, "grade_id": grade_id, **flags, **settings}
