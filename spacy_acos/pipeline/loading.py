"""A pipeline from what a user names on the command line."""

from pathlib import Path
from typing import Any

import spacy
from spacy.language import Language
from thinc.api import ConfigValidationError

from ..errors import AcosError
from ..model.checkpoint import BUNDLED_NAMES
from .component import AcosGenerator
from .factory import FACTORY


def load_pipeline(model: str | None = None, **settings: Any) -> Language:
    """`model` is a saved pipeline, an installed one, or whatever the component's setting takes."""
    given = {name: value for name, value in settings.items() if value is not None}
    try:
        return _load(model, given)
    except ConfigValidationError as error:
        raise AcosError(f"The pipeline's settings are not valid. {str(error).strip()}") from None


def _pipeline_folder(model: str | None) -> Path | None:
    # Our own names come before a folder or a package that happens to share one.
    if not model or model in BUNDLED_NAMES:
        return None
    if (Path(model) / "config.cfg").exists():
        return Path(model)
    if not Path(model).exists() and spacy.util.is_package(model):
        return next(spacy.util.get_package_path(model).glob("*/config.cfg"), Path()).parent
    return None


def _load(model: str | None, settings: dict[str, Any]) -> Language:
    folder = _pipeline_folder(model)
    if folder is None:
        nlp = spacy.blank("en")
        nlp.add_pipe(FACTORY, config={**settings, "model": model} if model else settings)
        return nlp
    components = spacy.util.load_config(folder / "config.cfg")["components"]
    names = [name for name, config in components.items() if config.get("factory") == FACTORY]
    if not names:
        raise AcosError(f"The pipeline {model} has no {FACTORY} component.")
    overrides = {f"components.{names[0]}.{key}": value for key, value in settings.items()}
    return spacy.load(folder, config=overrides)


def generator_of(nlp: Language) -> AcosGenerator:
    return next(pipe for _, pipe in nlp.pipeline if isinstance(pipe, AcosGenerator))
