"""A table reads back whole in any supported form, and the advice of a refusal works."""

import gzip
import re
import shlex
from importlib.resources import files

import numpy as np
import pandas as pd
import pytest
from hypothesis import Phase, given, settings
from hypothesis import strategies as st

from massbench import InputError
from massbench.data.reading import Layout, read_masses
from massbench.options import split_file_options
from massbench.physics.energies import ATOMIC_MASS_UNIT, to_mass_excess
from massbench.physics.nuclides import element_symbol, nuclide_name

HFB = read_masses(files("massbench_tables") / "data" / "hfb26.txt").masses
ROWS = st.lists(st.integers(0, len(HFB) - 1), min_size=5, max_size=30, unique=True)
SEEDED = settings(
    phases=[Phase.generate], derandomize=True, database=None, deadline=None, max_examples=80
)


@pytest.fixture(scope="module")
def path(tmp_path_factory):
    return tmp_path_factory.mktemp("tables") / "my table"


def one(draw, *choices):
    return choices[draw(st.integers(0, len(choices) - 1))]


def identity_columns(draw, z, n):
    symbols = list(map(element_symbol, z))
    return one(
        draw,
        {"Z": z, "N": n},
        {"Z": z, "A": z + n},
        {"N": n, "Z": z, "A": z + n, "El": symbols},
        {"Element": symbols, "A": z + n},
        {"Nuclide": list(map(nuclide_name, z, n))},
        {"Isotope": [f"{symbol}-{a}" for symbol, a in zip(symbols, z + n, strict=True)]},
    )


def value_columns(draw, z, n, binding, sigma):
    """The masses as some quantity in some unit, and their uncertainties if there are any."""
    excess, a = to_mass_excess(z, n, binding), z + n
    name, values, errors = one(
        draw,
        (one(draw, "M", "ME", "Mass excess", "mass_excess"), excess, sigma),
        (one(draw, "BE", "Binding energy", "Ebind"), one(draw, 1, -1) * binding, sigma),
        (one(draw, "B/A", "binding_per_nucleon"), binding / a, sigma / a),
        (one(draw, "Atomic mass", "mass"), a * ATOMIC_MASS_UNIT + excess, sigma),
    )
    units = [("MeV", 1), ("keV", 1e3)] + [("u", 1 / ATOMIC_MASS_UNIT)] * int(values.min() > 9000)
    unit, factor = one(draw, *units)
    name += one(draw, "", f" ({unit})", f"[{unit}]", f"_{unit}")
    form, exponent = one(draw, "{:.11f}", "{:+.11f}", "{:.14E}"), one(draw, "E", "D")
    cells, errors = (
        [form.format(each * factor).replace("E", exponent) for each in column]
        for column in (values, errors)
    )
    if not sigma.any():
        return {name: cells}
    together = [f"{cell}±{error.lstrip('+')}" for cell, error in zip(cells, errors, strict=True)]
    return one(draw, {name: together}, {name: cells, one(draw, "err", "sigma"): errors})


def write(draw, path, columns):
    frame = pd.DataFrame(columns)
    form = one(draw, "text", "text", "text", "gzip", "json", "json lines", "xlsx", "frame")
    if form == "frame":
        return frame
    if form.startswith("json"):
        frame.to_json(path, orient="records", lines=form == "json lines")
    elif form == "xlsx":
        with path.open("wb") as file:
            frame.to_excel(file, startrow=one(draw, 0, 2), index=one(draw, False, True))
    else:
        text = as_text(draw, frame)
        path.write_bytes(gzip.compress(text) if form == "gzip" else text)
    return path


def as_text(draw, frame):
    separator = one(draw, ",", ", ", ";", "\t", " ", "   ", " | ")
    lines = [separator.join(row) for row in frame.astype(str).to_numpy().tolist()]
    if "," not in separator and draw(st.booleans()):
        lines = [line.replace(".", ",") for line in lines]
    lines.insert(draw(st.integers(0, 5)), one(draw, "", "  ", "# a comment", "-" * 20))
    above = one(draw, [], ["Table 2: Möller's masses, 2012"], ["Z  protons", "N  neutrons", ""])
    case = one(draw, str, str.lower, str.upper)
    header = one(draw, "", "# ") + separator.join(map(case, frame.columns))
    text = one(draw, "\n", "\r\n", "\r").join([*above, header, *lines])
    return text.encode(one(draw, "utf-8", "utf-8-sig", "utf-16", "cp1252"))


def assert_whole(masses, rows):
    assert len(masses) == len(rows)
    assert masses.at(HFB.z[rows], HFB.n[rows]) == pytest.approx(HFB.binding_energy[rows], abs=1e-6)


@SEEDED
@given(ROWS, st.booleans(), st.data())
def test_a_written_table_reads_back_whole(path, rows, measurements, data):
    draw, z, n = data.draw, HFB.z[rows], HFB.n[rows]
    sigma = np.linspace(0.002, 0.4, len(rows)) * measurements
    estimated = (np.arange(len(rows)) % 3 == 0) & measurements
    groups = [
        identity_columns(draw, z, n),
        value_columns(draw, z, n, HFB.binding_energy[rows], sigma),
    ]
    if measurements:
        groups.append(
            one(draw, {"estimated": estimated}, {"measured": np.where(estimated, "N", "Y")})
        )
    else:
        groups.append(one(draw, {}, {"Mexp": to_mass_excess(z, n, HFB.binding_energy[rows]) + 1}))
    groups.append(one(draw, {}, {"beta2": ["0.21"] * len(rows)}))
    columns = {
        name: each for group in draw(st.permutations(groups)) for name, each in group.items()
    }

    masses = read_masses(write(draw, path, columns), measurements=measurements).masses
    assert_whole(masses, rows)
    order = masses.index(z, n)
    assert masses.sigma[order] == pytest.approx(sigma, abs=1e-6)
    assert masses.estimated[order].tolist() == estimated.tolist()


def follow(spec, steps=3):
    """The readings that the advice leads to. No choice may lead to a dead end."""
    file, options = split_file_options(spec)
    try:
        return [read_masses(file, Layout.from_options(options)).masses]
    except InputError as error:
        message = str(error)
    advised = [shlex.split(each)[0] for each in re.findall(r"'/[^']*:\w+=[^']*'", message)]
    assert advised, message
    assert steps, message
    return [masses for each in advised for masses in follow(each, steps - 1)]


@SEEDED
@given(ROWS, st.data())
def test_advice_leads_to_the_right_table(path, rows, data):
    """Tables with a fault or two: a wrong or missing name, a wrong unit, a rival, two sets."""
    draw, z, n, binding = data.draw, HFB.z[rows], HFB.n[rows], HFB.binding_energy[rows]
    excess = to_mass_excess(z, n, binding)
    identity = one(
        draw, {"Z": z, "N": n}, {"Z": z, "N": z + n}, {"Z": z + n, "A": z}, {"p": z, "k": n}
    )
    values = one(
        draw,
        {"ME (MeV)": excess * 1000},
        {"ME (keV)": excess},
        {"BE": excess},
        {"ME": binding},
        {"mine": binding, "yours": binding + 1},
        {"ME_1": excess + 1, "ME_2": excess},
    )
    frame = pd.DataFrame(identity | values)
    if header := draw(st.booleans()) or len(values) > 1:
        other = frame.assign(**{name: frame[name] * 1.0001 for name in values}, set="old set")
        frame = one(draw, frame, pd.concat([other, frame.assign(set="new set")]))
    frame.to_csv(path, index=False, header=header)

    readings = follow(str(path))
    errors = [np.abs(each.at(z, n) - binding).max() for each in readings]
    assert_whole(readings[np.nanargmin(errors)], rows)
