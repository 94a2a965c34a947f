"""Recognising syntax that a later supported Python reads and the running one does not.

Each newer construct is rewritten in older syntax, and the running parser then judges the result. So a statement that
also has an ordinary mistake in it is not excused.
"""

import ast
import re
import sys
import warnings
from collections.abc import Iterator

# A construct, after the minor version of Python 3 that first has it.
_Construct = tuple[int, str]
_FREE_F_STRING = 12, "An f-string with reused quotes, a backslash, a comment or a line break in its braces"
_TYPE_PARAMETERS = 12, "A list of type parameters"
_TYPE_STATEMENT = 12, "The `type` statement"
_TYPE_DEFAULT = 13, "A default for a type parameter"
_T_STRING = 14, "A t-string"
_BARE_EXCEPT_LIST = 14, "`except A, B:` without parentheses"

# A token carries the blanks before it, so that joining tokens keeps the indentation.
_TOKEN = re.compile(
    r"""(?:[ \t\f]|\\\n|\#[^\n]*+)*+
    (?P<text> (?P<prefix>(?i:[rbuft]{0,2}))(?P<quote>'{3}|"{3}|'|") | \w++ | [<>=!]= | . | \Z )""",
    re.VERBOSE | re.DOTALL,
)
_IN_STRING = re.compile(r"""\\N\{[\w -]*+\}|\\[^{}]|\{\{|\}\}|[{}\n'"]""")
_IN_PLAIN_STRING = re.compile(r"""\\.|[\n'"]""", re.DOTALL)
_IN_RAW_STRING = re.compile(r"""\\[^{}]|\{\{|\}\}|[{}\n'"]""")
_IN_FORMAT = re.compile(r"""\\[^{}]|[{}\n'"]""")
_AFTER_EXPRESSION = re.compile(r"(?:=(?:\s|#[^\n]*+)*+)?(?:![rsa](?:\s|#[^\n]*+)*+)?([:}])")
_NESTING = {"(": 1, "[": 1, "{": 1, ")": -1, "]": -1, "}": -1}


def newer_syntax(source: str, error: SyntaxError) -> str:
    """A sentence if a later supported Python reads the statement that raised `error` here, and otherwise ""."""
    if isinstance(error, IndentationError):
        return ""
    rewriter = _Rewriter(source)
    try:
        older = rewriter.rewritten()
    except (SyntaxError, RecursionError):
        return ""
    minor, construct = max(rewriter.constructs, default=(0, ""))
    if minor <= sys.version_info.minor or _parses(source) or not _parses(older):
        return ""
    return f"{construct} needs Python 3.{minor} or later, and the grader has 3.{sys.version_info.minor}."


def _parses(source: str) -> bool:
    try:
        with warnings.catch_warnings(action="ignore"):
            ast.parse(source)
    except (SyntaxError, ValueError, RecursionError, MemoryError):
        return False
    return True


class _Rewriter:
    """One pass over the source, which raises SyntaxError at what no version reads."""

    def __init__(self, source: str) -> None:
        self.constructs: set[_Construct] = set()
        self._source = source.replace("\r\n", "\n").replace("\r", "\n")
        self._at = 0
        # What was lifted out of the newer constructs, as statements of its own.
        self._lifted: list[str] = []

    def rewritten(self) -> str:
        kept: list[str] = []
        before = last = "\n"
        starts_alias = False
        for text, token in self._tokens():
            if starts_alias and text in ("[", "="):
                self.constructs.add(_TYPE_STATEMENT)
                kept[-2:] = [kept[-2].removesuffix("type") + kept[-1].lstrip()]
            if text == "[" and (starts_alias or before in ("def", "class")):
                self._lift_type_parameters()
                if starts_alias:
                    kept += self._until("=", "\n")
                    if kept[-2].strip() or kept[-1] != "=":
                        raise SyntaxError
            else:
                kept += [token, self._exceptions()] if text == "except" else [token]
            starts_alias = before in ("\n", ";", ":") and last == "type" and text.isidentifier()
            before, last = last, ":" if text == "except" else text
        return "\n".join(["".join(kept), *self._lifted])

    def _tokens(self) -> Iterator[tuple[str, str]]:
        """Each token, bare and with its blanks. A whole string is one token."""
        while (found := _TOKEN.match(self._source, self._at)) and found["text"]:
            self._at = found.end()
            if found["quote"]:
                blanks = self._source[found.start() : found.start("text")]
                yield "string", blanks + self._string(found["prefix"].lower(), found["quote"])
            else:
                yield found["text"], found[0]

    def _until(self, *ends: str) -> tuple[str, str]:
        """The source up to the first of `ends` outside brackets, and which of them that is."""
        tokens: list[str] = []
        depth = 0
        for text, token in self._tokens():
            if depth == 0 and text in ends:
                return "".join(tokens) + token.removesuffix(text), text
            depth += _NESTING.get(text, 0)
            if depth < 0:
                break
            tokens.append(token)
        raise SyntaxError

    def _exceptions(self) -> str:
        clause, end = self._until(",", ":", "\n")
        if end != ",":
            return clause + end
        self.constructs.add(_BARE_EXCEPT_LIST)
        others, end = self._until(":", "\n")
        self._lifted.append(f"[{clause.lstrip(' *')}, {others}]")
        return clause + end

    def _lift_type_parameters(self) -> None:
        self.constructs.add(_TYPE_PARAMETERS)
        end, is_first = ",", True
        while end == ",":
            parameter, end = self._until(",", "=", "]")
            if end == "=":
                self.constructs.add(_TYPE_DEFAULT)
                default, end = self._until(",", "]")
                self._lifted.append(f"[{default},]")
            if is_first or end == "," or parameter.strip():
                self._lifted.append(f"def _({parameter},): pass")
            is_first = False

    def _string(self, prefix: str, quote: str) -> str:
        """The string that has just been opened, with its fields lifted out."""
        has_fields = "f" in prefix or "t" in prefix
        if has_fields:
            self.constructs.add(_T_STRING if "t" in prefix else _FREE_F_STRING)
        marks = _IN_PLAIN_STRING if not has_fields else _IN_RAW_STRING if "r" in prefix else _IN_STRING
        parts = [prefix.replace("t", "f"), quote]
        while True:
            text, mark = self._next_mark(marks, quote)
            parts += [text, "{_}" if mark == "{" else mark]
            if mark == quote:
                return "".join(parts)
            if mark == "{":
                self._lift_field(quote)

    def _lift_field(self, quote: str) -> None:
        expression, _ = self._until("=", "!", ":", "}")
        after = _AFTER_EXPRESSION.match(self._source, self._at - 1)
        if not after:
            raise SyntaxError
        if not expression.strip():
            raise SyntaxError
        self._lifted.append(f"({expression})")
        self._at, mark = after.end(), after[1]
        while mark != "}":
            _, mark = self._next_mark(_IN_FORMAT, quote)
            if mark == quote:
                raise SyntaxError
            if mark == "{":
                self._lift_field(quote)

    def _next_mark(self, marks: re.Pattern[str], quote: str) -> tuple[str, str]:
        """Inside a string: the text up to the next character that matters, and that character or the closing quote."""
        found = marks.search(self._source, self._at)
        if not found or (found[0] == "\n" and len(quote) == 1):
            raise SyntaxError
        text = self._source[self._at : found.start()]
        mark = quote if self._source.startswith(quote, found.start()) else found[0]
        self._at = found.start() + len(mark)
        return text, mark
