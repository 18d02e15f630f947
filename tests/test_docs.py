"""The manual's code and commands run as printed."""

import re
from pathlib import Path

import pytest

import massbench

ROOT = Path(__file__).parents[1]
DOCS = ROOT / "docs"


def blocks(path):
    return re.findall(r"^```(\w+)\n(.*?)^```", path.read_text("utf-8"), re.MULTILINE | re.DOTALL)


def follow(page, cli):
    """Save each block that starts with a file's name, and run the others. Returns the output."""
    outputs = []
    for language, text in blocks(DOCS / page):
        if named := re.match(r"# (\w+\.\w+)\n", text):
            Path(named[1]).write_text(text)
        elif language == "python":
            exec(text, {})
        elif language == "sh":
            for line in text.splitlines():
                result = cli(line.removeprefix("massbench "))
                assert result.status == 0, (line, result.err, result.out)
                outputs.append(result.out)
    return "\n".join(outputs)


def test_the_plugin_tutorial(cli):
    output = follow("plugins.md", cli)
    for row in ("drop +xgboost", "dz28 +parity ", "dz28 +RandomForest", "worst"):
        assert re.search(row, output), row


def test_the_three_guides(cli):
    massbench.predict(models="bskg1")[["Z", "N", "mass_excess"]].to_csv(
        "mine.dat", sep=" ", index=False
    )
    record = "sn150     150.000  50 100   0.0     0.000 mine\n" + "  1.00000E+0\n" * 3
    Path("winvne_v2.0.dat").write_text(f"\n010\nsn150\nsn150\n{record}")
    output = follow("guides.md", cli)
    assert re.search(r"mine +71 +1\.009", output)
    assert "with AME2020 estimates" in output
    for name in re.findall(
        r"--(?:out|bibtex|seams) (\S+)", (DOCS / "guides.md").read_text("utf-8")
    ):
        assert Path(name).stat().st_size > 40
    drawn = next(line for line in Path("samples.csv").read_text().splitlines() if "150Sn" in line)
    written = Path("winvn-1.dat").read_text().splitlines()[4][31:41]
    assert float(written) == pytest.approx(float(drawn.split(",")[5]), abs=5e-4)


def test_the_predictions_page(cli):
    assert "132Sn" in follow("predictions.md", cli)


def test_the_api_page(cli, capsys):
    follow("api.md", cli)
    assert "| table " in capsys.readouterr().out


def test_links_lead_somewhere():
    for page in [ROOT / "README.md", *DOCS.glob("*.md")]:
        for target, anchor in re.findall(
            r"\]\((?!http)([^)#]*)#?([^)]*)\)", page.read_text("utf-8")
        ):
            path = page.parent / target if target else page
            assert path.exists(), (page, target)
            if anchor:
                headings = re.findall(r"^#+ (.*)", path.read_text("utf-8"), re.MULTILINE)
                assert anchor in [
                    re.sub(r"[^\w -]", "", h).lower().replace(" ", "-") for h in headings
                ]
