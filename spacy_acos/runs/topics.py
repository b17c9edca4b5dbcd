"""Each quad's topic, from the file of topics that a report made."""

import hashlib
from collections.abc import Sequence
from pathlib import Path

from ..errors import AcosError
from ..topics.nouns import Nouns
from ..topics.sorting import sort_quads
from ..topics.topic_file import read_topics
from .results import LANG, TOPIC, Result


class TopicSorter:
    def __init__(self, path: Path) -> None:
        if not path.is_file():
            raise AcosError(
                f"There is no file of topics at {path}. Extract without --topics, and let "
                f"`spacy-acos report RESULTS --topics {path}` make it."
            )
        self._nouns = Nouns(read_topics(path))
        self.digest = hashlib.sha256(path.read_bytes()).hexdigest()

    def __call__(self, results: Sequence[Result]) -> None:
        """Changes the quads in place. A hidden topic is none."""
        quads = [(quad, result[LANG]) for result in results for quad in result["quads"] or ()]
        topics = sort_quads([quad | {"lang": lang} for quad, lang in quads], self._nouns)
        for (quad, _), topic in zip(quads, topics, strict=True):
            quad[TOPIC] = topic.name if topic and not topic.hidden else None
