"""What a leaderboard comes to, in sentences."""

from collections.abc import Iterable, Iterator
from typing import Any

from massbench.output.text import number

PART = "scored on the bundled part"

SEEN_MARKS = {False: "", True: "*", None: "?"}


def row_name(row: dict[str, Any]) -> str:
    """`ws4 + gp`, or the model alone where no learner corrects it."""
    return str(row["model"] if row["learner"] == "none" else f"{row['model']} + {row['learner']}")


def verdict(rows: list[dict[str, Any]], about: dict[str, Any]) -> Iterator[str]:
    """Who wins and by how much, on which nuclei, and how that stands against the evaluators."""
    ranked = [row for row in rows if row["rank"]]
    if not ranked:
        partial = any(row["n_test"] < about["n_test"] for row in rows)
        yield "No row can be ranked." + " --common ranks rows on the nuclei they share." * partial
        return
    leader, *rest = ranked
    count, total = about["n_ranked"], about["n_test"]
    nuclei = f"the {count} of {total} test nuclei that ranked rows share"
    if count == total:
        nuclei = f"{count} test nuclei"
    text = f"{row_name(leader)}, {number(leader['rms_ranked'])} MeV on {nuclei}"
    if rest:
        gap = rest[0]["rms_ranked"] - leader["rms_ranked"]
        tied = sum(row["tied_with_leader"] for row in rest)
        text = f"Best: {text}, {number(gap)} ahead of {row_name(rest[0])}. "
        text += f"Rows that cannot be told from it: {tied or 'none'}"
    text += "."
    if about["rms_experimental"]:
        text += f" The measurements' own rms error is {number(about['rms_experimental'])}."
    if reference := about["reference"]:
        text += (
            f" On the {reference['n']} with {reference['name']}, those score "
            f"{number(reference['rms'])} and {row_name(leader)} {number(reference['rms_leader'])}."
        )
    yield text


def remarks(board: list[dict[str, Any]], names: dict[str, str]) -> Iterator[str]:
    """Why rows are unranked, skipped or failed: each reason once, with those it applies to."""
    scored = {row["model"] for row in board if row["status"] == "ok"}
    ranked = {row["model"] for row in board if row["rank"]}
    said: list[tuple[str, str]] = []
    for row in (row for row in board if row["note"]):
        model, learner = (names.get(name, name) for name in (row["model"], row["learner"]))
        if row["status"] == "failed":
            said.append((f"{model} + {learner}", f"failed: {row['note']}"))
        elif row["status"] == "skipped" and row["model"] not in scored:
            said.append((model, f"skipped, {row['note']}"))
        elif row["status"] == "ok":
            if not row["rank"] and row["model"] in ranked:
                model = f"{model} + {learner}"
            first, *others = row["note"].split("; ")
            if first.startswith("covers "):
                first = "covers too few of the test nuclei"
            notes = [first if row["rank"] else f"unranked, {first}", *others]
            if row["rank"] and row["seen_test"] is not False:
                notes[0] = f"({SEEN_MARKS[row['seen_test']]}) {first}"
            said += [(model, note) for note in notes if not note.startswith(PART)]
    return grouped(said)


def grouped(said: Iterable[tuple[str, str]]) -> Iterator[str]:
    """`a, b: note.` for each distinct note in pairs of (name, note)."""
    names: dict[str, dict[str, None]] = {}
    for name, note in said:
        names.setdefault(note, {})[name] = None
    return (f"{', '.join(who)}: {note}." for note, who in names.items())


def missing_tables(run: dict[str, Any]) -> Iterator[str]:
    """Caveats, and the tables that are missing in whole or part with the command that gets them."""
    yield from grouped(run["model_notes"].items())
    kinds = {"Not downloaded": run["unavailable"], "Bundled part only": run["partial"]}
    kinds["Damaged download"] = run["damaged"]
    if said := [f"{kind}: {', '.join(names)}." for kind, names in kinds.items() if names]:
        remedies = [*run["unavailable"].values(), *run["partial"].values()]
        commands = ("massbench fetch" if r.startswith("massbench fetch") else r for r in remedies)
        yield f"{' '.join(said)} To get them: {'; '.join(filter(None, dict.fromkeys(commands)))}"
