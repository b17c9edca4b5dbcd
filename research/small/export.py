"""Add the trained small model to a model's folder, with its calibration and its card."""

from dataclasses import replace
from pathlib import Path

from spacy_acos.model.checkpoint import SMALL_FILE, SmallCheckpoint
from spacy_acos.model.loaded import LoadedModel
from spacy_acos.model.spec import SMALL, ModelSpec
from spacy_acos.pipeline.loading import generator_of, load_pipeline

from ..bundle.export import add_limit_options, add_weights, calibrate_and_score
from ..bundle.sources import Sources
from ..command import create_parser, run_command
from .fit import TRAINED
from .scores import tables

_CARD = Path(__file__).with_name("model_card.md")
# Those that paraphrase-multilingual-MiniLM was taught by its makers, and Bosnian beside Croatian.
_LANGUAGES = (
    "ar bg bs ca cs da de el en es et fa fi fr gl gu he hi hr hu hy id it ja ka ko ku lt lv mk mn "
    "mr ms my nl no pl pt ro ru sk sl sq sr sv th tr uk ur vi zh"
)


def main() -> None:
    parser = create_parser(__doc__)
    parser.add_argument("model")
    parser.add_argument("output", type=Path)
    parser.add_argument("--languages", default=_LANGUAGES, help="those that the encoder knows")
    add_limit_options(parser)
    args = parser.parse_args()
    add_weights(args.model, args.output, TRAINED, SMALL_FILE)
    spec = replace(ModelSpec.load(args.output), small_languages=args.languages.split())
    small, nlp = replace(spec, decoder=SMALL), load_pipeline(SMALL, device=args.device)
    component = generator_of(nlp)
    settings = component.settings.model
    component.loaded_model = LoadedModel(settings, SmallCheckpoint(args.output), small)
    sources = Sources.of(args.copies)
    fitted, card = calibrate_and_score(nlp, sources, _CARD, args.limit, args.vote_limit)
    added = {small.calibration_key(decoding): fit for decoding, fit in fitted.items()}
    replace(spec, calibration=spec.calibration | added).save(args.output)
    calibrated = replace(small, calibration=added)
    model = replace(component.loaded_model, given_spec=calibrated)
    card = card.format(**tables(model, "test", args.copies), languages=args.languages)
    (args.output / "SMALL_MODEL_CARD.md").write_text(card, "utf-8")
    print(card, f"Wrote {args.output}", sep="\n")


if __name__ == "__main__":
    run_command(main)
