"""An exercise that is a class. Each call is a whole script: make an object, use it, and return the last value."""

from collections.abc import Callable, Mapping, Sequence
from functools import partial, wraps
from typing import Any, NamedTuple

from .values import as_code, plain

# The first argument of a call whose others are steps.
SCRIPT = "<script>"
# Read like an attribute, it says whether the latest method returned its own object.
RETURNED_SELF = "returned_self"

Arguments = tuple[Any, ...]
# A class's methods. Each has the names of its parameters, and whether it only changes the object, as `fit` does.
Methods = Mapping[str, tuple[list[str], bool]]


class Step(NamedTuple):
    name: str
    # None reads an attribute.
    arguments: Arguments | None = None
    named: Mapping[str, Any] = {}
    parameters: Sequence[str] = ()
    # Whether the script goes on with the object, whatever the method returns.
    chains: bool = False


def is_script(arguments: Arguments) -> bool:
    return bool(arguments) and type(arguments[0]) is str and arguments[0] == SCRIPT


def is_public_script(script: Arguments) -> bool:
    return all(step.name == "__call__" or not step.name.startswith("_") for step in _steps(script)[1:])


def asked_for(script: Arguments) -> str:
    return _steps(script)[-1].name


def called(answer: Callable[..., Any], arguments: Arguments) -> Any:
    """What a function returns for these arguments, or a class for this script."""
    if not is_script(arguments):
        return answer(*arguments)
    first, *steps = _steps(arguments)
    model = value = answer(*first.arguments or (), **first.named)
    returned_self = False
    for step in steps:
        if step.arguments is None:
            value = returned_self if step.name == RETURNED_SELF else getattr(model, step.name)
            continue
        value = getattr(model, step.name)(*step.arguments, **step.named)
        returned_self = value is model
        if step.chains and type(value) is type(model):  # it may be a fitted copy
            model = value
    return value


class Model:
    """Stands for an object that lives elsewhere. Whenever a value is wanted, `ask` gets all that was done to it."""

    def __init__(self, ask: Callable[..., Any], methods: Methods, history: list[Step]) -> None:
        self._ask = ask
        self._methods = methods
        self._history = history

    def __getattr__(self, name: str) -> Any:
        if name.startswith("_"):
            raise AttributeError(name)
        if name in self._methods:
            return partial(self._call, name)
        return self._ask(SCRIPT, *self._history, Step(name))

    def __setattr__(self, name: str, value: Any) -> None:
        if not name.startswith("_"):
            raise AttributeError(f"{name} can be read but not set. Pass it to the constructor or to a method.")
        vars(self)[name] = value

    def __call__(self, /, *arguments: Any, **named: Any) -> Any:
        return self._call("__call__", *arguments, **named)

    def _call(self, name: str, /, *arguments: Any, **named: Any) -> Any:
        parameters, chains = self._methods.get(name, ([], False))
        self._history.append(Step(name, plain(arguments), plain(named), parameters[: len(arguments)], chains))
        # Never this very object, or a check of `model.fit(X) is model` would pass every answer.
        return Model(self._ask, self._methods, self._history) if chains else self._ask(SCRIPT, *self._history)


def constructor(ask: Callable[..., Any], methods: Methods) -> Callable[..., Model]:
    def construct(*arguments: Any, **named: Any) -> Model:
        model: Model = Model(ask, methods, [])._call("__init__", *arguments, **named)
        return model

    return construct


class _WithClasses:
    def __init__(self, module: Any, classes: Mapping[str, Methods]) -> None:
        self._module = module
        self._classes = classes

    def __getattr__(self, name: str) -> Any:
        found = getattr(self._module, name)
        return constructor(found, self._classes[name]) if name in self._classes else found


def with_classes(check: Callable[..., None], classes: Mapping[str, Methods]) -> Callable[..., None]:
    """The check, with a `student` and a `reference` whose classes can be used as if they were here."""

    @wraps(check)
    def scripted(student: Any, reference: Any, *inputs: Any) -> None:
        check(_WithClasses(student, classes), _WithClasses(reference, classes), *inputs)

    return scripted if classes else check


def call_code(exercise: str, arguments: Arguments) -> str:
    """Python that repeats a call, given `np`."""
    if not is_script(arguments):
        return f"{exercise}({', '.join(map(as_code, arguments))})"
    first, *steps = _steps(arguments)
    made, uses = exercise + _passed(first), [f".{step.name}{_passed(step)}" for step in steps]
    if steps[-1].name == RETURNED_SELF:
        return "; ".join([f"model = {made}", *(f"model{use}" for use in uses[:-1])]) + " is model"
    if all(step.chains for step in steps[:-1]):
        return made + "".join(uses)
    return "; ".join([f"model = {made}", *(f"model{use}" for use in uses)])


def shown_arguments(
    exercise: str, parameters: Sequence[str], arguments: Arguments, show: Callable[[Any], str]
) -> dict[str, str]:
    """Each argument by name. A script's end with what was asked for, in terms of those names."""
    if not is_script(arguments):
        return dict(zip(parameters, map(show, arguments)))
    shown: dict[str, str] = {}

    def label(name: str, value: Any) -> str:
        while shown.setdefault(name, show(value)) != show(value):
            name += "′"
        return name

    words = []
    for step in _steps(arguments):
        values = step.arguments or ()
        names = [*step.parameters, *["argument"] * len(values)]
        labels = [label(name, value) for name, value in [*zip(names, values), *step.named.items()]]
        passed = "" if step.arguments is None else f"({', '.join(labels)})"
        words.append((exercise if step.name == "__init__" else step.name) + passed)
    return shown | {"answer": ".".join(words)}


def _steps(script: Arguments) -> list[Step]:
    return [Step(*step) for step in script[1:]]


def _passed(step: Step) -> str:
    if step.arguments is None:
        return ""
    named = (f"{name}={as_code(value)}" for name, value in step.named.items())
    return f"({', '.join([*map(as_code, step.arguments), *named])})"
