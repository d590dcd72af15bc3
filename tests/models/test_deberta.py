import pytest
import torch
import transformers
from tokenizers import Tokenizer, models

from spacy_legalcore.models.context import Contexts
from spacy_legalcore.models.deberta import encode_packed
from spacy_legalcore.models.vocabulary import cut_vocabulary
from spacy_legalcore.models.words import Words
from spacy_legalcore.tokenizer import blank_pipeline


def test_packed_windows_give_what_hugging_face_gives():
    torch.manual_seed(0)
    config = transformers.DebertaV2Config(
        vocab_size=50,
        hidden_size=32,
        num_hidden_layers=2,
        num_attention_heads=4,
        relative_attention=True,
        position_buckets=16,
        share_att_key=True,
        norm_rel_ebd="layer_norm",
        pos_att_type=["p2c", "c2p"],
        position_biased_input=False,
        intermediate_size=64,
        initializer_range=0.2,
    )
    model = transformers.AutoModel.from_config(config).eval()
    windows = [torch.arange(2, end) for end in (45, 5, 21)]
    expected = torch.cat([model(ids[None]).last_hidden_state[0] for ids in windows])
    packed = encode_packed(model, torch.cat(windows), [*map(len, windows)])
    assert torch.allclose(packed, expected, atol=1e-4)


def test_a_cut_vocabulary_keeps_letters_and_the_pieces_in_use():
    pieces = ["<unk>", "the", "of", "zebra", "lessee", *"thelsofzbra"]
    whole = Tokenizer(models.Unigram([(piece, -1.0) for piece in pieces], 0))
    whole.add_special_tokens(["<unk>"])
    cut, kept = cut_vocabulary(whole, [4, 4], len(pieces) - 2)
    assert [pieces[i] for i in kept][:3] == ["<unk>", "the", "lessee"]
    assert cut.encode("zebra").tokens == [*"zebra"]


@pytest.mark.parametrize("items", [1, 20])
def test_an_item_is_read_with_its_lead_in_however_far_back(items):
    nlp = blank_pipeline()
    nlp.add_pipe("contract_sections")
    listed = "".join(f"({chr(97 + i)}) sell any asset of kind {i};\n\n" for i in range(items + 1))
    doc = nlp(f"1. Fees. None is due.\n\n2. Covenants. Borrower shall not:\n\n{listed}")
    words = Words(doc)
    last = max(i for i, token in enumerate(words.tokens) if doc[int(token)].text == "sell")
    earlier = Contexts(words)(last, words.tokens * 0 + 1, 30)
    text = " ".join(doc[int(words.tokens[i])].text for i in earlier)
    assert "Covenants" in text and "Borrower shall not :" in text and "Fees" not in text
