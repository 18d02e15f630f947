"""`massbench predict`, `driplines`, `sample` and `rpath`."""

from pathlib import Path
from typing import Annotated

import typer

import massbench
from massbench.cli import shared
from massbench.errors import InputError
from massbench.files import reserve

Seed = Annotated[int, typer.Option(help="For samples, and for a learner with random parts.")]
Nuclides = Annotated[list[str] | None, typer.Argument(help="Such as 132Sn or ni78.")]
Elements = Annotated[
    list[str] | None, typer.Argument(help="Such as Sn or 50. Default: all of them.")
]
Chain = Annotated[
    str | None, typer.Option(help="An element such as Sn, or Z=50, N=82, A=132 or N=Z.")
]
File = Annotated[Path | None, typer.Option(help="A file of names, or of Z and N.")]
Best = Annotated[bool, typer.Option("--best", help="Take the measured mass wherever there is one.")]


def predict(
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
    learner: shared.OneLearner = "none",
    data: shared.Data = None,
    table: shared.Tables = None,
    plugin: shared.Plugins = None,
    seed: Seed = 0,
    no_cache: shared.NoCache = False,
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
        **shared.source_options(learner, data, table, plugin, seed, no_cache),
    )
    if references:
        references.write(massbench.citations(result))
    text = massbench.format_predictions(result, format, width=shared.terminal_width())
    shared.show(text, failed=bool(problems_of(result)))


def driplines(
    elements: Elements = None,
    best: Best = False,
    model: shared.OneModel = None,
    learner: shared.OneLearner = "none",
    data: shared.Data = None,
    table: shared.Tables = None,
    plugin: shared.Plugins = None,
    seed: Seed = 0,
    no_cache: shared.NoCache = False,
    format: shared.Format = "table",
) -> None:
    """Print each element's one- and two-nucleon drip lines."""
    options = shared.source_options(learner, data, table, plugin, seed, no_cache)
    lines = massbench.driplines(elements, model, best=best, **options)
    shared.show(massbench.format_driplines(lines, format))


def sample(
    nuclides: Nuclides = None,
    chain: Chain = None,
    file: File = None,
    out: Annotated[Path, typer.Option(help="A CSV file; - prints it.")] = Path("-"),
    count: Annotated[int, typer.Option(help="How many draws.")] = 100,
    best: Best = False,
    seed: Seed = 0,
    model: shared.OneModel = None,
    learner: shared.OneLearner = "none",
    data: shared.Data = None,
    table: shared.Tables = None,
    plugin: shared.Plugins = None,
    no_cache: shared.NoCache = False,
    force: shared.Force = False,
) -> None:
    """Draw correlated masses for Monte Carlo studies: of the whole chart, unless you name some."""
    target = reserve(out, force)
    options = shared.source_options(learner, data, table, plugin, seed, no_cache)
    draws = massbench.sample(
        count, model, nuclides=nuclides or None, chain=chain, file=file, best=best, **options
    )
    target.write(massbench.format_samples(draws))


def rpath(
    temperature: Annotated[float, typer.Option(metavar="GK", help="Such as 1.5.")],
    density: Annotated[
        float, typer.Option(metavar="PER_CM3", help="Of free neutrons, such as 1e24.")
    ],
    elements: Elements = None,
    best: Best = False,
    model: shared.OneModel = None,
    learner: shared.OneLearner = "none",
    data: shared.Data = None,
    table: shared.Tables = None,
    plugin: shared.Plugins = None,
    seed: Seed = 0,
    no_cache: shared.NoCache = False,
    plot: Annotated[
        Path | None,
        typer.Option("--plot", "--out", metavar="FILE", help="Draw its chart: .png, .pdf or .svg."),
    ] = None,
    dpi: Annotated[int, typer.Option(help="Dots an inch, for PNG.")] = 300,
    force: shared.Force = False,
    format: shared.Format = "table",
) -> None:
    """Print the r-process path and its waiting points, in (n,gamma) equilibrium."""
    from massbench.output.plots.saving import reserve_figure

    save = reserve_figure(plot, force, dpi) if plot else None
    options = shared.source_options(learner, data, table, plugin, seed, no_cache)
    path = massbench.rpath(temperature, density, model, elements=elements, best=best, **options)
    if save:
        save(massbench.plot_rpath(path))
    shared.show(massbench.format_rpath(path, format, width=shared.terminal_width()))
