"""Add the trained pointer decoder to a model's folder, with its calibration and its card."""

from dataclasses import replace
from pathlib import Path

from spacy_acos.model.checkpoint import POINTER_FILE
from spacy_acos.model.spec import POINTER
from spacy_acos.pipeline.loading import generator_of, load_pipeline

from ..bundle.export import add_limit_options, add_weights, calibrate_and_score
from ..bundle.sources import Sources
from ..command import create_parser, run_command
from .fit import TRAINED

_CARD = Path(__file__).with_name("model_card.md")


def main() -> None:
    parser = create_parser(__doc__)
    parser.add_argument("model")
    parser.add_argument("output", type=Path)
    add_limit_options(parser)
    args = parser.parse_args()
    add_weights(args.model, args.output, TRAINED, POINTER_FILE)
    nlp = load_pipeline(str(args.output), device=args.device)
    component = generator_of(nlp)
    spec = component.loaded_model.spec
    fast = replace(spec, decoder=POINTER)
    component.loaded_model = replace(component.loaded_model, given_spec=fast)
    sources = Sources.of(args.copies)
    fitted, card = calibrate_and_score(nlp, sources, _CARD, args.limit, args.vote_limit)
    added = {fast.calibration_key(decoding): fit for decoding, fit in fitted.items()}
    replace(spec, calibration=spec.calibration | added).save(args.output)
    (args.output / "FAST_MODEL_CARD.md").write_text(card, "utf-8")
    print(card, f"Wrote {args.output}", sep="\n")


if __name__ == "__main__":
    run_command(main)
