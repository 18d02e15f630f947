"""What all formats share: plugins, Monte Carlo sets, and bad input. And the XML's bytes."""

import io
import re
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

import massbench

PLUGIN = """
import massbench

def write(masses):
    print("noise")
    return "".join(f"{{m.z}},{{m.n}},{{{}:.3f}},{{m.origin}}\\n" for m in masses)

@massbench.hookimpl
def massbench_exporters():
    return [massbench.Exporter("plain", write, advice="Read {{file}}.")]
"""


def test_a_third_party_adds_a_format_in_one_file(cli):
    Path("plain.py").write_text(PLUGIN.format("m.mass_excess"))
    done = cli("export plain --plugin plain.py --model dz28 --out masses.csv")
    lines = Path("masses.csv").read_text().splitlines()
    assert {"50,82,-76.547,AME2020", "50,100,27.420,dz28"} <= set(lines)
    assert done.out.startswith(f"Wrote {len(lines)} masses (2550 measured")
    assert "Read masses.csv." in done.err


def test_a_format_that_raises_is_named_and_writes_nothing(cli):
    Path("plain.py").write_text(PLUGIN.format("m.mass"))
    done = cli("export plain --plugin plain.py --model dz28 --out masses.csv")
    assert (done.status, Path("masses.csv").exists()) == (1, False)
    assert re.search(r"exporter plain: AttributeError.*\(plain.py, line 6\)", done.err)


def test_only_the_xmls_masses_and_sources_change(webnucleo, tmp_path):
    massbench.export("webnucleo", webnucleo, tmp_path / "new.xml", "dz28")
    old, new = (path.read_bytes() for path in (webnucleo, tmp_path / "new.xml"))
    values = rb"<source/>|<(source|mass_excess)>[^<]*</\1>"
    assert re.sub(values, b"", new) == re.sub(values, b"", old)
    written = list(map(float, re.findall(rb"<mass_excess>([^<]*)", new)))
    assert written == pytest.approx([0, 2.425, -12.210, -11.982, 27.42, 1.5], abs=5e-4)


def test_a_set_holds_the_predictors_joint_draws(tmp_path, shaky):
    done = massbench.export("pynucastro", None, tmp_path, shaky, samples=12, seed=3)
    assert [path.name for path in done.files] == [f"sample_{i:02}.txt" for i in range(1, 13)]
    read = np.array([np.loadtxt(path)[:, 2] for path in done.files])
    drawn = massbench.fit(shaky, seed=3).best().sample(12).filter(like="sample_")
    np.testing.assert_allclose(read, drawn.T, atol=1e-6)

    shifts = pd.DataFrame(
        read - done.nuclides.mass_excess.to_numpy(), columns=done.nuclides.nuclide
    )
    assert shifts["132Sn"].abs().max() < 0.01 < 0.2 < shifts["150Sn"].std()
    np.testing.assert_allclose(shifts["150Sn"], shifts["151Sn"], atol=1e-5)


def test_a_smaller_set_does_not_mix_with_what_is_left_of_an_earlier_one(tmp_path, shaky):
    massbench.export("pynucastro", None, tmp_path, shaky, samples=3)
    with pytest.raises(massbench.InputError, match=r"sample_3\.txt would pass for one of this set"):
        massbench.export("pynucastro", None, tmp_path, shaky, samples=2, force=True)


def test_the_file_can_go_to_standard_output(cli):
    done = cli("export pynucastro --model dz28 --out -")
    assert f"Wrote {len(np.loadtxt(io.StringIO(done.out)))} masses" in done.err


def test_json_lists_each_nuclide(cli, webnucleo):
    done = cli("export webnucleo nuclides.xml --model dz28 --out new.xml --format json")
    assert [row["source"] for row in done.json["rows"]] == [*["measured"] * 3, "model", "original"]


@pytest.mark.parametrize(
    ("line", "content", "message"),
    [
        ("winvn", "", "name the winvn file"),
        ("winvn nowhere", "", "nowhere does not exist"),
        ("winvn .", "", "is not the winvn file"),
        ("wnvn file", "", "the nearest is 'winvn'"),
        ("winvn file", "", "holds no nuclide"),
        ("winvn file", "Z N\n1 2\n3 4\n", "file, line 3: expected a winvn record"),
        ("pynucastro file", "\n" * 5 + "1 0 n\n", "file, line 6"),
        ("webnucleo file", "<nuclear_data>\n<nuclide>", "file, line 2: expected XML"),
        ("webnucleo file", "<reaction_data/>", "holds no nuclide"),
        ("webnucleo file", "<nuclear_data><nuclide/></nuclear_data>", "a number in each of"),
        ("pynucastro --samples 0", "", "samples must be from 1"),
        ("pynucastro --samples 2", "", "dz28 has no joint uncertainties"),
        ("pynucastro --seams new", "", "must end in .csv"),
    ],
)
def test_bad_input_gets_one_line_and_writes_nothing(cli, line, content, message):
    Path("file").write_text(content)
    done = cli(f"export {line} --model dz28 --out new")
    assert (done.status, done.err.count("\n"), Path("new").exists()) == (2, 1, False)
    assert message in done.err
