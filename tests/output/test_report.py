import json
import re
import shutil

import pytest

import massbench

NAMES = ["<script>alert(1)</script>", "<img src=x onerror=alert(2)>", "</script><b>&amp;%{x}"]
PLUGIN = """
import massbench

def fail(train, context):
    raise OSError(f"cannot read {__file__}")

def fail_on_all_data(train, context):
    assert len(train) < 2457, "too many"
    return lambda z, n: 8.0 * (z + n)

@massbench.hookimpl
def massbench_models():
    return [massbench.Model("broken", fail), massbench.Model("fussy", fail_on_all_data)]
"""
QUIET = [
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
    "--disable-quic",
    "--no-first-run",
]


class Shift:
    def predict(self, z, n):
        return 0.001 * n

    def sigma(self, z, n):
        return 0.01 * z


SHIFT = massbench.Learner("shift", lambda data, context: Shift())


def content(path):
    return json.loads(
        re.search('type="application/json">(.*?)</script>', path.read_text("utf-8"))[1]
    )


@pytest.fixture(scope="module")
def written(tmp_path_factory):
    path = tmp_path_factory.mktemp("report") / "report.html"
    masses = massbench.predict(models="hfb26")[["Z", "N", "mass_excess"]]
    tables = [massbench.table(masses, name, reference=name) for name in NAMES]
    board = massbench.report(path, "dz28", ["none", SHIFT], tables=tables, jobs=1)
    return path, board


@pytest.fixture(scope="module")
def browser():
    playwright = pytest.importorskip("playwright.sync_api")
    if not (chromium := shutil.which("chromium")):
        pytest.skip("needs chromium")
    with playwright.sync_playwright() as driver:
        yield driver.chromium.launch(executable_path=chromium, args=QUIET)


@pytest.fixture
def visit(browser):
    """Opens a page that can reach no host. Any error, dialog or request fails the test."""
    page, faults = browser.new_page(viewport={"width": 1200, "height": 900}), []
    page.on("console", lambda message: message.type == "error" and faults.append(message.text))
    page.on("pageerror", faults.append)
    page.on("dialog", lambda dialog: (faults.append(dialog.message), dialog.dismiss()))

    def open_file(path):
        def only_the_file(route):
            if route.request.url == path.as_uri():
                return route.continue_()
            faults.append(route.request.url)
            return route.abort()

        page.route("**/*", only_the_file)
        page.goto(path.as_uri())
        page.wait_for_selector("body[data-ready]")
        return page

    yield open_file
    page.close()
    assert not faults


def wait_for_title(page, plot, text):
    title = f"document.querySelector('#{plot} .gtitle')"
    page.wait_for_function(f"text => {title}.textContent === text", arg=text)


def zoom_to(page, z, n):
    """The chart's area, with this nuclide at its centre."""
    ranges = {"xaxis.range": [n - 9, n + 9], "yaxis.range": [z - 5, z + 5]}
    page.evaluate("ranges => Plotly.relayout('chart', ranges).then(() => null)", ranges)
    return page.locator("#chart .nsewdrag")


def test_the_controls_work_and_show_what_predict_gives(visit, written):
    path, board = written
    page = visit(path)
    table = page.locator("#boards table").first
    figures = [f"{rms:.3f}" for rms in board.query("benchmark == 'rms'").rms_scored]
    column = table.locator("td:nth-child(5)")
    assert column.all_text_contents() == figures
    for descending in (False, True):
        table.get_by_role("button", name=re.compile("^rms")).click()
        assert column.all_text_contents() == sorted(figures, key=float, reverse=descending)

    page.select_option("#model", "dz28")
    page.select_option("#learner", "shift")
    wait_for_title(page, "chart", "dz28 + shift")
    area = zoom_to(page, 82, 126)
    area.hover(force=True)
    hover = page.locator("#chart .hovertext").text_content()
    row = massbench.predict("208Pb", "dz28", learner=SHIFT).iloc[0]
    assert hover.startswith(f"208Pb (Z = 82, N = 126)Mass excess: {row.mass_excess:.3f} ± 0.820")
    for label, name in {
        "Measured mass excess": "measured_mass_excess",
        "S2n": "s2n",
        "Qα": "qalpha",
        "Qβ−": "qbeta",
    }.items():
        assert float(re.search(f"{label}: (\\S+)", hover)[1]) == pytest.approx(row[name], abs=6e-4)

    area.click(force=True)
    wait_for_title(page, "chain", "Pb isotopes (Z = 82)")
    page.select_option("#direction", "n")
    wait_for_title(page, "chain", "N = 126 isotones")
    page.select_option("#quantity", "residual")
    page.wait_for_function("() => document.getElementById('chain').data.length === 4")
    residual = row.measured_mass_excess - row.mass_excess
    assert page.evaluate("chart.data[0].z[82][126]") == pytest.approx(residual, abs=2e-5)
    points = page.evaluate("chain.data.at(-1)")
    shown = {z: y for z, y in zip(points["x"], points["y"], strict=True) if y is not None}
    assert set(shown) == set(massbench.measurements().query("N == 126 and not estimated").Z)
    assert shown[82] == pytest.approx(residual, abs=2e-5)

    steps = board.query("benchmark == 'distance'").by_distance.iloc[0]
    curve = page.evaluate("document.querySelector('#curves .plot').data[0].y")
    assert curve == [step["rms"] for step in steps]
    assert "Duflo and Zuker" in page.locator("#references").text_content()


def test_names_stay_text(visit, written):
    page = visit(written[0])
    for name in NAMES:
        assert name in page.locator("#boards td").all_text_contents()
        assert name in page.locator("#references dd").all_text_contents()
        legend = page.locator("#curves .legendtext").all_text_contents()
        assert any(text.startswith(f"{name} (n = ") for text in legend)
        page.select_option("#model", name)
        page.select_option("#learner", "none")
        wait_for_title(page, "chart", name)
        assert name in page.locator("#chain .legendtext").all_text_contents()
    assert page.locator("img, main b, main script").count() == 0


def test_a_failing_plugin_costs_only_its_rows_and_shows_no_path(cli, tmp_path):
    folder = tmp_path / "my own plugins"
    folder.mkdir()
    (folder / "mine.py").write_text(PLUGIN)
    (folder / "new.csv").write_text("nuclide,mass_excess,sigma\n137Sn,-50.2,0.12\n")
    done = cli(
        "report --out r.html --model bw2 --model broken --model fussy --learner none "
        "--benchmark rms --jobs 1",
        *("--plugin", folder / "mine.py", "--split", f"2016:{folder / 'new.csv'}"),
    )
    assert (done.status, done.out) == (1, "")
    page = content(tmp_path / "r.html")
    assert [row[1][0] for row in page["boards"][0]["rows"]] == ["bw2", "fussy"]
    assert [chart["name"] for chart in page["charts"]] == ["bw2"]
    assert page["problems"] == [
        "broken with none: OSError: cannot read mine.py (mine.py, line 5)",
        "chart of fussy: AssertionError: too many (mine.py, line 8)",
    ]
    assert page["settings"]["split"] == "2016:new.csv"
    assert tmp_path.name not in (tmp_path / "r.html").read_text("utf-8")


def test_the_path_is_checked_before_anything_is_computed(cli, tmp_path):
    (tmp_path / "mine.html").write_text("mine")
    for out, said in (("mine.html", "--force"), ("r.pdf", "must end in .html")):
        done = cli(f"report --model nothing --out {out}")
        assert done.status == 2
        assert said in done.err
    assert (tmp_path / "mine.html").read_text() == "mine"
