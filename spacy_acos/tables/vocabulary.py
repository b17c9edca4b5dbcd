"""What a heading says, in the languages that reviews are most often exported in."""

import re
import unicodedata
from functools import lru_cache

import regex

_LONGEST_HEADING = 120
# Parts of a path that say nothing of the value, as in data.attributes.body and content.label.
_WRAPPERS = {"data", "attributes", "fields", "properties", "node", "meta", "metadata"}
_WRAPPERS |= {"label", "value"}
# Articles, prepositions, and the prefix of the App Store's feed.
_JOINERS = re.compile(
    "a|an|the|of|on|in|for|from|der|des|von|am|de|du|la|le|l|d|del|el|da|do|di|della|van|im"
)

REVIEW_WORDS = (
    "review comment feedback bewertung rezension kommentar avis commentaire critique reseña "
    "comentario valoración avaliação resenha recensione commento recensie beoordeling opmerking "
    "opinia recenzja komentarz yorum omdöme recension anmeldelse ulasan komentar đánhgiá "
    "bìnhluận отзыв отзыва отзывы комментарий відгук 评论 評論 评价 評價 点评 レビュー 口コミ "
    "コメント 리뷰 후기 مراجعة تعليق التعليق समीक्षा रिव्यू รีวิว ความคิดเห็น"
)
_TEXT_WORDS = (
    "text body content sentence message inhalt nachricht satz contenu phrase texto contenido "
    "mensaje frase conteúdo mensagem testo contenuto tekst inhoud treść metin teks nộidung текст "
    "内容 內容 文本 正文 句子 本文 テキスト 내용 본문 نص النص ข้อความ"
)
_WRITER_WORDS = "customer user guest your kunde gäste client cliente klant 用户 客户 顾客"


def name_key(name: str) -> str:
    """Column names match whatever their case, accents, spaces and punctuation."""
    return "".join(filter(str.isalnum, unicodedata.normalize("NFKD", name).casefold()))


def _path(heading: str) -> list[str]:
    parts = heading.split(".")
    return [part for part in parts if name_key(part) not in _WRAPPERS] or parts[-1:]


class Vocabulary:
    """The headings that have a `core` word, and no word that is not listed.

    Words may be plural, or written as one, as in "reviewdate" and "Bewertungsdatum". `fillers`
    are too short for that, and must stand alone.
    """

    def __init__(self, core: str, others: str = "", fillers: str = "") -> None:
        def any_of(words: str) -> str:
            return f"(?:(?:{'|'.join(set(map(name_key, words.split())))})e?[ns]??)"

        known = any_of(f"{core} {others}")
        self._pattern = f"{known}{{0,6}}{any_of(core)}{known}{{0,6}}"
        self._fillers = set(map(name_key, fillers.split()))

    def __contains__(self, heading: str) -> bool:
        if len(heading) > _LONGEST_HEADING:
            return False
        spaced = re.sub(r"(?<=[a-z])(?=[A-Z])", " ", " ".join(_path(heading)))
        words = map(name_key, regex.findall(r"[\p{L}\p{M}\p{N}]+", spaced))
        said = [w for w in words if w not in self._fillers and not _JOINERS.fullmatch(w)]
        return bool(re.fullmatch(self._pattern, "".join(said)))


_TEXT = Vocabulary(f"{REVIEW_WORDS} {_TEXT_WORDS}", _WRITER_WORDS)


@lru_cache(maxsize=1024)
def is_text_name(name: str) -> bool:
    """A usual name for the reviews, or a path that ends in one."""
    return name in _TEXT or (len(name) <= _LONGEST_HEADING and _path(name)[-1] in _TEXT)
