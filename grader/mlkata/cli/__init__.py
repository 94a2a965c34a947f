"""The `mlkata` command. A command's module is imported only when it is run, to keep start-up short."""

import sys

from cyclopts import App, CycloptsError, Group

from mlkata.errors import UserError

# Each command's function under mlkata.cli, and its line in `mlkata --help`.
_COMMANDS = {
    "Learning": {
        "init": ("workspace:init", "Make a workspace with lessons and exercises."),
        "list": ("workspace:list_exercises", "List topics and exercises."),
        "watch": ("watch:watch", "Show the next exercise and check it on every save."),
        "check": ("check:check", "Check modules, notebooks or folders."),
        "lesson": ("workspace:lesson", "Read a topic's lesson."),
        "hint": ("workspace:hint", "Reveal the next hint."),
        "solution": ("workspace:solution", "Show a worked answer."),
        "reset": ("workspace:reset", "Start an exercise again, keeping a copy of your code."),
        "plot": ("plot:plot", "Draw what your code does, beside the expected picture."),
        "drill": ("drill:drill", "Do today's round of spaced practice."),
        "progress": ("drill:progress", "Show mastery, what is due and your recurring mistakes."),
    },
    "Teaching": {
        "demo": ("demo:demo", "Build and grade a course with a synthetic class."),
        "course": ("course:course", "Make a course folder, adopt an nbgrader one, or share one."),
        "assign": ("teach:assign", "Turn topics or exercises into homework."),
        "import": ("lms:import_files", "Read a roster, an LMS download, times or marks."),
        "grade": ("teach:grade", "Grade an assignment and write feedback."),
        "report": ("report:report", "Write the class report."),
        "export": ("export:export", "Write scores, an LMS gradebook or a feedback bundle."),
        "policy": ("policy:policy", "Show or change due date, lateness and points."),
        "extend": ("decide:extend", "Give a student more time."),
        "override": ("decide:override", "Set a score by hand, with a reason."),
        "reproduce": ("teach:reproduce", "Grade one submission again from the record, for an appeal."),
        "quiz": ("quiz:quiz", "Print a different paper quiz for each student."),
    },
    "Writing topics": {
        "new-topic": ("author:new_topic", "Start a topic in a private bank, or fork a built-in one."),
        "build": ("author:build", "Regenerate stubs from solutions."),
        "audit": ("author:audit", "Test that a bank's checks are complete, fair and sharp."),
    },
}


def _app() -> App:
    app = App(
        name="mlkata",
        help="Exercises in classical machine learning, graded by their mathematical properties.",
        help_format="markdown",
        result_action="return_value",
    )
    for position, (title, commands) in enumerate(_COMMANDS.items()):
        group = Group(title, sort_key=position)
        for place, (name, (target, summary)) in enumerate(commands.items()):
            app.command(f"mlkata.cli.{target}", name=name, group=group, sort_key=place, help=summary)
    return app


def main(arguments: list[str] | None = None) -> None:
    """Exits with 0 if all went well, 1 if something did not pass, and 2 for unusable input or usage."""
    arguments = sys.argv[1:] if arguments is None else arguments
    try:
        code = _app()(arguments or _without_arguments(), exit_on_error=False)
    except CycloptsError:
        code = 2
    except BrokenPipeError:  # the reader, such as `head`, has seen enough
        sys.stderr.close()
        code = 141
    except (UserError, OSError) as error:
        from mlkata.render.terminal import console

        console(stderr=True).print(f"mlkata: {error}", soft_wrap=True)
        code = 2
    except KeyboardInterrupt:
        code = 130
    sys.exit(code)


def _without_arguments() -> list[str]:
    from mlkata.learn.workspace import Workspace

    return ["watch"] if Workspace.find() else ["--help"]
