import pytest

from spacy_acos.model.t5.constraints import token_constraint
from spacy_acos.pipeline.loading import generator_of
from spacy_acos.text.normalize import normalize


@pytest.mark.parametrize("needs_quad", [False, True])
def test_a_target_that_needs_a_quad_cannot_begin_to_spell_the_empty_one(nlp, needs_quad):
    verbalizer = generator_of(nlp).loaded_model.verbalizer
    grammar = verbalizer.codec("restaurant", 0).grammar(normalize("The soup was cold."))
    allowed = token_constraint(grammar, verbalizer.tokenizer, needs_quad=needs_quad)
    firsts = [tokens[0] for tokens in verbalizer.tokenizer.encode(["N", "the", "soup"])]
    assert allowed([], firsts) == [not needs_quad, True, False]
