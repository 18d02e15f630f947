"""Which rules apply to what, and running them so that a fault in one costs no other."""

from collections.abc import Callable, Iterator
from functools import partial

from massbench.checks import code, tables
from massbench.checks.findings import Finding
from massbench.checks.leaks import leaks
from massbench.checks.reads import watch_reads
from massbench.checks.under_test import ComponentUnderTest
from massbench.errors import UnavailableError, blame
from massbench.models.interfaces import Model
from massbench.running.failure import Failure
from massbench.running.tasks import plugin_conditions
from massbench.running.workers import run_in_workers


def check_table(tested: ComponentUnderTest) -> list[tuple[str, Finding]]:
    """Each rule's name and finding, for a user's table, which has no code of its own to try."""
    return list(_mass_rules(tested))


def check_code(tested: ComponentUnderTest, *, apart: bool) -> list[tuple[str, Finding]]:
    """The same for a model or learner; if `apart`, from a process that it is free to end."""
    for needed in (tested.component, *tested.members):
        if isinstance(needed, Model) and not needed.available:
            raise UnavailableError(f"{needed.name}: {needed.state}. Run: {needed.remedy}")
    if not (apart and code.workers(tested).status == "ok"):
        return _all_rules(tested)
    ((_, result),) = run_in_workers({0: partial(_all_rules, tested)})
    if isinstance(result, Failure):
        message = f"it must return or raise an error, but {result.cause}"
        return [("process", Finding("failed", f"{message}: run wrapped code as a subprocess"))]
    return result


def _all_rules(tested: ComponentUnderTest) -> list[tuple[str, Finding]]:
    found = []
    with plugin_conditions(), watch_reads() as reads:
        for rule in code.FIRST_RULES:
            found.append(_tried(rule, tested))
            if found[-1][1].status == "failed":
                return found
        found += [_tried(rule, tested) for rule in code.CODE_RULES]
        found.append(_tried(leaks, tested, reads))
        if isinstance(tested.component, Model):
            found += [_tried(code.outside, tested), *_mass_rules(tested)]
    return found


def _mass_rules(tested: ComponentUnderTest) -> Iterator[tuple[str, Finding]]:
    model = tested.component
    assert isinstance(model, Model)
    try:
        masses = tested.masses()
    except (Exception, SystemExit) as error:
        yield "coverage", Finding("failed", f"it must predict its whole chart: {blame(error)}")
        return
    is_table = tested.fitted.nuclides and not (model.refits or model.combines)
    for rule in tables.TABLE_RULES if is_table else tables.MODEL_RULES:
        finding = rule(masses, tested.measured)
        yield rule.__name__, finding
        if rule is tables.units and finding.status == "failed":
            return
    yield "declared", _declared(model)


def _declared(model: Model) -> Finding:
    if model.partial:
        return Finding("remark", f"only a part of its table is here, and checked: {model.remedy}")
    if model.refits or model.edition or model.combines:
        return Finding(
            "ok", f"fitted to {f'AME{model.edition}' if model.edition else 'each split'}"
        )
    return Finding(
        "remark",
        "it does not say which AME it was fitted to, so it may have seen the test nuclei:"
        " state that, as in edition=2016",
    )


def _tried(rule: Callable[..., Finding], *arguments: object) -> tuple[str, Finding]:
    try:
        return rule.__name__, rule(*arguments)
    except (Exception, SystemExit) as error:
        # A rule's docstring states it.
        stated = (rule.__doc__ or "").replace("`", "")
        return rule.__name__, Finding("failed", f"{stated} But: {blame(error)}")
