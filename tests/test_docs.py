import re
from pathlib import Path

import pytest

import dateline
from dateline.cli import COMMANDS, build_parser
from jobs.pipeline.arguments import JOBS
from tools.table_docs import PAGE, table_docs

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", *sorted(ROOT.glob("docs/**/*.md"))]
MANUAL = "\n".join(page.read_text(encoding="utf-8") for page in PAGES)
COMMANDS_PAGE = (ROOT / "docs/reference/commands.md").read_text(encoding="utf-8")
PYTHON_PAGE = (ROOT / "docs/reference/python.md").read_text(encoding="utf-8")


def test_the_table_docs_are_current():
    assert PAGE.read_text(encoding="utf-8") == table_docs(), "run: python -m tools.table_docs"


@pytest.mark.parametrize("command", [*JOBS, *COMMANDS])
def test_every_command_and_flag_is_documented(command, capsys):
    assert f"`dateline {command}" in COMMANDS_PAGE
    with pytest.raises(SystemExit):
        build_parser(command).parse_args([command, "--help"])
    flags = set(re.findall(r"^ +(--[a-z-]+)", capsys.readouterr().out, re.MULTILINE))
    assert [flag for flag in flags if flag not in MANUAL] == []


def test_the_python_api_is_listed_and_its_example_runs():
    assert [name for name in dateline.__all__ if f"| `{name}` |" not in PYTHON_PAGE] == []
    without_spark = re.findall(r"```python\n(.*?)```", PYTHON_PAGE, re.DOTALL)[0]
    exec(without_spark, {})


@pytest.mark.parametrize("page", [*PAGES, ROOT / "CHANGELOG.md"], ids=lambda page: page.name)
def test_links_lead_somewhere_and_the_readme_leads_to_each_page(page):
    targets = re.findall(r"\]\((?!https?:)([^)#]+)", page.read_text(encoding="utf-8"))
    assert [target for target in targets if not (page.parent / target).exists()] == []
    readme = PAGES[0].read_text(encoding="utf-8")
    assert page == PAGES[0] or page.relative_to(ROOT).as_posix() in readme


@pytest.mark.parametrize("page", [*PAGES, ROOT / "CHANGELOG.md"], ids=lambda page: page.name)
def test_links_to_headings_find_them(page):
    for file, anchor in re.findall(r"\]\((?!https?:)([^)#]*)#([^)]+)", page.read_text("utf-8")):
        target = page.parent / file if file else page
        headings = re.findall(r"^#+ (.+)", target.read_text("utf-8"), re.MULTILINE)
        assert anchor in [re.sub(r"[^\w -]", "", h).lower().replace(" ", "-") for h in headings]


def test_the_scripts_that_the_manual_names_exist():
    modules = re.findall(r"python -m ((?:benchmarks|tools|examples)[\w.]+)", MANUAL)
    assert modules
    assert [name for name in modules if not (ROOT / f"{name.replace('.', '/')}.py").exists()] == []
