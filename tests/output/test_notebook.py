"""Results in a real Jupyter kernel, started afresh."""

import base64
import re

import pytest

pytestmark = pytest.mark.slow


@pytest.fixture(scope="module")
def run_cell(tmp_path_factory):
    """Runs a cell, and gives what it displays: for each output, its forms by MIME type."""
    pytest.importorskip("ipykernel")
    from jupyter_client.kernelspec import KernelSpecManager
    from jupyter_client.manager import KernelManager

    folder = tmp_path_factory.mktemp("kernel")
    manager = KernelManager(
        kernel_spec_manager=KernelSpecManager(kernel_dirs=[]),  # this Python's own kernel
        transport="ipc",
        connection_file=str(folder / "k.json"),
    )
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("IPYTHONDIR", str(folder))
        manager.start_kernel(cwd=folder)
    client = manager.client()

    def run(code):
        messages = []
        reply = client.execute_interactive(code, output_hook=messages.append, timeout=300)
        assert reply["content"]["status"] == "ok", reply["content"].get("traceback")
        return [message["content"]["data"] for message in messages if "data" in message["content"]]

    try:
        client.start_channels()
        client.wait_for_ready(timeout=120)
        yield run
    finally:
        client.stop_channels()
        manager.shutdown_kernel(now=True)


def is_picture(output):
    return base64.b64decode(output["image/png"]).startswith(b"\x89PNG")


def test_a_figure_shows_once_as_a_picture_before_and_after_pyplot_is_started(run_cell):
    plot = "massbench.plot_chain('Sn', 'dz28')"
    assert list(map(is_picture, run_cell(f"import massbench\n{plot}"))) == [True]
    run_cell("import matplotlib.pyplot as plt\nplt.plot([1]);")
    assert list(map(is_picture, run_cell(plot))) == [True]


def test_a_leaderboard_shows_its_rank_and_rms(run_cell):
    (output,) = run_cell("import massbench\nmassbench.compare(['bw2', 'dz28'], 'none', 'rms')")
    rows = re.findall("<tr.*?</tr>", output["text/html"], re.DOTALL)
    header, *cells = (re.findall("<t[hd]>(.*?)</t[hd]>", row) for row in rows)
    shown = [dict(zip(header, row, strict=True)) for row in cells]
    assert [(row["model"], row["rank"], float(row["rms_scored"])) for row in shown] == [
        ("dz28", "1", pytest.approx(0.633, abs=5e-4)),
        ("bw2", "2", pytest.approx(1.804, abs=5e-4)),
    ]
