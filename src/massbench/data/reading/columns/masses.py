"""Which column holds the masses."""

import re

import numpy as np

from massbench.data.reading.columns.interpretation import Fit, fits, plausible
from massbench.data.reading.columns.nuclides import Identity, identify, rearranged
from massbench.data.reading.columns.scales import Scale, scales
from massbench.data.reading.layout import QUANTITIES
from massbench.data.reading.notation.names import Meaning
from massbench.data.reading.notation.units import UNIT, unit_of
from massbench.data.reading.notation.vocabulary import OURS
from massbench.data.reading.sheets.sheet import Sheet
from massbench.errors import InputError

# The conventions for binding energies vary, and B/A is rounded most.
_PREFERENCE = ("mass_excess", "atomic_mass", "binding_energy", "binding_per_nucleon")
_OURS = re.compile(OURS).fullmatch


def find_masses(sample: Sheet, identities: list[Identity]) -> int:
    """The column of a model's masses, or of experimental ones."""
    for quantity in QUANTITIES:
        if (stated := sample.stated(quantity)) is not None:
            if stated in identities[0].values():
                raise sample.source.error(
                    f"{sample.title(stated)} names nuclides: it has no masses"
                )
            # A user may well train on a model's values, by naming their column.
            if not sample.source.measurements and _is_opposite(sample, stated):
                raise _wrong_origin(sample, identities, [stated])
            return stated

    free = possible_masses(sample, identities[0])
    opposite = [column for column in free if _is_opposite(sample, column)]
    free = [column for column in free if column not in opposite]
    if sample.source.measurements and any(is_ours(sample.meaning(column)) for column in free):
        free = [column for column in free if sample.meaning(column).origin != "evaluation"]
    numeric = [column for column in free if sample.is_numeric(column)]
    fitting = {c: fit for c in numeric if (fit := best_fit(sample, identities, c))}
    # A name such as E_rot or M_WS4 counts only if its values are masses.
    named = [c for c in free if sample.meaning(c).quantities]
    named = [c for c in named if not sample.meaning(c).label or c in fitting]
    if named := [column for column in named if column in numeric] or named:
        candidates = _preferred(sample, named, numeric, fitting)
    else:
        candidates = list(fitting)
        if not candidates and opposite:
            raise _wrong_origin(sample, identities, opposite)
        if len(numeric) == 1 and not sample.misfit:
            return numeric[0]
    # With no header, a further column could be anything: an uncertainty, or the real masses.
    if len(candidates) == 1 and sample.names[candidates[0]]:
        return candidates[0]
    raise _undecided(sample, candidates, fitting or _misnamed(sample, identities[0], numeric))


def possible_masses(sample: Sheet, identity: Identity) -> list[int]:
    """The columns that neither name the nuclides, nor hold something else by their names."""
    at, errors = identify(sample, identity), sample.terms(sample.source.layout.sigma)
    return [
        column
        for column in sample.having("mass", "")
        if column not in identity.values()
        and (
            sample.meaning(column).role
            or {sample.names[column], str(column + 1)}.isdisjoint(errors)
        )
        and not sample.meaning(column).says(r"isomer\w*|excit\w+")
        and not np.array_equal(sample.numbers(column).values, at.z + at.n)
    ]


def allowed_scales(sheet: Sheet, column: int) -> list[Scale]:
    """The scales that the options, or else the column's name, leave open."""
    layout, said = sheet.source.layout, sheet.meaning(column)
    stated = tuple(quantity for quantity in QUANTITIES if sheet.stated(quantity) == column)
    named = tuple(quantity for quantity in said.quantities if quantity in QUANTITIES)
    return scales(stated or named or QUANTITIES, layout.unit or said.unit)


def best_fit(sample: Sheet, identities: list[Identity], column: int) -> Fit | None:
    """The reading of a column that is closest to the liquid drop, if any gives masses."""
    found = plausible(fits(sample, identities, column, allowed_scales(sample, column)))
    return found[0] if found and not found[0].vanishing else None


def passed_over(sheet: Sheet, masses: int) -> str:
    """The other columns whose names say that they could have been taken."""
    others = [c for c in sheet.having("mass") if c != masses and not _is_opposite(sheet, c)]
    stated = sheet.source.layout.columns.keys() & QUANTITIES
    return f" (not {sheet.title(*others)})" if others and not stated else ""


def is_ours(said: Meaning) -> bool:
    """Whether a name is that of a paper's own values, beside which others are for comparison."""
    named = said.quantities or said.label or said.origin
    return bool(named) and said.origin != "evaluation" and all(_OURS(word) for word in said.label)


def _is_opposite(sheet: Sheet, column: int) -> bool:
    said = sheet.meaning(column)
    return said.origin == "model" if sheet.source.measurements else said.experimental


def _preferred(
    sample: Sheet, named: list[int], numeric: list[int], fitting: dict[int, Fit]
) -> list[int]:
    """The best of the named columns, with any that has as good a claim."""
    origin = "experiment" if sample.source.measurements else "model"
    rank = {c: _PREFERENCE.index(sample.meaning(c).quantities[0]) for c in named}
    best = [column for column in named if rank[column] == min(rank.values())]
    best = [column for column in best if column in fitting] or best
    if sample.meaning(best[0]).origin == origin:
        return best
    # Its name does not say whose masses it holds, and another column may hold those wanted.
    rivals = (origin, "") if sample.meaning(best[0]).origin == "evaluation" else (origin,)
    return best + [
        column
        for column in numeric
        if column not in best
        and (
            sample.meaning(column).origin in rivals
            if column in named
            else (column in fitting or best[0] not in fitting)
            and (_alike(sample, best[0], column) or sample.meaning(column).origin == origin)
        )
    ]


def _alike(sample: Sheet, one: int, other: int) -> bool:
    """Whether two columns hold much the same numbers, in MeV or keV."""
    x, y = (np.abs(sample.numbers(column).values) for column in (one, other))
    both = np.count_nonzero(~np.isnan(x + y))
    return any(np.sum(np.abs(x - y * k) < 0.3 * x) > both / 2 for k in (1, 1e3, 1e-3))


def _misnamed(sample: Sheet, identity: Identity, columns: list[int]) -> dict[int, Fit]:
    """The columns that hold masses if the header has Z, N, A, a unit or a quantity wrong."""
    ways = (fits(sample, rearranged(identity), c, scales(QUANTITIES, None)) for c in columns)
    return {
        near[0].column: near[0] for near in map(plausible, ways) if near and not near[0].vanishing
    }


def _wrong_origin(sample: Sheet, identities: list[Identity], columns: list[int]) -> InputError:
    source, titles = sample.source, sample.title(*columns)
    if source.measurements:
        found = [fit for column in columns if (fit := best_fit(sample, identities, column))]
        return source.error(
            f"measurements are wanted, but the header marks {titles} as a model's: rename it"
            + (f" or name it, as in {source.typed(**found[0].options(sample))}" if found else "")
        )
    return source.error(
        f"a model's masses are wanted, but the header marks {titles} as experimental, and"
        " experiment is not scored against itself. If it is a model's, rename the column"
    )


def _undecided(sample: Sheet, candidates: list[int], fitting: dict[int, Fit]) -> InputError:
    source, headed = sample.source, any(sample.names)
    if not sample.having("mass", "", "other", "difference", "sigma"):
        return source.error("its columns only name nuclides: there is none of masses")
    found = [fitting[column] for column in candidates if column in fitting]
    found.sort(key=lambda fit: _PREFERENCE.index(fit.scale.quantity))
    found.sort(key=lambda fit: sample.meaning(fit.column).origin == "evaluation")
    found += [fit for column, fit in fitting.items() if column not in candidates]
    if sample.misfit and (units := {*map(unit_of, UNIT.findall(" ".join(sample.legend)))}):
        # A header that does not fit still gives the unit: -56 in "-56 320" is not in MeV.
        found = [fit for fit in found if fit.scale.unit in units]
        candidates = [fit.column for fit in found]
    problem = "no column of masses found"
    if candidates:
        could = "could each" if len(candidates) > 1 else "could"
        problem = f"{sample.title(*candidates)} {could} be the masses"
    if not headed:
        problem = f"{sample.misfit or 'it has no header'}, and {problem}"
    if not found:
        cure = "head one of them mass excess or binding energy"
        return source.error(
            f"{problem}: {'put tabs between the columns' if sample.misfit else cure}"
        )
    # With no header, any further one may well be experimental: one example is enough.
    ways = source.choices(fit.options(sample) for fit in found[: 5 if headed else 1])
    name = "Mend it or, if the rows are right, name" if sample.misfit else "Name"
    return source.error(f"{problem}. {name} the columns, as in {ways}")
