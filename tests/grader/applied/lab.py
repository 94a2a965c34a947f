"""A private bank with two classes and a function, which uses pandas, scikit-learn and a data file."""

import numpy as np

_rng = np.random.default_rng(0)
_ROWS = [(size, age, 3 * size - age + _rng.integers(-5, 6)) for size, age in _rng.integers(5, 90, (40, 2))]
HOUSES = "size,age,price\n" + "".join(f"{size},{age},{price}\n" for size, age, price in _ROWS)

CENTRE = '''class Centre:
    """Subtracts each column's mean."""

    def fit(self, X):
        """Store the columns' means as `mean_`, and return self."""
        self.mean_ = pd.DataFrame(X).mean()
        return self

    def transform(self, Z):
        """Z less the stored means."""
        return pd.DataFrame(Z) - self.mean_'''

RIDGE = '''class Ridge(BaseEstimator):
    """Minimises ‖y - Xθ - b‖² + λ‖θ‖², to four significant digits."""

    def __init__(self, lam: float = 1.0):
        self.lam = lam

    def fit(self, X, y):
        """Store θ as `coef_` and b as `intercept_`, and return self."""
        centre = Centre().fit(X)
        centred = np.asarray(centre.transform(X))
        self.coef_ = self._solved(centred, y)
        self.intercept_ = np.mean(y) - np.asarray(centre.mean_) @ self.coef_
        return self

    def _solved(self, X, y):
        return np.linalg.solve(X.T @ X + self.lam * np.eye(X.shape[1]), X.T @ y)

    def predict(self, Z):
        """Zθ + b."""
        return Z @ self.coef_ + self.intercept_'''

ERROR = '''def house_error(lam):
    """The mean squared error of `Ridge(lam)` for price, from size and age, on the rows of houses.txt."""
    houses = pd.read_csv("houses.txt")
    X, y = houses[["size", "age"]].to_numpy(), houses["price"].to_numpy()
    return mean_squared_error(y, Ridge(lam).fit(X, y).predict(X))'''

IMPORTS = """import numpy as np
import pandas as pd
from sklearn.base import BaseEstimator
from sklearn.metrics import mean_squared_error"""
SOLUTION = "\n\n\n".join([f'"""Rows are examples."""\n\n{IMPORTS}', CENTRE, RIDGE, ERROR]) + "\n"

OTHER = """import numpy as np
from sklearn.preprocessing import StandardScaler

TABLE = np.loadtxt("houses.txt", delimiter=",", skiprows=1)

class Centre(StandardScaler):
    def __init__(self):
        super().__init__(with_std=False)

class Ridge:
    def __init__(self, lam=1.0):
        self.lam = lam

    def fit(self, X, y):
        n, d = X.shape
        A = np.block([[X, np.ones((n, 1))], [self.lam**0.5 * np.eye(d), np.zeros((d, 1))]])
        *coef, self.intercept_ = np.linalg.lstsq(A, np.r_[y, np.zeros(d)])[0]
        self.coef_ = np.array(coef)
        return self

    def predict(self, Z):
        return [row @ self.coef_ + self.intercept_ for row in Z]

def house_error(lam):
    X, y = TABLE[:, :2], TABLE[:, 2]
    return np.mean((Ridge(lam).fit(X, y).predict(X) - y) ** 2)
"""

CHECKS = '''import numpy as np

from mlkata.authoring import as_array, expect, expect_close, invariant, pin, problems, public

@problems
def tables(dice):
    d = dice.size(1, 3)
    return dice.numbers((dice.size(3, 8), d), 2) + 1, dice.numbers((dice.size(2, 4), d), 2)

@problems
def fits(dice):
    n, d = dice.size(4, 9), dice.size(1, 3)
    return dice.positive(0.2, 9), dice.numbers((n, d), 2) + 1, dice.numbers(n, 2), dice.numbers((2, d), 2)

@problems
def penalties(dice):
    return (dice.positive(100, 100000),)

@public("Centre", tables(), cases=3)
def small_tables(student, reference, X, Z):
    """New rows lose the means of the fitted ones."""
    expect_close(student.Centre().fit(X).transform(Z), Z - X.mean(axis=0))

@pin("Centre", tables(), cases=6)
def means(student, reference, X, Z):
    """`mean_` holds the columns' means."""
    expect_close(student.Centre().fit(X).mean_, reference.Centre().fit(X).mean_)

@pin("Centre", tables(), cases=6)
def refitted(student, reference, X, Z):
    """Fitting again forgets the first rows."""
    model = student.Centre()
    model.fit(Z)
    model.transform(Z)
    model.fit(X)
    expect_close(model.transform(Z), reference.Centre().fit(X).transform(Z))

@public("Ridge", fits(), cases=3)
def small_fits(student, reference, lam, X, y, Z):
    """Predictions are right."""
    expect_close(student.Ridge(lam).fit(X, y).predict(Z), reference.Ridge(lam).fit(X, y).predict(Z))

@pin("Ridge", fits(), cases=6)
def predictions(student, reference, lam, X, y, Z):
    """Predictions are right on new rows."""
    expect_close(student.Ridge(lam=lam).fit(X, y).predict(Z), reference.Ridge(lam).fit(X, y).predict(Z))

@pin("Ridge", fits(), cases=6)
def stationary(student, reference, lam, X, y, Z):
    """The gradient vanishes at `coef_` and `intercept_`."""
    model = student.Ridge(lam).fit(X, y)
    coef, intercept = model.coef_, model.intercept_
    expect_close(intercept, reference.Ridge(lam).fit(X, y).intercept_)
    coef = as_array(coef, (X.shape[1],))
    expect_close(X.T @ (y - y.mean() - (X - X.mean(axis=0)) @ coef), lam * coef, "the gradient", atol=1e-3)

@invariant("Ridge", fits(), cases=2)
def chains(student, reference, lam, X, y, Z):
    """`fit` returns self."""
    expect(student.Ridge(lam).fit(X, y).returned_self is True, "`fit` must return self")

@public("house_error", penalties(), cases=2)
def some_errors(student, reference, lam):
    """The error is right."""
    expect_close(student.house_error(lam), reference.house_error(lam))

@pin("house_error", penalties(), cases=4)
def errors(student, reference, lam):
    """The error is right for any penalty."""
    expect_close(student.house_error(lam), reference.house_error(lam))

@pin("house_error", None, examples=[(0.01,), (1e8,)])
def extremes(student, reference, lam):
    """The error is right at the extremes."""
    expect_close(student.house_error(lam), reference.house_error(lam))
'''

MISTAKES = '''import numpy as np
import pandas as pd

from mlkata.authoring import mistake
from solutions.models import Centre, Ridge

@mistake("Centre")
class own_means(Centre):
    """centring new rows by their own means."""

    def transform(self, Z):
        return Z - Z.mean(axis=0)

@mistake("Centre")
class medians(Centre):
    """the median in place of the mean."""

    def fit(self, X):
        self.mean_ = np.median(X, axis=0)
        return self

@mistake("Ridge")
class no_intercept(Ridge):
    """leaving the intercept out of the prediction."""

    def predict(self, Z):
        return Z @ self.coef_

@mistake("Ridge")
class doubled(Ridge):
    """a penalty of 2λ."""

    def __init__(self, lam):
        super().__init__(2 * lam)

def _errors(lam):
    houses = pd.read_csv("houses.txt").to_numpy()
    return Ridge(lam).fit(houses[:, :2], houses[:, 2]).predict(houses[:, :2]) - houses[:, 2]

@mistake("house_error")
def summed(lam):
    """a sum in place of the mean."""
    return np.sum(_errors(lam) ** 2)

@mistake("house_error")
def absolute(lam):
    """absolute errors in place of squared ones."""
    return np.mean(abs(_errors(lam)))
'''

_HINTS = 'difficulty = "easy"\nhints = ["Start small.", "Use the formula.", "Centre first."]'
BANK = {
    "data/houses.txt": HOUSES,
    "exercises/models.toml": f"""title = "Models"
position = 1
packages = ["pandas", "sklearn"]
data = ["houses.txt"]

[[exercises]]
name = "Centre"
points = 3
{_HINTS}

[[exercises]]
name = "Ridge"
points = 4
banned = ["sklearn.linear_model.Ridge", "sklearn.linear_model.ridge_regression", "np.linalg.pinv"]
{_HINTS}

[[exercises]]
name = "house_error"
points = 3
{_HINTS}
""",
    "exercises/models.md": "# Models\n\n"
    + "A model learns in `fit` and is used afterwards. " * 8
    + '\n\n## Try it on data\n\n```python\nimport pandas as pd\nprint(pd.read_csv("houses.txt").shape)\n```\n',
    "solutions/models.py": SOLUTION,
    "reference/models.py": OTHER,
    "tests/variants/models.py": OTHER,
    "tests/variants/copy/models.py": SOLUTION,
    "tests/hidden/models.py": CHECKS,
    "tests/mistakes/models.py": MISTAKES,
}


def write_bank(root):
    for name, text in BANK.items():
        (root / name).parent.mkdir(parents=True, exist_ok=True)
        (root / name).write_text(text)
    return root
