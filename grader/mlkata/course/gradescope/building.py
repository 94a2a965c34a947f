"""The autograder zip. It carries the engine, the frozen bank and the cases, and fetches only libraries."""

import re
import zipfile
from datetime import timedelta
from importlib.metadata import requires
from pathlib import Path
from typing import TYPE_CHECKING

import msgspec
from msgspec.structs import replace

from mlkata.course.marks.mark import Terms
from mlkata.worker.packages import versions

if TYPE_CHECKING:
    from mlkata.course.course import Course

TERMS = "assignment.json"
_LIBRARIES = ("filelock", "hypothesis", "landlockpy", "msgspec", "numpy", "packaging", "pyseccomp")
# Gradescope allows 10 minutes, and a submission may take three times its CPU limit by the clock.
_MOST_SECONDS = 150

_SETUP = """\
#!/usr/bin/env bash
set -euo pipefail
root="${AUTOGRADER_ROOT:-/autograder}"

# Gradescope's default image has Python 3.10.
python=""
for candidate in python3.13 python3.12 python3.11; do
    if "$candidate" -c "import ensurepip, ctypes; ctypes.CDLL('libseccomp.so.2')" 2>/dev/null; then
        python="$candidate"
        break
    fi
done
if [ -z "$python" ]; then
    python=python3.11
    apt-get update
    DEBIAN_FRONTEND=noninteractive apt-get install -y python3.11 python3.11-venv libseccomp2
fi
"$python" -m venv "$root/venv"
"$root/venv/bin/python" -m pip install --disable-pip-version-check -r "$root/source/requirements.txt"
cp -R "$root/source/mlkata" "$("$root/venv/bin/python" -c "import site; print(site.getsitepackages()[0])")"
"$root/venv/bin/python" -c "import mlkata.course.gradescope.running"
chmod 700 "$root/source"
"""

_RUN = """\
#!/usr/bin/env bash
set -euo pipefail
root="${AUTOGRADER_ROOT:-/autograder}"
chmod 700 "$root/source"
OPENBLAS_NUM_THREADS=1 exec "$root/venv/bin/python" -I -X utf8 -m mlkata.course.gradescope.running "$root"
"""


class Carried(msgspec.Struct, frozen=True):
    """What the autograder needs to know beyond the cases."""

    terms: Terms
    # By the student's email address, in lower case.
    extensions: dict[str, timedelta]


def build_autograder(course: "Course", name: str) -> Path:
    """Written questions are left out: in Gradescope they are manually graded questions."""
    assignment = course.assignment(name)
    seconds = min(assignment.limits.submission_seconds, _MOST_SECONDS)
    rules = replace(assignment.rules, limits=replace(assignment.limits, submission_seconds=seconds))
    terms = replace(assignment.terms, items=[item for item in assignment.items if item.kind == "exercise"])
    extensions = {(course.student(id).email or id).lower(): by for id, by in assignment.extensions.items()}
    carried = Carried(replace(terms, basis=replace(terms.basis, rules=rules)), extensions)
    engine = Path(__file__).parents[2]
    modules = [path.relative_to(engine) for path in sorted(engine.rglob("*.py"))]
    libraries = [line for line in requires("mlkata") or [] if re.split(r"[^\w-]", line)[0] in _LIBRARIES]
    # The versions that the handouts name.
    assignment.snapshot.supplies(rules.packages).require()
    libraries += [f"{name}=={version}" for name, version in versions(rules.packages).items()]
    scripts = {"setup.sh": _SETUP.encode(), "run_autograder": _RUN.encode()}
    files = {
        **scripts,
        "requirements.txt": "".join(f"{line}\n" for line in libraries).encode(),
        TERMS: msgspec.json.encode(carried),
        **{f"snapshot/{path}": data for path, data in assignment.snapshot.files().items()},
        **{f"mlkata/{path.as_posix()}": (engine / path).read_bytes() for path in modules if path.parts[0] != "builtin"},
    }
    # It holds the solutions, so its folder is the instructor's alone.
    target = course.root / "gradescope" / f"{name}.zip"
    target.parent.mkdir(mode=0o700, exist_ok=True)
    with zipfile.ZipFile(target, "w") as archive:
        for path, data in files.items():
            member = zipfile.ZipInfo(path)
            member.create_system, member.external_attr = 3, (0o100755 if path in scripts else 0o100644) << 16
            archive.writestr(member, data, zipfile.ZIP_DEFLATED)
    return target
