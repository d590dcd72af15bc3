import hashlib
import json
import os
import re
import subprocess
import sys
from pathlib import Path

import pytest
import spacy
from hypothesis import HealthCheck, settings

import en_legalcore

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


def pytest_configure(config):
    # With a test process on each core, more threads only wait for each other.
    if config.getoption("numprocesses"):
        os.environ.setdefault("OMP_NUM_THREADS", "1")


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
def fast_nlp():
    return en_legalcore.load(fast=True)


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
    from scripts.recipe.corpus import build_corpus, write_corpus
    from scripts.recipe.manifest import Manifest

    source, folder = ROOT / "tests/fixtures/legalcore", tmp_path_factory.mktemp("corpus")
    entries = build_corpus(source, Manifest.read(source / "manifest.json"), None)
    write_corpus(entries, folder, dev_fold=1, test_fold=0)
    return folder


@pytest.fixture(scope="session")
def labelled_sources(tmp_path_factory):
    """Whole contracts in cuad/, with their manifest and labels. One is in each split."""
    from scripts.recipe.contracts import split_of
    from spacy_legalcore.formats.ledger import Ledger
    from spacy_legalcore.formats.reading import read_repaired

    folder = tmp_path_factory.mktemp("sources")
    named = {split_of(f"{n}_contract.txt"): f"{n}_contract.txt" for n in range(60)}
    texts = {
        name: f"Buyer shall pay the {s} fee. Such payment is final." for s, name in named.items()
    }
    links = {"mentions": [[12, 15, 0.9]], "clusters": [[0, 1]]}
    duty = {"trigger": [12, 15], "action": [12, 19], "party": [0, 5], "modality": "obligation"}
    duty |= {"topic": "payment", "conditions": [], "times": [], "amounts": []}
    rows = {
        "links": [],
        "duties": [],
        "facts": [],
        "chains": [],
        "key-clauses": [],
        "clauses": [{"text": "Buyer shall pay it.", "duties": [duty]}],
    }
    for name, text in texts.items():
        place = {"contract": name, "start": 0, "end": len(text)}
        payment = [text.index("payment"), text.index(" is final"), 0.8]
        rows["links"].append(place | links | {"mentions": [*links["mentions"], payment]})
        rows["duties"].append(place | {"duties": [duty]})
        first, second = [0, text.index(" Such")], [text.index("Such"), len(text)]
        facts = {"regions": [first], "spans": [[0, 5, "party"]], "sentences": [[*first, "term"]]}
        rows["facts"].append({"contract": name} | facts)
        cause = {"sentence": second, "type": "payment", "event": payment[:2], "sources": [first]}
        right = {"sentence": first, "ground": "convenience"}
        rows["chains"].append({"contract": name, "reactions": [cause], "terminations": [right]})
        rows["key-clauses"].append({"contract": name, "clauses": {"Insurance": [first]}})
    files = {f"unlabelled/{name}": text for name, text in texts.items()}
    originals = {}
    for path in ROOT.glob("tests/fixtures/legalcore/*.txt"):
        originals[path.stem] = f"original {path.name}"
        files[f"annotated/original {path.name}"] = read_repaired(path, Ledger()).text
    sums = {name: hashlib.sha256(text.encode()).hexdigest() for name, text in files.items()}
    collection = {"repository": "", "commit": "", "folder": "", "sha256": sums}
    manifest = {"collections": {"cuad": collection}, "originals": originals}
    written = {f"cuad/{name}": text for name, text in files.items()}
    written |= {f"labels/{k}.jsonl": "\n".join(map(json.dumps, own)) for k, own in rows.items()}
    for name, text in (written | {"contracts.json": json.dumps(manifest)}).items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(text.encode())
    return folder
