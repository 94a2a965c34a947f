"""A lesson as a typeset page, and as text for the terminal."""

import re
from html import escape

from rich.console import Console
from rich.text import Text

from mlkata.bank import Topic
from mlkata.learn.tex import plain_mathematics
from mlkata.render.markdown import markdown_html

_WIDEST = 100
_CODE_OR_MATHEMATICS = re.compile(r"(```.*?```|`[^`]*`)|\$\$(.+?)\$\$|(?<!\\)\$([^$]+)\$", re.DOTALL)
_STYLE = """
:root { color-scheme: light dark }
body { font: 17px/1.6 Georgia, serif; max-width: 44em; margin: 2em auto; padding: 0 1em }
h1, h2, h3 { font-family: system-ui, sans-serif; line-height: 1.25 } h2 { margin-top: 1.8em }
pre, .math.block { overflow-x: auto; overflow-y: hidden; padding: .4em 0 }
pre { padding: .8em; background: #8881; border-radius: 6px } code { font-size: .9em }
table { border-collapse: collapse } th, td { padding: .25em .9em; border-bottom: 1px solid #8885; text-align: left }
"""


def lesson_html(topic: Topic) -> str:
    return (
        '<!doctype html><html lang="en"><meta charset="utf-8"><meta name="viewport" content="width=device-width">'
        f"<title>{escape(topic.manifest.title)}</title><style>{_STYLE}</style>\n"
        f"<body>{markdown_html(topic.lesson)}</body></html>\n"
    )


def lesson_text(out: Console, topic: Topic) -> Text:
    from rich.markdown import Markdown

    markdown = Markdown(_CODE_OR_MATHEMATICS.sub(_without_tex, topic.lesson), code_theme="ansi_dark")
    rendered = out.render_lines(markdown, out.options.update_width(min(out.width, _WIDEST)), pad=False)
    lines = [Text.assemble(*((segment.text, segment.style or "") for segment in line)) for line in rendered]
    for line in lines:
        line.rstrip()
    return Text("\n").join(lines)


def _without_tex(found: re.Match[str]) -> str:
    code, displayed, inline = found.groups()
    if code:
        return code
    lines = [
        re.sub(r"([\\`*_\[\]<>|&~#])", r"\\\1", line) for line in plain_mathematics(displayed or inline).split("\n")
    ]
    return "\\\n".join(f"&nbsp;&nbsp;&nbsp;&nbsp;{line}" for line in lines) if displayed else " ".join(lines)
