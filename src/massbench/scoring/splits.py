"""Splits of real measurements: in time, or by holding some nuclei out."""

from dataclasses import replace

from massbench.data.datasets import Dataset, DataSpec, load_dataset
from massbench.errors import InputError
from massbench.options import part_of, split_at_colons, split_file_options
from massbench.physics.masses import Masses
from massbench.progress import log
from massbench.scoring.cases import Split
from massbench.scoring.trial import Trial

PAPER_EDITIONS = (2016, 2020)
_PAPER_NAMES = ("paper", "2016:2020")


def hold_out(dataset: Dataset, test: Masses) -> Split:
    """Train on all of a dataset's measurements but these, and on nothing that gives them away.

    Parameters
    ----------
    dataset : Dataset
        The measurements.
    test : Masses
        The nuclei to test on.

    Returns
    -------
    Split
        With the dataset's light masses, and those of its measured differences that involve no
        test nucleus.
    """

    def others(masses: Masses) -> Masses:
        return masses.where(~test.holds(masses.z, masses.n))

    whole = dataset.auxiliary
    auxiliary = replace(
        whole,
        light=others(whole.light),
        differences=whole.differences.where(~whole.differences.touches(test)),
        evaluated=others(whole.evaluated),
    )
    return Split(others(dataset.masses.measured()), test, auxiliary)


def time_split(spec: str | tuple[DataSpec, DataSpec]) -> Trial:
    """Train on what was measured at one time, and test on what was first measured later.

    Parameters
    ----------
    spec : str or pair
        ``"A:B"`` or ``(A, B)``, each an AME year or measurements; or ``"paper"``, which is
        2016:2020 with the training nuclei at AME2020's values.

    Returns
    -------
    Trial

    Examples
    --------
    >>> import massbench
    >>> len(massbench.time_split("1995:2020").test)
    695
    """
    paper = isinstance(spec, str) and spec.lower() == "paper"
    earlier, later = PAPER_EDITIONS if paper else _ends(spec)
    typed = isinstance(spec, str)
    with part_of(after=f":{later}" if typed else ""):
        before = load_dataset(earlier)
    with part_of(before=f"{earlier}:" if typed else ""):
        after = load_dataset(later, training=False)
    if before.year and after.year and before.year >= after.year:
        valid = "2016:2020" if before.year == after.year else f"{after.year}:{before.year}"
        raise InputError(
            f"split {before.year}:{after.year} must train on an earlier edition than it tests on: "
            f"the nearest valid choice is {valid}"
        )
    old, new = before.masses.measured(), after.masses.measured()
    repeated = old.holds(new.z, new.n)
    if not len(old):
        raise InputError(f"{before.label} has no measured nuclei with Z, N >= 8 to train on")
    if repeated.all():
        raise InputError(
            f"nothing to test on: {after.label} has no measured nucleus with Z, N >= 8 that "
            f"{before.label} has not measured; train on an earlier edition"
        )
    test = new.where(~repeated)
    if not after.year and len(test) < len(after.masses):
        log.warning(
            "%s: %d of %d nuclei are tested; %d are measured in %s, and %d are estimates or have "
            "Z or N below 8",
            *(after.label, len(test), len(after.masses), repeated.sum(), before.label),
            len(after.masses) - len(new),
        )
    train = new.where(repeated) if paper else old
    trained = f"{after.label} that {before.label} had measured" if paper else before.label
    forecast = before.masses.where(before.masses.estimated)
    name = "paper" if paper else f"{before.year or before.label}:{after.year or after.label}"
    return Trial(
        heading=f"split {name}: trained on {len(train)} nuclei of {trained}, "
        f"tested on those new in {after.label}",
        folds=(Split(train, test, before.auxiliary),),
        record={"split": spec if isinstance(spec, str) else name},
        datasets=(before, after),
        # A user's file holds the new masses alone; their neighbours are in the training data.
        known=new if after.year else old.updated(new),
        estimates=Dataset(f"{before.label} estimates", forecast, before.checksum),
        by_distance=True,
        # These two test on the same nuclei.
        known_as=_PAPER_NAMES if name in _PAPER_NAMES else (name,),
    )


def _ends(spec: str | tuple[DataSpec, DataSpec]) -> tuple[DataSpec, DataSpec]:
    if isinstance(spec, tuple | list) and len(spec) == 2:
        return spec[0], spec[1]
    if not isinstance(spec, str):
        raise InputError("a split is text such as '2016:2020', or a pair such as (2020, frame)")
    parts = split_at_colons(spec)
    if len(parts) != 2 or not all(parts):
        years = "".join(character if character.isdigit() else " " for character in spec).split()
        if spec.lower() == "cv":
            raise InputError("cv is no split in time: use --benchmark cv")
        if split_file_options(spec)[0].is_file():
            nearest = f"2020:{spec}"
        else:
            nearest = ":".join(years[:2]) if len(years) > 1 else "2016:2020" if years else "paper"
        raise InputError(
            f"split {spec!r} is not paper, cv or A:B with an AME year or a file on each side: "
            f"the nearest valid choice is {nearest}"
        )
    return parts[0], parts[1]
