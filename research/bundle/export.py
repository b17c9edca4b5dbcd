"""Calibrate a trained adapter on dev, and write it as the package ships it."""

import json
import shutil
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
from .sources import BENCHMARKS, Sources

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


def calibrations(nlp: Language, sources: Sources) -> dict[str, Calibration]:
    """For each decoding, by its key in the spec."""
    domains, key = [GENERAL, *BENCHMARKS], generator_of(nlp).loaded_model.extractor.calibration_key
    greedy = calibrate({name: decode(nlp, sources, name, "dev") for name in domains})
    votes = {name: decode(nlp, sources, name, "dev", "vote") for name in domains}
    # Beam search gives a quad the same kind of probability as greedy search does.
    return {key("greedy"): greedy, key("beam"): greedy, key("vote"): calibrate(votes, greedy)}


def check_replaceable(output: Path) -> None:
    if output.exists() and not (output / SPEC_FILE).exists():
        raise AcosError(f"{output} would be replaced, and it is not a model's folder.")


def main() -> None:
    parser = create_parser(__doc__)
    parser.add_argument("model")
    parser.add_argument("output", type=Path)
    args = parser.parse_args()
    check_replaceable(args.output)
    copy_in_half_precision(args.model, args.output)
    trim_adapter_config(args.output)
    nlp, sources = load_pipeline(str(args.output), device=args.device), Sources.of(args.copies)
    fitted = calibrations(nlp, sources)
    spec, words = generator_of(nlp).loaded_model.spec, count_domain_words(sources)
    replace(spec, calibration=fitted, domain_words=words, language="en").save(args.output)
    print(f"Wrote {args.output}")


if __name__ == "__main__":
    run_command(main)
