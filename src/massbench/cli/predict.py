"""`massbench predict`, `driplines`, `sample` and `rpath`."""

from pathlib import Path
from typing import Annotated

import typer

import massbench
from massbench.cli import shared
from massbench.cli.lending import Keywords, with_fit_options
from massbench.errors import InputError
from massbench.files import reserve
from massbench.output.plots.saving import DPI, reserve_figure

Nuclides = Annotated[list[str] | None, typer.Argument(help="Such as 132Sn or ni78.")]
Elements = Annotated[
    list[str] | None, typer.Argument(help="Such as Sn or 50. Default: all of them.")
]
Chain = Annotated[
    str | None, typer.Option(help="An element such as Sn, or Z=50, N=82, A=132 or N=Z.")
]
File = Annotated[Path | None, typer.Option(help="A file of names, or of Z and N.")]
Best = Annotated[bool, typer.Option("--best", help="Take the measured mass wherever there is one.")]


@with_fit_options
def predict(
    options: Keywords,
    nuclides: Nuclides = None,
    chain: Chain = None,
    file: File = None,
    everything: Annotated[bool, typer.Option("--all", help="The model's whole chart.")] = False,
    best: Annotated[
        bool,
        typer.Option(
            "--best", help="Measured masses where known, predicted elsewhere. Alone: all of them."
        ),
    ] = False,
    observable: Annotated[
        list[str] | None,
        typer.Option(metavar="NAME", help="A further quantity, or several, such as d2n or dvpn."),
    ] = None,
    model: Annotated[
        list[str] | None,
        typer.Option(metavar="NAME", help="One or several; ame2020 too. Default: blend."),
    ] = None,
    bibtex: shared.Bibtex = None,
    force: shared.Force = False,
    format: shared.Format = "table",
) -> None:
    """Print masses, separation energies, Q values and more, with uncertainties."""
    from massbench.output.record import problems_of

    named = bool(nuclides or chain or file)
    if (named and everything) or not (named or everything or best):
        raise InputError("give either nuclides (132Sn), --chain Sn, --file FILE or --all")
    references = reserve(bibtex, force) if bibtex else None
    result = massbench.predict(
        nuclides or None,
        model,
        chain=chain,
        file=file,
        observables=observable or (),
        best=best,
        **options,
    )
    if references:
        references.write(massbench.citations(result))
    text = massbench.format_predictions(result, format, width=shared.terminal_width())
    shared.show(text, failed=bool(problems_of(result)))


@with_fit_options
def driplines(
    options: Keywords,
    elements: Elements = None,
    best: Best = False,
    model: shared.OneModel = None,
    format: shared.Format = "table",
) -> None:
    """Print each element's one- and two-nucleon drip lines."""
    lines = massbench.driplines(elements, model, best=best, **options)
    shared.show(massbench.format_driplines(lines, format))


@with_fit_options
def sample(
    options: Keywords,
    nuclides: Nuclides = None,
    chain: Chain = None,
    file: File = None,
    out: Annotated[Path, typer.Option(help="A CSV file; - prints it.")] = Path("-"),
    count: Annotated[int, typer.Option(help="How many draws.")] = 100,
    best: Best = False,
    model: shared.OneModel = None,
    force: shared.Force = False,
) -> None:
    """Draw correlated masses for Monte Carlo studies: of the whole chart, unless you name some."""
    target = reserve(out, force)
    draws = massbench.sample(
        count, model, nuclides=nuclides or None, chain=chain, file=file, best=best, **options
    )
    target.write(massbench.format_samples(draws))


@with_fit_options
def rpath(
    options: Keywords,
    temperature: Annotated[float, typer.Option(metavar="GK", help="Such as 1.5.")],
    density: Annotated[
        float, typer.Option(metavar="PER_CM3", help="Of free neutrons, such as 1e24.")
    ],
    elements: Elements = None,
    best: Best = False,
    model: shared.OneModel = None,
    plot: shared.Plot = None,
    dpi: shared.Dpi = DPI,
    force: shared.Force = False,
    format: shared.Format = "table",
) -> None:
    """Print the r-process path and its waiting points, in (n,gamma) equilibrium."""
    save = reserve_figure(plot, force, dpi) if plot else None
    path = massbench.rpath(temperature, density, model, elements=elements, best=best, **options)
    if save:
        save(massbench.plot_rpath(path))
    shared.show(massbench.format_rpath(path, format, width=shared.terminal_width()))
