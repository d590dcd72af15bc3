from concurrent.futures import ThreadPoolExecutor

import numpy
import pytest
import safetensors.torch
import torch
import transformers

from spacy_legalcore import FormatError, LegalCoreError
from spacy_legalcore.models.architectures import build_window_encoder, get_module
from spacy_legalcore.models.cpu import Int8Encoder, fast_gru
from spacy_legalcore.models.weights import dump_weights, load_weights, quantize
from spacy_legalcore.tokenizer import blank_pipeline

SIZES = {"vocab_size": 50, "hidden_size": 64, "num_hidden_layers": 2, "num_attention_heads": 4}


DEBERTA_V3 = {
    "relative_attention": True,
    "position_buckets": 32,
    "share_att_key": True,
    "norm_rel_ebd": "layer_norm",
    "pos_att_type": ["p2c", "c2p"],
    "position_biased_input": False,
}


def random_transformer(model_type):
    torch.manual_seed(0)
    own = DEBERTA_V3 if model_type == "deberta-v2" else {}
    config = transformers.AutoConfig.for_model(
        model_type, intermediate_size=128, initializer_range=0.15, **SIZES, **own
    )
    transformer = transformers.AutoModel.from_config(config).eval().requires_grad_(False)
    for name, parameter in transformer.named_parameters():
        if name.endswith("bias"):
            parameter.normal_(std=0.2)
    return transformer


def encode_fast(transformer, windows, threads=1):
    stored = safetensors.torch.load(dump_weights(transformer, int8=True))
    encoder = Int8Encoder(transformer.config.to_dict(), stored, longest=40)
    with ThreadPoolExecutor(threads) as pool:
        return encoder.begin(windows, [numpy.arange(1, len(ids), 3) for ids in windows], pool)()


@pytest.mark.parametrize("length", [3, 23, 40])
@pytest.mark.parametrize("model_type", ["bert", "roberta", "deberta-v2"])
def test_the_fast_path_agrees_with_torch(model_type, length):
    transformer, ids = random_transformer(model_type), numpy.arange(2, 2 + length)
    expected = transformer(torch.from_numpy(ids[None])).last_hidden_state[0, 1::3]
    assert (encode_fast(transformer, [ids]) - expected).norm() < 0.05 * expected.norm()


@pytest.mark.parametrize("model_type", ["bert", "deberta-v2"])
def test_the_fast_path_depends_on_neither_batch_nor_threads(model_type):
    transformer = random_transformer(model_type)
    windows = [numpy.arange(2, end) for end in (42, 9, 30)]
    alone = torch.cat([encode_fast(transformer, [ids]) for ids in windows])
    assert torch.equal(encode_fast(transformer, windows, threads=3), alone)


def test_the_fast_gru_agrees_with_torch():
    torch.manual_seed(0)
    gru, inputs = torch.nn.GRU(8, 6, batch_first=True, bidirectional=True), torch.randn(3, 40, 8)
    assert torch.allclose(fast_gru(gru)(inputs), gru(inputs)[0], atol=1e-5)


def test_two_products_fit_the_16_bits_of_a_cpu_without_vnni():
    torch.manual_seed(0)
    matrix = torch.randn(2000, 64)
    levels, scale = quantize(matrix, in_pairs=True)
    assert 255 * int(levels.unflatten(1, (-1, 2)).sum(dim=2).abs().max()) <= 32_767
    assert ((levels * scale[:, None] - matrix).abs() <= scale[:, None]).all()


def test_saving_in_8_bits_again_changes_nothing():
    torch.manual_seed(0)
    module = torch.nn.Sequential(torch.nn.Embedding(2000, 16), torch.nn.Linear(15, 20_000))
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
