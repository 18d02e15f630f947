"""What `massbench new` writes is a plugin that passes its own tests."""

import pytest

import massbench


@pytest.mark.parametrize("kind", ["model", "learner"])
def test_a_new_project_keeps_the_rules_and_is_ranked(tmp_path, kind):
    (module,) = massbench.new(kind, "my-own", tmp_path).glob("*.py")
    assert "failed" not in set(massbench.check(module)["status"])
    row = ("my-own", "none") if kind == "model" else ("bw2", "my-own")
    board = massbench.compare(*row, "rms", plugins=module, jobs=1)
    assert board["rank"].tolist() == [1]
    assert board["rms_test"].item() < 6
