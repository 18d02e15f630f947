"""Looking further into a result: each nucleus's error, paired tests, and stored results."""

import json
from pathlib import Path

import numpy as np
import pandas as pd

from massbench.api.record import run_id
from massbench.errors import InputError, describe, unknown
from massbench.files import note_input
from massbench.output.frames import FIELDS, boards_of, frame_of_records
from massbench.output.record import Record, run_of, with_run
from massbench.output.text import JSON_FORMAT
from massbench.physics.nuclides import nuclide_name
from massbench.scoring.board import Board, Row, RowErrors
from massbench.scoring.metrics import Column
from massbench.scoring.paired import paired


def nucleus_errors(board: pd.DataFrame) -> pd.DataFrame:
    """Every test nucleus's error and error bar, for each row of a leaderboard.

    Parameters
    ----------
    board : DataFrame
        A result of `compare`, or some of its rows.

    Returns
    -------
    DataFrame
        A line for each test nucleus that a row predicts, and for each seed and repeat. `error` is
        the predicted less the `true` binding energy (or other `quantity`), `sigma` the row's own
        error bar and `measured_sigma` the measurement's, all in MeV. `distance` counts neutrons
        from the training data, and `scored` marks the nuclei that `rms_scored` is of.

    Examples
    --------
    >>> import massbench
    >>> errors = massbench.nucleus_errors(massbench.compare("dz28", "none", "rms"))
    >>> len(errors), round(float((errors["error"] ** 2).mean() ** 0.5), 3)
    (71, 0.633)
    """
    parts = []
    for own in boards_of(board):
        if rows := own.scored:
            cases = _errors_of(rows[0]).cases
            names = np.array(list(map(nuclide_name, cases.z.tolist(), cases.n.tolist())), object)
            parts += [_lines(own, row, names) for row in rows]
    frame = pd.concat(parts, ignore_index=True) if parts else pd.DataFrame(columns=_LINE)
    return with_run(frame, run_of(board))


_LINE = ["benchmark", "model", "learner", "Z", "N", "error", "sigma", "nuclide", "true"]
_LINE += ["measured_sigma", "distance", "seed", "repeat", "scored", "quantity", "truth"]


def _errors_of(row: Row) -> RowErrors:
    if row.errors is None:
        raise InputError(
            f"the errors of {row.name} are not at hand: a stored or renamed row does not keep "
            "them, so run compare again"
        )
    return row.errors


def _lines(board: Board, row: Row, names: np.ndarray) -> pd.DataFrame:
    errors = _errors_of(row)
    cases = errors.cases
    seed, case = np.nonzero(np.broadcast_to(errors.covered, errors.error.shape))
    values = (
        *(board.benchmark, row.model, row.learner, cases.z[case], cases.n[case]),
        *(errors.error[seed, case], errors.sigma[seed, case], names[case], cases.true[case]),
        # A repeat is fitted with its own number as the seed.
        *(cases.sigma[case], cases.distance[case], seed + cases.repeat[case], cases.repeat[case]),
        *(errors.scored[case], board.quantity, board.truth),
    )
    return pd.DataFrame(dict(zip(_LINE, values, strict=True)))


def paired_test(board: pd.DataFrame, first: str, second: str) -> pd.DataFrame:
    """Whether two rows of a leaderboard can be told apart, on the test nuclei that both cover.

    It is the test that each ranked row has against the leader. It does not ask whether either row
    has seen the test nuclei.

    Parameters
    ----------
    board : DataFrame
        A result of `compare`.
    first, second : str
        Two rows, as ``"dz28 + xgboost"``, or ``"dz28"`` for a model with no learner.

    Returns
    -------
    DataFrame
        For each benchmark on which both have scores: `benchmark`, `n`, `rms_first`, `rms_second`
        and the two-sided `p_value`.

    Examples
    --------
    >>> import massbench
    >>> board = massbench.compare(["dz28", "frdm95", "hfb26"], "none", "rms")
    >>> massbench.paired_test(board, "hfb26", "frdm95").round(2)
      benchmark   n  rms_first  rms_second  p_value
    0       rms  71       0.78        0.88      0.3
    """
    boards = boards_of(board)
    names = {row.name for own in boards for row in own.scored}
    for name in (first, second):
        if name not in names:
            raise unknown("row", name, sorted(names))
    lines = []
    for own in boards:
        rows = {row.name: row for row in own.scored}
        if first in rows and second in rows:
            test = paired(_errors_of(rows[first]), _errors_of(rows[second]))
            lines += [{"benchmark": own.benchmark} | vars(test)] if test else []
    return pd.DataFrame(lines, columns=["benchmark", "n", "rms_first", "rms_second", "p_value"])


def load_result(path: str | Path) -> pd.DataFrame:
    """Read again what a command wrote with ``--format json``.

    Parameters
    ----------
    path : str or Path
        The JSON file.

    Returns
    -------
    DataFrame
        The result with its ``attrs["run"]``, for formatting, plots and citations. A leaderboard
        comes without each nucleus's error, which the JSON does not hold.
    """
    path = Path(path).expanduser()
    note_input(path)
    try:
        document = json.loads(path.read_bytes())
    except OSError as error:
        raise InputError(f"cannot read {path}: {error.strerror}") from error
    except ValueError as error:
        raise InputError(f"{path} is not JSON ({error}): write it with --format json") from error
    if not (isinstance(document, dict) and document.keys() >= {"format", "run", "rows"}):
        raise InputError(f"{path} is no result of massbench: write one with --format json")
    if document["format"] != JSON_FORMAT:
        raise InputError(f"{path} has format {document['format']!r}: upgrade massbench to read it")
    try:
        return _frame(document["rows"], document["run"])
    except (KeyError, TypeError, ValueError, AttributeError) as error:
        raise InputError(f"{path} has been altered: {describe(error)}") from error


def _frame(rows: list[Record], run: Record) -> pd.DataFrame:
    if "benchmarks" not in run:
        frame = pd.DataFrame(rows)
        empty = [name for name in frame if frame[name].isna().all()]
        return with_run(frame.astype(dict.fromkeys(empty, float)), run)
    if "id" not in run:
        # Version 0.1 gave a run no id, and declared no benchmark's own scores.
        run["id"] = run_id(rows)
        own = dict.fromkeys(name for row in rows for name in row if name not in FIELDS)
        for about in run["benchmarks"].values():
            about["columns"] = [Column(name).declaration() for name in own]
    frame = frame_of_records(rows, run)
    boards_of(frame)  # whatever is wrong with it shows now
    return frame
