"""Faults in training and dev data that only the model can see."""

import warnings
from collections.abc import Iterable, Sequence

from spacy.tokens import Doc

from ..doc.char_quad import CharQuad
from ..errors import AcosError, AcosWarning, summarize
from ..model.loaded import LoadedModel
from ..model.spec import ModelSpec
from ..model.t5.tokenizer import UNKNOWN
from ..model.t5.verbalizer import Verbalizer
from ..text.normalize import normalize, sentence_key
from .gold import GoldPassage, gold_windows, origin_of

# The share of lone sentences that go to a wrong domain even where each has plenty of data.
_USUAL_MISSES = 0.25


def passage_fault(gold: GoldPassage, target_length: int, verbalizer: Verbalizer) -> str | None:
    words = [word for word in gold.passage.words if word[0].isalpha()]
    lost = sum(len(word) for word in words if UNKNOWN in verbalizer.tokenizer.spell(word))
    if 2 * lost > sum(map(len, words)):
        return (
            "the tokenizer cannot spell most of this text; start from the model small, or from mT5"
        )
    limit = verbalizer.spec.max_target_length
    if target_length > limit:
        return f"the target has {target_length} tokens, and max_target_length is {limit}"
    return None


def report_faults(faults: list[str], *, skip_bad: bool) -> None:
    if faults and not skip_bad:
        advice = "--skip-bad, or skip_bad = true in a config, skips them"
        heading = f"{len(faults)} training sentences cannot be used ({advice})"
        raise AcosError(summarize(heading, faults))
    if faults:
        _warn(summarize(f"Skipping {len(faults)} sentences", faults))


def check_has_facts(gold: Sequence[GoldPassage]) -> None:
    if all(item.quads for item in gold):
        _warn("Every training sentence has an opinion, so the model will see one in plain facts.")


def check_targets(gold: Sequence[GoldPassage], verbalizer: Verbalizer) -> None:
    if lossy := [item.origin for item in gold if not _reads_back(item, verbalizer)]:
        what = "sentences have quads that cannot be read back from their target"
        _warn(summarize(f"{len(lossy)} {what}", lossy, 3))


def _reads_back(gold: GoldPassage, verbalizer: Verbalizer) -> bool:
    def keys(quads: Iterable[CharQuad]) -> set[tuple[str | None, ...]]:
        return {
            (x.category, x.sentiment, *(sentence_key(gold.text[a:b]) for a, b in x.ranges))
            for x in quads
        }

    codec = verbalizer.codec(gold.domain)
    passage = gold.passage.respell(verbalizer.tokenizer.spell)
    target = codec.write(gold.quads, passage, gold.text)
    return keys(codec.read(target, passage, normalization="none").quads) == keys(gold.quads)


def check_dev_data(dev: Sequence[Doc], trained_keys: set[str], spec: ModelSpec) -> None:
    schemes = spec.domains.values()
    known = {None, *(x for scheme in schemes for x in (*scheme.categories, *scheme.sentiments))}
    shared, unknown = [], []
    for doc in dev:
        windows = gold_windows(doc)
        origin = origin_of(doc, windows)
        if any(normalize(doc.text[w.start : w.end]).key in trained_keys for w in windows):
            shared.append(origin)
        used = {x for w in windows for quad in w.quads for x in (quad.category, quad.sentiment)}
        unknown += [f"{origin}: {label!r}" for label in sorted(used - known, key=str)]
    if shared:
        _warn(summarize(f"{len(shared)} dev texts are also in the training data", shared, 3))
    if unknown:
        _warn(summarize(f"{len(unknown)} dev labels never occur in training", unknown, 3))


def check_domain_choice(dev: Sequence[Doc], model: LoadedModel) -> None:
    """Warn where `model` takes `dev` texts for another domain, as it does with few to go by."""
    for domain in model.spec.listed_domains:
        texts = [normalize(doc.text).words for doc in dev if doc._.acos_domain == domain]
        missed = sum(model.domain_classifier.choose(words) != domain for words in texts)
        if missed > _USUAL_MISSES * len(texts):
            _warn(
                f'domain = "auto" takes {missed} of {len(texts)} dev texts of {domain!r} for '
                "another domain, in the dev scores and in the saved pipeline. To read every text "
                f"as {domain!r}, train with --components.acos_generator.domain {domain}."
            )


def _warn(message: str) -> None:
    warnings.warn(message, AcosWarning, stacklevel=2)
