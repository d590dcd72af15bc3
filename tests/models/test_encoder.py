from concurrent.futures import ThreadPoolExecutor

import numpy
import pytest
import safetensors.torch
import torch
import transformers

from spacy_legalcore import FormatError, LegalCoreError
from spacy_legalcore.models.architectures import build_window_encoder, get_module
from spacy_legalcore.models.cpu import Int8Encoder, fast_gru
from spacy_legalcore.models.weights import MATRIX_LEVELS, dump_weights, load_weights, quantize
from spacy_legalcore.tokenizer import blank_pipeline

SIZES = {"vocab_size": 50, "hidden_size": 64, "num_hidden_layers": 2, "num_attention_heads": 4}


@pytest.mark.parametrize("model_type", ["bert", "roberta"])
def test_the_fast_path_agrees_with_torch(model_type):
    torch.manual_seed(0)
    config = transformers.AutoConfig.for_model(model_type, intermediate_size=128, **SIZES)
    config.initializer_range = 0.1
    transformer = transformers.AutoModel.from_config(config).eval()
    ids, first = numpy.arange(2, 42), numpy.arange(1, 40, 3)
    stored = safetensors.torch.load(dump_weights(transformer, int8=True))
    with ThreadPoolExecutor(1) as pool:
        actual = Int8Encoder(config.to_dict(), stored).begin([ids], [first], pool)().numpy()
    expected = transformer(torch.from_numpy(ids[None])).last_hidden_state[0, first].detach().numpy()
    assert numpy.linalg.norm(actual - expected) < 0.05 * numpy.linalg.norm(expected)


def test_the_fast_gru_agrees_with_torch():
    torch.manual_seed(0)
    gru, inputs = torch.nn.GRU(8, 6, batch_first=True, bidirectional=True), torch.randn(3, 40, 8)
    assert torch.allclose(fast_gru(gru)(inputs), gru(inputs)[0], atol=1e-5)


def test_two_products_fit_the_16_bits_of_a_cpu_without_vnni():
    weights, _ = quantize(torch.randn(8, 64), MATRIX_LEVELS)
    assert 2 * 255 * int(weights.abs().max()) <= 32_767


def test_saving_in_8_bits_again_changes_nothing():
    module = torch.nn.Sequential(torch.nn.Embedding(30, 16), torch.nn.Linear(16, 16))
    saved = dump_weights(module, int8=True)
    load_weights(module, saved)
    assert dump_weights(module, int8=True) == saved


def test_a_missing_weight_is_named():
    module = torch.nn.Sequential(torch.nn.Linear(4, 4))
    with pytest.raises(FormatError, match="lacks the weights 0.bias"):
        load_weights(module, safetensors.torch.save({"0.weight": torch.zeros(4, 4)}))


def test_a_window_longer_than_the_encoder_takes_is_refused(tiny_models):
    with pytest.raises(LegalCoreError, match="takes 512"):
        build_window_encoder(str(tiny_models / "bert"), max_pieces=600).initialize()


def test_torch_batches_are_bounded_in_wordpieces(tiny_models, sample_text):
    model = build_window_encoder(str(tiny_models / "bert"), max_pieces=32, max_batch_pieces=100)
    sizes = []
    get_module(model.initialize()).transformer.register_forward_pre_hook(
        lambda module, args, kwargs: sizes.append(kwargs["input_ids"].numel()), with_kwargs=True
    )
    doc = blank_pipeline()(sample_text)
    assert model.predict([doc])[0].shape == (len(doc), 32)
    assert len(sizes) > 1
    assert max(sizes) <= 100


def test_another_architecture_is_saved_and_runs_through_torch(tiny_models, tmp_path, sample_text):
    tokenizer = transformers.AutoTokenizer.from_pretrained(tiny_models / "bert")
    tokenizer.save_pretrained(tmp_path)
    config = transformers.DistilBertConfig(vocab_size=len(tokenizer), n_layers=1, n_heads=2, dim=32)
    transformers.AutoModel.from_config(config).save_pretrained(tmp_path)
    model = build_window_encoder(str(tmp_path), int8=True).initialize()
    loaded = build_window_encoder("gone", int8=True).from_bytes(model.to_bytes())
    docs = [blank_pipeline()(sample_text)]
    assert loaded.predict(docs)[0] == pytest.approx(model.predict(docs)[0], abs=0.1)
