import pytest
import torch
from transformers import AutoModel, AutoTokenizer, XLMRobertaConfig, XLMRobertaModel

from spacy_acos import AcosError
from spacy_acos.model.checkpoint import BUNDLED_FOLDER, SMALL_FILE
from spacy_acos.model.pointer.choices import Labels, Slot
from spacy_acos.model.pointer.decoder import PointerDecoder
from spacy_acos.model.pointer.encoder import Encoder
from spacy_acos.model.pointer.pieces import PieceCutter, grouped
from spacy_acos.model.pointer.search import search
from spacy_acos.model.pointer.storing import base_of, load_small, save_small
from spacy_acos.text.normalize import normalize


@pytest.fixture(scope="module")
def folder():
    return base_of(BUNDLED_FOLDER / SMALL_FILE).fetch()


@pytest.fixture(scope="module")
def cut(folder):
    cutter = PieceCutter(folder)
    return lambda text: cutter.sentence(normalize(text), text)


def test_the_shipped_weights_fit_in_20_megabytes_over_a_pinned_encoder():
    path = BUNDLED_FOLDER / SMALL_FILE
    assert path.stat().st_size <= 20e6 and len(base_of(path).revision) == 40


@pytest.mark.parametrize("kind", ["bert", "xlm-roberta"])
@torch.no_grad()
def test_the_encoder_gives_what_transformers_does(kind, folder, tmp_path):
    if kind == "xlm-roberta":
        sizes = {"hidden_size": 16, "num_attention_heads": 2, "intermediate_size": 32}
        config = XLMRobertaConfig(vocab_size=99, num_hidden_layers=2, **sizes)
        XLMRobertaModel(config).save_pretrained(folder := tmp_path)
    reference, encoder = AutoModel.from_pretrained(folder), Encoder(folder)
    rows = [[0, 70, 9, 2], [0, 5, 2], [0, 8, 61, 33, 12, 2]]
    found = encoder(encoder.embed(sum(rows, [])), list(map(len, rows)))
    expected = [reference(torch.tensor([row])).last_hidden_state[0] for row in rows]
    torch.testing.assert_close(found, torch.cat(expected), atol=1e-4, rtol=1e-4)


@pytest.mark.slow
@torch.no_grad()
def test_a_model_that_dropped_layers_is_stored_without_them(tmp_path):
    network = load_small(BUNDLED_FOLDER / SMALL_FILE)
    network.encoder.drop_layers([1, 5])
    save_small(network, tmp_path / SMALL_FILE)
    stored, embedded = load_small(tmp_path / SMALL_FILE).encoder, network.encoder.embed([0, 70, 2])
    assert list(stored.layers) == list(network.encoder.layers) and "5" not in stored.layers
    torch.testing.assert_close(stored(embedded, [3]), network.encoder(embedded, [3]))
    with pytest.raises(AcosError, match="has no layer 12"):
        stored.drop_layers([12])


def test_an_encoder_of_another_kind_is_refused(tiny_t5):
    with pytest.raises(AcosError, match="XLM-R's vocabulary"):
        PieceCutter(tiny_t5)
    with pytest.raises(AcosError, match="not a BERT"):
        Encoder(tiny_t5)


@pytest.mark.slow
def test_the_pieces_are_those_of_the_encoders_tokenizer(cut, folder):
    tokenizer = AutoTokenizer.from_pretrained(folder)
    for text in ("Das Frühstück war's nicht wert!", "房间很干净，服务差。", "น้ำเย็น İyi ᚠ"):
        assert next(grouped([cut(text)], 144)).ids == tokenizer(text)["input_ids"]


def test_words_keep_their_characters_and_know_where_they_cut_a_piece(cut):
    sentence = cut("<b>房间</b> อร่อย")
    assert sentence.passage.offsets == [(3, 4), (4, 5), (10, 11), (11, 13), (13, 14), (14, 15)]
    first, second = sentence.words[:2]
    assert first[:2] == second[:2] and (first[2], second[2]) == (2, 1)
    assert cut("อาหาร\u200bอร่อย").words[-1] == cut("อาหารอร่อย").words[-1]
    assert cut("TERRIBLE food !").ids == cut("terrible food!").ids != cut("Terrible food!").ids


def test_a_long_review_is_read_in_groups_that_see_the_sentence_before(cut):
    review = [cut(f"Sentence {number} is here, and it is not long.") for number in range(30)]
    groups = list(grouped(review, 144))
    assert [x for group in groups for x in group.own] == review
    assert [group.context for group in groups] == [0] + [1] * (len(groups) - 1)
    assert groups[1].sentences[0] == groups[0].sentences[-1]


def test_other_labels_keep_what_was_learnt_of_the_old_ones():
    old = PointerDecoder(Labels({"general": {"A": "the price", "B": "staff"}}, ["+", "-"]), 8, 8)
    new = old.relabelled(Labels({"bikes": {"C": "seat price"}, "general": {"B": "staff"}}, ["-"]))
    assert new.sentiments.equal(old.sentiments[1:]) and new.categories[1].equal(old.categories[1])
    assert new.domains[0].equal(old.domains[0]) and new.label_words[0].equal(old.label_words[0])


@torch.no_grad()
def test_a_decoder_that_repeats_itself_is_stopped():
    decoder = PointerDecoder(Labels({"general": {"A": "a"}}, ["+"]), 8, 8).eval()
    # It never wants to stop, and has only the implicit term to point at.
    decoder.output_norm.weight.zero_()
    decoder.output_norm.bias.fill_(1)
    decoder.more.copy_(torch.tensor([[-1.0], [1.0]]))
    (found,) = search(decoder, [torch.randn(1, 8)], ["general"], 1)
    assert found.best.finished and len(found.best.tokens) == 3 * len(Slot) + 1
