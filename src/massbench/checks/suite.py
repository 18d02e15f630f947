"""Which rules apply to what, and running them so that a fault in one costs no other."""

from collections.abc import Iterator

from threadpoolctl import threadpool_limits

from massbench.checks import code, tables
from massbench.checks.findings import Finding
from massbench.checks.subject import Subject
from massbench.errors import UnavailableError, blame
from massbench.models.interfaces import Model
from massbench.progress import plugin_output


def run_checks(subject: Subject, *, code_too: bool = True) -> list[tuple[str, Finding]]:
    """Each rule's name and finding. A user's table has no code of its own to try."""
    with plugin_output(), threadpool_limits(1):
        return list(_findings(subject, code_too))


def _findings(subject: Subject, code_too: bool) -> Iterator[tuple[str, Finding]]:
    component = subject.component
    if code_too:
        for rule in code.FIRST_RULES:
            name, finding = _tried(rule, subject)
            yield name, finding
            if finding.status == "failed":
                return
        yield from (_tried(rule, subject) for rule in code.CODE_RULES)
        if isinstance(component, Model):
            yield _tried(code.outside, subject)
    if isinstance(component, Model):
        yield from _mass_rules(subject, component)


def _mass_rules(subject: Subject, model: Model) -> Iterator[tuple[str, Finding]]:
    try:
        masses = subject.masses()
    except Exception as error:
        yield "coverage", Finding("failed", f"it must predict its whole chart: {blame(error)}")
        return
    is_table = subject.fitted.nuclides and not (model.refits or model.combines)
    for rule in tables.TABLE_RULES if is_table else tables.MODEL_RULES:
        finding = rule(masses, subject.measured)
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


def _tried(rule: code.Rule, subject: Subject) -> tuple[str, Finding]:
    try:
        return rule.__name__, rule(subject)
    except UnavailableError:
        raise
    except (Exception, SystemExit) as error:
        # A rule's docstring states it.
        stated = (rule.__doc__ or "").replace("`", "")
        return rule.__name__, Finding("failed", f"{stated} But: {blame(error)}")
