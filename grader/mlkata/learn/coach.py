"""Watch mode's decisions: which exercise to show, and what to check when a file is saved."""

from collections.abc import Generator, Iterable, Sequence
from contextlib import suppress

from mlkata.errors import UserError
from mlkata.judge.launcher import Launcher, WorkerLost
from mlkata.learn.files import checker_for, read_topics
from mlkata.learn.path import current_exercise, in_order, is_passed, name_of, next_exercise, topic_of
from mlkata.learn.progress import Standing
from mlkata.learn.workspace import Workspace
from mlkata.portable.result import Excerpt, ExerciseResult
from mlkata.practice import Cases, Checker
from mlkata.submission import Outline, Submission

# Work that pauses wherever the screen may have changed, and that a newer save may cut short there.
Steps = Generator[None, None, None]


class Coach:
    def __init__(self, workspace: Workspace, launcher: Launcher, topics: Sequence[str]) -> None:
        self.workspace = workspace
        self.order = in_order(workspace.bank, topics)
        self.standings = workspace.progress.standings()
        self.current = current_exercise(workspace, self.order)
        # The verdict on `current`, or the reason that there is none. With neither, it is being checked.
        self.result: ExerciseResult | None = None
        self.problem = ""
        self.notes: list[str] = []
        self.just_passed: list[str] = []
        self.last_passed: str | None = None
        # The exercise that was left because it calls `current`.
        self.waiting: str | None = None
        self._launcher = launcher
        self._cases = Cases(workspace.cases_folder)
        self._checked: Submission = {}
        self._definitions: dict[str, dict[str, Excerpt]] = {topic: {} for topic in topics}
        self._edited(topics)

    def is_stale_after(self, saved: Iterable[str]) -> bool:
        """Follow the learner to whichever function they have edited. False if no code has changed."""
        topics = [name for name in saved if name in self._definitions]
        edited = self._edited(topics)
        # With everything passed there is no exercise to recheck, but a change to a helper may have broken one.
        if not edited and not self.current:
            edited = [exercise for exercise in self.order if topic_of(exercise) in topics]
        if edited and self.current not in edited:
            self.current = edited[0]
            return True
        with suppress(UserError):
            if self.current and not self.problem:
                return read_topics(self.workspace, [topic_of(self.current)]) != self._checked
        return self.current is not None

    def definition(self, exercise: str) -> Excerpt | None:
        return self._definitions[topic_of(exercise)].get(name_of(exercise))

    def skip(self) -> None:
        if self.current:
            start = self.order.index(self.current) + 1
            later = [*self.order[start:], *self.order[:start]]
            self.current = next((other for other in later if not is_passed(self.standings, other)), self.current)

    def reveal_hint(self) -> None:
        if self.current:
            hints = self.workspace.bank.topic(topic_of(self.current)).exercises[name_of(self.current)].hints
            self.workspace.progress.reveal_hint(self.current, len(hints))
            self.standings = self.workspace.progress.standings()

    def recheck(self) -> Steps:
        """Check the current exercise and move on until one is not passed."""
        self.result, self.problem, self.waiting, self.just_passed = None, "", None, []
        try:
            while self.current and not self.result:
                topic = topic_of(self.current)
                self._checked = read_topics(self.workspace, [topic])
                with checker_for(self.workspace, self._launcher, self._cases, self._checked, topic) as checker:
                    self.notes = checker.notes
                    yield from self._work_through(topic, checker)
        except (UserError, WorkerLost) as error:
            self.problem = str(error)
        yield

    def _work_through(self, topic: str, checker: Checker) -> Steps:
        while self.current and topic_of(self.current) == topic and not self.result:
            result = checker.confirmed(self.current)
            self._record(result)
            if blamed := [other for other in result.carried if other in self.order]:
                self.waiting, self.current = self.waiting or self.current, blamed[0]
                self._record(checker.result(self.current))
                if topic_of(self.current) != topic:
                    return
            elif result.status == "passed":
                self.just_passed.append(self.current)
                self.last_passed = self.current
                following = next_exercise(self.order, self.standings, self.current)
                if not following or topic_of(following) != topic:
                    break
                self.current = following
            else:
                self.result = result
        if self.result and self.result.id != self.workspace.progress.last_worked_on():
            self.workspace.progress.work_on(self.result.id)
        yield
        if self.result:
            self.result = checker.shrunk(self.result)
            yield
        yield from self._check_the_rest(topic, checker)
        if self.result:
            yield from self._prepare(self.result.id)
        else:
            self.current = next_exercise(self.order, self.standings, self.current)

    def _check_the_rest(self, topic: str, checker: Checker) -> Steps:
        """An edit can break or mend other exercises. One that hangs waits for its own turn."""
        for exercise in self.order:
            status = self.standings.get(exercise, Standing()).status
            if topic_of(exercise) == topic and exercise != self.current and status != "timeout":
                self._record(checker.result(exercise) if status == "passed" else checker.confirmed(exercise))
                yield

    def _prepare(self, exercise: str) -> Steps:
        """Record now, while the learner is thinking, everything that the next save could need."""
        topic, name = self.workspace.bank.topic(topic_of(exercise)), name_of(exercise)
        for record in (self._cases.usual, self._cases.add_mistakes, self._cases.prepare_fresh):
            record(topic, name)
            yield

    def _record(self, result: ExerciseResult) -> None:
        if result.mistake or result.status != self.standings.get(result.id, Standing()).status:
            self.workspace.progress.record([result])
            self.standings = self.workspace.progress.standings()

    def _edited(self, topics: Iterable[str]) -> list[str]:
        edited = []
        for topic in topics:
            with suppress(UserError):  # an editor that saves by renaming leaves no file for a moment
                exercises = self.workspace.bank.topic(topic).exercises
                outline = Outline(
                    read_topics(self.workspace, [topic]), {topic: exercises}, self.workspace.bank.supplies([topic])
                )
                before = self._definitions[topic]
                for name, excerpt in outline.definitions(topic).items():
                    edited += [f"{topic}.{name}"] * (name not in before or before[name].text != excerpt.text)
                    before[name] = excerpt
        return edited
