"""The figures of one row."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from massbench.errors import PluginError, blame
from massbench.physics.arrays import Bools, Floats, Ints
from massbench.physics.masses import Masses
from massbench.progress import plugin_code
from massbench.scoring import statistics as stats
from massbench.scoring.board import Band, CurvePoint, Row, RowErrors, Step
from massbench.scoring.columns import STANDARD
from massbench.scoring.groups import Grouping
from massbench.scoring.metrics import Column, Errors, Metric, Tally
from massbench.scoring.notes import Note, Reason
from massbench.scoring.trial import Trial
from massbench.scoring.workload import Evaluation, Workload


@dataclass(frozen=True)
class Scorer:
    """Computes the same figures for every row of one trial."""

    trial: Trial
    work: Workload
    columns: Mapping[str, Column]
    groupings: Sequence[Grouping] = ()

    @cached_property
    def resampler(self) -> stats.Resampler:
        """The draws behind every interval and paired test of the trial."""
        return stats.Resampler(self.trial.cases.unit)

    def score(self, row: Row, found: Evaluation, scored: Bools) -> Row:
        """The row with its figures. `scored` are the cases on which it is to be compared."""
        trial, cases = self.trial, self.trial.cases
        if not trial.has_truth:  # an error bar says nothing of the distance from an ideal
            found = replace(found, sigma=np.full_like(found.sigma, np.nan))
        errors = RowErrors(cases, found.error, found.sigma, scored)
        scores, failures = self._metrics(found, scored, errors.covered)
        low, high = self.resampler.interval(found.error[:, scored], scored) or (None, None)
        scores |= {"rms_low": low, "rms_high": high, "seeds": len(found.error)}
        scores["rms_spread"] = _spread(_rms_by_draw(found.error[:, scored], cases.repeat[scored]))

        steps = _grouped(errors, errors.covered, cases.distance)
        wants_steps = trial.by_distance or trial.distance is not None
        parameters = zip(
            found.parameter_names.tolist(), found.parameter_values.tolist(), strict=True
        )
        return replace(
            row,
            notes=(*row.notes, *failures),
            scores=dict.fromkeys(self.columns) | scores,
            parameters=dict(parameters) or None,
            by_distance=tuple(Step(*step) for step in steps) if wants_steps else (),
            by={grouping.name: _bands(errors, grouping) for grouping in self.groupings},
            learning_curve=tuple(self._learning_curve(found)),
            errors=errors,
        )

    def _metrics(
        self, found: Evaluation, scored: Bools, covered: Bools
    ) -> tuple[dict[str, float | None], list[Note]]:
        """Each metric's mean over seeds, and a note for each that failed."""
        nuclei = {False: scored, True: covered}
        shared = {own: self._errors(found, chosen) for own, chosen in nuclei.items()}
        scores, failures = {}, []
        for name, metric in self.columns.items():
            if not isinstance(metric, Metric):
                continue
            if name in STANDARD:
                scores[name] = _mean(metric, shared[metric.own_nuclei])
                continue
            try:
                # It gets arrays of its own, which it may change.
                with plugin_code(f"score {name}"):
                    scores[name] = _mean(metric, self._errors(found, nuclei[metric.own_nuclei]))
            except (Exception, SystemExit) as error:
                failures.append(Note(Reason.SCORE_FAILED, f"score {name} failed: {blame(error)}"))
        return scores, failures

    def _errors(self, found: Evaluation, chosen: Bools) -> list[Errors]:
        trial, cases = self.trial, self.trial.cases
        names = [observable.name for observable in self.work.observables]
        return [
            Errors(
                z=cases.z[chosen],
                n=cases.n[chosen],
                error=found.error[seed, chosen],
                sigma=_if_complete(found.sigma[seed, chosen]),
                measured_sigma=cases.sigma[chosen],
                true=cases.true[chosen],
                repeat=cases.repeat[chosen],
                left_out=_if_complete(found.left_out[seed, chosen]),
                predicted=Masses(*trial.beyond, found.beyond[seed]) if trial.beyond else None,
                training=Tally(*found.training[seed]),
                folds=len(trial.folds),
                tests_masses=trial.observable is None,
                observables=dict(
                    zip(names, map(Tally._make, found.observables[seed]), strict=True)
                ),
            )
            for seed in range(len(found.error))
        ]

    def _learning_curve(self, found: Evaluation) -> Iterator[CurvePoint]:
        tallies = map(Tally._make, found.curve)
        for share, splits in self.trial.curve.items():
            own = [tally for _, tally in zip(splits, tallies, strict=False) if tally.size]
            if pooled := Tally(*np.sum([Tally(), *own], axis=0)).rms:
                size = round(np.mean([len(split.train) for split in splits]))
                yield CurvePoint(share, size, pooled, _spread([tally.rms or 0 for tally in own]))


def _mean(metric: Metric, seeds: Sequence[Errors]) -> float | None:
    values = [metric.function(errors) for errors in seeds]
    if any(value is None for value in values):
        return None
    if any(value.ndim or value.dtype.kind not in "fiub" for value in map(np.asarray, values)):
        raise PluginError(f"it must return one number, not {type(values[0]).__name__}")
    mean = float(np.mean(np.array(values)))
    if not np.isfinite(mean):
        return None
    return round(mean) if metric.integer else mean


def _if_complete(values: Floats) -> Floats | None:
    return None if np.isnan(values).any() else values


def _rms_by_draw(errors: Floats, repeat: Ints) -> list[float]:
    """The rms of each seed in each repeat."""
    return [rms for r in np.unique(repeat) for rms in stats.rms_by_seed(errors[:, repeat == r])]


def _spread(values: Sequence[float]) -> float | None:
    return float(np.std(values, ddof=1)) if len(values) > 1 else None


def _bands(errors: RowErrors, grouping: Grouping) -> tuple[Band, ...]:
    groups = _grouped(errors, errors.scored, grouping.index(errors.cases))
    return tuple(Band(grouping.labels[i], n, rms, coverage) for i, n, rms, coverage in groups)


def _grouped(
    errors: RowErrors, chosen: Bools, groups: Ints
) -> Iterator[tuple[int, int, float, float | None]]:
    """For each group of the chosen cases: its number, size, rms and 95% coverage."""
    numbers, group, sizes = np.unique(groups[chosen], return_inverse=True, return_counts=True)

    def means(values: Floats | Bools) -> Floats:
        return np.array([np.bincount(group, seed) / sizes for seed in values])

    error = errors.error[:, chosen]
    rms, coverage = np.sqrt(means(error**2)).mean(axis=0).tolist(), [None] * len(sizes)
    if (sigma := _if_complete(errors.sigma[:, chosen])) is not None:
        held = stats.inside(error, np.hypot(sigma, errors.cases.sigma[chosen]), stats.Z_95)
        coverage = means(held).mean(axis=0).tolist()
    yield from zip(numbers.tolist(), sizes.tolist(), rms, coverage, strict=True)
