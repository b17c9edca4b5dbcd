"""A scheme's category labels, in words that need no manual."""

import unicodedata

_WHOLE_LABELS = {
    "OVERALL": "Overall impression",
    "EASE": "Ease of use",
    "WAITING": "Waiting times",
    "NONE": "Other",
}
_ENTITIES = {
    "BOTTOM": "trousers and skirts",
    "TOP": "tops",
    "DERIVATIVES": "adaptations",
    "FACULTY": "teachers",
    "FANS&COOLING": "fans and cooling",
    "FOOD_DRINKS": "food and drinks",
    "CPU": "processor",
    "OS": "operating system",
    "OUT_OF_SCOPE": "other things",
}
_ATTRIBUTES = {
    "GENERAL": "{} in general",
    "STYLE_OPTIONS": "choice and portions of {}",
    "OPTIONS": "choice of {}",
    "DESIGN_FEATURES": "design and features of {}",
    "OPERATION_PERFORMANCE": "{} performance",
    "USABILITY": "ease of use of {}",
    "RELATABILITY": "relevance of {}",
    "COMPREHENSIVENESS": "thoroughness of {}",
    "LOOKING": "look of {}",
    "PAIR": "matching {} with other clothes",
    "MISCELLANEOUS": "other remarks on {}",
    "MISC": "other remarks on {}",
}
# Names that tell nobody what to act on.
VAGUE_CATEGORIES = {"Overall impression", "Other", "Other remarks"}


def category_name(label: str) -> str:
    """The user's own names, and abbreviations such as "UX", stay as they were written."""
    label = unicodedata.normalize("NFC", label)
    entity, is_pair, attribute = label.upper().partition("#")
    if entity == "POLARITY":
        return "Other remarks"
    if is_pair and entity and attribute and " " not in label:
        pattern = _ATTRIBUTES.get(attribute)
        subject = _ENTITIES.get(entity, _spaced(entity))
        name = pattern.format(subject) if pattern else f"{subject} {_spaced(attribute)}"
        return name.capitalize()
    if label.isupper() and len(label) > 3:
        return _WHOLE_LABELS.get(label, _spaced(label).capitalize())
    return label


def _spaced(label: str) -> str:
    return label.lower().replace("_", " ")
