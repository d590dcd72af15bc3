import os
import re
import subprocess
import sys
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


def pytest_collection_modifyitems(items):
    # The longest module goes first. At the end, it would leave the other workers idle.
    items.sort(key=lambda item: item.path != ROOT / "tests/test_workflow.py")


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


@pytest.fixture(scope="session")
def root():
    return ROOT


@pytest.fixture(scope="session")
def describe():
    """Everything that the pipeline says about a Doc, as plain values."""

    def describe(doc):
        groups = {
            key: [(span.start_char, span.end_char, span.label_, span.kb_id_) for span in group]
            for key, group in doc.spans.items()
        }
        clusters = [[span.start_char for span in cluster] for cluster in doc._.event_clusters]
        return doc.text, groups, clusters

    return describe


@pytest.fixture(scope="session")
def python():
    """Run Python in a new process, and return what it printed."""

    def python(*arguments, cwd=None, fails=False, **variables):
        done = subprocess.run(
            [sys.executable, *map(str, arguments)],
            cwd=cwd,
            env={**os.environ, **variables},
            capture_output=True,
            text=True,
            timeout=600,
        )
        assert bool(done.returncode) == fails, done.stdout + done.stderr
        return done.stdout + done.stderr

    return python


@pytest.fixture(scope="session")
def tiny_models(tmp_path_factory):
    """Untrained Hugging Face folders, bert and t5, that know the words of the fixtures."""
    import transformers
    from tokenizers import Tokenizer, models, normalizers, pre_tokenizers, processors

    folder = tmp_path_factory.mktemp("models")
    paths = [*ROOT.glob("tests/fixtures/legalcore/*.txt"), *ROOT.glob("samples/*.txt")]
    text = " ".join(path.read_text(encoding="utf-8") for path in paths).lower()
    special = ["[PAD]", "[SEP]", "[UNK]", "[CLS]", "[MASK]"]
    words = [*special, *(f"<extra_id_{i}>" for i in range(100))]
    words += sorted({"mark", "all", "verb", *re.findall(r"\w+|\S", text)})
    backend = Tokenizer(models.WordPiece({w: i for i, w in enumerate(words)}, unk_token="[UNK]"))
    backend.normalizer = normalizers.Lowercase()
    backend.pre_tokenizer = pre_tokenizers.BertPreTokenizer()
    backend.post_processor = processors.BertProcessing(("[SEP]", 1), ("[CLS]", 3))
    tokenizer = transformers.PreTrainedTokenizerFast(
        tokenizer_object=backend,
        pad_token="[PAD]",
        eos_token="[SEP]",
        unk_token="[UNK]",
        mask_token="[MASK]",
        model_max_length=512,
    )
    sizes = {"num_hidden_layers": 2, "num_attention_heads": 2, "hidden_size": 32}
    bert = transformers.BertConfig(vocab_size=len(words), intermediate_size=64, **sizes)
    t5 = transformers.T5Config(
        vocab_size=len(words),
        d_model=32,
        d_kv=16,
        d_ff=64,
        num_layers=1,
        num_heads=2,
        dropout_rate=0.0,
        decoder_start_token_id=0,
    )
    transformers.set_seed(0)
    transformers.BertForMaskedLM(bert).save_pretrained(folder / "bert")
    transformers.T5ForConditionalGeneration(t5).save_pretrained(folder / "t5")
    for name in ("bert", "t5"):
        tokenizer.save_pretrained(folder / name)
    return folder


@pytest.fixture(scope="session")
def tiny_corpus(tmp_path_factory):
    from spacy_legalcore.training.corpus import build_corpus, write_corpus
    from spacy_legalcore.training.manifest import Manifest

    source, folder = ROOT / "tests/fixtures/legalcore", tmp_path_factory.mktemp("corpus")
    entries = build_corpus(source, Manifest.read(source / "manifest.json"), None)
    write_corpus(entries, folder, dev_fold=1, test_fold=0)
    return folder
