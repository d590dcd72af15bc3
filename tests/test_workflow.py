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

from scripts.__main__ import app
from scripts.recipe.contracts import CONTRACT, read_docs, split_of
from scripts.recipe.stages import HEADS, PIPELINE, Recipe
from spacy_legalcore import FormatError
from spacy_legalcore.models.architectures import get_module

_SMALL = {
    r"keep_layers = .*": "keep_layers = [0]",
    r"frozen_layers = .*": "frozen_layers = 1",
    r"(?m)^layers = .*": "layers = 0",
    r"output_width = .*": "output_width = 32",
    r"max_epochs = .*": "max_epochs = 1",
    r"full_repeats = .*": "full_repeats = 1",
}


def run(project, name, **variables):
    """The same commands as weasel's, without a new process for each."""
    config = load_project_config(project, overrides={f"vars.{k}": v for k, v in variables.items()})
    scripts = {command["name"]: command["script"] for command in config["commands"]}
    with contextlib.chdir(project):
        for step in config["workflows"].get(name, [name]):
            for line in scripts[step]:
                result = CliRunner().invoke(app, shlex.split(line)[3:], catch_exceptions=False)
                assert result.exit_code == 0, result.output


@pytest.fixture(scope="module")
def project(root, tiny_models, labelled_sources, tmp_path_factory):
    folder = tmp_path_factory.mktemp("a project")
    shutil.copy(root / "project.yml", folder)
    shutil.copytree(root / "configs", folder / "configs")
    shutil.copytree(labelled_sources / "labels", folder / "assets/model-labelled")
    shutil.copy(labelled_sources / "contracts.json", folder / "assets")
    changes = _SMALL | {
        r"google-t5/t5-small": (tiny_models / "t5").as_posix(),
        r"(cross-encoder|sentence-transformers|FacebookAI)/[\w-]+": (
            tiny_models / "bert"
        ).as_posix(),
    }
    for path in (folder / "configs").glob("*.cfg"):
        text = path.read_text(encoding="utf-8")
        for pattern, small in changes.items():
            text = re.sub(pattern, small, text)
        path.write_text(text, encoding="utf-8")
    source = root / "tests/fixtures/legalcore"
    run(
        folder,
        "all",
        source=str(source),
        manifest=str(source / "manifest.json"),
        cuad=str(labelled_sources / "cuad"),
        key_clauses=str(labelled_sources / "labels/key-clauses.jsonl"),
    )
    return folder


def check_tables_and_wheel(project, tmp_path, text):
    tables = json.loads((project / "metrics/test/tables.json").read_bytes())
    assert {"gold-mentions", "end-to-end"} <= tables["systems"]["pipeline"].keys()
    assert {"links", "duties", "key_clauses"} <= tables["passages"].keys()
    (wheel,) = project.glob("packages/**/en_my_contracts-1.0.0-*.whl")
    zipfile.ZipFile(wheel).extractall(tmp_path)
    nlp = spacy.load(tmp_path / "en_my_contracts/en_my_contracts-1.0.0")
    assert "Pellam" not in nlp.vocab.strings
    assert {"event_links", "duties", "key_clauses"} <= nlp(text).spans.keys()
    assert get_module(nlp.get_pipe("event_encoder").model)._fast is not None


def check_the_heads_are_those_of_their_stages(project):
    nlp = spacy.load(project / "training/pipeline")
    stages = {"event_encoder": "frozen"}
    stages |= {name: f"{head}/model" for head in HEADS for name in HEADS[head][0]}
    for name in stages.keys() & nlp.pipe_names:
        own = spacy.load(project / "training" / stages[name]).get_pipe(name)
        assert nlp.get_pipe(name).model.to_bytes() == own.model.to_bytes()
    assert nlp.get_pipe("event_coref").calibration and nlp.get_pipe("event_duties").calibration


def check_no_held_out_contract_teaches(project):
    paths = [*project.glob("corpus/*/train.spacy"), project / "training/taught.spacy"]
    names = {doc.user_data.get(CONTRACT) for path in paths for doc in read_docs(path)} - {None}
    assert {*map(split_of, names)} == {"train"}


def check_shipping(project, text):
    run(project, "ship")
    for name, layers in {"pipeline": 2, "fast": 1}.items():
        nlp = spacy.load(project / "en_legalcore" / name)
        assert nlp.pipe_names == list(PIPELINE)
        assert get_module(nlp.get_pipe("event_encoder").model).config["num_hidden_layers"] == layers
        assert {"events", "event_links", "duties"} <= nlp(text).spans.keys()


def check_spacy_accepts_the_configs(project):
    with contextlib.chdir(project):
        for config in ("encoder", "coref"):
            CliRunner().invoke(spacy_app, ["init", "fill-config", f"configs/{config}.cfg", "a.cfg"])
            result = CliRunner().invoke(spacy_app, ["debug", "config", "a.cfg"])
            assert "Config is valid" in result.output, result.output


def check_changed_settings_are_refused(project):
    with contextlib.chdir(project), pytest.raises(FormatError, match="other settings"):
        Recipe(paths={"encoder": "another"}).train("encoder")


def check_the_papers_baselines(project):
    run(project, "cross-validate", options=" --fold 0")
    tables = json.loads((project / "metrics/cross-validation/tables.json").read_bytes())
    assert list(tables["systems"]) == ["t5", "t5-forced", "paper-coref", "rules"]
    with pytest.raises(FormatError, match="more than the folds"):
        run(project, "cross-validate", systems="encoder")


def test_the_recipe(project, tmp_path, sample_text):
    """One test, so that two workers do not both train the project."""
    check_tables_and_wheel(project, tmp_path, sample_text)
    check_the_heads_are_those_of_their_stages(project)
    check_no_held_out_contract_teaches(project)
    check_shipping(project, sample_text)
    check_spacy_accepts_the_configs(project)
    check_changed_settings_are_refused(project)
    check_the_papers_baselines(project)


def test_weasel_runs_a_command(python, root, tmp_path):
    shutil.copy(root / "project.yml", tmp_path)
    source = root / "tests/fixtures/legalcore"
    variables = [f"--vars.source={source}", f"--vars.manifest={source / 'manifest.json'}"]
    python("-m", "weasel", "run", "fetch", ".", *variables, cwd=tmp_path, PYTHONPATH=str(root))
    assert len([*tmp_path.glob("assets/legalcore/*.txt")]) == 11
