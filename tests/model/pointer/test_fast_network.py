from zlib import crc32

import pytest
import torch

from spacy_acos import AcosError
from spacy_acos.doc.char_quad import CharQuad
from spacy_acos.formats.scheme import Scheme
from spacy_acos.model.extractor import Request
from spacy_acos.model.inference_settings import DecodingSettings
from spacy_acos.model.pointer import storing
from spacy_acos.model.pointer.choices import Labels
from spacy_acos.model.pointer.extracting import PointerExtractor
from spacy_acos.model.pointer.fast import FastNetwork
from spacy_acos.model.pointer.heads import TermReader
from spacy_acos.model.pointer.pieces import CutSentence, Group
from spacy_acos.model.spec import POINTER, ModelSpec
from spacy_acos.model.t5.pointing import FrozenT5
from spacy_acos.text.normalize import normalize
from spacy_acos.text.sentences import sentence_ranges
from spacy_acos.training.pointer_examples import Labelled, pointer_examples
from spacy_acos.training.pointer_trainer import PointerTrainer

SPEC = ModelSpec(
    [{}], {"cafe": Scheme({"FOOD": "the food"}, ["negative", "positive"])}, decoder=POINTER
)
# The answer is the same, so only its question can give its sentiment.
REVIEWS = {
    "Warm soup? No.": CharQuad(None, "FOOD", (11, 13), "negative", referent=(5, 9)),
    "Cold rice? No.": CharQuad(None, "FOOD", (11, 13), "positive", referent=(5, 9)),
}


class HashedWords:
    """Each word is one piece, with a vector of its own."""

    def __init__(self):
        self.table = torch.randn(1000, 16, generator=torch.Generator().manual_seed(0))

    def sentence(self, request):
        ids = [0, *(crc32(word.encode()) % 1000 for word in request.passage.words)]
        return CutSentence(request.passage, ids, [(at, at + 1, 0) for at in range(1, len(ids))])

    def encode(self, sources):
        return [self.table[ids] for ids in sources]


def requests(text):
    return [Request(normalize(text[a:b], a), "cafe", text) for a, b in sentence_ranges(text)]


@pytest.fixture
def untrained():
    return FastNetwork(HashedWords(), Labels.of(SPEC), 16, 24, 1)


def test_it_learns_from_context_and_is_stored(untrained, tmp_path, device):
    examples = []
    for text, quad in REVIEWS.items():
        question, answer = map(untrained.sentence, requests(text))
        review = [Labelled(question, []), Labelled(answer, [quad], {}, True)]
        examples += pointer_examples(review, "cafe", untrained)
    trainer = PointerTrainer(untrained, device)
    for _ in range(50):
        trainer.accumulate(examples, 0.0)
        trainer.step(learn_rate=0.01, grad_clip=5.0)
    storing.save_fast(untrained, tmp_path / "pointer")
    extractor = PointerExtractor(
        SPEC, storing.load_fast(tmp_path / "pointer", HashedWords()).to(device)
    )
    for text, quad in REVIEWS.items():
        question, answer = extractor.extract(requests(text), DecodingSettings())
        assert not question.quads
        assert [found._replace(score=1.0) for found in answer.quads] == [quad]


def test_a_term_is_read_the_same_beside_a_longer_sentence_and_once_stored(untrained, tmp_path):
    untrained.terms.append(TermReader(16))
    storing.save_fast(untrained, tmp_path / "pointer")
    stored = PointerExtractor(SPEC, storing.load_fast(tmp_path / "pointer", HashedWords()))
    (short,), (long,) = (
        requests("Warm soup and rice."),
        requests("The rice was far too cold for us."),
    )
    (alone,) = PointerExtractor(SPEC, untrained).judge([(short, (5, 9))])
    soup, rice, _ = stored.judge([(short, (5, 9)), (short, (14, 18)), (long, (4, 8))])
    assert stored.judge([(short, (5, 9))]) == [pytest.approx(soup, abs=1e-5)]
    assert soup == pytest.approx(alone, abs=2e-3)
    assert rice != pytest.approx(soup, abs=2e-3)


def test_a_sentence_sees_three_before_it_and_one_after_it_in_any_batch(untrained):
    for parameter in untrained.parameters():
        torch.nn.init.normal_(parameter, std=0.3)

    def fifth(*texts):
        groups = [Group(list(map(untrained.sentence, requests(text)))) for text in texts]
        return untrained(groups)[0][4]

    words = ["One.", "Two.", "Three.", "Four.", "Five.", "Six.", "Seven."]
    usual = fifth(" ".join(words))
    torch.testing.assert_close(fifth(" ".join(words), "A much longer review. " * 9), usual)
    changed = (fifth(" ".join(words).replace(word, "Other words.")) for word in words)
    is_seen = [x.shape != usual.shape or not torch.allclose(x, usual, atol=1e-4) for x in changed]
    assert is_seen == [False, True, True, True, True, True, False]


def test_a_later_format_is_refused(untrained, tmp_path, monkeypatch):
    with monkeypatch.context() as later:
        later.setattr(storing, "FORMAT_VERSION", 99)
        storing.save_fast(untrained, tmp_path / "pointer")
    with pytest.raises(AcosError, match="format version 99"):
        storing.load_fast(tmp_path / "pointer", HashedWords())


@pytest.mark.parametrize("text", ["I do n't like jalapeños <3", "naïve 北京 x² ~ `a` ½ 😡"])
def test_each_word_gets_its_own_pieces_of_t5(nlp, text):
    verbalizer = nlp.get_pipe("acos_generator").loaded_model.verbalizer
    passage, ids, places, prompt = FrozenT5(verbalizer, None).sentence(
        Request(normalize(text), "general")
    )
    assert "".join(map(verbalizer.tokenizer.piece, ids[:prompt])) == " general:"
    ranges = [(0, places[0][0]), *(place[:2] for place in places)]
    spelled = ["".join(map(verbalizer.tokenizer.piece, ids[slice(*x)])).strip() for x in ranges]
    assert spelled == ["general:", *("don" if x in ("do", "n") else x for x in passage.words)]
