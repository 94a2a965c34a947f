import re

import pytest

from mlkata.render.markdown import markdown_html, mathematics_errors
from tests.grader.pages.pictures import PICTURE

SVG = "data:image/svg+xml;base64,PHN2Zz48c2NyaXB0PmFsZXJ0KDEpPC9zY3JpcHQ+PC9zdmc+"


@pytest.mark.parametrize(
    ("text", "is_displayed"),
    [
        (r"so $\lambda$.", False),
        (r"so $ \lambda $.", False),
        (r"so \( \lambda \).", False),
        (r"so \\(\lambda\\).", False),
        ("| a |\n|---|\n| $|\\lambda|$ |", False),
        (r"# On *$a_1 * \lambda_2$*", False),
        (r"so $$\lambda$$.", True),
        (r"so \[\lambda\].", True),
        ("so\n\\[\na\n- \\lambda\n\\]", True),
        ("so $$a\n+ \\lambda\n=\nb$$ and", True),
        ("$$\na\n\n\\lambda\n$$", True),
        ("> $$\n> \\lambda\n> $$", True),
        ("1. so\n   $$\\lambda \\tag{1}$$", True),
        (r"$$a \\ \lambda$$", True),
        (r"$$\mbox{if } \widetilde{\lambda}$$", True),
        (r"\[ \begin{matrix} a \\[2pt] \lambda \end{matrix} \]", True),
        (r"\begin{equation}\begin{split} a &= \lambda \end{split}\end{equation}", True),
        (r"\begin{alignat}{2} a &= \lambda \end{alignat}", True),
        *(
            (f"so \\begin{{{name}}}\na &= b \\\\\n- c &= \\lambda\n\\end{{{name}}} and", True)
            for name in ("align", "align*", "aligned", "eqnarray", "cases", "pmatrix")
        ),
    ],
)
def test_mathematics_is_typeset_however_it_is_marked(text, is_displayed):
    html = markdown_html(text)
    assert html.count("<math") == 1
    assert ('display="block"' in html) == is_displayed
    assert "λ" in html
    assert not re.search(r"[\\$\ue000]|&gt;|2pt|<ul>", re.sub(r"</?m\w+[^>]*>", "", html))


@pytest.mark.parametrize("text", ["`$x$`", "```\n$x$\n```", "~~~python\n$x$", "    $x$", r"\$x\$", "`a` $x`b`$"])
def test_code_and_escaped_dollars_are_not_mathematics(text):
    html = markdown_html(text)
    assert "<math" not in html
    assert html.count("$") == 2


@pytest.mark.parametrize(
    "formula",
    [
        "{" * 20_000 + "x",
        "\\not" * 7000 + " x",
        "(" * 30,
        "\\langle" * 30,
        r"\newcommand{\a}{{{x}}}\a",
        r"\nosuchcommand",
        r"\href{javascript:alert(1)}{x}",
    ],
    ids=len,
)
def test_a_formula_that_cannot_be_typeset_is_shown_as_typed(formula):
    assert f"<code>{formula}</code>" in markdown_html(f"${formula}$")
    assert len(mathematics_errors(f"${formula}$")) == 1


@pytest.mark.parametrize(
    "text",
    [
        "![image.png]({})",
        '![a "b"]({} "title")',
        '<img width=300 src="{}" onerror="alert(1)">',
        "<div><IMG SRC='{}'/></div>",
        "![][one]\n\n[one]: <{}>",
        "    ![indented]({})",
        "![unclosed({}",
        "word " * 7000 + "![]({})",
    ],
    ids=lambda text: text[-40:],
)
def test_a_pasted_picture_is_shown_once(text):
    html = markdown_html(text.format(PICTURE))
    assert html.count(PICTURE) == html.count(f'<img src="{PICTURE}"') == 1
    assert "onerror" not in html


def test_a_large_picture_leaves_the_text_typeset():
    html = markdown_html(f"$x$ ![]({PICTURE.rstrip('=')}{'A' * 2_000_000})")
    assert "<math" in html and "<img" in html


@pytest.mark.parametrize(
    "address", [SVG, "data:text/html;base64,AAAA", "http://127.0.0.1:1/x.png", "plot.png", "attachment:lost.png"]
)
def test_any_other_picture_is_named_and_not_shown(address):
    html = markdown_html(f"![x]({address})")
    assert "<img" not in html and "<a" not in html
    assert "not shown" in html


def test_no_text_multiplies_a_picture_or_breaks_out_of_an_attribute():
    html = markdown_html(f"{'![][a] ' * 50}\n\n[a]: {PICTURE}\n\n" + r'[x](y "$\text{<b>}$") ![$"$](' + f"{PICTURE})")
    assert html.count(PICTURE) == 2
    assert "<math" not in html and "<b>" not in html
