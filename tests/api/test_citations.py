"""Citations that BibTeX and a journal accept."""

import re

import pytest

import massbench
from massbench.data.references import citations_by_key
from massbench.output.bibliography import bibliography

HOSTILE = [
    "Müller & O'Neil, 50% of α-decay_data #1 ~ $x^2$",
    "open { brace",
    "}, title = {shut \\",
    '\\input{notes} "quoted" @article{x,\n\ttab\x07',
    "@article{broken, title = {never closed",
    "@article{nocomma, title = {a} year = 2020}",
    "Doe, doi:10.1000/a_b%c.",
]


def keys(text):
    return re.findall(r"^@\w+\{(.*?),", text, re.MULTILINE)


def own(name, **about):
    return massbench.Model(name, lambda train, context: lambda z, n: 8.0 * (z + n), **about)


def test_every_paper_is_cited_once_and_in_full():
    text = massbench.citations()
    assert len(keys(text)) == len(set(keys(text)))
    assert set(keys(text)) >= set(citations_by_key())
    for paper in citations_by_key().values():
        assert text.count(f"doi = {{{paper.doi}}}") == 1
        assert f"title = {{{{{paper.title}}}}}" in text


@pytest.mark.parametrize(
    ("names", "expected"),
    [
        (["hfb24", "hfb25", "hfb26"], ["hfb24"]),
        (["ws4", "ws4-rbf", "rbf"], ["ws4", "rbf"]),
        ("xgboost:max_depth=3", ["xgboost-masses", "xgboost"]),
        ([1995, "AME2026", "none"], ["ame1995", "ame2026", "ame2026-part1"]),
    ],
)
def test_names(names, expected):
    assert keys(massbench.citations(names)) == expected


def test_a_run_cites_the_users_own_reference():
    board = massbench.compare(
        [own("mine", reference="Doe & Roe (2027)"), "ws-rbf"], "rbf", "rms", jobs=1
    )
    text = massbench.citations(board)
    assert sorted(keys(text)) == ["ame2016", "ame2020", "mine", "rbf", "ws-rbf"]
    assert r"note = {{Doe \& Roe (2027)}}" in text


def test_keys_stay_distinct_and_papers_single():
    entry = '% mine\n@Article{DZ28, title = "A {B}" # jan, year = 2027}'
    found = bibliography(
        [
            ("dz28", massbench.citation("dz28").bibtex(), ""),
            ("clash", entry, "ignored"),
            ("same", "", "https://doi.org/10.1103/physrevc.52.r23."),
            ("a", "", "Doe 2027"),
            ("b", "", "Doe  2027"),
        ]
    )
    assert found.keys == {
        "dz28": ("dz28",),
        "clash": ("DZ28-2",),
        "same": ("dz28",),
        "a": ("a",),
        "b": ("a",),
    }
    assert found.entries[1] == '@Article{DZ28-2, title = "A {B}" # jan, year = 2027}'


@pytest.mark.parametrize("text", HOSTILE)
@pytest.mark.parametrize("field", ["reference", "bibtex"])
def test_any_text_gives_one_balanced_entry(text, field):
    entry = massbench.citations(own("my {model}, v2", **{field: text}))
    assert entry.startswith("@misc{my-model-v2,\n")
    depths = [entry[:i].count("{") - entry[:i].count("}") for i in range(6, len(entry))]
    assert min(depths[:-1]) == 1
    assert depths[-1] == 0


def test_a_fitted_predictors_frames_cite_what_predict_does():
    expected = massbench.citations(massbench.predict("132Sn", "ame2020"))
    fitted = massbench.fit("ame2020").best()
    assert "@article{ame2020" in expected
    assert massbench.citations(fitted.predict("132Sn")) == expected
