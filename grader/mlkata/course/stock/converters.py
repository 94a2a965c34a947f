"""The classes that a course's nbgrader_config.py names for `nbgrader autograde` and `generate_feedback`.

nbgrader lets a course choose no converter, only the exporter that a converter makes just before its loop. So ours
takes over that loop: mlkata's assignments go to mlkata, and any other goes through nbgrader's loop, confined.
"""

import glob
import re
from collections import defaultdict
from pathlib import Path
from typing import Any

from nbclient import NotebookClient
from nbconvert.exporters import Exporter, HTMLExporter, NotebookExporter
from nbgrader.apps.api import NbGraderAPI
from nbgrader.converters.base import NbGraderException
from traitlets.config import Application

from mlkata.course.course import Course
from mlkata.course.grade.run import grade
from mlkata.course.marks.sync import Settled, refresh
from mlkata.course.privacy import share
from mlkata.course.stock.config import has_our_force
from mlkata.course.stock.kernel import ConfinedKernel, why_unconfinable
from mlkata.course.stock.links import why_unsafe
from mlkata.course.stock.own import has_handouts
from mlkata.errors import UserError

_REFUSAL = re.compile(r"Permission denied|Operation not supported|name resolution|Name or service not known")


class _Dispatcher(Exporter):
    runs_code = False

    def __init__(self, parent: Any, **options: Any) -> None:
        self._converter = parent
        self._confines = False
        super().__init__(parent=parent, **options)  # type: ignore[no-untyped-call]
        parent.convert_notebooks = self._convert

    def settle(self, course: Course, name: str, students: list[str]) -> list[Settled]:
        raise NotImplementedError

    def _convert(self) -> None:
        converter = self._converter
        found: dict[str, dict[str, str]] = defaultdict(dict)
        for folder in sorted(converter.assignments):
            if Path(folder).parent.name not in converter.coursedir.student_id_exclude.split(","):
                found[Path(folder).name][Path(folder).parent.name] = folder
        try:
            self._course = course = Course(Path(converter.coursedir.root))
            ours = [name for name in found if name in course.assignment_names]
            faults = [fault for name in ours for fault in self._convert_ours(name, found.pop(name))]
            faults += self._convert_theirs(found) if found else []
        except UserError as error:
            faults = [str(error)]
        for fault in faults:
            self.log.error("%s", fault)
        if faults:
            raise NbGraderException("\n".join(faults))

    def _convert_ours(self, name: str, folders: dict[str, str]) -> list[str]:
        converter, faults = self._converter, []
        converter.notebooks = sorted(path for folder in folders.values() for path in converter.assignments[folder])
        converter.run_pre_convert_hook()
        for each in self.settle(self._course, name, list(folders)):
            if each.change:
                self.log.warning("%s: %s", each.student.id, each.change)
            if each.status in ("held", "ungraded"):
                faults.append(f"{each.student.id} is {each.status}. {each.cause}")
        converter.run_post_convert_hook()
        if isinstance(converter.parent, NbGraderAPI) and not self.runs_code:
            # The formgrader shows any failure as a traceback, and the other pages were written.
            for fault in faults:
                self.log.warning("No new feedback: %s", fault)
            return []
        return faults

    def _convert_theirs(self, found: dict[str, dict[str, str]]) -> list[str]:
        converter, course = self._converter, self._course
        for name in found:
            if has_handouts(course, name):
                raise UserError(f"source/{name} is mlkata's, but this course has no record of it. Assign it again.")
        if self.runs_code:
            self._confines = self._can_confine()
        if isinstance(app := converter.parent, Application) and has_our_force(course.root):
            asked = app.cli_config.get(type(converter).__name__, {})
            converter.force = str(asked.get("force", self.config.get("BaseConverter", {}).get("force"))) == "True"
        faults = {
            folder: self._why_unsafe(name, student, folder)
            for name, folders in found.items()
            for student, folder in folders.items()
        }
        converter.assignments = {folder: converter.assignments[folder] for folder in faults if not faults[folder]}
        try:
            type(converter).convert_notebooks(converter)
        except NbGraderException as error:
            faults[""] = str(error)
        finally:
            share(course.root, course.settings.group)
        return [fault for fault in faults.values() if fault]

    def _why_unsafe(self, name: str, student: str, folder: str) -> str:
        faults = [why_unsafe(Path(folder))]
        # What was collected without our check is a copy by now, and only the exchange shows of what.
        if self.runs_code and (exchange := self.config.get("Exchange", {}).get("root")):
            inbound = Path(exchange, self._converter.coursedir.course_id, "inbound")
            faults += map(why_unsafe, inbound.glob(f"{glob.escape(f'{student}+{name}')}+*"))
        return next((f"{student} is passed over: {fault}" for fault in faults if fault), "")

    def _can_confine(self) -> bool:
        if (wanted := self._course.settings.confine) == "off":
            return False
        if (cause := why_unconfinable()) and wanted == "required":
            raise UserError(
                f"No notebook was run, because they cannot be confined here: {cause}. They could read the hidden "
                'cases and change any mark. Grade on another machine, or accept that: confine = "off" in mlkata.toml.'
            )
        if cause:
            self.log.warning("The notebooks run unconfined, and can change any mark: %s.", cause)
        return not cause

    def register_preprocessor(self, preprocessor: Any, enabled: bool = False) -> Any:
        if isinstance(preprocessor, NotebookClient) and self._confines:
            self._confine(preprocessor)
        return super().register_preprocessor(preprocessor, enabled)  # type: ignore[no-untyped-call]

    def _confine(self, client: Any) -> None:
        def create_kernel_manager() -> ConfinedKernel:
            client.kernel_manager_class = ConfinedKernel
            manager: ConfinedKernel = type(client).create_kernel_manager(client)
            manager.course, manager.course_log = self._course, self.log
            return manager

        def tell_of_refusals(notebook: Any, resources: Any) -> tuple[Any, Any]:
            notebook, resources = type(client).preprocess(client, notebook, resources)
            outputs = [output for cell in notebook.cells for output in cell.get("outputs", [])]
            if refused := [each.evalue for each in outputs if _REFUSAL.search(each.get("evalue", ""))]:
                self.log.warning(
                    "%s was refused a file or the network, which may have cost points: %.200a. "
                    "Data that notebooks need goes in source/, or under `readable` in mlkata.toml.",
                    *(resources["nbgrader"]["student"], refused[0]),
                )
            return notebook, resources

        client.create_kernel_manager, client.preprocess = create_kernel_manager, tell_of_refusals


class Grading(_Dispatcher, NotebookExporter):
    runs_code = True

    def settle(self, course: Course, name: str, students: list[str]) -> list[Settled]:
        return grade(course, name, students=students, jobs=1).students


class Feedback(_Dispatcher, HTMLExporter):
    def settle(self, course: Course, name: str, students: list[str]) -> list[Settled]:
        return refresh(course, name, students)
