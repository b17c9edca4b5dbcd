"""Add a trained pointer model to a model's folder, and calibrate it on dev."""

import shutil
from dataclasses import replace
from pathlib import Path

from spacy.language import Language

from spacy_acos.model.checkpoint import CHECKSUMS_FILE, FAST, Checkpoint, SmallCheckpoint
from spacy_acos.model.integrity import write_checksums
from spacy_acos.model.loaded import LoadedModel
from spacy_acos.model.spec import POINTER, SMALL, ModelSpec
from spacy_acos.pipeline.loading import generator_of, load_pipeline

from ..bundle.export import calibrations, check_replaceable
from ..bundle.sources import Sources
from ..command import create_parser, run_command
from .fit import TRAINED
from .weighing import fit_weighing

# Those that paraphrase-multilingual-MiniLM was taught by its makers, and Bosnian beside Croatian.
_LANGUAGES = (
    "ar bg bs ca cs da de el en es et fa fi fr gl gu he hi hr hu hy id it ja ka ko ku lt lv mk mn "
    "mr ms my nl no pl pt ro ru sk sl sq sr sv th tr uk ur vi zh"
)


def add_weights(model: str, output: Path, weights: Path) -> None:
    """Make `output` a copy of the model's folder that also has these weights."""
    check_replaceable(output)
    folder = Checkpoint.find(model).folder
    if folder.resolve() != output.resolve():
        shutil.copytree(folder, output, dirs_exist_ok=True)
    shutil.copyfile(weights, output / weights.name)
    write_checksums(output / CHECKSUMS_FILE, Checkpoint(output).checked_files())


def _pipeline(checkpoint: Checkpoint, spec: ModelSpec, device: str) -> Language:
    nlp = load_pipeline(device=device)
    component = generator_of(nlp)
    component.loaded_model = LoadedModel(component.settings.model, checkpoint, spec)
    return nlp


def main() -> None:
    parser = create_parser(__doc__)
    parser.add_argument("kind", choices=TRAINED)
    parser.add_argument("model")
    parser.add_argument("output", type=Path)
    parser.add_argument("--languages", default=_LANGUAGES, help="those that the encoder knows")
    args = parser.parse_args()
    add_weights(args.model, args.output, TRAINED[args.kind])
    spec, sources = ModelSpec.load(args.output), Sources.of(args.copies)
    if args.kind == FAST:
        checkpoint, spec = Checkpoint(args.output), replace(spec, mends_spelling=True)
        # Any weights make the model gather both opinions.
        unweighed = _pipeline(checkpoint, replace(spec, weighing={"bias": 0}), args.device)
        spec = replace(spec, weighing=fit_weighing(unweighed, sources, args.copies))
        variants = [spec, replace(spec, decoder=POINTER)]
    else:
        checkpoint = SmallCheckpoint(args.output)
        spec = replace(spec, small_languages=args.languages.split())
        variants = [replace(spec, decoder=SMALL)]
    for variant in variants:
        fitted = calibrations(_pipeline(checkpoint, variant, args.device), sources)
        spec = replace(spec, calibration=spec.calibration | fitted)
    spec.save(args.output)
    print(f"Wrote {args.output}")


if __name__ == "__main__":
    run_command(main)
