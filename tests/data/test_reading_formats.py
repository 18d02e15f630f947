"""Files that are not plain text, and inputs that can be read only once."""

import bz2
import gzip
import io
import json
import os
import pickle
import sys
import zipfile

import numpy as np
import pandas as pd
import pytest

import massbench
from massbench import InputError
from massbench.data.reading import Layout, read_masses, read_nuclides
from massbench.options import split_at_colons
from massbench.physics.energies import to_mass_excess

FRAME = pd.DataFrame({"nuclide": ["56Ni", "132Sn"], "BE": [483.1, 1102.1]})
CSV = FRAME.to_csv(index=False).encode()
RECORDS = FRAME.to_dict("records")


@pytest.fixture
def file(tmp_path):
    return tmp_path / "f"


def saved(write):
    write(buffer := io.BytesIO())
    return buffer.getvalue()


def zipped(buffer):
    with zipfile.ZipFile(buffer, "w") as archive:
        archive.writestr("table.csv", CSV)


@pytest.mark.parametrize(
    "content",
    [
        {"title": "two masses", "rows": RECORDS},
        FRAME.to_dict("list"),
        FRAME.to_dict(),
        FRAME.set_index("nuclide").to_dict("index"),
        [
            {"nuclide": each["nuclide"], "BE": {"value": each["BE"], "unit": "MeV"}}
            for each in RECORDS
        ],
    ],
)
def test_shapes_of_json(file, content):
    file.write_text(f"```json\n{json.dumps(content, indent=1)}\n```")
    assert read_masses(file).masses.binding_energy.tolist() == [483.1, 1102.1]
    assert read_nuclides(file)[0].tolist() == [28, 50]


def test_a_workbook_is_read_from_its_one_table_or_the_sheet_that_is_named(file):
    def write(**sheets):
        with file.open("wb") as out, pd.ExcelWriter(out) as book:
            for name, frame in sheets.items():
                frame.to_excel(book, sheet_name=name, index=False)

    write(notes=pd.DataFrame({"Read me": ["Made up"]}), masses=FRAME)
    assert "sheet 'masses'" in read_masses(file).summary
    write(first=FRAME, second=FRAME.assign(BE=[484, 1103]))
    with pytest.raises(InputError, match=r"2 sheets.*f:sheet=second"):
        read_masses(file)
    assert read_masses(file, Layout(sheet="second")).masses.binding_energy.tolist() == [484, 1103]


@pytest.mark.parametrize(
    ("content", "what"),
    [
        (pickle.dumps(RECORDS), "pickle"),
        (saved(lambda buffer: np.save(buffer, [1.0])), "NumPy"),
        (saved(lambda buffer: np.savez(buffer, masses=[1.0])), "NumPy"),
        (saved(zipped), "zip archive"),
        (bz2.compress(CSV), "archive other than gzip"),
        (gzip.compress(CSV)[:-12], "cannot be read"),
        (b"PK\3\4 xl/workbook.xml", "damaged xlsx"),
        (b"PAR1\0", "Parquet"),
        (b"%PDF-1.7\n", "PDF"),
        (FRAME.to_html().encode(), "web page"),
        (b'<?xml version="1.0"?>\n<n z="50" a="132"/>', "XML"),
        (b"[[rows]]\nZ = 50\nN = 82", "TOML"),
        (json.dumps(RECORDS).encode()[:-9], "JSON, but not"),
    ],
    ids=lambda each: each if isinstance(each, str) else "",
)
def test_other_formats_are_named(file, content, what):
    file.write_bytes(content)
    with pytest.raises(InputError, match=what):
        read_masses(file)


def test_the_limit_holds_for_what_gzip_unpacks(file, monkeypatch):
    monkeypatch.setattr("massbench.data.reading.sheets.files.MAX_BYTES", 1000)
    file.write_bytes(gzip.compress(CSV * 100))
    with pytest.raises(InputError, match="larger than the limit"):
        read_masses(file)


def test_standard_input_is_read_once(monkeypatch):
    monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(gzip.compress(CSV))))
    for spec in ("-", "-:unit=MeV"):
        model = massbench.table(spec)
        assert (model.name, model.coverage) == ("stdin", "2 nuclei")


@pytest.mark.skipif(not hasattr(os, "mkfifo"), reason="needs /dev/fd")
def test_a_pipe_is_read_once():
    reader, writer = os.pipe()
    os.write(writer, CSV)
    os.close(writer)
    assert [len(read_masses(f"/dev/fd/{reader}").masses) for _ in range(2)] == [2, 2]
    os.close(reader)


@pytest.mark.parametrize(
    "parts",
    [
        ["2020", "C:/data/new.txt"],
        ["2020+C:/old.txt:unit=keV", r"D:\new.txt:where=set=a"],
        ["2020", "/data/new.txt"],
    ],
)
def test_a_drive_letter_is_part_of_its_path(parts):
    assert split_at_colons(":".join(parts)) == parts


def test_advice_repeats_what_was_said_of_a_table(file):
    FRAME.assign(other=[484, 1103]).to_csv(file, index=False)
    with pytest.raises(InputError, match="f:binding_energy=BE,unit=MeV,edition=2016"):
        massbench.table(f"{file}:edition=2016")
    with pytest.raises(InputError, match=r"table\(frame, binding_energy='other', unit='MeV'\)"):
        massbench.table(pd.read_csv(file))


PREDICT_0_1 = (
    "nuclide,Z,N,A,binding_energy,mass_excess,sigma,sn,sn_sigma,s2n,s2n_sigma,sp,sp_sigma,s2p,"
    "s2p_sigma,qalpha,qalpha_sigma,qbeta,qbeta_sigma,qec,qec_sigma,model,learner,distance,"
    "p_neutron_bound,p_proton_bound,p_bound,measured_binding_energy,measured_mass_excess,"
    "measured_sigma,measured_sn,measured_s2n,measured_sp,measured_s2p,measured_qalpha,"
    "measured_qbeta,measured_qec,estimated,estimated_differences\n"
    "132Sn,50,82,132,1102.11663412,-75.82,,7.04131806,,12.34263612,,14.938971064,,28.087942128,"
    ",-10.61491587,,3.47,,-13.07,,dz28,none,0,,,,1102.84318812,-76.546554,0.001976,7.35329306,1"
    "2.55697312,15.811156064,30.006899128,-11.73322487,3.088728,-14.135,False,\n"
    "137Sn,50,87,137,1117.21322442,-50.56,,2.08131806,,5.96263612,,15.998971064,,30.897942128,,"
    "-7.41491587,,9.91,,-13.79,,dz28,none,2,,,,,,,,,,,,,,False,\n"
    "150Sn,50,100,150,1144.1603592,27.42,,2.04131806,,2.68263612,,20.108971064,,38.607942128,,-"
    "11.78491587,,14.88,,-20.37,,dz28,none,15,,,,,,,,,,,,,,False,\n"
)
SAMPLE_0_1 = (
    "nuclide,Z,N,A,mass_excess,sample_1,sample_2\n"
    "132Sn,50,82,132,-76.546501,-76.548604,-76.543878\n"
    "137Sn,50,87,137,-50.083570,-50.415111,-49.910588\n"
    "150Sn,50,100,150,28.314415,27.477682,32.012161\n"
)


@pytest.mark.parametrize(
    ("text", "options", "column"),
    [(PREDICT_0_1, "", "mass_excess"), (SAMPLE_0_1, "mass_excess=sample_2", "sample_2")],
    ids=["predict", "sample"],
)
def test_files_written_by_version_0_1_still_open(file, text, options, column):
    file.write_text(text)
    written, masses = pd.read_csv(file), read_masses(file, Layout.parse(options)).masses
    excess = to_mass_excess(masses.z, masses.n, masses.binding_energy)
    assert excess == pytest.approx(written[column].to_numpy())
    assert read_nuclides(file)[1].tolist() == written.N.tolist()
