"""The manual's code and commands run as printed, and every public name explains itself.

`MASSBENCH_REDRAW=1` puts the pictures that the pages draw into docs/images.
"""

import dataclasses
import doctest
import inspect
import os
import re
import shlex
import shutil
from pathlib import Path

import pytest

import massbench

ROOT = Path(__file__).parents[1]
DOCS = ROOT / "docs"
PAGES = sorted([*ROOT.glob("*.md"), *DOCS.rglob("*.md")])
PUBLIC = {name: getattr(massbench, name) for name in massbench.__all__}
DOCUMENTED = [n for n, item in PUBLIC.items() if inspect.isfunction(item) or inspect.isclass(item)]


def blocks(page):
    return re.findall(r"^```(\w+)\n(.*?)^```", page.read_text("utf-8"), re.MULTILINE | re.DOTALL)


def name_of(page):
    return page.relative_to(ROOT).as_posix()


def follow(page, cli):
    """Save each block that starts with a file's name, and run the others."""
    session = {"__name__": "__main__"}
    for language, text in blocks(page):
        if named := re.match(r"# ([\w-]+\.\w+)\n", text):
            Path(named[1]).write_text(text, "utf-8")
        elif language == "python":
            exec(text, session)
        elif language == "sh":
            for line in text.replace("\\\n", " ").splitlines():
                words, target = shlex.split(line, comments=True), None
                if words[-2:-1] == [">"]:
                    *words, _, target = words
                assert words[0] == "massbench", f"put {line!r} in a console block"
                result = cli("", *words[1:])
                assert result.status == 0, (line, result.err, result.out)
                if target:
                    Path(target).write_text(result.out, "utf-8")


@pytest.mark.slow
@pytest.mark.parametrize(
    "page", [p for p in PAGES if {"sh", "python"} & dict(blocks(p)).keys()], ids=name_of
)
def test_a_page_runs_as_printed(page, cli):
    follow(page, cli)
    for picture in re.findall(r"images/([\w-]+\.png)", page.read_text("utf-8")):
        drawn = list(Path().rglob(picture))
        assert drawn, f"no command of the page draws {picture}"
        if os.environ.get("MASSBENCH_REDRAW"):
            shutil.copy(drawn[0], DOCS / "images" / picture)


@pytest.mark.parametrize("page", PAGES, ids=name_of)
def test_links_lead_somewhere(page):
    for target, anchor in re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)\)", page.read_text("utf-8")):
        path = page.parent / target if target else page
        assert path.exists(), target
        if anchor:
            headings = re.findall(r"^#+ (.*)", path.read_text("utf-8"), re.MULTILINE)
            assert anchor in [re.sub(r"[^\w -]", "", h).lower().replace(" ", "-") for h in headings]


@pytest.mark.parametrize("name", DOCUMENTED)
def test_a_docstring_explains_each_parameter(name):
    item = PUBLIC[name]
    assert item.__doc__
    if dataclasses.is_dataclass(item):
        wanted = [n for n in inspect.get_annotations(item) if not n.startswith("_")]
    else:
        wanted = list(inspect.signature(item).parameters) if inspect.isfunction(item) else []
    # In numpydoc, a line at the margin names what the indented lines below it explain.
    entries = re.findall(r"^([\w*, \\]+?)(?: : .*)?\n    \S", inspect.getdoc(item), re.MULTILINE)
    assert set(wanted) <= set(re.findall(r"\w+", " ".join(entries)))


def test_the_reference_names_what_has_no_docstring():
    page = (DOCS / "reference" / "api.md").read_text("utf-8")
    assert PUBLIC.keys() - DOCUMENTED <= set(re.findall(r"`(\w+)`", page))


@pytest.mark.slow
@pytest.mark.parametrize("name", [n for n in DOCUMENTED if ">>>" in (PUBLIC[n].__doc__ or "")])
def test_a_docstring_s_example_runs(name, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    runner = doctest.DocTestRunner(optionflags=doctest.NORMALIZE_WHITESPACE | doctest.ELLIPSIS)
    for example in doctest.DocTestFinder().find(PUBLIC[name], name, globs={}):
        assert not runner.run(example).failed
