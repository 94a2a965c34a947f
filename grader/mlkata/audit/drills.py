"""Drills and pictures, where a topic has them: worked steps reach the reference's answer, and all of it runs."""

import math
from pathlib import Path

import numpy as np

from mlkata.audit.findings import Findings
from mlkata.authoring import Dice
from mlkata.authoring.practice import ByHand, Picture
from mlkata.bank import Topic
from mlkata.bank.manifest import ConceptQuestions, read_toml

_DRAWS = 40
_LEAST_DIFFERENT_ANSWERS = 4


def audit_drills(topic: Topic, findings: Findings) -> None:
    try:
        if topic.path("drills").is_file():
            generators = topic.declared("drills", ByHand)
            findings.require(len(generators) >= 3, "drills", "there are fewer than three by-hand generators")
            for generator in generators:
                _audit_generator(topic, generator, findings)
        if topic.path("plots").is_file():
            _audit_pictures(topic, findings)
    except Exception as error:
        findings.fault("drills", "a drill or picture breaks", topic.importer.located(error))
    if topic.path("drills", ".toml").is_file():
        audit_questions(topic.path("drills", ".toml"), findings)


def audit_questions(path: Path, findings: Findings) -> None:
    questions = read_toml(path, ConceptQuestions).questions
    findings.counts["concept questions"] += len(questions)
    findings.require(len({q.name for q in questions}) == len(questions), "drills", "two questions share a name")
    findings.require(len(questions) >= 4, "drills", "there are fewer than four concept questions")
    for question in questions:
        has_options = len(question.wrong) >= 2 and all(question.wrong.values())
        findings.require(has_options, "drills", f"{question.name} needs two wrong options, each with a reason")
        findings.require(question.answer not in question.wrong, "drills", f"{question.name} calls its answer wrong")


def _audit_generator(topic: Topic, generator: ByHand, findings: Findings) -> None:
    findings.counts["by-hand generators"] += 1
    function = getattr(topic.module("reference"), topic.exercise(generator.exercise).name)
    answers = set()
    for seed in range(_DRAWS):
        calculation = Dice(np.random.default_rng(seed)).until_accepted(generator.generate)
        answer = float(calculation.pick(function(*calculation.arguments)))
        answers.add(round(answer, 6))
        if not calculation.steps or not math.isclose(answer, calculation.result, rel_tol=1e-6, abs_tol=1e-7):
            detail = f"seed {seed}: the steps reach {calculation.result}, the reference {answer}"
            findings.fault("drills", f"the steps of {generator.name} are wrong", detail)
    findings.require(len(answers) >= _LEAST_DIFFERENT_ANSWERS, "drills", f"{generator.name} hardly varies")


def _audit_pictures(topic: Topic, findings: Findings) -> None:
    from matplotlib.figure import Figure

    pictures = topic.declared("plots", Picture)
    findings.require(pictures, "drills", f"plots/{topic.name}.py declares no picture")
    for picture in pictures:
        axes = Figure().subplots()
        picture.draw(axes, topic.module("solutions"))
        findings.require(axes.has_data() or axes.texts, "drills", f"the picture '{picture.title}' is empty")
