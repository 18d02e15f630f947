"""The hooks that a plugin may implement. Each returns a list."""

from __future__ import annotations

from typing import TYPE_CHECKING

import pluggy

if TYPE_CHECKING:
    from massbench.exporting.exporter import Exporter
    from massbench.models.interfaces import Learner, Model
    from massbench.physics.observables import Observable
    from massbench.scoring.metrics import Metric
    from massbench.scoring.trial import Benchmark

hookspec = pluggy.HookspecMarker("massbench")
hookimpl = pluggy.HookimplMarker("massbench")


@hookspec
def massbench_models() -> list[Model]:  # type: ignore[empty-body]
    """The plugin's mass models."""


@hookspec
def massbench_learners() -> list[Learner]:  # type: ignore[empty-body]
    """The plugin's residual learners."""


@hookspec
def massbench_benchmarks() -> list[Benchmark]:  # type: ignore[empty-body]
    """The plugin's benchmarks."""


@hookspec
def massbench_observables() -> list[Observable]:  # type: ignore[empty-body]
    """The plugin's observables."""


@hookspec
def massbench_metrics() -> list[Metric]:  # type: ignore[empty-body]
    """The plugin's further columns for leaderboards."""


@hookspec
def massbench_exporters() -> list[Exporter]:  # type: ignore[empty-body]
    """The plugin's file formats for other codes."""
