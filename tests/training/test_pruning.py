import pytest
import torch

from spacy_legalcore.models.architectures import build_window_encoder, get_module
from spacy_legalcore.models.words import Words
from spacy_legalcore.tokenizer import blank_pipeline
from spacy_legalcore.training.pruning import prune


@pytest.fixture
def encoder(tiny_models):
    return get_module(build_window_encoder(str(tiny_models / "bert")).initialize()).eval()


@pytest.fixture
def words(sample_text):
    return Words(blank_pipeline()(sample_text))


def encode(encoder, words):
    with torch.no_grad():
        return encoder(encoder.cut(*encoder.prepare(words)))


def sizes(encoder):
    layers = encoder.transformer.encoder.layer
    return [
        (own.attention.output.dense.in_features, own.output.dense.in_features) for own in layers
    ]


def test_units_that_others_repeat_go_first_and_little_changes(encoder, words):
    torch.manual_seed(0)
    with torch.no_grad():
        for layer in encoder.transformer.encoder.layer:
            own = layer.attention.self
            for source in (own.query, own.key, own.value, layer.intermediate.dense):
                first, second = source.weight.normal_(std=0.3).chunk(2)
                second.copy_(first)
            for output in (layer.attention.output, layer.output):
                output.dense.weight.normal_(std=0.3)
    before = encode(encoder, words)
    prune(encoder, [words], 0.02)
    assert [heads for heads, _ in sizes(encoder)] == [16, 16]
    assert all(0 < neurons <= 32 for _, neurons in sizes(encoder))
    assert (encode(encoder, words) - before).norm() < 0.15 * before.norm()


@pytest.mark.parametrize("int8", [False, True])
def test_a_pruned_encoder_is_saved_and_runs_on_both_paths(encoder, words, int8):
    prune(encoder, [words], 1.0)
    assert sizes(encoder) == [(16, 16), (16, 16)]
    expected = encode(encoder, words)
    encoder.int8 = int8
    loaded = get_module(build_window_encoder("gone", int8=int8)).eval()
    loaded.from_bytes(encoder.to_bytes())
    assert loaded.is_fast == int8
    assert (encode(loaded, words) - expected).norm() < 0.02 * expected.norm()
    assert sizes(loaded) == sizes(encoder)
