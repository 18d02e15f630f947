"""The report in Chromium. All tests share one page, and each sets the controls that it needs."""

import re
import shutil

import numpy as np
import pandas as pd
import pytest

import massbench

pytestmark = pytest.mark.slow

NAMES = ["<script>alert(1)</script>", "<img src=x onerror=alert(2)>", "</script><b>&amp;%{x}"]
QUIET = [
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
    "--disable-quic",
    "--no-first-run",
]
DESKTOP, PHONE = {"width": 1200, "height": 900}, {"width": 390, "height": 800}
S4N = massbench.Observable("s4n", {(0, 0): 1, (0, -4): -1}, label="<i>S4n")
WORST = massbench.Metric("worst", lambda errors: abs(errors.error).max(), header="the worst")
NEW = pd.DataFrame({"nuclide": ["137Sn"], "mass_excess": [-50.2], "sigma": [0.12]})


class Shift:
    """A quick learner whose errors are correlated."""

    def predict(self, z, n):
        return 0.001 * n

    def sigma(self, z, n):
        return 0.01 * z

    def covariance(self, z1, n1, z2, n2):
        return 1e-4 * z1 * z2 * np.exp(-np.hypot(z1 - z2, n1 - n2) / 5)


SHIFT = massbench.Learner("shift", lambda data, context: Shift())


@pytest.fixture(scope="module")
def written(tmp_path_factory):
    path = tmp_path_factory.mktemp("report") / "report.html"
    masses = massbench.predict(models="hfb26")[["Z", "N", "mass_excess"]]
    tables = [massbench.table(masses, name, reference=name) for name in NAMES]
    alone = massbench.table(masses, "alone")
    tables.append(massbench.Model(**vars(alone) | {"takes_learners": False}))
    options = {"tables": tables, "observables": S4N, "metrics": WORST, "new": NEW, "jobs": 1}
    return path, massbench.report(path, ["dz28", "bw2", "dd-pc1"], ["none", SHIFT], **options)


@pytest.fixture(scope="module")
def opened(written):
    """The page, which can reach no host, and a list of its errors, dialogs and requests."""
    playwright = pytest.importorskip("playwright.sync_api")
    if not (chromium := shutil.which("chromium")):
        pytest.skip("needs chromium")
    address, faults = written[0].as_uri(), []

    def only_the_file(route):
        if route.request.url == address:
            return route.continue_()
        faults.append(route.request.url)
        return route.abort()

    with playwright.sync_playwright() as driver:
        browser = driver.chromium.launch(executable_path=chromium, args=QUIET)
        page = browser.new_page(viewport=DESKTOP, permissions=["clipboard-read", "clipboard-write"])
        page.on("console", lambda message: message.type == "error" and faults.append(message.text))
        page.on("pageerror", lambda error: faults.append(error))
        page.on("dialog", lambda dialog: (faults.append(dialog.message), dialog.dismiss()))
        page.route("**/*", only_the_file)
        page.goto(address)
        page.wait_for_selector("body[data-ready]")
        yield page, faults


@pytest.fixture
def page(opened):
    page, faults = opened
    yield page
    page.set_viewport_size(DESKTOP)
    found, faults[:] = faults[:], []
    assert not found


def wait_for_title(page, plot, text):
    page.wait_for_function(
        f"text => document.querySelector('#{plot} .gtitle').textContent === text", arg=text
    )


def show(page, model, learner="none", quantity="s2n", nuclide="132Sn"):
    page.select_option("#model", model)
    page.select_option("#learner", learner)
    wait_for_title(page, "chart", model if learner == "none" else f"{model} + {learner}")
    for name, value in {"quantity": quantity, "direction": "isotopes"}.items():
        if page.input_value(f"#{name}") != value:
            page.select_option(f"#{name}", value)
    page.fill("#nuclide", nuclide)
    page.press("#nuclide", "Enter")
    page.dispatch_event("#nuclide", "change")


def zoom_to(page, z, n):
    """The chart's area, with this nuclide at its centre."""
    ranges = {"xaxis.range": [n - 9, n + 9], "yaxis.range": [z - 5, z + 5]}
    page.evaluate("ranges => Plotly.relayout('chart', ranges).then(() => null)", ranges)
    return page.locator("#chart .nsewdrag")


def chain_points(page, name, panel="y"):
    traces = page.evaluate("chain.data")
    (trace,) = (t for t in traces if t.get("name") == name and t.get("yaxis", "y") == panel)
    return {x: y for x, y in zip(trace["x"], trace["y"], strict=True) if y is not None}


def test_it_opens_with_the_answer_as_a_picture(page, written):
    best = written[1].query("benchmark == 'rms'").head(10)
    picture = page.locator("#boards .plot").first
    page.evaluate("scrollTo(0, 0)")
    box = picture.bounding_box()
    assert box["y"] + box["height"] < DESKTOP["height"]
    assert not page.locator("#boards table").first.is_visible()
    traces = picture.evaluate("node => node.data")
    drawn = sorted(point for trace in traces for point in zip(trace["y"], trace["x"], strict=True))
    assert [rms for _, rms in drawn] == best.rms_scored.tolist()


def test_a_board_sorts_and_is_searched_and_keeps_its_names_in_view(page, written):
    article = page.locator("#boards article").first
    article.locator("summary").click()
    table, rows = article.locator("table"), written[1].query("benchmark == 'rms' and n_scored")
    headers = table.locator("th").all_text_contents()
    assert "<i>S4n" in headers
    column = table.locator(f"td:nth-child({headers.index('the worst') + 1})")
    figures = [f"{worst:.3f}" for worst in rows.worst]
    assert column.all_text_contents() == figures
    for descending in (False, True):
        table.get_by_role("button", name="the worst").click()
        assert column.all_text_contents() == sorted(figures, key=float, reverse=descending)

    article.get_by_role("searchbox").fill("shift DZ")
    name = table.locator("tr:visible td:nth-child(2)")
    assert name.all_text_contents() == ["dz28 + shift"]
    frame = article.locator(".scroll")
    assert frame.evaluate("node => (node.scrollLeft = 9999, node.scrollLeft)") > 200
    assert name.bounding_box()["x"] == pytest.approx(frame.bounding_box()["x"], abs=2)
    article.locator("summary").click()


@pytest.mark.parametrize("nuclide", ["160Sn", "16O", "41Sc"])
def test_every_value_and_error_is_what_predict_gives(page, nuclide):
    show(page, "dz28", "shift", nuclide=nuclide)
    names = page.locator("#quantity option").evaluate_all("all => all.map(o => o.value)")
    assert {"d2n", "dvpn", "mde", "s4n"} < set(names)
    more = [*names[2:-1], S4N]
    row = massbench.predict(nuclide, "dz28", learner=SHIFT, observables=more).iloc[0]
    lines = page.locator("#values tbody tr").evaluate_all(
        "all => all.map(line => [line.cells[1].textContent, line.cells[2].textContent])"
    )
    for name, cells in zip(names, lines, strict=True):
        sigma = "sigma" if name in names[:2] else f"{name}_sigma"
        for prefix, cell in zip(("", "measured_"), cells, strict=True):
            shown = [float(part) for part in cell.replace("<0.001", "0").split(" ± ") if part]
            expected = [x for x in (row[prefix + name], row[prefix + sigma]) if np.isfinite(x)]
            assert shown == pytest.approx(expected, abs=5.5e-4), prefix + name


def test_hovering_gives_the_error_and_clicking_marks_the_nuclide(page):
    show(page, "dz28", "shift")
    area = zoom_to(page, 50, 110)
    area.hover(force=True)
    row = massbench.predict("160Sn", "dz28", learner=SHIFT).iloc[0]
    hover = f"160Sn (Z = 50, N = 110)S2n: {row.s2n:.3f} ± {row.s2n_sigma:.3f} MeV"
    assert page.locator("#chart .hovertext").text_content() == hover
    zoom_to(page, 82, 126).click(force=True)
    wait_for_title(page, "chain", "Pb isotopes (Z = 82)")
    assert page.input_value("#nuclide") == "208Pb"
    assert page.evaluate("[chart.data.at(-1).y, chart.data.at(-1).x]") == [[82], [126]]
    page.select_option("#direction", "isotones")
    wait_for_title(page, "chain", "N = 126 isotones")


def test_a_nuclide_can_be_typed(page):
    for typed, name in {"sn-160": "160Sn", "¹³⁷I": "137I", "14n": "14N", "Pb": "197Pb"}.items():
        show(page, "dz28", nuclide=typed)
        assert page.locator("#values caption").text_content().startswith(f"{name} (")
    show(page, "dz28", nuclide="500Xx")
    assert 'no nuclide "500Xx"' in page.text_content("#nuclide-message")


def test_the_zoom_and_the_learner_outlast_other_choices(page):
    show(page, "dz28", "shift")
    zoom_to(page, 50, 82)
    for model, title in (("alone", "alone"), ("dd-pc1", "dd-pc1 + shift")):
        page.select_option("#model", model)
        wait_for_title(page, "chart", title)
    page.select_option("#quantity", "d2n")
    assert page.evaluate("chart.layout.xaxis.range") == [73, 91]
    assert page.evaluate("chart.layout.yaxis.range") == [45, 55]


def test_a_band_stops_at_a_gap_and_every_measurement_is_shown(page):
    show(page, "dd-pc1", "shift", "mass_excess")
    band = page.evaluate("chain.data.find(trace => trace.fill && trace.yaxis)")
    corners = np.array([band["x"], band["y"]], float).T
    for shape in np.split(corners, np.flatnonzero(np.isnan(corners[:, 0])) + 1)[:-1]:
        assert np.ptp(shape[:-1, 0]) < 1
        assert set(shape[:-1, 1]) == {-0.5, 0.5}
    tin = massbench.measurements().query("Z == 50 and not estimated").set_index("N").mass_excess
    assert len(tin) == 35
    assert chain_points(page, "AME2020, measured") == pytest.approx(tin.to_dict(), abs=1e-5)
    row = massbench.predict("132Sn", "dd-pc1", learner=SHIFT).iloc[0]
    residual = chain_points(page, "AME2020, measured", "y2")[82]
    assert residual == pytest.approx(row.measured_mass_excess - row.mass_excess, abs=2e-5)


def test_a_chain_that_the_model_lacks_says_so(page):
    show(page, "dd-pc1", nuclide="In")
    assert page.text_content("#chain-message").startswith("dd-pc1 has no S2n for the In isotopes")
    assert len(chain_points(page, "AME2020, measured")) > 30
    show(page, "dz28", nuclide="In")
    assert page.text_content("#chain-message") == ""


def test_the_users_measurements_are_on_the_chain(page):
    show(page, "dz28", quantity="mass_excess", nuclide="137Sn")
    assert chain_points(page, "the given DataFrame, not trained on") == {87: -50.2}
    assert page.locator("#values tr.chosen td").last.text_content() == "-50.200 ± 0.120 ★"


def test_curves_are_found_by_search_and_the_saved_picture_names_them(page, written):
    page.select_option("#test", "distance")
    page.select_option("#group", "distance")
    page.click("#untick")
    for words in ("bw2 shift", "dz28 shift"):
        page.fill("#find", words)
        page.locator("#rows label:visible input").check()
    page.fill("#find", "")
    traces = page.evaluate("curves.data")
    far = written[1].query("benchmark == 'distance' and learner == 'shift'").set_index("model")
    for trace, model in zip(traces, ("dz28", "bw2"), strict=True):
        assert trace["y"] == pytest.approx([s["rms"] for s in far.by_distance[model]], abs=1e-5)
    assert traces[0]["line"]["color"] != traces[1]["line"]["color"]
    picture = page.evaluate("Plotly.toImage('curves', {format: 'svg', imageDataOnly: true})")
    assert re.findall(r">([^<>]*) \(n = ", picture) == ["dz28 + shift", "bw2 + shift"]

    page.select_option("#group", "parity")
    bands = far.by["dz28"]["parity"]
    assert page.evaluate("curves.data[0].x") == [band["label"] for band in bands]
    assert page.evaluate("curves.data[0].y") == pytest.approx([b["rms"] for b in bands], abs=1e-5)


def test_on_a_phone_plots_fill_the_width_and_no_box_hides_the_chart(page):
    show(page, "dz28")
    page.set_viewport_size(PHONE)
    page.wait_for_function("() => chart.data[0].hoverinfo === 'none'")
    page.wait_for_function("() => document.documentElement.scrollWidth <= 390")
    for plot in ("#chart", "#chain", "#curves"):
        box = page.locator(f"{plot} .nsewdrag").first.bounding_box()
        assert box["width"] > 290, plot
        assert box["height"] > 180, plot
    assert page.locator("#boards .nsewdrag").first.bounding_box()["width"] > 170
    zoom_to(page, 82, 126).hover(force=True)
    assert page.locator("#values caption").text_content().startswith("208Pb")
    assert page.locator("#chart .hovertext").count() == 0


def test_the_bibtex_is_copied(page, written):
    page.click("#copy")
    page.wait_for_function("() => copied.textContent === 'Copied.'")
    copied = page.evaluate("navigator.clipboard.readText()")
    assert copied.strip() == massbench.citations(written[1]).strip()


def test_names_stay_text(page):
    for name in NAMES:
        assert name in page.locator("#boards td").all_text_contents()
        assert name in page.locator("#references dd").all_text_contents()
        assert name in page.locator("#rows label").all_text_contents()
        show(page, name, quantity="s4n")
        assert name in page.locator("#chain .legendtext").all_text_contents()
        assert page.text_content("#chain .ytitle") == "<i>S4n (MeV)"
    assert page.locator("img, main b, main i, main script").count() == 0
