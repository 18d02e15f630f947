"""Choose the model's rivals from a leaderboard, and test it against each."""

from massbench.analysis.scorecard.card import CardTest, Match, Outcome, Result, Rivals, Role
from massbench.models.interfaces import Learner, Model
from massbench.scoring.board import NO_LEARNER, Board, Row
from massbench.scoring.scores import Scorer
from massbench.scoring.statistics import SIGNIFICANCE

LEAST_GAP = 0.001
"""In MeV. Rounding alone can make one copy of a table consistently better than another."""


def result_of(
    model: Model, learner: Learner, rivals: Rivals, test: CardTest, scorer: Scorer, board: Board
) -> Result:
    """The model against the first ranked row of each role."""
    (own,) = (row for row in board.rows if (row.model, row.learner) == (model.name, learner.name))
    others = [row for row in board.rows if row.rank and row is not own]
    alone = [row for row in others if row.learner == NO_LEARNER]
    tables = {table.name for table in rivals.models if not table.refits}
    rows = {
        Role.TABLE: [row for row in alone if row.model in tables],
        Role.METHOD: [row for row in others if row.learner != NO_LEARNER],
        Role.BLEND: [row for row in alone if row.model == rivals.blend.name],
        Role.UNCORRECTED: [row for row in alone if row.model == model.name],
    }
    matches = {role: _match(own, found[0], scorer) for role, found in rows.items() if found}
    return Result(test, scorer.trial, board, scorer.columns, own, matches, rows[Role.TABLE])


def _match(own: Row, rival: Row, scorer: Scorer) -> Match:
    assert own.errors
    assert rival.errors
    shared = own.errors.scored
    errors = own.errors.error[:, shared], rival.errors.error[:, shared]
    p_value = scorer.resampler.p_value(*errors, shared)
    if p_value >= SIGNIFICANCE or abs(own.rms - rival.rms) < LEAST_GAP:
        return Match(rival, p_value, Outcome.TIES)
    if own.rms > rival.rms:
        return Match(rival, p_value, Outcome.LOSES)
    # Having seen the test nuclei is no advantage over a rival that has too.
    doubtful = own.seen_test is None and rival.seen_test is False and not scorer.trial.in_sample
    return Match(rival, p_value, Outcome.UNPROVEN if doubtful else Outcome.WINS)
