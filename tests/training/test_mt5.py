import json

import pytest
import sentencepiece
import spacy
import torch
from transformers import MT5Config, MT5ForConditionalGeneration

from spacy_acos.corpus.docs import to_example

pytestmark = [pytest.mark.slow, pytest.mark.filterwarnings("ignore::spacy_acos.AcosWarning")]

REVIEWS = {
    "汤很冷。": ("汤", "FOOD", "很冷", "negative"),
    "Очень вежливый персонал!": ("персонал", "SERVICE", "вежливый", "positive"),
    "खाना स्वादिष्ट था": ("खाना", "FOOD", "स्वादिष्ट", "positive"),
}


@pytest.fixture(scope="module")
def tiny_mt5(tmp_path_factory):
    """A random mT5 in the files of the hub's: SentencePiece alone, and pickled weights."""
    folder = tmp_path_factory.mktemp("mt5")
    template = "the food service overall | THE IS IT NULL NONE [SSEP] negative positive"
    with (folder / "spiece.model").open("wb") as file:
        sentencepiece.SentencePieceTrainer.train(
            sentence_iterator=iter([template, *map(str.lower, REVIEWS)]),
            model_writer=file,
            vocab_size=400,
            hard_vocab_limit=False,
            character_coverage=1.0,
            byte_fallback=True,
            pad_id=0,
            eos_id=1,
            unk_id=2,
            bos_id=-1,
            minloglevel=2,
        )
    (folder / "tokenizer_config.json").write_text('{"extra_ids": 0}')
    torch.manual_seed(0)
    shape = {"vocab_size": 400, "d_model": 64, "d_kv": 16, "d_ff": 128, "num_heads": 4}
    shape |= {"num_layers": 2, "num_decoder_layers": 2, "decoder_start_token_id": 0}
    weights = MT5ForConditionalGeneration(MT5Config(**shape)).state_dict()
    torch.save(weights | {"lm_head.weight": torch.randn(400, 64) / 8}, folder / "pytorch_model.bin")
    kind = {"model_type": "mt5", "tokenizer_class": "T5Tokenizer", "tie_word_embeddings": False}
    (folder / "config.json").write_text(json.dumps(shape | kind))
    return folder


def test_mt5_learns_other_scripts_and_keeps_them_when_saved(tiny_mt5, gold, tmp_path):
    spacy.util.fix_random_seed(0)
    examples = [to_example(gold(text, quad)) for text, quad in REVIEWS.items()]
    nlp = spacy.blank("en")
    nlp.add_pipe("acos_generator", config={"model": str(tiny_mt5)})
    nlp.config["initialize"]["components"]["acos_generator"] = {"lora_rank": 0}
    optimizer = nlp.initialize(lambda: examples)
    optimizer.learn_rate = 0.005
    for _ in range(120):
        nlp.update(examples, sgd=optimizer)
    nlp.to_disk(tmp_path)
    for engine in ("auto", "reference"):
        loaded = spacy.load(tmp_path, config={"components.acos_generator.engine": engine})
        for text, quad in REVIEWS.items():
            (row,) = (found.to_dict() for found in loaded(text)._.quads)
            assert (row["aspect"], row["category"], row["opinion"], row["sentiment"]) == quad
