"""project.yml in miniature, on the fixtures and untrained two-layer models."""

import contextlib
import json
import re
import shlex
import shutil
import zipfile

import pytest
import spacy
from spacy.cli._util import app as spacy_app
from typer.testing import CliRunner
from weasel.util import load_project_config

from spacy_legalcore.cli import app
from spacy_legalcore.models.architectures import get_module


@pytest.fixture(scope="module")
def project(root, tiny_models, labelled_sources, tmp_path_factory):
    folder = tmp_path_factory.mktemp("a project")
    shutil.copy(root / "project.yml", folder)
    shutil.copytree(root / "configs", folder / "configs")
    shutil.copytree(labelled_sources / "labels", folder / "assets/model-labelled")
    shutil.copy(labelled_sources / "contracts.json", folder / "assets")
    for path in (folder / "configs").rglob("*.cfg"):
        text = re.sub(r"keep_layers = \[.*", "keep_layers = [0]", path.read_text(encoding="utf-8"))
        text = text.replace("google-t5/t5-small", (tiny_models / "t5").as_posix())
        for name in re.findall(r"(?:sentence-transformers|FacebookAI)/[\w-]+", text):
            text = text.replace(name, (tiny_models / "bert").as_posix())
        text = re.sub(r"(?m)^epochs = .*", "epochs = 1", text)
        text = re.sub(r"hidden_width = .*", "hidden_width = 8", text)
        text = re.sub(r'(?m)^start = ".*', 'start = "training/student/fold-0/model"', text)
        path.write_text(text, encoding="utf-8")
    return folder


@pytest.fixture(scope="module")
def weasel(python, project, root, tiny_models, labelled_sources):
    source = root / "tests/fixtures/legalcore"
    miniature = {
        "source": source,
        "manifest": source / "manifest.json",
        "cuad": labelled_sources / "cuad",
        "encoder": tiny_models / "bert",
        "steps": 30,
        "eval_frequency": 15,
    }

    def run(command, **variables):
        overrides = [f"--vars.{key}={value}" for key, value in (miniature | variables).items()]
        return python("-m", "weasel", "run", command, ".", *overrides, cwd=project)

    return run


@pytest.fixture(scope="module")
def trained(weasel, project):
    weasel("all")
    return project


def test_all_ends_in_tables_and_a_wheel_with_the_fast_path(trained, tmp_path, sample_text):
    tables = json.loads((trained / "metrics/test/tables.json").read_bytes())
    assert {"gold-mentions", "end-to-end"} <= tables["systems"]["pipeline"].keys()
    (wheel,) = trained.glob("packages/*/dist/en_my_contracts-1.0.0-*.whl")
    zipfile.ZipFile(wheel).extractall(tmp_path)
    nlp = spacy.load(tmp_path / "en_my_contracts/en_my_contracts-1.0.0")
    assert "event_duties" in nlp.pipe_names
    assert "Pellam" not in nlp.vocab.strings
    assert "event_links" in nlp(sample_text).spans
    assert get_module(nlp.get_pipe("event_encoder").model)._fast is not None


def test_training_coref_leaves_the_tagger_unchanged(trained):
    tagger, coref = (spacy.load(trained / f"training/{p}/model-best") for p in ("tagger", "coref"))
    for name in ("event_encoder", "event_tagger"):
        assert coref.get_pipe(name).model.to_bytes() == tagger.get_pipe(name).model.to_bytes()
    assert tagger.meta["performance"]["event_tagger_loss"] > 0
    assert coref.meta["performance"]["event_coref_loss"] > 0


@pytest.mark.parametrize("config", ["tagger", "coref"])
def test_spacy_can_debug_the_configs(trained, config):
    with contextlib.chdir(trained):
        for check in ("config", "data"):
            result = CliRunner().invoke(spacy_app, ["debug", check, f"configs/{config}.cfg"])
            assert re.search("Config is valid|Corpus is loadable", result.output), result.output


def run_here(project, name, **variables):
    """The same commands as weasel's, without a new process for each."""
    config = load_project_config(project, overrides={f"vars.{k}": v for k, v in variables.items()})
    scripts = {command["name"]: command["script"] for command in config["commands"]}
    output = ""
    with contextlib.chdir(project):
        for line in (
            line for step in config["workflows"].get(name, [name]) for line in scripts[step]
        ):
            result = CliRunner().invoke(app, shlex.split(line)[3:], catch_exceptions=False)
            assert result.exit_code == 0, result.output
            output += result.output
    return output


def test_reproduce_goes_from_the_sources_to_a_shipped_pipeline(trained, root, sample_text, caplog):
    source = root / "tests/fixtures/legalcore"
    run_here(trained, "distil", student="student")
    for teacher in ("t5-small", "teacher"):
        assert (trained / "training" / teacher / "fold-0/excerpts.npz").exists()

    run_here(trained, "reproduce", source=str(source), manifest=str(source / "manifest.json"))
    tables = json.loads((trained / "metrics/student/tables.json").read_bytes())
    assert list(tables["systems"]) == ["shipped", "rules"]
    assert tables["passages"]["shipped"].keys() == {"links", "duties"}
    nlp = spacy.load(trained / "en_legalcore/pipeline")
    fitted = json.loads((trained / "training/shipped/fold-0/calibration.json").read_bytes())
    assert (trained / "training/joint/fold-0/excerpts.npz").exists()
    (layer,) = get_module(nlp.get_pipe("event_encoder").model).transformer.encoder.layer
    assert layer.output.dense.in_features < 64
    assert nlp.get_pipe("event_coref").calibration == fitted["calibration"]
    assert {"events", "event_links", "duties"} <= nlp(sample_text).spans.keys()

    output = run_here(trained, "train-teacher", teacher="t5-base")
    assert "successor t5-small" in caplog.text
    assert "without fold" not in output
    tables = json.loads((trained / "metrics/teacher/tables.json").read_bytes())
    assert list(tables["systems"]) == ["t5-small", "t5-small-forced", "rules"]
