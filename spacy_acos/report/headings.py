"""The headings that are known to be harmless. Any other column may be personal.

Every word of a heading must be listed, so "Store name" passes, and "Store manager" does not.
"""

import re

from ..tables.vocabulary import REVIEW_WORDS, Vocabulary, name_key

# As in a survey's "Which branch did you visit?"
_ASKING = "which what how when would did do are were was is you our this today to at with"

_RECORD_WORDS = f"{REVIEW_WORDS} response submission ticket survey entry row"
_NUMBER_WORDS = "id uuid guid number no nr nummer numéro номер 编号"
# Forms put whatever identifies a person under a bare "ID", so its values must prove more.
BARE_ID = Vocabulary("id uuid guid")
_RECORD_ID = Vocabulary(_NUMBER_WORDS, _RECORD_WORDS), Vocabulary(_RECORD_WORDS, _NUMBER_WORDS)

STARS = Vocabulary(
    "star rating rated score overall satisfaction satisfied nps bewertung stern note étoile "
    "notation évaluation estrella puntuación calificación valoración nota estrela avaliação "
    "classificação stelle voto valutazione punteggio sterren beoordeling waardering cijfer ocena "
    "puan betyg bintang оценка рейтинг оцінка 评分 評分 星级 打分 评价 評価 星 평점 별점 تقييم "
    "التقييم रेटिंग คะแนน rateus rateexperience ratevisit ratestay rateservice rateproduct "
    "rateapp ratemeal ratepurchase likelyrecommend",
    f"{REVIEW_WORDS} customer user guest reviewer total value experience visit stay app product "
    "service many give scale out gesamt kunde globale general friend colleague us",
    f"{_ASKING} your please or 0 1 5 10",
)

_TIME_WORDS = (
    "date time timestamp day month at when datum zeitpunkt zeitstempel zeit horodateur fecha data "
    "hora carimbo marcatemporal tarih tanggal ngày дата время 日期 时间 時間 日付 日時 日 날짜 일 "
    "تاريخ التاريخ तारीख วันที่"
)
_CLOCK_WORDS = "unix utc gmt iso local epoch seconds ms"
_WRITING_WORDS = (
    "created creation posted post published publication publish submitted submission submit "
    "written reviewed recorded erstellt erstellung veröffentlicht création publié publicación "
    "creación publicação criação pubblicazione geplaatst публикации создания "
    "发布 发表 创建 投稿 작성"
)
_VISIT_WORDS = (
    "visit visited stay stayed experience travel trip besuch aufenthalt visite séjour visita "
    "estancia bezoek updated modified edited completion completed start end"
)
_DATED = f"{_TIME_WORDS} {_CLOCK_WORDS} {REVIEW_WORDS} rating survey usercomment"
# The best first: the day of writing, a plain date, and then the visit or the last edit.
_DATES = (
    Vocabulary(_WRITING_WORDS, _DATED),
    Vocabulary(_TIME_WORDS, _DATED),
    Vocabulary(_VISIT_WORDS, f"{_DATED} last", "did you your us was"),
)

_LANGUAGE_WORDS = "language lang sprache langue idioma lingua taal język язык 语言 言語 언어"
LANGUAGE = Vocabulary(_LANGUAGE_WORDS, f"{REVIEW_WORDS} code name text detected original iso")
SOURCE = Vocabulary("source site platform channel quelle plattform fuente", f"{REVIEW_WORDS} name")
GROUP = Vocabulary(
    "branch store shop outlet site location venue hotel restaurant cafe bank airline course game "
    "product item sku asin brand model phonemodel variant variation category department app "
    "version release build platform os device browser channel source country territory "
    "storefront market marketplace region city locale "
    "filiale standort geschäft produkt artikel marke modell kategorie abteilung plattform quelle "
    "kanal land stadt magasin boutique agence établissement produit marque modèle catégorie pays "
    "ville sucursal tienda producto marca modelo categoría plataforma canal fuente ciudad "
    "restaurante loja filial produto versão cidade negozio prodotto versione paese città "
    "ristorante winkel vestiging filiaal merk versie sklep kraj wersja mağaza şube ürün ülke "
    "филиал магазин товар продукт бренд модель версия страна город регион 门店 分店 店铺 店名 酒店 "
    "餐厅 产品 商品 品牌 型号 版本 平台 渠道 国家 地区 城市 店舗 製品 バージョン 国 매장 지점 제품 "
    f"상품 버전 국가 فرع الفرع منتج المنتج {_LANGUAGE_WORDS}",
    f"{REVIEW_WORDS} name id number code title type created visit visited buy use nom nombre nome "
    "naam nummer название 名称 名",
    f"{_ASKING} no",
)


def is_record_id(heading: str) -> bool:
    """It names both the review and its number, as "review_id" does and "Number" does not."""
    return all(heading in words for words in _RECORD_ID)


def may_be_notes(stars_heading: str) -> bool:
    """A French "note" and a Spanish "nota" are ratings, but are also remarks such as "table 4"."""
    return bool(re.search("note|nota(?!tion)", name_key(stars_heading)))


def date_rank(heading: str) -> int | None:
    """None for a date of anything else, such as a birth, an order or a reply."""
    return next((rank for rank, words in enumerate(_DATES) if heading in words), None)
