"""`blend`: several mass models, mixed with weights that vary over the chart, and corrected."""

from __future__ import annotations

from typing import TYPE_CHECKING

import massbench
from massbench_plugins.gp import GUIDED_BY

if TYPE_CHECKING:
    from massbench_plugins.blend.predictor import Blend

# Bundled whole, so that the blend is the same with or without downloads.
MEMBERS = "bskg1+dz28+frdm95+hfb26+ws-rbf+ws3-rbf"


def fit(train: massbench.Masses, context: massbench.Context, members: str = MEMBERS) -> Blend:
    """Blend `context.models`, which are those of `members` that the split allows."""
    # Imported here, since listing plugins must not load scipy.
    from massbench_plugins.blend.predictor import blend

    if not context.models:
        raise massbench.InputError("blend has no member that this split allows: try members=a+b")
    return blend(train, context.models, context.auxiliary)


@massbench.hookimpl
def massbench_models() -> list[massbench.Model]:
    return [
        massbench.Model(
            "blend",
            fit,
            reference="Gaussian-process blend of mass tables (massbench)",
            combines=True,
            refits=True,
            takes_learners=False,
            coverage="wherever a member table is, Z, N >= 8",
            guided_by=GUIDED_BY,
        )
    ]
