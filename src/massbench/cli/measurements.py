"""`massbench assess` and `plan`."""

from pathlib import Path
from typing import Annotated

import typer

import massbench
from massbench.cli import shared
from massbench.cli.lending import Keywords, with_fit_options
from massbench.output.plots.saving import DPI, reserve_figure


@with_fit_options
def assess(
    options: Keywords,
    file: Annotated[str, typer.Argument(help="Your masses or Q values, with uncertainties.")],
    model: Annotated[
        list[str] | None, typer.Option(metavar="NAME", help="One or several. Default: blend.")
    ] = None,
    observable: Annotated[
        list[str] | None,
        typer.Option(metavar="NAME", help="Default: s2n, s2p, d2n, d2p, d3n, d3p and dvpn."),
    ] = None,
    out: Annotated[
        Path | None, typer.Option(metavar="DIR", help="Write LaTeX tables, figures and CSV there.")
    ] = None,
    unit: Annotated[str, typer.Option(help="MeV or keV. CSV and JSON are always in MeV.")] = "MeV",
    figure_format: Annotated[str, typer.Option(help="png, pdf or svg.")] = "png",
    dpi: shared.Dpi = DPI,
    force: shared.Force = False,
    format: shared.Format = "table",
) -> None:
    """Set new masses beside the old and the predicted, and show what they change."""
    result = massbench.assess(
        file,
        model,
        observables=observable or (),
        out=out,
        unit=unit,
        figure_format=figure_format,
        dpi=dpi,
        force=force,
        **options,
    )
    width = shared.terminal_width()
    shared.show(massbench.format_assessment(result, format, unit=unit, width=width))


@with_fit_options
def plan(
    options: Keywords,
    target: Annotated[
        list[str] | None,
        typer.Option(
            metavar="NUCLIDE|REGION",
            help="One or several: 140Sn, Sn, N=82, Z=48-52,N=84-90, rpath or rpath,Z=40-60. "
            "Default: the unmeasured nuclides within 5 neutrons of a measured isotope.",
        ),
    ] = None,
    observable: Annotated[
        list[str] | None,
        typer.Option(metavar="NAME", help="Of the target. Default: its masses; for rpath, s2n."),
    ] = None,
    precision: Annotated[float, typer.Option(metavar="MEV", help="Of each measurement.")] = 0.01,
    count: Annotated[int, typer.Option(metavar="N", help="How many to choose.")] = 5,
    max_distance: Annotated[
        int | None,
        typer.Option(
            metavar="N",
            help="Of a candidate, in neutrons from a measured isotope. "
            "Default: 3, but for nuclides that you name.",
        ),
    ] = None,
    candidate: Annotated[
        list[str] | None,
        typer.Option(metavar="NUCLIDE|REGION", help="Choose only among these."),
    ] = None,
    target_file: Annotated[Path | None, typer.Option(help="A file that lists targets.")] = None,
    candidate_file: Annotated[Path | None, typer.Option(help="One that lists candidates.")] = None,
    temperature: Annotated[
        float | None, typer.Option(metavar="GK", help="For rpath. Default: 1.5.")
    ] = None,
    density: Annotated[
        float | None, typer.Option(metavar="PER_CM3", help="For rpath. Default: 1e24.")
    ] = None,
    plot: shared.Plot = None,
    dpi: shared.Dpi = DPI,
    model: shared.OneModel = None,
    force: shared.Force = False,
    format: shared.Format = "table",
) -> None:
    """Choose the masses to measure next, by the variance that they would remove from a target."""
    save = reserve_figure(plot, force, dpi) if plot else None
    result = massbench.plan(
        target or None,
        model,
        observables=observable or (),
        precision=precision,
        count=count,
        candidates=candidate or None,
        max_distance=max_distance,
        target_file=target_file,
        candidate_file=candidate_file,
        temperature=temperature,
        density=density,
        **options,
    )
    if save:
        save(massbench.plot_plan(result))
    shared.show(massbench.format_plan(result, format, width=shared.terminal_width()))
