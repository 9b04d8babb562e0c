"""The docs' programs run, their commands are understood, and their links lead somewhere."""

import re
import runpy
import shlex
import types
from pathlib import Path

import pytest

from arithjax import cli as command_line
from arithjax.commands import runs
from arithjax.commands.config_flags import find_config, load_config
from arithjax.data import sources
from arithjax.experiments.run import checked_settings
from tests.experiments.small import small_config, splits_of

ROOT = Path(__file__).parent.parent
PAGES = [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))]


def blocks(page, languages="python|bash"):
    text = (ROOT / "docs" / f"{page}.md").read_text(encoding="utf-8")
    return re.findall(rf"^```({languages})\n(.*?)^```", text, re.DOTALL | re.MULTILINE)


def follow(steps, cli, capsys):
    """Run each block in turn, and return all that they print."""
    printed = []
    for language, code in steps:
        if language == "python":
            Path("example.py").write_text(code, encoding="utf-8")
            runpy.run_path("example.py")
            printed.append(capsys.readouterr().out)
        for line in code.splitlines() if language == "bash" else ():
            status, output, messages = cli(*shlex.split(line)[1:])
            assert status == 0, messages
            printed.append(output)
    return "".join(printed)


@pytest.fixture(autouse=True)
def empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def test_the_tutorial(cli, capsys):
    printed = follow(blocks("tutorial"), cli, capsys)
    assert '"[0,0,1,-1,0]",infinite,' in printed and "['infinite']" in printed
    assert Path("runs/points/report.html").exists() and Path("murmuration.png").exists()


def test_the_library(cli, capsys):
    assert follow(blocks("library"), cli, capsys).endswith("[2]\n")


def test_the_series_and_the_ranks(cli, capsys):
    pages = ("qseries", "series", "identify", "equation", "rank", "analytic")
    assert follow([step for page in pages for step in blocks(page, "python")], cli, capsys)


def test_a_new_source_and_a_new_model(cli, capsys, monkeypatch):
    (_, source), (_, model), commands = blocks("extending")
    Path("mordell.py").write_text(source, encoding="utf-8")
    mordell = types.SimpleNamespace(**runpy.run_path("mordell.py"))
    monkeypatch.setitem(sources.SOURCES, "mordell", sources.Source(mordell.curves, ""))
    config = small_config("supervised", data="mordell:bound=99", target="root_number")
    assert sum(map(len, splits_of(config).values())) == 198
    Path("mine.py").write_text(model, encoding="utf-8")
    assert "\n37a1,1," in follow([commands], cli, capsys)


@pytest.mark.parametrize(("library", "index"), [("grain", 0), ("torch", 1)])
def test_the_data_loaders(cli, python, library, index, tmp_path):
    pytest.importorskip(library)
    assert cli("build-dataset", "twist_fields/quick", "--data-dir", "data")[0] == 0
    program = f"import os; os.chdir({str(tmp_path)!r})\n{blocks('datasets')[index][1]}"
    output, messages = python("-c", program).communicate()
    assert "32, 32" in output, messages


def test_the_process_pool(python, tmp_path):
    (tmp_path / "pool.py").write_text(blocks("runs")[0][1], encoding="utf-8")
    output, messages = python(tmp_path / "pool.py").communicate()
    assert output.startswith("[[-2, -3, -2, -1, -5], ["), messages  # 37a


def commands_to_run():
    """Those that are too long to carry out here, apart from patterns with a word in capitals."""
    text = "\n".join(page.read_text(encoding="utf-8") for page in PAGES).replace("\\\n", " ")
    found = re.findall(
        r"(?:arithjax run|python launch\.py) ((?:(?!  )[^`\n#|])+)",
        text.replace("    --", "--").replace("  --", " --"),
    )
    return sorted(
        {c.strip() for c in found if not re.search(r"\b[A-Z]+\b|…|\$|mine\.py|\.csv|source_run", c)}
    )


@pytest.mark.parametrize("command", commands_to_run())
def test_each_command_names_a_config_that_passes_its_checks(command, monkeypatch):
    checked = []

    def check(args):
        checked.append(
            checked_settings(load_config(*find_config(args.name or args.config), args.overrides))
        )

    monkeypatch.chdir(ROOT)
    monkeypatch.setattr(runs, "run", check)
    assert command_line.main(["run", *shlex.split(command)]) == 0 and checked


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.stem)
def test_each_link_leads_to_a_page_and_a_heading(page):
    for path, anchor in re.findall(r"\]\((?!https)([^)#]*)#?([^)]*)\)", page.read_text("utf-8")):
        headings = re.findall(
            r"^#+ (.*)", (page.parent / path if path else page).read_text("utf-8"), re.M
        )
        slugs = [re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings]
        assert not anchor or anchor in slugs, (path, anchor)
