"""The words of headings and plain verdicts, in the usual languages of reviews."""

import re
import unicodedata
from enum import IntEnum
from typing import NamedTuple

import regex

from ...doc.char_quad import Range
from .marks import NEGATIVE, POSITIVE

_WORD = regex.compile(r"[\p{L}\p{M}\p{N}]+")
_ACCENTS = regex.compile(r"[\u0300-\u036f]")
_ARTICLE = re.compile(
    r"(?:(?:also|and|including|especially|the|an?|our|my|your|their|this|no|lack of"
    r"|how (?:was|were|is|are)|for(?: me)?"
    r"|der|die|das|les?|la|el|los|las|il|os?|het|de) |l['’])+[\"“]?(?=\w)",
    re.IGNORECASE,
)
_ELISION = re.compile(r"n['’]t\b")


def plain_words(text: str) -> list[str]:
    folded = _ACCENTS.sub("", unicodedata.normalize("NFKD", text.casefold()))
    return _WORD.findall(_ELISION.sub("nt", folded))


def without_article(text: str, name: Range) -> Range:
    article = _ARTICLE.match(text, *name)
    return (article.end(), name[1]) if article else name


def word_set(words: str) -> frozenset[str]:
    return frozenset(plain_words(words))


def _by_sentiment(**words: str) -> dict[str, str]:
    return {word: sentiment for sentiment, text in words.items() for word in plain_words(text)}


# These name a side, and say nothing else.
SIDE_NAMES = _by_sentiment(
    positive="""pros positives advantages strengths upsides upside pluses plusses likes liked
    highlights merits standouts vorteile stärken pluspunkte avantages atouts ventajas vantagens
    pregi vantaggi voordelen pluspunten zalety plusy klady výhody fördelar fordele fordeler plussat
    artıları artılar beğendiklerim kelebihan előnyök avantaje πλεονεκτήματα достоинства плюсы
    преимущества переваги плюси 优点 優點 长处 满意的地方 喜欢的地方 メリット 長所 良い点 良かった点
    よかった点 良いところ 장점 ข้อดี الإيجابيات إيجابيات المميزات مميزات יתרונות फायदे""",
    negative="""cons negatives disadvantages weaknesses downsides downside drawbacks drawback
    minuses dislikes disliked lowlights flaws gripes niggles annoyances frustrations dealbreakers
    letdowns shortcomings criticisms nachteile schwächen minuspunkte kritikpunkte inconvénients
    défauts contras desventajas inconvenientes desvantagens difetti svantaggi nadelen minpunten wady
    minusy zápory nevýhody nackdelar ulemper miinukset eksileri eksiler beğenmediklerim kekurangan
    hátrányok dezavantaje μειονεκτήματα недостатки минусы недоліки мінуси 缺点 缺點 不足 不足之处
    不满意的地方 不喜欢的地方 デメリット 短所 悪い点 悪かった点 気になる点 残念な点 悪いところ 단점
    ข้อเสีย السلبيات سلبيات العيوب عيوب חסרונות नुकसान""",
)
# These may also be an opinion, or a topic.
SIDE_HINTS = _by_sentiment(
    positive="""good great best positive plus pro like love loved loves enjoy enjoyed appreciate
    appreciated favourite favorite favourites favorites impressed works worked useful helpful
    advantage strength strong benefits perks highs hits wins yay praise fan curti gut gutes positiv
    gefallen gefällt gefiel aimé apprécié plu positif positifs forts bueno mejor gustó gusta gustado
    favor positivo positivos positiva positivas fuertes bom melhor gostei gostou adorei fortes
    piaciuto positivi positief goed leuk podobało olumlu suka disukai bra понравилось нравится
    сподобалось 좋은 좋았던 ưu happy satisfied pleased 喜欢 满意""",
    negative="""bad worst ugly poor negative minus con dislike hate hated hates disappointed
    disappointing disappointments disadvantage weakness weak problems problem issues complaints
    concerns lows misses fails nay criticise criticize improve improved improvement improvements
    schlecht schlechtes negativ contra kontra verbessern gestört négatif négatifs faibles déplu
    améliorer malo peor negativo negativos negativa negativas débiles mejorar ruim pior fracos
    melhorar contro negativi migliorare negatief slecht verbeteren olumsuz dåligt улучшить 나쁜
    아쉬운 아쉬웠던 nhược unhappy dissatisfied unsatisfied annoying 不喜欢 不满意 気になった点""",
)
_PHRASES = [
    (re.compile(rf"\b(?:{pattern})\b"), word)
    for pattern, word in {
        "(?:(?:could|can|should) (?:we |they |have )*(?:be|been|do|done|be done) better)"
        "|(?:room|areas?|things|suggestions?) (?:for|of|to) improve(?:ments?)?|needs? work"
        "|reasons (?:to avoid|against)|let ?downs|(?:let (?:it|us|me)|falls?|fell) down"
        "|put (?:me|us) off|went wrong|thumbs down|not so (?:good|great)|les moins"
        "|below expectations|^what (?:doesnt|didnt)(?: work)?$": "cons",
        "reasons to buy|went well|(?:do|does|did) well|(?:get|gets|got) right|thumbs up|top marks"
        "|les plus|above expectations": "pros",
        "(?:would you|needs? to|to) (?:change|improve)|needs improve?ment": "improve",
    }.items()
]
NEGATORS = word_set(
    """not didnt dont doesnt wasnt isnt least less no nicht weniger pas moins menos não non meno
    niet minder nie tidak не"""
)
# Beside one of these, "good" or "liked" heads a list.
_FRAMES = word_set(
    """what where things thing points point bits parts aspects side stuff punkte que qué qu quoi
    puntos aspectos pontos cosa punti aspetti wat punten co что що 점 điểm"""
)
_FILLERS = _FRAMES | word_set(
    """the a my our some few main major minor biggest only other now still would and on i we you
    they it s was were is are do does did have has could can should be most really so far very
    review reviews text comment comments feedback anything das die der hat hatte ihnen dir mir uns
    ist war besonders können wir am les le ce j je n ne ai avez vous a m nous avons pouvons est lo
    los más me te nos ha fue es en podemos podríamos o os eu você mais mi ti è ci di vond u je ik na
    się вам мне можно"""
)
# What follows one of these is the heading's topic: "What did you like about your stay?"
_TOPIC_STARTS = word_set(
    "about of with for by in at during regarding an am bei de du des dans del sobre do da aan в"
)
# With these at its start, a question asks for yes or no.
_AUXILIARIES = word_set("did do does is are were have has could can should hat avez")
_COPULAS = word_set("is are was were ist sind war est sont es son")
_LONGEST_HEADING = 16


class Certainty(IntEnum):
    # "Good", which needs a colon over a list, or a heading of the other side.
    HINT = 0
    # "The good" and "I liked", which need a colon.
    PHRASE = 1
    # "Pros" and "What I liked".
    NAME = 2


class Heading(NamedTuple):
    sentiment: str
    certainty: Certainty


def heading_of(label: str) -> Heading | None:
    """The side that a heading or a survey's question names, if it says nothing else."""
    words = plain_words(label)
    if not 0 < len(words) <= _LONGEST_HEADING or words[0] in _AUXILIARIES - {"could"}:
        return None
    is_question = words[0] == "was"
    said = " ".join(words)
    for phrase, word in _PHRASES:
        said = phrase.sub(word, said)
    words = said.split()
    cores = [at for at, word in enumerate(words) if word in SIDE_NAMES or word in SIDE_HINTS]
    sentiments = {SIDE_NAMES.get(words[at]) or SIDE_HINTS[words[at]] for at in cores}
    if len(sentiments) != 1:
        return None
    end = next((at for at in range(cores[0], len(words)) if words[at] in _TOPIC_STARTS), None)
    # "What would you like?" asks for a wish.
    if "would" in words and "like" in words:
        return None
    others = {word for at, word in enumerate(words[:end]) if at not in cores}
    # "What I like about it is the price" is a sentence.
    if others - _FILLERS - NEGATORS or (end and _COPULAS.intersection(words[end:])):
        return None
    sentiment, core = sentiments.pop(), words[cores[0]]
    # "Not bad" and "No pros" head nothing.
    if others & NEGATORS:
        if sentiment == NEGATIVE or (core in SIDE_NAMES and core != "liked"):
            return None
        sentiment = NEGATIVE
    has_topic = end is not None and end + 1 < len(words)
    is_name = core in SIDE_NAMES and not (core.endswith("liked") and (others or has_topic))
    is_framed = (is_question and len(words) > 2) or others & _FRAMES
    if is_name or (is_framed and "it" not in others):
        return Heading(sentiment, Certainty.NAME)
    is_phrase = core in SIDE_NAMES or (others - {"very", "so", "really"} and "it" not in others)
    return Heading(sentiment, Certainty.PHRASE if is_phrase else Certainty.HINT)


_VERDICTS = _by_sentiment(
    positive="""great good excellent perfect lovely wonderful amazing fantastic brilliant superb
    awesome outstanding delicious friendly helpful nice beautiful spotless comfortable love loved
    enjoyed happy recommend recommended fine gut super toll perfekt hervorragend ausgezeichnet prima
    bestens freundlich parfait parfaite excellente bien génial perfecto perfecta excelente genial
    estupendo perfeito ótimo ótima ottimo ottima perfetto goed uitstekend отлично отличный""",
    negative="""bad awful terrible horrible dreadful poor worst rude dirty filthy disgusting useless
    disappointing disappointed hate hated broken toxic schlecht schrecklich furchtbar schmutzig
    unfreundlich mauvais mauvaise nul malo mala pésimo fatal sucio sucia péssimo ruim horrível
    pessimo terribile slecht ужасно плохо""",
    neutral="average ok okay alright",
)
_DENIED = word_set("no never without zero kein keine ohne sans aucun sin sem")
_UNREAL = (
    NEGATORS
    | _DENIED
    | word_set(
        """would could should wish if need needs needed lack lacks lacking too only hard cant cannot
        expected expect more few wäre hätte könnte aurait serait manque podría falta"""
    )
)


# The model takes these for names in "fast was great".
_OPINIONS = word_set(
    """everything all alles tout todo tudo tutto wszystko всё fast quick slow light lightweight
    heavy cheap small big large compact portable quiet loud clean easy simple sturdy durable bulky
    hot cold"""
)


def is_plain_verdict(opinion: str, sentiment: str | None) -> bool:
    return any(_VERDICTS.get(word) == sentiment for word in plain_words(opinion))


def is_unreal(clause: str, sentiment: str | None) -> bool:
    """Whether a sentiment may be only wished for or denied: "would be nice", "no bad smell"."""
    return not (_UNREAL if sentiment == POSITIVE else _DENIED).isdisjoint(plain_words(clause))


def is_opinion_alone(item: str) -> bool:
    words = set(plain_words(item)) - {"else", "absolutely", "just", "almost"}
    return bool(words) and words <= _OPINIONS
