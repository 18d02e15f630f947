"""`massbench predict`, `driplines`, `sample` and `export`."""

import sys
from pathlib import Path
from typing import Annotated

import typer

import massbench
from massbench.cli import shared
from massbench.errors import InputError
from massbench.files import require_free, write_atomically

Seed = Annotated[int, typer.Option(help="For samples, and for a learner with random parts.")]


def predict(
    nuclides: Annotated[list[str] | None, typer.Argument(help="Such as 132Sn or ni78.")] = None,
    chain: Annotated[
        str | None, typer.Option(help="An element such as Sn, or Z=50, N=82 or A=132.")
    ] = None,
    file: Annotated[Path | None, typer.Option(help="A file of names, or of Z and N.")] = None,
    everything: Annotated[bool, typer.Option("--all", help="The model's whole chart.")] = False,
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
    """Print masses, separation energies and Q values, with uncertainties."""
    if everything == bool(nuclides or chain or file):
        raise InputError("give either nuclides (132Sn), --chain Sn, --file FILE or --all")
    if bibtex:
        require_free(bibtex, force)
    result = massbench.predict(
        nuclides or None,
        model,
        chain=chain,
        file=file,
        **shared.source_options(learner, data, table, plugin, seed, no_cache),
    )
    if bibtex:
        write_atomically(bibtex, massbench.citations(result).encode())
    text = massbench.format_predictions(result, format, width=shared.terminal_width())
    shared.show(text, failed=bool(result.attrs["run"]["problems"]))


def driplines(
    elements: Annotated[list[str] | None, typer.Argument(help="Default: all of them.")] = None,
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
    lines = massbench.driplines(elements, model, **options)
    shared.show(massbench.format_driplines(lines, format))


def sample(
    out: Annotated[Path | None, typer.Option(help="A CSV file. Default: print it.")] = None,
    count: Annotated[int, typer.Option(help="How many mass surfaces.")] = 100,
    seed: Seed = 0,
    model: shared.OneModel = None,
    learner: shared.OneLearner = "none",
    data: shared.Data = None,
    table: shared.Tables = None,
    plugin: shared.Plugins = None,
    force: shared.Force = False,
) -> None:
    """Draw correlated samples of the whole mass surface, for Monte Carlo studies."""
    if out:
        require_free(out, force)
    options = shared.source_options(learner, data, table, plugin, seed)
    lines = massbench.format_samples(massbench.sample(count, model, **options))
    if out:
        write_atomically(out, map(str.encode, lines))
    else:
        sys.stdout.writelines(lines)


def export(
    code: Annotated[str, typer.Argument(help="talys or winvn.")],
    original: Annotated[Path, typer.Argument(help="Your TALYS mass folder, or your winvn file.")],
    out: Annotated[Path, typer.Option(help="Where the patched copy goes.")],
    model: shared.OneModel = None,
    learner: shared.OneLearner = "none",
    data: shared.Data = None,
    table: shared.Tables = None,
    plugin: shared.Plugins = None,
    model_only: Annotated[
        bool, typer.Option("--model-only", help="Write the model's masses where measured too.")
    ] = False,
    seams: Annotated[
        Path | None, typer.Option(metavar="FILE.csv", help="Write the step at every seam.")
    ] = None,
    seed: Seed = 0,
    no_cache: shared.NoCache = False,
    force: shared.Force = False,
) -> None:
    """Write a copy of a code's mass files with new masses in it."""
    if seams:
        if seams.suffix != ".csv" or seams.resolve() in (original.resolve(), out.resolve()):
            raise InputError(f"--seams needs a .csv file of its own, not {seams}")
        require_free(seams, force)
    options = shared.source_options(learner, data, table, plugin, seed, no_cache)
    done = massbench.export(
        code, original, out, model, measured=not model_only, force=force, **options
    )
    if seams:
        write_atomically(seams, f"{massbench.format_frame(done.seams, 'csv')}\n".encode())
    shared.show(massbench.format_export(done.nuclides, done.seams, shared.terminal_width()))
