"""Which column holds the masses, and which their uncertainties and flags."""

import numpy as np

from massbench.data.reading.guard import Fit, fits, plausible
from massbench.data.reading.identity import Identity
from massbench.data.reading.layout import QUANTITIES
from massbench.data.reading.quantities import Scale, scales
from massbench.data.reading.sheet import Sheet
from massbench.data.reading.source import listed
from massbench.errors import InputError

# The conventions for binding energies vary, and B/A is rounded most.
_PREFERENCE = ("mass_excess", "atomic_mass", "binding_energy", "binding_per_nucleon")


def find_masses(sample: Sheet, identities: list[Identity], measurements: bool) -> int:
    """The column of a model's masses or, with `measurements`, of experimental ones."""
    for quantity in QUANTITIES:
        if (stated := sample.stated(quantity)) is not None:
            if stated in identities[0].values():
                raise sample.source.error(
                    f"{sample.title(stated)} names nuclides: it has no masses"
                )
            if _is_opposite(sample, stated, measurements):
                raise _wrong_origin(sample, [stated], measurements)
            return stated

    free = [c for c in range(len(sample.names)) if c not in identities[0].values()]
    free = [c for c in free if _may_hold_masses(sample, c)]
    opposite = [c for c in free if _is_opposite(sample, c, measurements)]
    free = [c for c in free if c not in opposite]
    numeric = [c for c in free if not np.isnan(sample.numbers(c).values).all()]
    # A name such as E_rot or M_WS4 counts only if its values are masses.
    named = [
        column
        for column in free
        if sample.meaning(column).quantities
        and (not sample.meaning(column).label or _best_fit(sample, identities, column))
    ]
    if named := [column for column in named if column in numeric] or named:
        candidates = _preferred(sample, named, numeric, "experiment" if measurements else "model")
    else:
        candidates = [column for column in numeric if _best_fit(sample, identities, column)]
        if not candidates and opposite:
            raise _wrong_origin(sample, opposite, measurements)
        if len(numeric) == 1:
            return numeric[0]
    # With no header, a further column could be anything: an uncertainty, or the real masses.
    if len(candidates) == 1 and sample.names[candidates[0]]:
        return candidates[0]
    raise _undecided(sample, identities, candidates)


def allowed_scales(sheet: Sheet, column: int) -> list[Scale]:
    """The scales that the options, or else the column's name, leave open."""
    layout, meaning = sheet.source.layout, sheet.meaning(column)
    stated = tuple(quantity for quantity in QUANTITIES if quantity in layout.columns)
    return scales(stated or meaning.quantities or QUANTITIES, layout.unit or meaning.unit)


def passed_over(sheet: Sheet, masses: int, measurements: bool) -> str:
    """The other columns whose names say that they could have been taken."""
    others = [
        c for c in sheet.having("mass") if c != masses and not _is_opposite(sheet, c, measurements)
    ]
    stated = sheet.source.layout.columns.keys() & QUANTITIES
    return f" (not {_titles(sheet, others)})" if others and not stated else ""


def _may_hold_masses(sample: Sheet, column: int) -> bool:
    role = sample.meaning(column).role
    # A column headed "ME(err)" holds both.
    both = role == "sigma" and not np.isnan(sample.numbers(column).sigma).all()
    return both or role in ("mass", "")


def _is_opposite(sheet: Sheet, column: int, measurements: bool) -> bool:
    meaning = sheet.meaning(column)
    if measurements:
        # A user may well train on a model's values, by naming their column.
        return meaning.origin == "model" and not sheet.source.layout.columns.keys() & QUANTITIES
    return meaning.experimental


def _best_fit(sample: Sheet, identities: list[Identity], column: int) -> Fit | None:
    found = plausible(fits(sample, identities, column, allowed_scales(sample, column)))
    return found[0] if found and not found[0].vanishing else None


def _preferred(sample: Sheet, named: list[int], numeric: list[int], origin: str) -> list[int]:
    """The best of the named columns, with any that has as good a claim."""
    rank = {c: _PREFERENCE.index(sample.meaning(c).quantities[0]) for c in named}
    best = [column for column in named if rank[column] == min(rank.values())]
    if sample.meaning(best[0]).origin == origin:
        return best
    # Its name does not say whose masses it holds, and another column may hold those wanted.
    evaluated = sample.meaning(best[0]).origin == "evaluation"
    return best + [
        column
        for column in numeric
        if column not in best
        and (
            sample.meaning(column).origin in ((origin, "") if evaluated else (origin,))
            if column in named
            else _alike(sample, best[0], column)
        )
    ]


def _alike(sample: Sheet, one: int, other: int) -> bool:
    """Whether two columns hold much the same numbers, in MeV or keV."""
    x, y = (np.abs(sample.numbers(column).values) for column in (one, other))
    both = np.count_nonzero(~np.isnan(x + y))
    return any(np.sum(np.abs(x - y * k) < 0.3 * x) > both / 2 for k in (1, 1e3, 1e-3))


def _titles(sheet: Sheet, columns: list[int]) -> str:
    return listed([sheet.title(column) for column in columns])


def _wrong_origin(sample: Sheet, columns: list[int], measurements: bool) -> InputError:
    titles = _titles(sample, columns)
    if measurements:
        return sample.source.error(
            f"measurements are wanted, but the header marks {titles} as a model's: rename the"
            f" column or name it, as in {sample.source.typed(mass_excess=columns[0] + 1)}"
        )
    return sample.source.error(
        f"a model's masses are wanted, but the header marks {titles} as experimental, and"
        " experiment is not scored against itself. If it is a model's, rename the column"
    )


def _undecided(sample: Sheet, identities: list[Identity], candidates: list[int]) -> InputError:
    found = [fit for column in candidates if (fit := _best_fit(sample, identities, column))]
    found.sort(key=lambda fit: _PREFERENCE.index(fit.scale.quantity))
    found.sort(key=lambda fit: sample.meaning(fit.column).origin == "evaluation")
    # With no header, any further one may well be experimental: one example is enough.
    shown = found[: 4 if any(sample.names) else 1]
    ways = " or ".join(sample.source.typed(**fit.options(sample)) for fit in shown)
    free = [c for c in range(len(sample.names)) if c not in identities[0].values()]
    if not free:
        return sample.source.error("its columns only name nuclides: there is none of masses")
    example = sample.source.typed(mass_excess=free[0] + 1)
    problem = "no column of masses found"
    if candidates:
        problem = (
            f"{_titles(sample, candidates)} could {'each ' * (len(candidates) > 1)}be the masses"
        )
    return sample.source.error(
        f"{'' if any(sample.names) else 'it has no header, and '}{problem}."
        f" Name the columns, as in {ways or example}"
    )
