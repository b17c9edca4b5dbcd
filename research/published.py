"""The papers' tables. A row with a method can be run; the others are quoted."""

from typing import NamedTuple

from spacy_acos.doc.char_quad import SPLITS


class PublishedRow(NamedTuple):
    name: str
    published: list[float | None]
    method: str | None = None
    normalization: str = "none"


class ScoredSet(NamedTuple):
    dataset: str
    # One of table 3's splits, or None for the whole test set.
    kind: str | None = None


class PublishedTable(NamedTuple):
    title: str
    columns: list[ScoredSet]
    rows: list[PublishedRow]


def _row(
    name: str, figures: str, method: str | None = None, normalization: str = "none"
) -> PublishedRow:
    published = [None if figure == "-" else float(figure) for figure in figures.split()]
    return PublishedRow(name, published, method, normalization)


def _gas(number: int, task: str, quoted: dict[str, str], own: list[str]) -> PublishedTable:
    names = ["laptop14", "rest14", "rest15", "rest16"][-len(own[0].split()) :]
    variants = [(s, n) for n in ("none", "word") for s in ("annotation", "extraction")]
    rows = [
        _row(f"GAS-{style.upper()}{'-R' * (mode == 'none')}", figures, f"gas-{style}", mode)
        for (style, mode), figures in zip(variants, own, strict=True)
    ]
    columns = [ScoredSet(f"{task}-{name}") for name in names]
    others = [_row(name, figures) for name, figures in quoted.items()]
    return PublishedTable(f"GAS, table {number}: {task.upper()}", columns, others + rows)


_ACOS = ("restaurant", "laptop", "laptop-l1")
_ACOS_SPLITS = [ScoredSet(name, kind) for name in _ACOS for kind in SPLITS]
_BOTH = [
    _row("PARAPHRASE", "60.97 44.08 60.73", "paraphrase"),
    _row("GEN-SCL-NAT", "62.62 45.16 62.46", "gen-scl-nat"),
]

# fmt: off
TABLES = {
    "scl-2": PublishedTable("GEN-SCL-NAT, table 2", [ScoredSet(name) for name in _ACOS], [
        _row("TAS-BERT-ACOS", "33.53 27.31 -"),
        _row("Extract-Classify-ACOS", "44.61 35.80 -"),
        _row("Seq2Path", "58.06 41.45 -"),
        *_BOTH,
    ]),
    "scl-3": PublishedTable("GEN-SCL-NAT, table 3", _ACOS_SPLITS, [
        _row("TAS-BERT-ACOS", "33.6 31.8 14.0 39.8 26.1 41.5 10.9 21.2 - - - -"),
        _row("Extract-Classify-ACOS", "45.0 34.7 23.9 33.7 35.4 39.0 16.8 18.6 - - - -"),
        _row("PARAPHRASE", "65.4 53.3 45.6 49.2 45.7 51.0 33.0 39.6 64.2 65.2 49.3 53.8",
             "paraphrase"),
        _row("GEN-SCL-NAT", "66.5 56.5 46.2 50.7 45.8 54.0 34.3 39.6 65.6 66.7 51.5 53.7",
             "gen-scl-nat"),
    ]),
    "scl-4": PublishedTable("GEN-SCL-NAT, table 4", [ScoredSet(name) for name in _ACOS], [
        *_BOTH,
        _row("− Sentiment SCL", "62.36 45.72 62.03", "no-sentiment-scl"),
        _row("− Aspect SCL", "61.78 45.14 61.68", "no-aspect-scl"),
        _row("− Opinion SCL", "60.68 44.71 61.77", "no-opinion-scl"),
        _row("− All SCL", "62.18 44.03 62.12", "no-scl"),
        _row("− Multi-quad ordering", "59.92 44.63 61.00", "no-scan-order"),
        _row("− Natural category labels", "61.28 43.94 61.96", "no-natural-categories"),
        _row("− Intra-quad ordering", "61.39 45.43 61.48", "no-element-order"),
        _row("− All NAT", "59.89 43.86 61.36", "no-nat"),
        _row("SCL at the released code's weight", "- - -", "released-scl-weight"),
    ]),
    "gas-1": _gas(1, "aope", {
        "HAST+TOWE": "53.41 62.39 58.12 63.84",
        "JERE-MHS": "52.34 66.02 59.64 67.65",
        "SpanMlt": "68.66 75.60 64.68 71.78",
        "SDRN": "66.18 73.30 65.75 73.67",
    }, ["68.74 72.66 65.03 73.75", "67.58 73.22 65.83 74.12",
        "69.55 75.15 67.93 75.42", "68.08 74.12 67.19 74.54"]),
    "gas-2": _gas(2, "uabsa", {
        "BERT+GRU": "61.12 73.17 59.60 70.21",
        "SPAN-BERT": "61.25 73.68 62.29 -",
        "IMN-BERT": "61.73 70.72 60.22 -",
        "RACL": "63.40 75.42 66.05 -",
        "Dual-MRC": "65.94 75.95 65.08 -",
    }, ["67.37 75.77 65.75 71.87", "66.71 76.30 64.00 72.39",
        "68.64 76.58 66.78 73.21", "68.06 77.13 65.96 73.64"]),
    "gas-3": _gas(3, "aste", {
        "CMLA+": "33.16 42.79 37.01 41.72",
        "Li-unified-R": "42.34 51.00 47.82 44.31",
        "Pipeline": "42.87 51.46 52.32 54.21",
        "Jet": "43.34 58.14 52.50 63.21",
        "Jet+BERT": "51.04 62.40 57.53 63.83",
    }, ["52.80 67.35 56.95 67.43", "58.19 70.52 60.23 69.05",
        "54.31 69.30 61.02 68.65", "60.78 72.16 62.10 70.10"]),
    "gas-4": _gas(4, "tasd", {
        "Brun and Nikoulina": "- 38.10",
        "TAS-LPM-CRF": "54.76 64.66",
        "TAS-SW-CRF": "57.51 65.89",
        "TAS-SW-TO": "58.09 65.44",
    }, ["59.27 66.54", "60.63 68.31", "60.06 67.70", "61.47 69.42"]),
    # In neither paper. The figures are Zhang et al.'s (2021), as Papers with Code lists them.
    "asqp": PublishedTable("ASQP", [ScoredSet("asqp-rest15"), ScoredSet("asqp-rest16")], [
        _row("PARAPHRASE", "46.93 57.93", "paraphrase"),
        _row("GEN-SCL-NAT", "- -", "gen-scl-nat"),
    ]),
}
# fmt: on
