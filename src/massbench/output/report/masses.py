"""Each row's masses and error bars, the measurements, and the forms that give any observable."""

from collections.abc import Sequence

import numpy as np

from massbench.data.datasets import Dataset
from massbench.output.plots.energies import MASSES, offset
from massbench.output.plots.measurements import MeasuredPoints, measured_points, own_masses
from massbench.output.plots.notes import predictor_notes
from massbench.output.record import Record
from massbench.output.report.charting import PRINTED, ChartedRow
from massbench.output.report.packing import Packed, pack
from massbench.physics.arrays import Floats, Ints
from massbench.physics.masses import MAX_Z, Masses, in_range, nuclide_key
from massbench.physics.nuclides import element_symbol
from massbench.physics.observables import Observable
from massbench.physics.shells import MAGIC_NUMBERS

# Decimals of a MeV. The page prints three, and an observable adds the rounding of its masses.
_MASS, _COEFFICIENT = 5, 12


def mass_content(
    rows: Sequence[ChartedRow],
    observables: Sequence[Observable],
    data: Dataset,
    new: Sequence[Dataset],
    first_shown: str,
) -> Record:
    """All of it over one list of nuclides, which holds every one that has a value."""
    points = list(measured_points(data, new))
    if data.edition:
        name = f"added to {data.edition.label}, and trained on"
        points.append(MeasuredPoints(name, "new", points[0].masses, own_masses(data)))
    places = [(row.arrays["z"], row.arrays["n"]) for row in rows]
    z, n = np.hstack([*places, *((each.masses.z, each.masses.n) for each in points)])
    _, distinct = np.unique(nuclide_key(z, n), return_index=True)
    nuclides = Masses(z[distinct], n[distinct], 0.0)
    z, n, energies = nuclides.z, nuclides.n, [*MASSES, *observables]
    light = np.where(in_range(z, n), np.nan, data.masses.without_estimates().at(z, n))
    return {
        "nuclides": {
            "count": len(z),
            "z": pack(z),
            "n": pack(n),
            "magic": MAGIC_NUMBERS,
            "elements": [element_symbol(number) for number in range(MAX_Z + 1)],
        },
        "quantities": [
            _quantity(energy, nuclides) | {"sigma": max(place - len(MASSES) + 1, 0)}
            for place, energy in enumerate(energies)
        ],
        "start": {"quantity": first_shown, "nuclide": _first_nuclide(points, nuclides)},
        "light": pack(light, _MASS),
        "measurements": [_measurements(each, energies, z, n) for each in points],
        "charts": [_chart(row, nuclides) for row in rows],
    }


def _first_nuclide(points: Sequence[MeasuredPoints], nuclides: Masses) -> int:
    """The user's first new measurement, or else the measured nuclide nearest to ¹³²Sn."""
    sets = [each.needing for each in points if each.kind in ("new", "remeasured") and each.needing]
    some = sets[0] if sets else points[0].masses
    row = 0 if sets else np.hypot(some.z - 50, some.n - 82).argmin()
    return int(nuclides.index(some.z, some.n)[row])


def _quantity(energy: Observable, nuclides: Masses) -> Record:
    """Its constant and terms. A term is the step in the list to a mass, and its coefficient."""
    z, n = nuclides.z, nuclides.n
    form = energy.form(z, n)
    places = nuclides.index(form.z, form.n)
    steps = np.where(places < 0, np.nan, places - np.arange(len(z)))
    return {
        "name": energy.name,
        "label": energy.label,
        "description": energy.description,
        "constant": pack(form.constant + offset(energy, z, n), _MASS + 2),
        "terms": [
            (pack(step), pack(coefficient, _COEFFICIENT))
            for step, coefficient in zip(steps, form.coefficient, strict=True)
        ],
    }


def _measurements(
    points: MeasuredPoints, energies: Sequence[Observable], z: Ints, n: Ints
) -> Record:
    observed = [points.observe(energy, z, n) for energy in energies]
    return {
        "name": points.name,
        "kind": points.kind,
        "values": [pack(values, _MASS) for values, _ in observed],
        "sigmas": [pack(sigma, _MASS) for _, sigma in observed],
    }


def _chart(row: ChartedRow, nuclides: Masses) -> Record:
    predictor, places = row.predictor, nuclides.index(row.arrays["z"], row.arrays["n"])

    def spread(values: Floats, decimals: int) -> Packed:
        everywhere = np.full(len(nuclides), np.nan)
        everywhere[places] = values
        return pack(everywhere, decimals)

    return {
        "model": predictor.model.name,
        "learner": predictor.learner.name,
        "name": predictor.name,
        "notes": " ".join(predictor_notes([predictor])),
        "errorsLeftOut": not len(row.arrays["sigmas"]),
        "masses": spread(row.arrays["masses"], _MASS),
        "sigmas": [spread(sigma, PRINTED) for sigma in row.arrays["sigmas"]],
    }
