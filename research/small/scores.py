"""Score a model on whole reviews and in other languages, through `nlp.pipe` as users run it."""

from collections.abc import Iterator

from spacy.language import Language
from spacy.scorer import PRFScore

from spacy_acos.doc.storage import read_windows
from spacy_acos.model.loaded import LoadedModel
from spacy_acos.pipeline.loading import generator_of, load_pipeline
from spacy_acos.pipeline.scorer import key_of
from spacy_acos.text.normalize import normalize

from ..command import create_parser, markdown_table, run_command
from . import scored


def tables(model: LoadedModel, split: str, copies: str) -> dict[str, str]:
    general, restaurant = (load_pipeline(domain=name) for name in ("general", "restaurant"))
    generator_of(general).loaded_model = generator_of(restaurant).loaded_model = model
    semeval = {x: scored.semeval(x, split, copies) for x in scored.SEMEVAL_LANGUAGES}
    found = {
        "whole": markdown_table(list(_whole_rows(general, split, copies))),
        "semeval": _pairs_table(restaurant, semeval),
    }
    if split == "test":
        m_absa = {lang: scored.m_absa(lang, copies) for lang in scored.M_ABSA_LANGUAGES}
        found["m_absa"] = _pairs_table(restaurant, m_absa)
    return found


def _whole_rows(nlp: Language, split: str, copies: str) -> Iterator[list[object]]:
    yield ["Reviews", "Count", "Quad F1", "F1 without the category"]
    for name in ("english", "other", "written"):
        records, quads, triplets = scored.whole(name, split, copies), PRFScore(), PRFScore()
        for record, doc in zip(records, nlp.pipe(x.text for x in records), strict=True):
            found = (quad for window in read_windows(doc) for quad in window.quads)
            sides = [{key_of(x, record.text) for x in side} for side in (found, record.all_quads)]
            quads.score_set(*sides)
            triplets.score_set(*({(key[0], *key[2:]) for key in side} for side in sides))
        yield [f"`whole/{name}`", len(records), _percent(quads), _percent(triplets)]


def _pairs_table(nlp: Language, sets: dict[str, scored.Pairs]) -> str:
    scores = {lang: PRFScore() for lang in sets}
    for lang, sentences in sets.items():
        for (_, gold), doc in zip(sentences, nlp.pipe(x for x, _ in sentences), strict=True):
            rows = (quad.to_dict() for quad in doc._.quads if quad.aspect is not None)
            found = {(normalize(row["aspect"]).key, row["sentiment"]) for row in rows}
            scores[lang].score_set(found, gold)
    return markdown_table([list(scores), list(map(_percent, scores.values()))])


def _percent(score: PRFScore) -> str:
    return f"{100 * score.fscore:.1f}"


def main() -> None:
    parser = create_parser(__doc__)
    parser.add_argument("--model", default="small")
    parser.add_argument("--split", choices=("dev", "test"), default="dev")
    args = parser.parse_args()
    model = generator_of(load_pipeline(args.model, device=args.device)).loaded_model
    print(*tables(model, args.split, args.copies).values(), sep="\n\n")


if __name__ == "__main__":
    run_command(main)
