"""What must hold for every lesson's exercises. A new module or exercise is found by itself."""

import ast
import builtins
import importlib
import pkgutil
import re
import symtable

import nbformat
import numpy as np
import pytest
from IPython.core.inputtransformer2 import TransformerManager
from nbclient import NotebookClient

import course_utils.exercises
from course_utils.exercises.functions import Function
from course_utils.exercises.questions import ByHand, Choice
from course_utils.resources import NOTEBOOKS

PART_ONE = range(1, 8)
FEWEST = dict.fromkeys(PART_ONE, 4) | dict.fromkeys(range(8, 13), 3)
LESSONS = {path.stem[3:]: path for path in sorted(NOTEBOOKS.glob("[0-9][0-9]_*.ipynb"))}
MODULES = {
    found.name: importlib.import_module(f"course_utils.exercises.{found.name}")
    for found in pkgutil.iter_modules(course_utils.exercises.__path__)
}
SETS = {name: vars(one.exercises) for name, one in MODULES.items() if hasattr(one, "exercises")}


def each(kind=object):
    found = [
        pytest.param(lesson, exercise, id=f"{lesson}-{name}")
        for lesson, exercises in SETS.items()
        for name, exercise in exercises.items()
        if isinstance(exercise, kind)
    ]
    return pytest.mark.parametrize(("lesson", "exercise"), found)


def cells(lesson):
    return nbformat.read(LESSONS[lesson], as_version=4).cells


def code_cells(lesson):
    return [cell for cell in cells(lesson) if cell.cell_type == "code"]


def is_exercise(cell):
    return "exercise" in cell.metadata.get("tags", [])


def shown(cell):
    outputs = cell.get("outputs", [])
    return "\n".join(
        one.get("text") or one.get("data", {}).get("text/plain", "") for one in outputs
    )


def names(source):
    """The global names that this code binds, and those that it reads."""
    top = symtable.symtable(TransformerManager().transform_cell(source), "cell", "exec")
    bound = {one.get_name() for one in top.get_symbols() if one.is_assigned() or one.is_imported()}
    read, tables = set(), [top]
    for table in tables:
        tables += table.get_children()
        symbols = table.get_symbols()
        read |= {one.get_name() for one in symbols if one.is_global() and one.is_referenced()}
    return bound, read


def wrong_answers(exercise):
    if isinstance(exercise, Choice):
        return {why: one for one, why in exercise.reasons.items() if one != exercise.right}
    return exercise.mistakes


@each()
def test_the_solution_passes(lesson, exercise):
    feedback = exercise.grade(exercise.right if isinstance(exercise, Choice) else exercise.answer)
    assert feedback.verdict == "right", feedback


@each(ByHand)
def test_the_rounded_answer_passes(lesson, exercise):
    assert exercise.grade(np.round(exercise.answer, exercise.decimals)).verdict == "right"


@each(Function)
def test_the_solution_needs_only_the_lessons_names(lesson, exercise):
    known = set(dir(builtins))
    for cell in code_cells(lesson):
        if f"exercises.{exercise.name}.check(" in cell.source:
            known |= names(cell.source)[0]
            break
        if not is_exercise(cell):
            known |= names(cell.source)[0]
    bound, read = names(exercise.code)
    assert not read - bound - known, "the solution uses names that the lesson has not defined"


@pytest.mark.parametrize("lesson", SETS)
def test_pasted_solutions_pass_and_open_the_payoffs(lesson, tmp_path):
    """In a real kernel, with only those of the lesson's cells that the exercises draw on."""
    kept, needed = [], set()
    for cell in reversed(code_cells(lesson)):
        for name, exercise in SETS[lesson].items():
            if isinstance(exercise, Function) and f"exercises.{name}.check(" in cell.source:
                given = re.sub(rf"exercises\.{name}\.check\(.*", "", cell.source)
                check = f"exercises.{name}.check({exercise.answer.__name__})"
                cell.source, cell.metadata.solved = f"{given}\n{exercise.code}\n{check}", True
        bound, read = names(cell.source)
        if "solved" in cell.metadata or ".payoff(" in cell.source or bound & needed:
            kept.insert(0, cell)
            needed = needed - bound | read
    notebook = nbformat.v4.new_notebook(cells=kept)
    NotebookClient(notebook, store_widget_state=False).execute(cwd=tmp_path)
    for cell in notebook.cells:
        if "solved" in cell.metadata:
            assert "✓ Right." in shown(cell), cell.source
        if ".payoff(" in cell.source:
            assert shown(cell) and "Once it passes" not in shown(cell), cell.source


@each()
def test_a_blank_is_not_tried_yet(lesson, exercise):
    feedback = exercise.grade(...)
    assert feedback.verdict == "blank" and "not tried yet" in repr(feedback)


@each()
def test_each_mistake_fails_with_its_own_message(lesson, exercise):
    mistakes = wrong_answers(exercise)
    assert mistakes, "list at least one mistake"
    for message, answer in mistakes.items():
        feedback = exercise.grade(answer)
        assert feedback.verdict == "wrong", message
        assert [one for one in mistakes if one in repr(feedback)] == [message]


@each()
def test_there_is_help(lesson, exercise):
    assert exercise.explanation.strip()
    assert exercise.hints or exercise.name.startswith("quiz_")
    if isinstance(exercise, Choice):
        assert len(set(exercise.reasons.values())) == len(exercise.reasons) >= 2


@each()
def test_it_has_one_cell_which_is_not_tried_yet(lesson, exercise):
    call = f"exercises.{exercise.name}.check("
    [cell] = [cell for cell in code_cells(lesson) if call in cell.source]
    assert is_exercise(cell)
    assert "not tried yet" in shown(cell)


@each()
def test_no_hint_or_solution_is_stored(lesson, exercise):
    stored = "\n".join(f"{cell.source}\n{shown(cell)}" for cell in cells(lesson))
    secrets = [*exercise.hints, exercise.explanation, *wrong_answers(exercise)]
    assert not [secret for secret in secrets if secret in stored]
    if isinstance(exercise, Function):
        body = ast.parse(exercise.code).body[-1].body
        statements = [ast.unparse(one) for one in body if not isinstance(one, ast.Expr)]
        for cell in code_cells(lesson):
            code = ast.unparse(ast.parse(TransformerManager().transform_cell(cell.source)))
            flat = "".join(code.split())
            assert not all("".join(one.split()) in flat for one in statements), cell.source


@pytest.mark.parametrize("lesson", SETS)
def test_the_stored_lesson_solves_nothing(lesson):
    for cell in code_cells(lesson):
        assert not re.search(r"^[^#\n]*exercises\.\w+\.(hint|solution)\(", cell.source, re.M)
        if is_exercise(cell) or ".payoff(" in cell.source:
            assert "not tried yet" in shown(cell), cell.source


@pytest.mark.parametrize("lesson", SETS)
def test_only_a_payoff_uses_an_answer(lesson):
    answers = set()
    for cell in code_cells(lesson):
        bound, read = names(cell.source)
        if is_exercise(cell):
            answers |= bound - {"exercises"}
        elif ".payoff(" not in cell.source:
            answers -= bound
            assert not read & answers, cell.source


@pytest.mark.parametrize("lesson", [one for one in LESSONS if int(LESSONS[one].name[:2]) in FEWEST])
def test_the_lesson_has_enough(lesson):
    number = int(LESSONS[lesson].name[:2])
    quiz = [one for name, one in SETS[lesson].items() if name.startswith("quiz_")]
    exercises = [one for one in SETS[lesson].values() if one not in quiz]
    assert len(exercises) >= FEWEST[number]
    if number in PART_ONE:
        assert len(quiz) >= 3
        assert {ByHand, Function} <= set(map(type, exercises))
        assert any(".payoff(" in cell.source for cell in code_cells(lesson))
