import pytest

from spacy_acos.topics import encoder
from spacy_acos.topics.discovery import find_topics
from spacy_acos.topics.likeness import Likeness
from spacy_acos.topics.points import find_points
from spacy_acos.topics.requests import find_requests
from spacy_acos.topics.topic_file import Topic

ROWS = {
    "Staff": [
        ("waiters", "rude", "SERVICE"),
        ("Gareth", "rude", "SERVICE"),
        ("team", "slow", "SERVICE"),
    ],
    "Chicken": [
        ("grilled chicken", "hard", "QUALITY"),
        ("quality of the chicken", "poor", "QUALITY"),
    ],
    "Dance floor": [("dance floor", "tiny", "DESIGN"), ("new dance floors", "wet", "DESIGN")],
    "Login": [("password", "rejected", "RELIABILITY"), (None, "can't log in", "RELIABILITY")],
    "Billing": [(None, "charged twice", "BILLING"), (None, "billed me twice", "BILLING")],
    "Reliability": [("app", "crashes", "RELIABILITY"), (None, "keeps crashing", "RELIABILITY")],
    "Overall impression": [("app", "worst", "OVERALL"), ("app", "terrible", "OVERALL")],
    None: [("gazebo", "ugly", "QUALITY"), ("Cons", "many", "QUALITY"), (None, "forgets", "PRICE")],
}


def as_quads(rows, **fields):
    names = ("aspect", "opinion", "category", "lang")
    return [dict(zip(names, row, strict=False)) | {"score": 0.5} | fields for row in rows]


def names_of(quads, listed=()):
    found = find_topics(quads, range(len(quads)), listed)
    return [topic and topic.name for topic in found.topics]


QUADS = as_quads(row for rows in ROWS.values() for row in rows)
WANTED = [name for name, rows in ROWS.items() for _ in rows]


def test_an_opinion_goes_by_its_aspect_its_words_or_its_category(monkeypatch):
    load = encoder.load
    monkeypatch.setattr(encoder, "load", lambda which: which is encoder.ENGLISH and load(which))
    assert names_of(QUADS) == WANTED


def test_the_users_categories_change_nothing():
    changed = [quad | {"category": "OTHER", "model_category": quad["category"]} for quad in QUADS]
    assert names_of(changed) == WANTED


@pytest.mark.slow
def test_the_list_that_was_found_sorts_each_quad_alike_on_its_own():
    entries = find_topics(QUADS, range(len(QUADS))).entries
    assert [names_of([quad], entries)[0] for quad in QUADS] == WANTED
    assert find_topics(QUADS, range(len(QUADS)), entries).entries == []


def test_a_schemes_own_label_is_a_home():
    quads = as_quads([(None, "delicious", "FOOD#QUALITY"), ("dosa", "crisp", "FOOD#QUALITY")])
    assert names_of(quads) == ["Food", "Food"]


def test_in_reviews_of_employers_money_is_pay():
    quads = as_quads([("salary", "low", "PRICE")] * 3 + [(None, "too expensive", "PRICE")])
    assert names_of(quads) == ["Pay"] * 4


@pytest.mark.slow
def test_the_less_sure_the_model_is_the_more_the_words_must_say():
    rows = [(None, "tortured", "SAFETY"), (None, "billed me twice", "BILLING")]
    rows += [(None, "too many ads", "FEATURES"), ("prices", "high", "PRICE")]
    assert names_of(as_quads(rows * 2, score=0.9))[:4] == ["Safety", "Billing", "Ads", "Price"]
    assert names_of(as_quads(rows * 2, score=0.4))[:4] == [None, "Billing", "Ads", "Price"]
    assert names_of(as_quads(rows * 2, score=0.1))[:4] == [None, None, None, "Price"]


@pytest.mark.parametrize(
    ("aspects", "name"),
    [
        (["mobile app", "mobile app", "mobile application"], "Mobile app"),
        (["interest rate", "interest rate", "rate of interest"], "Interest rate"),
        (["dark mode", "dark mode"], "Dark mode"),
        (["operating system", "operating system"], "Operating system"),
        (["developers", "developers", "devs"], "Developers"),
        (["music", "soundtrack"], "Music"),
        (["ATM", "ATM", "ATM", "ATM withdrawals", "ATM withdrawals"], "ATM"),
    ],
)
def test_ways_to_write_one_thing_are_one_topic(aspects, name):
    assert set(names_of(as_quads((aspect, "poor", "QUALITY") for aspect in aspects))) == {name}


def test_the_product_is_no_topic_but_a_part_with_a_like_name_is():
    rows = [("bank", "good", "OVERALL")] * 2 + [("bank", "expensive", "PRICE")] * 9
    names = names_of(as_quads(rows + [("net banking", "easy", "EASE")] * 3))
    assert names == ["Overall impression"] * 2 + ["Price"] * 9 + ["Net banking"] * 3


def test_what_people_call_this_is_the_product():
    said = [
        (noun, f"{article} {noun} costs {price}.")
        for article, noun in (("This", "van"), ("The", "towbar"))
        for price in (5, 6, 7)
    ]
    quads = [as_quads([(noun, "too expensive", "PRICE")], sent=sent)[0] for noun, sent in said]
    assert names_of(quads) == ["Price"] * 3 + ["Towbar"] * 3


def test_a_synonym_joins_a_topic_that_the_reviews_name():
    rows = [("consistency", "runny", "QUALITY")] * 2
    assert names_of(as_quads(rows)) == ["Consistency"] * 2
    assert names_of(as_quads(rows + [("texture", "runny", "QUALITY")] * 2)) == ["Texture"] * 4


def test_a_word_that_is_seldom_an_aspect_or_never_a_sure_one_is_no_topic():
    quads = as_quads([("start", "slow", "QUALITY")] * 2)
    assert names_of(quads) == ["Start"] * 2
    assert names_of([quad | {"score": 0.1} for quad in quads]) == [None] * 2
    verbs = [{"opinion": "fine", "sent": f"I start it at {hour}."} for hour in range(20)]
    assert "Start" not in names_of(quads + verbs)


def test_a_noun_that_never_stands_alone_is_no_topic():
    aspects = ["story mode", "story mode", "easy mode", "photo mode", "photo mode"]
    names = names_of(as_quads((aspect, "dull", "QUALITY") for aspect in aspects))
    assert names == ["Story", "Story", None, "Photo mode", "Photo mode"]


def test_a_word_with_two_senses_goes_by_the_category():
    rows = [("boss", "rude", "SERVICE"), ("boss", "epic", "QUALITY")]
    rows += [("support", "rude", "SERVICE"), ("Linux support", "missing", "FEATURES")]
    assert names_of(as_quads(rows * 2))[:4] == ["Management", "Boss", "Service", "Linux support"]


def test_an_implicit_aspect_goes_by_its_referent():
    quads = as_quads([(None, "too loud", "COMFORT")] * 2, referent="the DJ")
    assert names_of(quads) == ["DJ"] * 2


@pytest.mark.slow
@pytest.mark.parametrize(
    ("lang", "aspects", "names"),
    [
        ("de", ["Zählerstände", "Zählerstände", "Zählerstand"], ["Zählerstand"] * 3),
        ("de", ["Erfassung der Daten", "Erfassung der Daten", "Daten"], ["Daten"] * 3),
        ("de", ["Stromrechnung", "Rechnung"], ["Billing"] * 2),
        ("nl", ["medewerkers", "medewerker", "helpdeskmedewerker"], ["Staff"] * 3),
        ("de", ["Zimmer", "Zimmer", "Hotelzimmer"], ["Room"] * 3),
        ("es", ["contrato", "contrato"], ["Contrato"] * 2),
        ("zh", ["烩饭", "烩饭", "酸菜锅", "酸菜锅"], ["烩饭", "烩饭", "酸菜锅", "酸菜锅"]),
    ],
)
def test_other_languages_nouns_go_by_their_plainest_form(lang, aspects, names):
    assert names_of(as_quads((aspect, None, "QUALITY", lang) for aspect in aspects)) == names


@pytest.mark.slow
def test_a_sure_category_is_a_home_in_another_language():
    rows = [(None, "geht nicht", "RELIABILITY", "de"), ("Bedienung", "einfach", "EASE", "de")]
    assert names_of(as_quads(rows * 2, score=0.8))[:2] == ["Reliability", "Ease of use"]
    assert names_of(as_quads(rows * 2, score=0.2))[0] is None


@pytest.mark.slow
def test_one_thing_is_one_topic_in_any_language():
    rows = [("Frühstück", "de"), ("desayuno", "es"), ("breakfast", "en"), ("早餐", "zh")]
    rows += [("Personal", "de"), ("staff", "en"), ("Zählerstand", "de"), ("Zählerstand", "de")]
    quads = as_quads((aspect, None, "QUALITY", lang) for aspect, lang in rows)
    assert names_of(quads) == ["Breakfast"] * 4 + ["Staff"] * 2 + ["Zählerstand"] * 2
    assert names_of(quads[:4], [Topic("Morgens", ["frühstück"])]) == ["Morgens"] * 4


def test_a_point_claims_no_more_than_each_of_its_opinions():
    said = ["hard", "too hard", "tough", "rotten", "stale", "not hard", "too big", "too small"]
    said += ["great", "great", "left my chicken", "left the chicken", "oily", None, None]
    points = find_points(
        [{"opinion": words} for words in said], range(15), "Chicken", "negative", Likeness()
    )
    assert {p.name: sorted(p.members) for p in points} == {"hard": [0, 1, 2], "stale": [3, 4]}
    assert find_points([{"opinion": "hard"}] * 2, [0, 0], "Chicken", "negative", Likeness()) == []


@pytest.mark.parametrize(
    ("text", "wanted"),
    [
        ("Nice app. Please add a dark mode, it hurts.", "add a dark mode"),
        ("I just wish it had a battery!", "it had a battery"),
        ("It would be great if you could export to PDF.", "you could export to PDF"),
        ("Otherwise fine, a bigger font would be nice.", "a bigger font"),
        ("Es wäre schön, wenn man drucken könnte.", "man drucken könnte"),
        ("Please fix the login.", None),
        ("I wish I had never bought it.", None),
        ("I wish I could give zero stars.", None),
        ("Nice place, they should offer vegan dishes.", "offer vegan dishes"),
        ("Can you add a timer?", "add a timer"),
        ("You should try the soup.", None),
        ("You should bring your own towel.", None),
        ("Please add a note if you want it mild.", None),
        ("Please let me know.", None),
        ("I wish that people were kinder.", None),
        ("Wish the team much success!", None),
        ("There should be more people like Ann.", None),
        ("With this dose there should be no pain.", None),
        ("Even a roadside cart would be better.", None),
        ("I knew the music would be great.", None),
        ("I thought the food would be great.", None),
        ("I need to add my card again every day.", None),
    ],
)
def test_requests_are_told_from_faults_regrets_and_tips(text, wanted):
    assert [text[slice(*r.wanted)] for r in find_requests(text)] == [wanted] * bool(wanted)
