"""Gold → target string → T5's pieces → quads, for every format and data set."""

from spacy.scorer import PRFScore

from spacy_acos.corpus.record import Record
from spacy_acos.doc.char_quad import elements_of
from spacy_acos.formats import create_format, registry
from spacy_acos.formats.codec import Codec
from spacy_acos.formats.scheme import Scheme, describe
from spacy_acos.model.checkpoint import BUNDLED, Checkpoint
from spacy_acos.model.t5.tokenizer import Tokenizer
from spacy_acos.pipeline.scorer import key_of
from spacy_acos.text.normalize import normalize

from .command import create_parser, markdown_table, run_command
from .datasets import DATASETS, load


def round_trip(records: list[Record], format: str, tokenizer: Tokenizer) -> tuple[float, float]:
    """F1 by strings, and by character offsets."""
    quads = [quad for record in records for quad in record.all_quads]
    scheme = Scheme(
        {x.category: describe(x.category) for x in quads if x.category},
        sorted({x.sentiment for x in quads if x.sentiment}),
        elements_of(quads),
    )
    codec = Codec(create_format({"name": format}), scheme, tokenizer.spell)
    strings, offsets = PRFScore(), PRFScore()
    for record in records:
        text = record.text
        for start, end, gold in record.sentences:
            passage = normalize(text[start:end], start).respell(tokenizer.spell)
            (tokens,) = tokenizer.encode([codec.write(gold, passage, text)])
            target = "".join(map(tokenizer.piece, tokens)).strip()
            found = codec.read(target, passage, normalization="none").quads
            strings.score_set(*({key_of(x, text) for x in side} for side in (found, gold)))
            offsets.score_set(set(found), set(gold))
    return 100 * strings.fscore, 100 * offsets.fscore


def main() -> None:
    args = create_parser(__doc__).parse_args()
    tokenizer, formats = Tokenizer(Checkpoint.find(BUNDLED).base.folder), sorted(registry.get_all())
    rows: list[list[object]] = [
        ["", *(f.split(".")[1] for f in formats), "Nat, by offsets", "Bad rows"]
    ]
    for name, dataset in DATASETS.items():
        splits = [load(name, split, args.copies) for split in dataset.splits]
        records = [record for records, _ in splits for record in records]
        scores = {format: round_trip(records, format, tokenizer) for format in formats}
        figures = [*(strings for strings, _ in scores.values()), scores["spacy-acos.Nat.v1"][1]]
        rows.append([name, *(f"{f:.2f}" for f in figures), sum(len(bad) for _, bad in splits)])
    print(markdown_table(rows))


if __name__ == "__main__":
    run_command(main)
