"""A fitted model's masses over its whole chart."""

from massbench.models.combination import fit_model
from massbench.models.fitted import Fitted, MemberFit
from massbench.models.interfaces import Model
from massbench.physics.chart import formula_chart
from massbench.physics.masses import Masses


def whole_chart(fitted: Fitted) -> Masses:
    """Every nuclide that the predictor covers, or for a formula those of the stated chart."""
    z, n = fitted.nuclides() if fitted.nuclides else formula_chart()
    return Masses(z, n, fitted.predict(z, n))


def tabulate_model(model: Model, train: Masses) -> Masses:
    """Fit a model, and give its masses for its whole chart.

    Parameters
    ----------
    model : Model
        A model that does not combine others. One of ``context.models`` is fitted with that
        context's seed, and any other with seed 0.
    train : Masses
        What to fit it to. A table ignores this.

    Returns
    -------
    Masses
        Every nuclide of a table, or for a formula those of the stated chart.
    """
    seed = model.fit.seed if isinstance(model.fit, MemberFit) else 0
    return whole_chart(fit_model(model, train, seed))
