"""`alpha`: the Qα values that are measured although neither of their two masses is."""

import massbench
from massbench import Auxiliary, Benchmark, InputError, Masses, Settings, Split, Trial

QALPHA = massbench.OBSERVABLES["qalpha"]


def pose(settings: Settings, data: str = "") -> Trial:
    """Train on every measured mass and on no measured difference, and predict those Qα."""
    dataset = massbench.load_dataset(data or settings.data)
    measured, found = dataset.masses.measured(), dataset.auxiliary.differences
    decays = found.where(
        (found.z - found.partner_z == 2)
        & (found.n - found.partner_n == 2)
        & massbench.in_range(found.partner_z, found.partner_n)
        & ~found.touches(measured)
    )
    if not len(decays):
        raise InputError(
            f"alpha: {dataset.label} has no Qalpha between unmeasured masses: try data=2020"
        )
    test = Masses(decays.z, decays.n, QALPHA.constant - decays.value, decays.sigma)
    allowed = Auxiliary(dataset.auxiliary.light, evaluated=dataset.auxiliary.evaluated)
    return Trial(
        heading=f"trained on {len(measured)} masses of {dataset.label}, tested on its measured "
        f"Qalpha between unmeasured masses, {(test.z >= 104).sum()} of them with Z >= 104",
        folds=(Split(measured, test, allowed),),
        record={"data": dataset.label},
        datasets=(dataset,),
        observable=QALPHA,
    )


BENCHMARK = Benchmark(
    "alpha",
    pose,
    "measured Qalpha between nuclei whose masses are not measured",
    reads=("data",),
    default=False,
)
