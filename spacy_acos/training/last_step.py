"""Scoring the last step, which spaCy's loop only does if it falls on an evaluation."""

import shutil
from pathlib import Path
from typing import Any

from spacy.language import Language
from spacy.schemas import ConfigSchemaTraining
from spacy.training.loop import (
    DIR_MODEL_BEST,
    create_before_to_disk_callback,
    create_evaluation_callback,
    update_meta,
)
from spacy.util import registry, resolve_dot_names


def score_last_step(nlp: Language, latest: dict[str, Any]) -> dict[str, Any]:
    """The dev scores, with model-best replaced if they are the best.

    `latest` is what the loop reported at its last evaluation.
    """
    config = nlp.config.interpolate()
    training = registry.resolve(config["training"], schema=ConfigSchemaTraining)
    (dev,) = resolve_dot_names(config, [training["dev_corpus"]])
    score, scores = create_evaluation_callback(nlp, dev, training["score_weights"])()
    with nlp.select_pipes(disable=training["frozen_components"]):
        update_meta(training, nlp, {"other_scores": scores, "losses": {}})
    if "output_path" in latest and score >= max(latest["checkpoints"])[0]:
        best = Path(latest["output_path"]).with_name(DIR_MODEL_BEST)
        shutil.rmtree(best)
        create_before_to_disk_callback(training["before_to_disk"])(nlp).to_disk(best)
    return scores
