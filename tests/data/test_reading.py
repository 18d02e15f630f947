"""Small files as people type and save them."""

import re

import numpy as np
import pandas as pd
import pytest

from massbench import InputError
from massbench.data.reading import Layout, read_masses, read_nuclides
from massbench.physics.energies import ATOMIC_MASS_UNIT, to_binding_energy

Z, N = np.array([8, 28, 50]), np.array([8, 28, 82])
BINDING = to_binding_energy(Z, N, np.array([-4.7, -53.9, -76.5]))
ROWS = "8 8 -4.7\n28 28 -53.9\n50 82 -76.5\n"
CSV = ROWS.replace(" ", ",")


@pytest.fixture
def write(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)

    def write(text, encoding="utf-8"):
        (tmp_path / "f").write_bytes(text.encode(encoding))
        return "f"

    return write


@pytest.fixture
def read(write):
    def read(text, options="", encoding="utf-8", **how):
        return read_masses(write(text, encoding), Layout.parse(options), **how)

    return read


def assert_clean(reading):
    assert (reading.masses.z.tolist(), reading.masses.n.tolist()) == (Z.tolist(), N.tolist())
    assert reading.masses.binding_energy == pytest.approx(BINDING, abs=1e-6)


SAME = {
    "no header": ROWS,
    "title like a row": "WS4 table 2\n\nZ N M\n" + ROWS,
    "title that names Z and N": "Masses by Z and N\nZ N M\n" + ROWS,
    "parameters above": "a b\n1 2\nZ N M\n" + ROWS,
    "names of several words": "Z N Mass excess (MeV)\n" + ROWS,
    "long names": "Proton number,Neutron number,Mass Excess in MeV\n" + CSV,
    "foreign names": "Protonen,Neutronen,Masse\n" + CSV,
    "the model's name": "Z,N,HFB-99\n" + CSV,
    "units row": "Z N M\n    (MeV)\n" + ROWS,
    "other units": "Z,N,M,T\n,,-,ms\n" + CSV.replace("\n", ",5\n"),
    "isomer": "nuclide,M\n16O,-4.7\nTc99m,-87.2\n56Ni,-53.9\n132Sn,-76.5",
    "cell of two lines": 'Z,N,"Mass excess\n(MeV)"\n' + CSV,
    "footer": "Z N M\n" + ROWS + "Computed by A. Author in 2020\n",
    "repeated header": "Z N M\n8 8 -4.7\nZ N M\n28 28 -53.9\n50 82 -76.5",
    "repeated row": "Z N M\n" + ROWS + "8 8 -4.70\n",
    "remarks": "Z N M\n8 8 -4.7 # run 5\n28 28 -53.9\n50 82 -76.5 doubly magic\n",
    "blank field": "Z  N  Mexp  Mth\n 8  8  -4.1  -4.7\n28 28       -53.9\n50 82 -76.1 -76.5",
    "tabs to align": "Z\tN\t\tM\n8\t8\t\t-4.7\n28\t28\t-53.9\n50\t82\t-76.5\n",
    "markdown": "| Z | N | M |\n|--|--|--:|\n| 8 | 8 | -4.7 |\n|28|28|-53.9|\n|50|82|−76.5|",
    "latex": "Nucleus & ME \\\\\n\\hline\n$^{16}$O & $-4.7$ \\\\\n$^{56}$Ni & $-$53.9 \\\\\n"
    "$^{132}$Sn & -76.5 \\\\\n\\end{tabular}",
    "R": '"Z" "N" "M"\n"1" 8 8 -4.7\n"2" 28 28 -53.9\n"3" 50 82 -76.5\n',
    "pandas": ",Z,N,M\n0,8,8,-4.7\n1,28,28,-53.9\n2,50,82,-76.5\n",
    "savetxt": "# Z N M\n8.0e+00 8.0e+00 -4.7\n2.8e+01 2.8e+01 -53.9\n5.0e+01 8.2e+01 -7.65e+01",
    "words first": "trap,by,how,ion,ME\nx,y,z,16O,-4.7\nx,y,z,56Ni,-53.9\nx,y,z,132Sn,-76.5\n",
    "element and A": "16 O -4.7\n56 Ni -53.9\n132 Sn -76.5\n",
    "names last": "ME,a note,x,y,isotope\n-4.7,u,v,w,O16\n-53.9,u,v,w,Ni56\n-76.5,u,v,w,Sn132\n",
    "grouped by commas": 'Z,N,M\n8,8,"-4,700.0"\n28,28,"-53,900"\n50,82,"-76,500.0"\n',
    "grouped by points": "Z;N;M\n8;8;-4.700,0\n28;28;-53.900\n50;82;-76.500,0\n",
    "grouped by blanks": "Z;N;M\n8;8;-4\u202f700,0\n28;28;-53 900\n50;82;-76 500\n",
    "other energies": "Z N E_rot M Mexp-Mcal\n8 8 1 -4.7 .1\n28 28 2 -53.9 .1\n50 82 0 -76.5 .2",
}


@pytest.mark.parametrize("text", SAME.values(), ids=SAME)
def test_forms_give_the_clean_result(read, text):
    assert_clean(read(text))


@pytest.mark.parametrize("mark", ["", "NaN", "n/a", "####", "*****", "-", "0", "99.9", "-9999"])
def test_a_missing_value_is_left_out_and_counted(read, mark):
    reading = read(f"Z,N,M\n{CSV}82,126,{mark}\n")
    assert_clean(reading)
    assert "1 row with no value (line 5)" in reading.summary


def test_true_values_that_look_like_marks_are_kept(read):
    assert len(read(f"Z N M\n{ROWS}6 6 0\n98 164 99.9\n").masses) == 5


def test_summary(read):
    assert read("Title\nA;Z;Mth\n16;8;-4700\n#9;4;11348\n132;50;-76500#\nEnd\n").summary == (
        "f: 2 nuclei by A, Z; mass excess in keV from 'Mth'; 1 estimate; separated by semicolons;"
        " header on line 2; text below the table passed over (line 6); 1 row commented out (line 4)"
    )


REFUSED = {
    "Z N M\n8 8 -4.7\n28 28 -53.9x\n50 82 -76.5": "line 3: '-53.9x' is not a number",
    "Z N M\n8 8 inf\n28 28 -5_3\n50 82 1e999": "line 2: .*line 3: .*line 4: ",
    f"Z N M\n{ROWS}8 8 -4.8": "line 5: 16O is also on line 2",
    f"Z N M\n{ROWS}8.5 8 -4.8": "line 5: Z is '8.5'",
    f"Z N M\n{ROWS}-8 8 -4.8": "line 5: Z = -8, N = 8 is no nuclide",
    f"Z N M\n{ROWS}50 80 80.1": "line 5: '80.1' .* 130Sn is far",
    f"Z N M\n{ROWS}50 80 -80132": "line 5: .* is far",
    f"Z N M\n{ROWS}50": "line 5",
    f"Z,N,M\n{CSV}#REF!,80,-80.1": "line 5: Z is '#REF!'",
    f"Z,N,M\n{CSV}50,80,-80,1": "line 5: .* has 4 fields, not 3",
    f"Z N M\n{ROWS}50 80 -80 13": "line 5: .* has 4 fields, not 3",
    f"Z N M\n{ROWS}50 80 -80 132": "line 5: '-80 132' .* is far",
    f"5O 80 -80.1\n{ROWS}": "line 1",
    f"50 80 -80.1\nZ N M\n{ROWS}": "line 1: .* above the table",
    f"Z N M\n{ROWS}Z N Mexp\n50 80 -80.1": "line 5",
    "Z,N,M\n8,8,-4,7\n28,28,-53,9\n50,82,-76,5": "3 names, but the rows have 4",
    "Z N A M\n8 8 16 -4.7\n28 28 57 -53.9\n50 82 132 -76.5": "line 3: .* do not agree",
    "Z A El M\n8 16 O -4.7\n28 56 Co -53.9\n50 132 Sn -76.5": "line 3: .* do not agree",
    "nuclide,M\n16O,-4.7\n132Sx,-76.5\n56Ni,-53.9": "line 3: '132Sx' is not a nuclide",
    "Z N Mexp Mth\n8 8 -4.7 -4.1\n28 28 -53.1\n50 82 -76.5 -76.1": "line 3: fewer fields",
    "Z N ME ME_2\n8 8 -4.7 -4.1\n50 82 -76.5 -76.1": "'ME', 'ME_2' could each",
    "Z N ME mine\n8 8 -4.7 -4.1\n50 82 -76.5 -76.1": "'ME', 'mine' could each",
    "Z N ME BE_calc\n8 8 -4.7 127\n50 82 -76.5 1102": "'ME', 'BE_calc' could each",
    "8 8 -4.7 0.1\n50 82 -76.5 0.1": "no header",
    f"Z N size\n{ROWS}".replace("-", ""): "far from any mass formula",
    "Z,N,M\n8,8,\n50,82,": "'M' has no values",
    "Z,N\n8,8\n50,82": "none of masses",
    "Z N M\n": "no rows",
    " \n": "empty",
    "PK\3\4\0\0": "not a text file",
}


@pytest.mark.parametrize(("text", "cause"), REFUSED.items(), ids=range(len(REFUSED)))
def test_refusals_name_the_cause(read, text, cause):
    with pytest.raises(InputError, match=cause):
        read(text)


@pytest.mark.parametrize(
    "name",
    [
        "Mexp",
        "M_exp",
        "expMass",
        "ME(exp)",
        "Experiment",
        "AME2020",
        "ME_meas",
        "MEexp",
        "bindingenergyexp",
        "Mexp20",
        "Mtotexp",
    ],
)
@pytest.mark.parametrize("options", ["", "mass_excess=3"])
def test_an_experimental_column_is_never_a_model(read, name, options):
    with pytest.raises(InputError, match="experimental"):
        read(f"Z N {name}\n{ROWS}", options)
    assert_clean(read(f"Z N {name}\n{ROWS}", "mass_excess=3", measurements=True))


@pytest.mark.parametrize(
    "text",
    [
        "Z N M\n8 16 -4.7\n28 56 -53.9\n50 132 -76.5",
        "Z A M\n16 8 -4.7\n56 28 -53.9\n132 50 -76.5",
        "Z N M(MeV)\n8 8 -4700\n28 28 -53900\n50 82 -76500",
        f"Z N M(keV)\n{ROWS}",
        f"Z N BE\n{ROWS}",
        f"Z A M\n{ROWS}",
        f"Z,N,B/A\n{CSV}",
    ],
)
def test_a_refusal_shows_options_that_work(read, text):
    with pytest.raises(InputError, match="It seems that") as refusal:
        read(text)
    assert_clean(read(text, re.search(r"use f:([\w=,]+)", str(refusal.value))[1]))


def test_light_nuclei_in_mev_are_not_taken_for_kev(read):
    oxygen = "8 8 -4.737\n8 9 -0.809\n8 10 -0.783\n"
    assert read(f"Z N M\n{oxygen}").masses.binding_energy[0] == pytest.approx(127.6193, abs=1e-4)
    with pytest.raises(InputError, match="unit=MeV"):
        read(f"Z N M(keV)\n{oxygen}")
    with pytest.raises(InputError, match=r"more than one way.*z=2,n=1"):
        read(oxygen)
    with pytest.raises(InputError, match=r"more than one way.*unit=keV"):
        read("Z N M\n8 9 -0.809")


def test_the_guard_can_be_lifted(read):
    reading = read(f"Z N M\n{ROWS}50 80 80.1", "guard=off")
    assert len(reading.masses) == 4
    assert "not checked" in reading.summary


def test_nuclear_convention(read):
    lead = "Z,N,Nuclear binding energy\n82,126,1635.863"
    with pytest.raises(InputError, match="convention=nuclear"):
        read(lead)
    assert read(lead, "convention=nuclear").masses.binding_energy == pytest.approx(
        1636.43, abs=1e-3
    )
    # The alpha particle's mass is CODATA's.
    helium = read("Z N M\n2 2 3727.37941", "convention=nuclear,atomic_mass=M,unit=MeV")
    assert helium.masses.binding_energy == pytest.approx(28.29566, abs=1e-4)


MEASURED = {
    "own unit": "Z,N,ME (MeV),err (keV)\n28,28,-53.9,400\n50,82,-76.5#,2",
    "units row": "Z  N  ME     dME\n      MeV    keV\n28 28 -53.9  400\n50 82 -76.5# 2",
    "brackets": "nuclide ME\n56Ni -53.9(4)\n132Sn -76.500 (2)#",
    "brackets with a point": "nuclide,ME(err)\n56Ni,-53900(400)\n132Sn,-76500.0#(2.0)",
    "plus or minus": "Z N Mexp\n28 28 -53900 ± 400\n50 82 -76500#+/-2#",
    "plus or minus, named": "Z N ME sigma\n28 28 -53900 ± 400\n50 82 -76500 ± 2 #",
    "flag column": "Z,N,ME,unc,estimated\n28,28,-53.9,0.4,False\n50,82,-76.5,0.002,True",
    "column of marks": "Z,N,ME,unc,\n28,28,-53.9,0.4,\n50,82,-76.5,0.002,#",
    "beside a model": "Z N Mth dMth Mexp dMexp\n28 28 -53 1 -53.9 .4\n50 82 -76 1 #-76.5 .002",
    "beside another quantity": "Z N BE err ME err\n28 28 484 1 -53.9 .4\n50 82 1103 1 -76#5 .002",
}


@pytest.mark.parametrize("encoding", ["utf-8", "cp1252"])
@pytest.mark.parametrize("text", MEASURED.values(), ids=MEASURED)
def test_measurements(read, text, encoding):
    masses = read(text, encoding=encoding, measurements=True).masses
    assert masses.binding_energy == pytest.approx(BINDING[1:])
    assert masses.sigma == pytest.approx([0.4, 0.002])
    assert masses.estimated.tolist() == [False, True]


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("Z N ME err\n28 28 -53.9 4\n50 82 -76.5 2", "sigma_unit=keV"),
        ("Z N ME err\n28 28 -53.9 -0.4\n50 82 -76.5 0.2", "line 2: the uncertainty is negative"),
        ("Z N ME stat err\n28 28 -53.9 .1 .2\n50 82 -76.5 .1 .2", "'stat', 'err' could each"),
        ("Z N ME_AME2020 JYFL\n28 28 -53.9 -53.8\n50 82 -76.5 -76.4", "'JYFL' could each"),
        (f"Z N Mth\n{ROWS}", "a model's"),
    ],
)
def test_doubtful_measurements_are_refused(read, text, cause):
    with pytest.raises(InputError, match=cause):
        read(text, measurements=True)


def test_dataframes():
    frame = pd.DataFrame({"Z": Z, "N": N, "binding_energy": BINDING})
    named = pd.DataFrame({"BE": BINDING}, index=["16O", "56Ni", "132Sn"])
    atomic = (Z + N + np.array([-4.7, -53.9, -76.5]) / ATOMIC_MASS_UNIT) * 1e6
    assert_clean(read_masses(pd.DataFrame({"Z": Z, "N": N, "mass (\u00b5u)": atomic})))
    for each in (frame, frame.set_index(["Z", "N"]), pd.DataFrame(frame.to_numpy()), named):
        assert_clean(read_masses(each))
    with pytest.raises(InputError, match="the DataFrame: row 1: Z is ''"):
        read_masses(frame.assign(Z=[8, None, 50]))


def test_files_that_cannot_be_read(tmp_path):
    with (tmp_path / "big").open("wb") as file:
        file.truncate(50_000_001)
    (tmp_path / "long").write_text("1\n" * 500_001)
    for name, cause in {
        "big": "limit of 50 MB",
        "long": "500000 lines",
        "absent": "no such file",
        ".": "directory",
    }.items():
        with pytest.raises(InputError, match=cause):
            read_masses(tmp_path / name)


def test_layouts():
    layout = Layout.parse("Z=1, n=2,mass_excess=M (a, b),unit=kev")
    assert layout == Layout.from_options(
        {"z": 1, "n": "2", "mass_excess": "M (a, b)", "unit": "keV"}
    )
    assert {layout} == {Layout.parse(str(layout))}


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ("units=keV", "nearest is 'unit'"),
        ("unit=joule", "not one of"),
        ("z=0", "count from 1"),
        ("keV", "key=value"),
        ("z=1,z=2", "twice"),
        ("mass_excess=3,binding_energy=4", "one column"),
        ("mass_excess=9", "has 3 columns"),
        ("mass_excess=Mth", "names no column"),
        ("mass_excess=2", "names nuclides"),
    ],
)
def test_wrong_options(read, options, cause):
    with pytest.raises(InputError, match=cause):
        read(f"Z N M\n{ROWS}", options)


@pytest.mark.parametrize(
    "text",
    [
        "132Sn\nni56\n16O\n132Sn",
        "Nuclei, for the run\n132Sn, Ni-56\n\n16O ¹³²Sn # again",
        "132 Sn\n56 Ni\n16 O\nZ=50,N=82",
        "nuclide,note\n132Sn,doubly magic\n56Ni,\n16O,light\n132Sn,again",
        "note,nuclide\nmagic,132Sn\n,56Ni\nlight,16O\nagain,132Sn",
        "Z N\n50 82\n28 28\n8 8\n50 82",
        "A;Z;ME\n132;50;\n56;28;-53,9\n16;8;\n132;50;",
        "Z N A\n50 82 132\n28 28 56\n8 8 16\n50 82 132",
    ],
)
def test_nuclide_lists_keep_their_order(write, text):
    z, n = read_nuclides(write(text))
    assert (z.tolist(), n.tolist()) == ([50, 28, 8, 50], [82, 28, 8, 82])


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("132Sx\n56Ni", "line 1: .* no element"),
        ("Sn\n56Ni", "line 1: .* is an element"),
        ("56Ni\ntin\nTc99m", "line 2: .*line 3: .* isomer"),
        ("nuclide\ntin\n56Ni", "line 2: .* is an element"),
        ("nuclide,note\nTc99m,a\n56Ni,b", "line 2: .* isomer"),
        ("50 82\n28 30", "could be Z N or Z A"),
        ("Z,N\n#N/A,82\n28,28", "line 2"),
        ("# nothing", "names no nuclides"),
    ],
)
def test_bad_nuclide_lists(write, text, cause):
    with pytest.raises(InputError, match=cause):
        read_nuclides(write(text))


@pytest.mark.parametrize(("name", "count"), [("132Sn ", 3_000_000)])
def test_too_many_names_are_refused_before_any_is_parsed(write, monkeypatch, name, count):
    monkeypatch.delattr("massbench.data.reading.nuclide_lists._entries")
    with pytest.raises(InputError, match="limit of 500000 names"):
        read_nuclides(write(name * count))
