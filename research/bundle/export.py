"""Calibrate a trained adapter on dev, score it on test, and write it with its model card."""

import json
import shutil
from argparse import ArgumentParser
from dataclasses import replace
from pathlib import Path

from safetensors.torch import load_file, save_file
from spacy.language import Language

from spacy_acos.errors import AcosError
from spacy_acos.model.calibration import Calibration
from spacy_acos.model.checkpoint import CHECKSUMS_FILE, Checkpoint
from spacy_acos.model.integrity import write_checksums
from spacy_acos.model.saving import save_model
from spacy_acos.model.spec import SPEC_FILE
from spacy_acos.pipeline.loading import generator_of, load_pipeline
from spacy_acos.text.domains import GENERAL

from ..command import create_parser, run_command
from .calibrate import calibrate
from .cases import decode
from .domain_words import count_domain_words
from .model_card import model_card
from .sources import BENCHMARKS, Sources

_CARD = Path(__file__).with_name("model_card.md")
_ADAPTER_KEYS = (
    "peft_type", "task_type", "base_model_name_or_path", "revision", "r", "lora_alpha",
    "target_modules",
)  # fmt: skip


def copy_in_half_precision(model: str, output: Path) -> None:
    """As the package ships it, so that the scores are of those very weights."""
    save_model(generator_of(load_pipeline(model)).loaded_model, output)
    path = output / "adapter_model.safetensors"
    save_file({name: tensor.half().clone() for name, tensor in load_file(path).items()}, path)
    write_checksums(output / CHECKSUMS_FILE, Checkpoint(output).checked_files())
    shutil.copymode(output / SPEC_FILE, path)


def trim_adapter_config(output: Path) -> None:
    """peft also writes its unset options, and its earlier releases warn of the new ones."""
    path = output / "adapter_config.json"
    config = json.loads(path.read_bytes())
    path.write_text(json.dumps({key: config[key] for key in _ADAPTER_KEYS}, indent=1) + "\n")


def calibrate_and_score(
    nlp: Language, sources: Sources, template: Path, limit: int, vote_limit: int
) -> tuple[dict[str, Calibration], str]:
    """Each decoding's calibration, and the model card."""
    domains = [GENERAL, *BENCHMARKS]
    dev = {name: decode(nlp, sources, name, "dev", "greedy", limit) for name in domains}
    greedy = calibrate(dev)
    votes = {name: decode(nlp, sources, name, "dev", "vote", vote_limit) for name in domains}
    # Beam search gives a quad the same kind of probability as greedy search does.
    fitted = {"greedy": greedy, "beam": greedy, "vote": calibrate(votes, greedy)}
    # Coursera's test split is mostly unlabelled.
    scored = [name for name in domains if name != "course"]
    test = {name: decode(nlp, sources, name, "test", "greedy", limit) for name in scored}
    device = generator_of(nlp).loaded_model.device_type
    return fitted, model_card(template, dev, test, greedy, device, limit, vote_limit)


def add_limit_options(parser: ArgumentParser) -> None:
    parser.add_argument("--limit", type=int, default=150, help="sentences of a lesser domain")
    parser.add_argument("--vote-limit", type=int, default=30, help="sentences a domain, for vote")


def check_replaceable(output: Path) -> None:
    if output.exists() and not (output / SPEC_FILE).exists():
        raise AcosError(f"{output} would be replaced, and it is not a model's folder.")


def add_weights(model: str, output: Path, weights: Path, name: str) -> None:
    """Make `output` a copy of the model's folder that also has these weights."""
    check_replaceable(output)
    folder = Checkpoint.find(model).folder
    if folder.resolve() != output.resolve():
        shutil.copytree(folder, output, dirs_exist_ok=True)
    shutil.copyfile(weights, output / name)
    write_checksums(output / CHECKSUMS_FILE, Checkpoint(output).checked_files())


def main() -> None:
    parser = create_parser(__doc__)
    parser.add_argument("model")
    parser.add_argument("output", type=Path)
    add_limit_options(parser)
    args = parser.parse_args()
    check_replaceable(args.output)
    copy_in_half_precision(args.model, args.output)
    trim_adapter_config(args.output)
    nlp, sources = load_pipeline(str(args.output), device=args.device), Sources.of(args.copies)
    fitted, card = calibrate_and_score(nlp, sources, _CARD, args.limit, args.vote_limit)
    spec, words = generator_of(nlp).loaded_model.spec, count_domain_words(sources)
    replace(spec, calibration=fitted, domain_words=words, language="en").save(args.output)
    (args.output / "MODEL_CARD.md").write_text(card, "utf-8")
    print(card, f"Wrote {args.output}", sep="\n")


if __name__ == "__main__":
    run_command(main)
