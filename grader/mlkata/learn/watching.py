"""Watch mode's screen and keys."""

import time
from collections.abc import Callable, Iterator
from contextlib import closing

from rich.console import Console, Group, RenderableType
from rich.text import Text

from mlkata.bank import Topic
from mlkata.errors import UserError
from mlkata.judge.launcher import Launcher, WorkerLost
from mlkata.learn import keys, views
from mlkata.learn.coach import Coach
from mlkata.learn.files import read_topics, shown
from mlkata.learn.path import is_passed, name_of, topic_of
from mlkata.learn.progress import Standing
from mlkata.learn.saves import saved_modules
from mlkata.render.terminal import Hanging, bar, exercise_view, notes_view, prose

_QUIT = ("q", "\x04")
_CLEAR = "\x1b[H\x1b[2J\x1b[3J"
_KEYS = {"h": "hint", "l": "lesson", "a": "list all", "p": "plot", "n": "next", "r": "recheck", "q": "quit"}


class Watch:
    def __init__(self, out: Console, coach: Coach, launcher: Launcher) -> None:
        self._out = out
        self._coach = coach
        self._launcher = launcher
        self._steps = coach.recheck()
        self._message = ""
        self._on_screen = ""
        self._checked_at = time.strftime("%H:%M:%S")

    def run(self) -> None:
        saves = saved_modules(self._coach.workspace.root)
        with keys.single_keys(), closing(saves):
            try:
                for saved in saves:
                    if saved and self._coach.is_stale_after(saved):
                        self._recheck()
                    key = keys.pressed()
                    if key in _QUIT:
                        return
                    self._act(key)
                    if next(self._steps, False) is None or key:
                        self._draw()
            finally:
                self._steps.close()

    def _recheck(self) -> None:
        self._steps.close()
        self._steps, self._message = self._coach.recheck(), ""
        # A verdict may be slow or unchanged, and the learner needs to see that the save was noticed.
        self._checked_at, self._on_screen = time.strftime("%H:%M:%S"), ""
        self._out.print("Checking…", style="dim")

    def _act(self, key: str) -> None:
        actions: dict[str, Callable[[], None]] = {
            "h": self._coach.reveal_hint,
            "l": self._lesson,
            "a": self._list,
            "p": self._plot,
            "s": self._solution,
            "n": self._skip,
            "r": self._recheck,
        }
        try:
            if key in actions:
                actions[key]()
        except (UserError, WorkerLost, OSError) as error:
            self._message = str(error)

    @property
    def _topic(self) -> Topic:
        coach = self._coach
        return coach.workspace.bank.topic(topic_of(coach.current or coach.last_passed or coach.order[-1]))

    def _skip(self) -> None:
        self._coach.skip()
        self._recheck()

    def _lesson(self) -> None:
        from mlkata.learn.lessons import lesson_text

        page = self._coach.workspace.lesson_page(self._topic.name)
        self._page(Group(Hanging("", Text(f"Typeset: {page.as_uri()}", "dim")), lesson_text(self._out, self._topic)))

    def _list(self) -> None:
        coach = self._coach
        topics = views.topics_view(coach.workspace.bank, dict.fromkeys(map(topic_of, coach.order)), coach.standings)
        self._page(Group(views.exercises_view(self._topic, coach.standings, coach.current), "", topics))

    def _solution(self) -> None:
        from mlkata.drill.items import worked_answer

        if passed := self._coach.last_passed:
            topic = self._coach.workspace.bank.topic(topic_of(passed))
            self._page(views.code_view(worked_answer(topic, [name_of(passed)])))

    def _plot(self) -> None:
        workspace, topic = self._coach.workspace, self._topic
        self._message = "Drawing…"
        self._draw()
        from mlkata.learn.pictures import save_pictures

        path = workspace.root / "plots" / f"{topic.name}.png"
        save_pictures(self._launcher, topic, read_topics(workspace, [topic.name]), path)
        self._message = f"Your picture: {path.as_uri()}"

    def _page(self, view: RenderableType) -> None:
        lines = self._rendered(view).splitlines(keepends=True)
        height = max(self._out.height - 2, 5) if self._out.is_terminal else len(lines)
        for start in range(0, len(lines), height):
            advice = "space: more   any other key: back" if start + height < len(lines) else "any key: back"
            self._show("".join(lines[start : start + height]) + self._rendered(Text(advice, "dim")), clear=not start)
            if not self._out.is_terminal or keys.pressed(wait=True) not in (" ", "\n", "\r"):
                return

    def _draw(self) -> None:
        screen = self._rendered(Group(*self._news(), *self._exercise(), *self._footer()))
        if screen != self._on_screen:
            self._show(screen)

    def _rendered(self, view: RenderableType) -> str:
        with self._out.capture() as captured:
            self._out.print(view, crop=False)
        return captured.get()

    def _show(self, screen: str, *, clear: bool = True) -> None:
        """One write, so that the screen does not flicker."""
        can_clear = self._out.is_terminal and not self._out.is_dumb_terminal and not self._out.legacy_windows
        above = (_CLEAR if clear else "\x1b[A\x1b[2K") if can_clear else "\n"
        self._out.file.write(above + screen)
        self._out.file.flush()
        self._on_screen = screen

    def _news(self) -> Iterator[RenderableType]:
        coach = self._coach
        if coach.just_passed:
            names = ", ".join(map(name_of, dict.fromkeys(coach.just_passed)))
            yield Hanging(Text("✓ ", "green"), Text(f"{names} passed.", "bold green"))
            finished = topic_of(coach.just_passed[-1])
            if all(is_passed(coach.standings, other) for other in coach.order if topic_of(other) == finished):
                yield Hanging("  ", prose(f"That completes {finished}. `mlkata plot {finished}` draws what you built."))
            yield ""
        if coach.waiting and coach.current:
            first, later = name_of(coach.current), name_of(coach.waiting)
            verb = "Write" if coach.standings.get(coach.current, Standing()).status == "not_attempted" else "Fix"
            yield Hanging("", Text(f"{verb} {first} first: your {later} calls it.", "bold yellow"))
            yield ""

    def _exercise(self) -> Iterator[RenderableType]:
        coach = self._coach
        if not coach.current:
            yield Hanging("", prose("Every exercise is passed. `mlkata drill` keeps them fresh.", "bold green"))
            return
        if coach.current in coach.just_passed and not coach.result and not coach.problem:
            return
        topic, name = self._topic, name_of(coach.current)
        exercise, definition = topic.exercises[name], coach.definition(coach.current)
        place = shown(coach.workspace.file(topic.name))
        if definition:
            place += f":{definition.first_line}" if place.endswith(".py") else "," + definition.place.partition(",")[2]
        details = f"{place}  ({topic.manifest.title}, {exercise.difficulty})"
        yield Hanging(Text(f"{name}  ", "bold"), Text(details, "dim"), 2)
        yield from (Hanging("  ", prose(paragraph)) for paragraph in views.contract(topic, name))
        yield ""
        yield from self._verdict()
        if revealed := coach.standings.get(coach.current, Standing()).hints:
            yield from ("", views.hints_view(exercise.hints, revealed))

    def _verdict(self) -> Iterator[RenderableType]:
        coach = self._coach
        if coach.problem:
            yield Hanging("", prose(coach.problem, "red"))
        elif not coach.result:
            yield Text("Checking…", "dim")
        elif coach.result.status != "not_attempted":
            yield exercise_view(coach.result)
        elif coach.definition(coach.result.id):
            advice = "Replace `raise NotImplementedError` with your code, and save."
            is_new = not views.passed_in(self._topic, coach.standings)
            yield Hanging("", prose(f"This is a new topic: press l for its lesson.\n{advice}" if is_new else advice))
        else:
            yield Hanging("", prose(f"The function is missing. `mlkata reset {coach.result.id}` puts its stub back."))
        if coach.result:
            yield notes_view(coach.notes[:3], [coach.result])

    def _footer(self) -> Iterator[RenderableType]:
        coach, topic = self._coach, self._topic
        if self._message:
            yield from ("", Text(self._message, "cyan", no_wrap=True, overflow="ignore"))
        done = sum(is_passed(coach.standings, exercise) for exercise in coach.order)
        counts = f"{topic.name} {views.passed_in(topic, coach.standings)}/{len(topic.exercises)}"
        counts += f", in all {done}/{len(coach.order)}" * (len(coach.order) > len(topic.exercises))
        yield ""
        status = Text.assemble(counts, (f"  checked {self._checked_at}", "dim"))
        yield Hanging(bar(done, len(coach.order), min(20, self._out.width // 4)) + "  ", status)
        offered = ({"s": f"solution of {name_of(coach.last_passed)}"} if coach.last_passed else {}) | _KEYS
        line = Text()
        for key, action in offered.items():
            if line.cell_len + len(key + action) + 1 > self._out.width:
                yield Hanging("", line)
                line = Text()
            line.append(key, "bold").append(f" {action}  ", "dim")
        yield Hanging("", line)
