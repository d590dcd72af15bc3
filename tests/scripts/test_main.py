import runpy

import pytest


@pytest.mark.filterwarnings("ignore:.*found in sys.modules")
def test_quotes_that_weasel_leaves_on_windows_are_removed(monkeypatch, tiny_corpus, tmp_path):
    arguments = ["baselines", f'"{tiny_corpus}"', "--output", f'"{tmp_path}"']
    monkeypatch.setattr("sys.argv", ["scripts", *arguments])
    with pytest.raises(SystemExit, match="0"):
        runpy.run_module("scripts", run_name="__main__")
    assert (tmp_path / "system.json").exists()
