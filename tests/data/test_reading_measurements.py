"""Measurements as journals print them and databases export them.

Each file holds 136Sn and 137Sn, and may hold a third row that must not count. Every spelling is
either read rightly, or asked about with advice of which one choice reads it rightly.
"""

import re
import shlex

import pytest

import massbench
from massbench import InputError
from massbench.physics.energies import to_mass_excess

RIGHT = [-56.32, -50.39, 0.2, 0.3]
ADVICE = re.compile(r"'f:[^']*'|\bf:\w+=[^\s;]*[^\s;,.]|\bf:\w+=\w+=(?=;)")


@pytest.fixture(autouse=True)
def empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def save(text):
    with open("f", "w", encoding="utf-8") as file:  # noqa: PTH123
        file.write(text)
    return "f"


def values(spec):
    masses = massbench.load_dataset(spec, training=False).masses.measured()
    return [*to_mass_excess(masses.z, masses.n, masses.binding_energy), *masses.sigma]


def outcomes(spec, steps=3):
    """What each choice of each piece of advice leads to. Every one must end in a reading."""
    try:
        return [values(spec)]
    except InputError as error:
        message = str(error)
    advised = [shlex.split(each)[0] for each in ADVICE.findall(message)]
    assert advised, message
    assert steps, message
    return [result for each in advised for result in outcomes(each, steps - 1)]


def with_errors(header, first="200", second="300"):
    return f"nuclide,ME (keV),{header}\n136Sn,-56320,{first}\n137Sn,-50390,{second}\n"


def with_mark(header, kept, dropped):
    rows = f"136Sn,-56320,200,{kept}\n137Sn,-50390,300,{kept}\n138Sn,-45100,400,{dropped}\n"
    return f"nuclide,ME (keV),err (keV),{header}\n{rows}"


def with_third(name):
    return f"nuclide,ME,err\n136Sn,-56320,200\n137Sn,-50390,300\n{name},-45100,400\n"


def in_cells(form, separator):
    rows = (form.format(*row) for row in [(56, 320, 200, 120, 160), (50, 390, 300, 180, 240)])
    return "nuclide{0}ME (keV)\n136Sn{0}{1}\n137Sn{0}{2}\n".format(separator, *rows)


UNCERTAINTIES = (
    "experimental uncertainty (keV)|std dev|standard error|exp. error|1σ|u(ME)|u (keV)|+/-|s.d.|δME"
    "|Δ(ME)|dm|MassExcessUncertainty|ME.err|unc (68% CL)"
    "|estimated uncertainty|error in the trap (keV)"
)
PARTS = [
    ("err_plus,err_minus", "210,190", "310,290"),
    ("+err,-err", "210,-190", "310,-290"),
    ("stat. error,systematic error", "120,160", "180,240"),
    ("σ_stat (keV),σ_syst (MeV)", "120,.16", "180,.24"),
    ("stat,syst,total error", "5,7,200", "5,7,300"),
    ("err", "+210-190", "±300"),
    ("err", "(200)", "(300)"),
    ("err", "<200", "300"),
    ("err", "0.2 MeV", "0.3 MeV"),
    ("err,unit", "200,keV", "300,keV"),
    ("2σ", "400", "600"),
    ("U (k=2)", "400", "600"),
    ("95% CI", "391.993", "587.989"),
    ("err,3 sigma", "200,601", "300,899"),
    ("stat,sys (2σ)", "120,320", "180,480"),
    ("stat,sys1,sys2", "120,96,128", "180,144,192"),
    ("δm/m (10⁻⁶)", "1.57874", "2.35083"),
    ("lower,upper", "-56520,-56120", "-50690,-50090"),
    ("u", "200", "300"),
    ("uncertainty (%),dME", "0.4,200", "0.6,300"),
    ("err,S2n (keV),err", "200,6000,9", "300,5900,9"),
    ("err,B (MeV),T1/2 (ms),err", "200,1114.9,345,15", "300,1117.0,230,30"),
    ("err,ME_AME,err,ΔME", "200,-56170#,9#,150", "300,-50150#,9#,240"),
]
CELLS = [
    "-{}{}({})",
    "−{}\u2009{}({})",
    "-{} {} ({})",
    "-{0}{1}({3})({4})",
    "-{0}{1} ± {3} (stat) ± {4} (syst)",
    "-{0}{1}^{{+{2}}}_{{-{2}}}",
    r"$-{}\,{} \pm {}$",
    "-{}{}({}) keV",
    "-{} {}.0({}0)",
    "– {} {}({})",
    "\u2010{}\u200b{}({})",
    "-{}.{}({})×10³",
]
MARKS = [
    ("is_measured", "True", "False"),
    ("Experimental", "x", ""),
    ("not_measured", "0", "1"),
    ("me_systematics", "N", "Y"),
    ("sys", "N", "Y"),
    ("#", "", "#"),
    ("status", "measured", "extrapolated"),
    ("comment", "", "from systematics"),
    ("Ex (keV)", "", "350(15)"),
    ("E* (keV)", "0", "350"),
    ("Elevel", "0.0", "0+X"),
    ("Level Index", "0", "1"),
    ("state", "g.s.", "m"),
    ("is_gs", "1", "0"),
    ("note", "", "isomer"),
    ("comment", "this work", "not measured"),
    ("measured", "✓", "✗"),
    ("measured", "", "no"),
    ("O", "", "#"),
    ("Ex_lit (keV)", "", "350"),
    ("Level", "GS", "1st"),
]
ISOMERS = ["138mSn", "138Snm", "Sn-138m", "138m2Sn", "138Sn*", "$^{138}$Sn$^m$", "¹³⁸ᵐSn"]
NO_MEASUREMENTS = [
    "138Sn#,-45100,400",
    "138Sn,-45100 SY,400",
    "138Sn,-45100 (syst),400",
    "138Sn,-45100,SY",
    r"138Sn,-45100$^\#$,400",
    "138Sn,>-45100,",
]
WHOLE_TABLES = [
    "Nuclide T1/2 ME (keV)\n136 Sn 345 ms −56 320(200)\n137 Sn 230(30) ms −50 390(300)",
    "nuclide,Mass excess,\n,value (keV),error (keV)\n136Sn,-56320,200\n137Sn,-50390,300",
    "Element,A,ME,err\nSn,136,-56320,200\n,137,-50390,300",
    "Ion,atomic mass excess,err\n136Sn+,-56320,200\n137Sn+,-50390,300",
    '{"columns":["Z","N","ME","err"],"data":[[50,86,-56320,200],[50,87,-50390,300]]}',
    '{"0":{"Z":50,"N":86,"ME":-56320,"err":200},"1":{"Z":50,"N":87,"ME":-50390,"err":300}}',
    "Nuclide,T1/2 (ms),Ref. ion,Frequency ratio r,ME (keV),ME AME2020 (keV),Difference (keV)\n"
    "136Sn,345(15),133Cs,1.02283455(16),-56320(200),-56170(200)#,-150(283)\n"
    "137Sn,230(30),133Cs,1.03040055(24),-50390(300),-50150(300)#,-240(424)",
    "Atom,Counts,This work (keV),AME2020 (keV),δm/m,year\n"
    "136Sn,345,-56320(200),-56170#,1.5e-6,2024\n137Sn,12,-50390(300),-50150#,2.2e-6,2024",
    "Z,Atomic mass,ME,dME\n50,136,-56320,200\n50,137,-50390,300",
    "A El ME err\n136 Sn -56320 (200)\n137 Sn -50390 (300)\n138m Sn -45100 (400)",
    "nuclide ME err\n136Sn -56320 200 # new\n137Sn -50390 300\n138Sn -45100 400 # estimated",
    "nuclide,ME (mmu),err\n136Sn,-60.462004,0.214709\n137Sn,-54.095888,0.322063",
    "nuclide,ME (1e-6 u),err\n136Sn,-60462.004,214.709\n137Sn,-54095.888,322.063",
    "nuclide mass(u)\n136Sn 135.939 537 996(214709)\n137Sn 136.945 904 112(322063)",
]
READ = [
    *map(with_errors, UNCERTAINTIES.split("|")),
    *(with_errors(*each) for each in PARTS),
    *(in_cells(form, separator) for form in CELLS for separator in " ;"),
    *(with_mark(*each) for each in MARKS),
    *map(with_third, ISOMERS),
    *(with_errors("err") + row for row in NO_MEASUREMENTS),
    *WHOLE_TABLES,
]

ASKED = [
    *map(with_errors, ["Fehler", "delta", "e_ME", "deviation", "run error", "width", "Unnamed: 2"]),
    *(with_errors("err") + f"138Sn,{cell},400" for cell in ["-45100*", "(-45100)", "~-45100"]),
    *(with_errors("err") + f"{name},-45100,400" for name in ["138Sn^a", "138Sn†"]),
    "nuclide,ME\n136Sn,-56320(200)\n137Sn,-50390(300) [12]\n138Sn,-45100(400)b",
    with_errors("err", "200¹", "300"),
    "# Errors are at 2σ\n" + with_errors("err", "400", "600"),
    with_errors("expanded uncertainty", "400", "600"),
    with_errors("err_fit,err_cal", "120,160", "180,240"),
    with_mark("index", "0", "1"),
    with_mark("trap", "yes", "no"),
    with_mark("source", "experiment", "FRDM"),
    with_mark("kind", "direct", "evaluation"),
    with_mark("exp_or_sys", "exp", "sys"),
    with_errors("stat,calibrant error", "120,160", "180,240"),
    with_errors("err,cal. (keV)", "120,160", "180,240"),
    with_errors("err_2s", "400", "600"),
    with_mark("ref", "Smith23", "SY"),
    with_mark("comment", "", "value extrapolated from trends"),
    with_mark("comment", "", "second state"),
    "nuclide,mass (u),err\n136Sn,135.939537996,200\n137Sn,136.945904112,300",
    *(
        f"{head},err (keV)\n136Sn,{cell}135.938989431,200\n137Sn,{cell}136.945355547,300"
        for head, cell in [
            ("ion,mass (u)", ""),
            ("# Singly charged ions\nnuclide,mass (u)", ""),
            ("nuclide,m/q (u)", ""),
            ("nuclide,charge state,mass (u)", "1+,"),
        ]
    ),
    with_errors("err,calibration", "120,160", "180,240"),
    "nuclide,ME,calibration\n136Sn,-56320(120),160\n137Sn,-50390(180),240",
    with_errors("err,other err", "120,160", "180,240"),
    with_errors("stat,T1/2 (ms),sys", "120,5,160", "180,4,240"),
    with_errors("S2n (keV),err", "6000,200", "5900,300"),
    with_errors("AME2020,stat,sys", "-56170,120,160", "-50150,180,240"),
    with_mark("xBE", "0", "1"),
    with_mark("sys", "0", "1"),
    with_mark("first measured", "yes", "no"),
    with_mark("flag", "2", "1"),
    with_mark("flag", "", "*"),
    with_mark("geschätzt", "nein", "ja"),
    with_mark("quality", "very good", "guess"),
    with_mark("E (keV)", "0", "350"),
    with_mark("origin of value", "measured", "estimated"),
    "nuclide,ME (MeV),err\n136Sn,-56.32,200\n137Sn,-50.39,300",
    "nuclide,ME (MeV),err (keV)\n136Sn,-56320,200\n137Sn,-50390,300",
    "nuclide,ME (keV),ΔME\n136Sn,-56320(200),150\n137Sn,-50390(300),240",
    "nuclide,ME,err\n136Sn,-56320,200\n137Sn,-50390,300\n138Sn,tbd,400",
    "nuclide,ME,err,set\n136Sn,-56320,200,A\n137Sn,-50390,300,A\n136Sn,-56120,200,B",
    "nuclide,Mth,err\n136Sn,-56320,200\n137Sn,-50390,300",
    "ion,ME,err\n136Sn+,-56320,200\n137Sn+,-50390,300",
    "nuclide,ionic mass (u),err (keV)\n136Sn,135.938989431,200\n137Sn,136.945355547,300",
    "nuclide ME\n136Sn -56320 200\n137Sn -50390 300",
    "50 86 -56320 200\n50 87 -50390 300",
    "Z N ME err\n50 136 -56320 200\n50 137 -50390 300",
]


@pytest.mark.parametrize("text", READ, ids=range(len(READ)))
def test_ordinary_spellings_are_read(text):
    assert values(save(text)) == pytest.approx(RIGHT, abs=1e-5)


@pytest.mark.parametrize("text", ASKED, ids=range(len(ASKED)))
def test_others_are_asked_about_and_the_advice_works(text):
    with pytest.raises(InputError):
        values(save(text))
    assert pytest.approx(RIGHT, abs=1e-5) in outcomes("f")


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        (with_errors("uncertainty (%)", "0.4", "0.6"), "no standard deviation in a unit of mass"),
        (with_errors("stat,sys (%)", "200,0.4", "300,0.6"), "no standard deviation in a unit"),
        ("nuclide ME (keV)\n136Sn about -56 320(200)", "put tabs between the columns"),
        (with_errors("err,unit", "0.2,MeV", "300,keV"), "several units"),
        (with_errors("err") + "# isomers\n138Sn,-45100,400", "line 4: .* the rows below it"),
        (with_mark("estimated", "no", "maybe"), "line 4: .* neither true nor false"),
        (with_mark("state", "1", "2"), "marks 3 rows of 3 as an excited state"),
        ("nuclide ME\n136Sn -56320(200)\n137Sn -50390(300) # and 20 keV", "line 3: .* may bear"),
        ("nuclide,ME_isomer\n136Sn,-56320", "no column of masses"),
    ],
)
def test_what_cannot_be_read_is_refused(text, cause):
    with pytest.raises(InputError, match=cause):
        values(save(text))


def test_only_singly_charged_ions_are_converted():
    with pytest.raises(InputError, match=r"line 4: its charge is not 1\+"):
        values(save(with_third("138Sn2+")) + ":convention=ionic")


def test_ions_that_nothing_marks_are_told_by_their_masses():
    save("nuclide,ME (keV)\n130Sn,-80643(5)\n132Sn,-77058(5)\n136Sn,-56831(20)")
    with pytest.raises(InputError, match="2 masses are lighter than AME2020's by an electron"):
        values("f")
    assert outcomes("f")[0][:3] == pytest.approx([-80.132, -76.547, -56.32], abs=1e-4)


def test_advice_keeps_the_edition_and_the_other_files(tmp_path):
    (tmp_path / "g").write_text("nuclide,ME (keV)\n138Sn,-45600(30)")
    save("nuclide,ME (keV)\n136Sn,-56320")
    with pytest.raises(InputError) as refusal:
        massbench.load_dataset("2020+f+g")
    advised = str(refusal.value).split()[-1]
    assert advised == "2020+f:sigma=50keV+g"
    assert len(massbench.load_dataset(advised).masses.measured()) == 2457 + 2


def test_unread_columns_and_excited_rows_are_named(caplog):
    caplog.set_level("INFO", "massbench")
    values(save("nuclide,ME,Ex,T1/2\n136Sn,-56320(20),,5\n136Sn,-56000(20),320,7"))
    assert "not read: 'T1/2'; 1 row left out as excited (line 3)" in caplog.text


def test_commas_in_uncertainties_are_read_as_those_of_the_values():
    assert values(save('nuclide,ME,err\n136Sn,"-56,320.0","1,200"')) == pytest.approx([-56.32, 1.2])


@pytest.mark.parametrize(
    ("header", "usual", "odd"),
    [("source", "JYFLTRAP", "FRDM2012"), ("origin", "this work", "HFB-27")],
)
def test_a_model_s_value_among_measurements_is_asked_about(tmp_path, header, usual, odd):
    file = tmp_path / "new.csv"
    rows = [f"136Sn,-56320,20,{usual}", f"137Sn,-50390,30,{odd}"]
    file.write_text("\n".join([f"nuclide,ME (keV),error,{header}", *rows]))
    with pytest.raises(massbench.InputError, match=f"line 3.*where={header}!={odd}"):
        massbench.load_dataset(file)
    assert massbench.load_dataset(file, where=f"{header}!={odd}").masses.n.tolist() == [86]
