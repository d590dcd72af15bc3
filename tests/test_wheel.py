"""The built wheel, installed outside the checkout, with no network and no model cache."""

import json
import shutil
import zipfile
from importlib.metadata import entry_points, requires

import pytest
from packaging.requirements import Requirement

import en_legalcore

USE = """
import socket, sys, warnings

def refuse(*arguments):
    raise AssertionError("it reached for the network")

socket.socket.connect = socket.getaddrinfo = refuse
import spacy
with warnings.catch_warnings():
    warnings.simplefilter("error", UserWarning)
    blank = spacy.blank("en")
    for name in ("event_tagger", "event_coref"):
        blank.add_pipe(name)
    nlp = spacy.load("en_legalcore")
doc = nlp("Buyer shall pay the price. Such payment is final.")
print(doc._.event_clusters, spacy.info("en_legalcore")["name"])
print(sys.modules["en_legalcore"].__file__, sys.modules["spacy_legalcore"].__file__)
print([name for name in sys.modules if name.startswith(("spacy_legalcore.cli", "openai", "ray"))])
from spacy_legalcore.report import render_html
assert "<style" in render_html(doc)
"""


@pytest.fixture(scope="module")
def site(root, python, tmp_path_factory):
    folder = tmp_path_factory.mktemp("wheel")
    source = folder / "source"
    for name in ("spacy_legalcore", "en_legalcore"):
        shutil.copytree(root / name, source / name, ignore=shutil.ignore_patterns("__pycache__"))
    for name in ("pyproject.toml", "README.md", "LICENSE"):
        shutil.copy(root / name, source)
    python("-m", "build", "--wheel", "--no-isolation", "--outdir", folder, source)
    (wheel,) = folder.glob("*.whl")
    zipfile.ZipFile(wheel).extractall(folder / "site")
    return folder / "site"


def test_it_loads_offline_with_only_spacy_imported(site, python, tmp_path):
    output = python("-c", USE, cwd=tmp_path, PYTHONPATH=str(site), HF_HOME=str(tmp_path / "cache"))
    clusters, files, heavy = output.splitlines()
    assert clusters == "[[pay, payment]] legalcore"
    assert files.count(str(site)) == 2
    assert heavy == "[]"


def test_the_weights_are_there_once_and_small(site):
    sizes = sorted(path.stat().st_size for path in site.rglob("*") if path.is_file())
    assert 5e6 < sizes[-2] < sizes[-1] < 45e6
    assert sum(sizes) < 1.6 * sum(sizes[-2:])


def test_the_two_copies_of_the_meta_agree(root):
    outer, inner = (root / "en_legalcore" / name for name in ("meta.json", "pipeline/meta.json"))
    assert json.loads(outer.read_bytes()) == json.loads(inner.read_bytes())
    assert en_legalcore.__version__ == json.loads(outer.read_bytes())["version"]


def test_torch_and_transformers_have_no_upper_bound():
    requirements = {r.name: r for r in map(Requirement, requires("en_legalcore"))}
    for name in ("torch", "transformers"):
        assert {spec.operator for spec in requirements[name].specifier} == {">="}


def test_every_entry_point_loads():
    points = [p for group in entry_points().groups for p in entry_points(group=group)]
    ours = [point for point in points if point.dist.name == "en_legalcore"]
    assert len(ours) > 12
    assert all(point.load() for point in ours)
