"""Auto-graded exercises for classical machine learning.

In a notebook, `mlkata.check(ridge)`, `mlkata.hint(ridge)` and `mlkata.plot("ridge")` work on your own functions.
"""

# Workers import this package and must stay clean, so it imports nothing until one of these is used.
TYPE_CHECKING = False
if TYPE_CHECKING:
    from mlkata.learn.notebook import check, hint, plot

__all__ = ["check", "hint", "plot"]


def __getattr__(name: str) -> object:
    if name not in __all__:
        raise AttributeError(f"module 'mlkata' has no attribute '{name}'")
    from mlkata.learn import notebook

    return getattr(notebook, name)


def __dir__() -> list[str]:
    return __all__
