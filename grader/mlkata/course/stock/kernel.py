"""Starting a notebook's kernel in the sandbox, in surroundings where ordinary code works as it does outside."""

import os
import re
import shutil
import signal
import site
import subprocess
import sys
import tempfile
from collections.abc import Callable, Iterator
from contextlib import suppress
from functools import cache
from logging import Logger
from pathlib import Path
from typing import Any

from jupyter_client.manager import AsyncKernelManager
from jupyter_client.provisioning.factory import KernelProvisionerFactory
from jupyter_core.paths import jupyter_config_path

from mlkata.bank import builtin_root
from mlkata.course.course import Course
from mlkata.course.privacy import FOLDERS
from mlkata.course.stock.sandbox import confinement
from mlkata.errors import UserError

_CREDENTIAL = re.compile(r"(^|_)(TOKEN|SECRET|PASSWORD|KEY)(_|$)")
# IPython runs `!command` in a terminal, and a forked process prints through a TCP socket. The sandbox has neither.
_STARTUP = """
def _adapt():
    import os, subprocess, sys
    import ipykernel.zmqshell

    def system(command):
        done = subprocess.run(command, shell=True, input=b"", stdout=subprocess.PIPE, stderr=subprocess.STDOUT)
        print(done.stdout.decode(errors="replace"), end="", flush=True)
        return done.returncode

    def print_directly():
        sys.stdout, sys.stderr = (open(number, "w", buffering=1, closefd=False) for number in (1, 2))

    ipykernel.zmqshell.system = system
    os.register_at_fork(after_in_child=print_directly)

_adapt()
del _adapt
"""


def why_unconfinable() -> str:
    """Nothing, if this host applies every rule."""
    if sys.platform != "linux":
        return "it needs Linux"
    try:
        subprocess.run(["/bin/sh", "-c", ":"], preexec_fn=confinement([], [], []), check=True)
    except (OSError, subprocess.SubprocessError) as error:
        return f"Landlock or seccomp is missing or refused ({error})"
    return ""


class ConfinedKernel(AsyncKernelManager):
    """Its kernel can write in the notebook's folder and in a home folder of its own, which goes when it ends."""

    course: Course
    course_log: Logger
    _home: Path | None = None
    _group: int | None = None

    async def start_kernel(self, **options: Any) -> None:  # type: ignore[override]
        assert self.kernel_spec
        provisioner = self.kernel_spec.metadata.get("kernel_provisioner", {}).get("provisioner_name")
        if (provisioner or KernelProvisionerFactory.instance().default_provisioner_name) != "local-provisioner":
            raise UserError(f"The kernel {self.kernel_name} is started by a provisioner, so mlkata cannot confine it.")
        self._home = home = Path(tempfile.mkdtemp(prefix="mlkata-"))
        self.transport, self.ip, self.connection_file = "ipc", str(home / "k"), str(home / "kernel.json")
        self.cache_ports = False
        data = [(self.course.root / Path(path).expanduser()).absolute() for path in self.course.settings.readable]
        _furnish(home, data)
        options["env"] = _environment(options.get("env", os.environ), home)
        options["preexec_fn"] = self._confinement(data, [Path(options["cwd"]), home])
        # It must not inherit the instructor's terminal or log.
        self._printed = tempfile.TemporaryFile()  # noqa: SIM115
        await super().start_kernel(**options | {"stdout": self._printed, "stderr": self._printed})
        self._group = getattr(self.provisioner, "pgid", None)

    async def cleanup_resources(self, restart: bool = False) -> None:  # type: ignore[override]
        if self._group:
            with suppress(ProcessLookupError):
                os.killpg(self._group, signal.SIGKILL)
            with self._printed as printed:
                if not self.shutting_down:
                    printed.seek(max(0, printed.seek(0, os.SEEK_END) - 600))
                    self.course_log.error("The confined kernel died. Its last words: %s", printed.read())
        await super().cleanup_resources(restart)
        if self._home:
            shutil.rmtree(self._home, ignore_errors=True)
        self._home = self._group = None

    def _confinement(self, data: list[Path], writable: list[Path]) -> Callable[[], None]:
        assert self.kernel_spec
        program = Path(shutil.which(self.kernel_spec.argv[0]) or sys.executable)
        prefixes = {Path(sys.prefix), Path(sys.base_prefix), program.parent.parent, program.resolve().parent.parent}
        # /bin/python or ~/bin/python is no reason to open all that is around it.
        prefixes -= {Path.home(), *Path.home().parents, Path.home() / ".local"}
        software = [prefix / part for prefix in prefixes for part in ("", "bin", "lib", "pyvenv.cfg")]
        software += [program, Path(self.kernel_spec.resource_dir)]
        # Not sys.path, to which nbgrader adds whatever folder it was started in.
        software += _import_path()
        banks = [bank for prefix in prefixes for bank in prefix.glob("lib/*/*-packages/mlkata/builtin")]
        exchange = self.config.get("Exchange", {}).get("root", "/usr/local/share/nbgrader/exchange")
        return confinement([*software, *data], writable, [*_secrets(self.course), *banks, self.course.root / exchange])


@cache
def _import_path() -> list[Path]:
    listing = subprocess.check_output([sys.executable, "-P", "-c", "import sys; print(*sys.path, sep='\\n')"], cwd="/")
    return [Path(os.fsdecode(line)) for line in listing.splitlines() if line != b"/"]


def _secrets(course: Course) -> Iterator[Path]:
    # Any of the course's folders may be a link to another disk.
    yield from (course.root / name for name in ("", "gradebook.db", *FOLDERS))
    yield builtin_root()
    banks = [bank for name in course.assignment_names for bank in course.assignment(name).plan.banks]
    yield from (course.root / bank for bank in (*course.settings.banks, *banks))
    yield from (path for folder in jupyter_config_path() for path in Path(folder).glob("nbgrader_config.*"))


def _furnish(home: Path, data: list[Path]) -> None:
    (startup := home / ".ipython/profile_default/startup").mkdir(parents=True)
    (startup / "adapt.py").write_text(_STARTUP, encoding="utf-8")
    # So that ~/data means what it does outside.
    for path in sorted(data, reverse=True):
        if Path.home() in path.parents and ".." not in path.parts:
            link = home / path.relative_to(Path.home())
            link.parent.mkdir(parents=True, exist_ok=True)
            with suppress(FileExistsError):
                link.symlink_to(path)


def _environment(outer: dict[str, str], home: Path) -> dict[str, str]:
    dropped = ("XDG_", "JUPYTER_", "IPYTHONDIR", "MPLCONFIGDIR")
    kept = {name: text for name, text in outer.items() if not name.startswith(dropped) and not _CREDENTIAL.search(name)}
    return kept | dict.fromkeys(("HOME", "TMPDIR", "TEMP", "TMP"), str(home)) | {"PYTHONUSERBASE": site.getuserbase()}
