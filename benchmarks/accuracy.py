"""The two models' F1 on the three main test sets, and how often they miss an opinion."""

from research.bundle.calibrate import HEADLINE_DOMAINS
from research.bundle.cases import decode
from research.bundle.sources import Sources
from spacy_acos.model.checkpoint import BUNDLED, FAST
from spacy_acos.pipeline.loading import generator_of, load_pipeline
from spacy_acos.text.domains import GENERAL
from spacy_acos.training.cases import prf, silent_share


def accuracy_rows(copies: str, device: str) -> list[list[str]]:
    sources = Sources.of(copies)
    rows = [["", *(f"`{domain}` F1" for domain in HEADLINE_DOMAINS), f"Silent in `{GENERAL}`"]]
    for model in (BUNDLED, FAST):
        nlp = load_pipeline(model, device=device)
        spec = generator_of(nlp).loaded_model.spec
        fitted = spec.calibration[spec.calibration_key("greedy")]
        test = {x: decode(nlp, sources, x, "test", "greedy", None) for x in HEADLINE_DOMAINS}
        scores = (f"{100 * prf(cases, fitted).fscore:.1f}" for cases in test.values())
        rows.append([model, *scores, f"{silent_share(test[GENERAL], fitted):.1%}"])
    return rows
