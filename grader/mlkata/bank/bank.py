"""Finding topics in one bank or several."""

from collections.abc import Iterable, Sequence
from functools import cached_property
from pathlib import Path

from mlkata.bank.contracts import declares_contract
from mlkata.bank.importing import Importer
from mlkata.bank.manifest import read_text
from mlkata.bank.topic import Topic
from mlkata.errors import UserError, unknown
from mlkata.submission.supplies import Supplies


def builtin_root() -> Path:
    """Package data in a wheel, and the repository itself in a checkout."""
    package = Path(__file__).resolve().parents[1]
    return package / "builtin" if (package / "builtin").is_dir() else package.parents[1]


class Bank:
    """The topics under `roots`. One in an earlier root hides any of the same name in a later one."""

    def __init__(self, roots: Sequence[Path]) -> None:
        self.roots = [root.resolve() for root in roots]
        self._topics: dict[str, Topic] = {}
        importer = None
        for root in reversed(self.roots):
            if not (root / "exercises").is_dir() and not (root / "solutions").is_dir():
                raise UserError(f"{root} is not a bank: it has no solutions or exercises folder.")
            importer = Importer(root, importer)
            names = {manifest.stem for manifest in (root / "exercises").glob("*.toml")}
            others = (path for path in (root / "solutions").glob("[!._]*.py") if path.stem not in names)
            for name in names.union(path.stem for path in others if declares_contract(read_text(path))):
                self._topics[name] = Topic(name, root, importer)

    @classmethod
    def with_builtin(cls, private: Iterable[Path] = ()) -> "Bank":
        return cls(list(dict.fromkeys(root.resolve() for root in [*private, builtin_root()])))

    @property
    def names(self) -> list[str]:
        """The topics' names, alphabetically. This reads no manifest."""
        return sorted(self._topics)

    @cached_property
    def topics(self) -> list[Topic]:
        """The topics in teaching order."""
        return sorted(self._topics.values(), key=lambda topic: (topic.manifest.position, topic.name))

    @cached_property
    def question_files(self) -> dict[str, Path]:
        """Concept questions by topic. Some topics have these and no exercises."""
        return {path.stem: path for root in reversed(self.roots) for path in sorted(root.glob("drills/*.toml"))}

    def topic(self, name: str) -> Topic:
        if name not in self._topics:
            raise unknown("topic", name, self.names)
        return self._topics[name]

    def supplies(self, topics: Iterable[str], packages: Iterable[str] = ()) -> Supplies:
        """What answers to these topics are given, with any further packages."""
        return Supplies.joined((self.topic(name).supplies for name in topics), packages)

    def select(self, choices: Iterable[str]) -> dict[str, list[str]]:
        """Exercise names by topic, in teaching order, for choices such as `ridge` and `svm.hinge_loss`."""
        chosen: dict[str, set[str]] = {}
        for choice in choices:
            name, _, exercise = choice.partition(".")
            topic = self.topic(name)
            chosen.setdefault(name, set()).update([topic.exercise(exercise).name] if exercise else topic.exercises)
        topics = sorted(map(self.topic, chosen), key=lambda topic: (topic.manifest.position, topic.name))
        return {topic.name: [name for name in topic.exercises if name in chosen[topic.name]] for topic in topics}
