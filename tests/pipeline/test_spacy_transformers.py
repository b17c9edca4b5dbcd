import pytest

from spacy_acos.doc.storage import read_windows

TEXT = "We came at six. The soup was cold. We left at ten."


def test_strided_spans_give_each_quad_once(pipeline):
    spans = {"@span_getters": "spacy-transformers.strided_spans.v1", "window": 10, "stride": 5}
    doc = pipeline(domain="restaurant", get_spans=spans)(TEXT)
    holding = [w for w in read_windows(doc) if "soup was cold" in TEXT[w.start : w.end]]
    assert [len(window.quads) for window in holding] == [1, 0]
    assert [quad.aspect.text for quad in doc._.quads] == ["soup"]


@pytest.mark.slow
def test_beside_a_transformer_that_uses_our_span_getter(pipeline, tmp_path):
    from transformers import BertConfig, BertModel, BertTokenizer

    words = ["[PAD]", "[UNK]", "[CLS]", "[SEP]", "[MASK]", "the", "soup", "was", "cold", "."]
    BertTokenizer({word: i for i, word in enumerate(words)}).save_pretrained(tmp_path)
    sizes = {"hidden_size": 8, "intermediate_size": 8, "num_attention_heads": 2}
    BertModel(BertConfig(vocab_size=10, num_hidden_layers=1, **sizes)).save_pretrained(tmp_path)
    nlp = pipeline(domain="restaurant")
    model = {"name": str(tmp_path), "get_spans": {"@span_getters": "spacy-acos.sentence_spans.v1"}}
    nlp.add_pipe("transformer", config={"model": model}, first=True)
    nlp.initialize()
    doc = nlp(TEXT)
    assert len(doc._.trf_data.tensors[0]) == 3
    assert [quad.aspect.text for quad in doc._.quads] == ["soup"]
