from pathlib import Path

import pytest
import spacy
from hypothesis import HealthCheck, settings

ROOT = Path(__file__).resolve().parents[1]

settings.register_profile(
    "seeded",
    derandomize=True,
    database=None,
    deadline=None,
    max_examples=50,
    suppress_health_check=list(HealthCheck),
)
settings.load_profile("seeded")


@pytest.fixture(scope="session")
def shared_data():
    folder = ROOT.parent / "shared" / "data"
    if not folder.is_dir():
        pytest.skip("the real corpora are not in ../shared/data")
    return folder


@pytest.fixture(scope="session")
def nlp():
    return spacy.load("en_legalcore")


@pytest.fixture(scope="session")
def sample_text():
    return (ROOT / "samples" / "services-agreement.txt").read_text(encoding="utf-8")
