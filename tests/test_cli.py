from pathlib import Path

import pytest

from course_utils import cli, commands


@pytest.mark.parametrize(
    ("arguments", "command", "rest"),
    [
        ([], "lab", []),
        (["--port", "9999", "--no-browser"], "lab", ["--port", "9999", "--no-browser"]),
        (["--originals", "--debug"], "lab", ["--debug"]),
        (["test", "-k", "two words", "tests"], "test", ["-k", "two words", "tests"]),
    ],
)
def test_other_arguments_are_passed_on(arguments, command, rest):
    options = cli.parse(arguments)
    assert (options.command, options.rest) == (command, rest)


@pytest.mark.parametrize("arguments", [["tset"], ["copy"], ["copy", "here", "--force"]])
def test_a_mistyped_command_gets_the_usage(arguments, capsys):
    with pytest.raises(SystemExit):
        cli.parse(arguments)
    assert "usage: tree-course" in capsys.readouterr().err


def test_git_ignores_the_learners_copies():
    ignored = (Path(__file__).parents[1] / ".gitignore").read_text().splitlines()
    assert f"/{cli.parse([]).folder.relative_to(commands.checkout())}/" in ignored


def test_a_failure_is_one_line_with_its_cause(tmp_path, monkeypatch):
    (tmp_path / "taken").touch()
    with pytest.raises(SystemExit, match="tree-course: .*exists.*taken"):
        cli.main(["copy", str(tmp_path / "taken")])
    monkeypatch.setattr(commands, "CHECKOUT", None)
    with pytest.raises(SystemExit, match="needs a clone"):
        cli.main(["book"])
