"""Each runs in a new process, because require_gpu changes the whole of one."""

import json

import pytest
import spacy
from thinc.compat import has_cupy_gpu, has_torch_cuda_gpu

pytestmark = pytest.mark.skipif(
    not (has_cupy_gpu and has_torch_cuda_gpu), reason="there is no GPU with torch and CuPy"
)

PREDICT = """
import json, sys, spacy
spacy.require_gpu()
nlp = spacy.load(sys.argv[1], config={"components.event_tagger.threshold": 0.1})
assert nlp.get_pipe("event_encoder").model.shims[0].module.device.type == "cuda"
empty, doc = nlp.pipe(["", open(sys.argv[2], encoding="utf-8").read()])
assert empty._.event_clusters == [] and not doc.user_data
scores = {span.start_char: span._.event_score for span in doc.spans["events"]}
print("RESULT", json.dumps([scores, len(doc.spans["event_links"])]))
"""


def compare(python, root, model, tolerance):
    sample = root / "samples/services-agreement.txt"
    output = python("-c", PREDICT, model, sample)
    on_gpu, n_links = json.loads(output.partition("RESULT")[2].splitlines()[0])
    nlp = spacy.load(model, config={"components.event_tagger.threshold": 0.1})
    doc = nlp(sample.read_text(encoding="utf-8"))
    on_cpu = {str(span.start_char): span._.event_score for span in doc.spans["events"]}
    assert on_cpu
    for start in on_cpu.keys() | on_gpu.keys():
        assert on_cpu.get(start, 0.1) == pytest.approx(on_gpu.get(start, 0.1), abs=tolerance)
    assert abs(n_links - len(doc.spans["event_links"])) <= 1


def test_the_shipped_weights_agree_with_the_fast_path(python, root):
    compare(python, root, "en_legalcore", tolerance=0.15)


def test_weights_trained_on_a_gpu_agree_on_a_cpu(python, root, tiny_models, tiny_corpus, tmp_path):
    python(
        *["-m", "spacy", "train", root / "configs/paper-coref.cfg", "--gpu-id", "0"],
        *["--paths.roberta", tiny_models / "bert", "--paths.corpus", tiny_corpus],
        *["--output", tmp_path, "--training.max_epochs", 1],
    )
    compare(python, root, tmp_path / "model-last", tolerance=0.01)
