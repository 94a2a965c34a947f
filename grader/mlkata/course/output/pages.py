"""The templates of the feedback page and the class report."""

from functools import cache, lru_cache
from pathlib import Path

from jinja2 import Environment, FileSystemLoader, StrictUndefined
from markupsafe import Markup

from mlkata.portable import wording
from mlkata.render.code import code_html
from mlkata.render.html import prose_html


def page(template: str, **values: object) -> str:
    # A lone surrogate in a student's text would stop the page from being saved as UTF-8.
    return _environment().get_template(template).render(values).encode(errors="replace").decode()


@cache
def _environment() -> Environment:
    environment = Environment(
        loader=FileSystemLoader(Path(__file__).with_name("templates")),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        auto_reload=False,
    )
    environment.filters.update(
        markdown=typeset,
        label=_label,
        prose=lambda text: Markup(prose_html(text)),
        code=lambda excerpt, marked=(): Markup(code_html(excerpt, marked)),
        number=lambda value: f"{round(value, 2):g}",
    )
    environment.globals.update(headline=wording.headline, feedback=wording.feedback)
    return environment


def _label(name: str) -> str:
    return name[:1].upper() + name[1:].replace("_", " ")


# Enough for an assignment's questions and one student's answers, each of which is shown twice.
@lru_cache(maxsize=32)
def typeset(text: str) -> Markup:
    from mlkata.render.markdown import markdown_html  # most pages have no written question

    return Markup(markdown_html(text))
