import pytest

from spacy_acos.topics import themes as module
from spacy_acos.topics.themes import find_themes

GROUPS = [
    [
        ("The staff were rude.", "staff", "rude", "SERVICE"),
        ("The waiter was rude.", "waiter", "rude", "SERVICE"),
        ("The waitress was unfriendly.", "waitress", "unfriendly", "SERVICE"),
        ("Gareth was rude.", "Gareth", "rude", "SERVICE"),
    ],
    [
        ("Login fails.", "Login", "fails", "RELIABILITY"),
        ("I can't log in.", None, "can't log in", "RELIABILITY"),
    ],
    [
        ("The app crashes.", "app", "crashes", "RELIABILITY"),
        ("It keeps crashing.", None, "keeps crashing", "RELIABILITY"),
    ],
    [
        ("I was charged twice.", None, "charged twice", "BILLING"),
        ("They billed me twice.", None, "billed me twice", "BILLING"),
    ],
    [("Worst app.", "app", "Worst", "OVERALL"), ("Terrible app.", "app", "Terrible", "OVERALL")],
]
ROWS = [row for group in GROUPS for row in group]
LONE = ("The car park is tiny.", "car park", "tiny", "LOCATION")


def as_quads(rows):
    return [dict(zip(("sent", "aspect", "opinion", "category"), row, strict=True)) for row in rows]


def complaints(quads):
    return find_themes(quads, range(len(quads)), ["negative"] * len(quads))


def test_opinions_group_by_meaning_under_a_reviewers_words():
    found = complaints(as_quads([*ROWS, LONE]))
    groups = [[ROWS[i] for i in sorted(theme.members)] for theme in found]
    assert sorted(groups, key=str) == sorted(GROUPS, key=str) and groups[0] == GROUPS[0]
    for theme, group in zip(found, groups, strict=True):
        assert theme.is_vague == (group == GROUPS[-1])
        sentence, _, opinion, _ = ROWS[theme.members[0]]
        assert opinion.lower() in theme.name and theme.name in sentence.lower()


def test_the_users_categories_change_nothing():
    quads = as_quads(ROWS)
    changed = [quad | {"category": "OTHER", "model_category": quad["category"]} for quad in quads]
    assert complaints(changed) == complaints(quads)


@pytest.mark.parametrize("category", ["RESTAURANT#GENERAL", None])
def test_vague_themes_are_known_in_any_scheme(category):
    rows = [("Awful place.", "place", "Awful", category), ("Cold soup.", "soup", "Cold", None)]
    found = {theme.name: theme.is_vague for theme in complaints(as_quads(rows * 2))}
    assert found == {"awful place": True, "cold soup": False}


def test_a_theme_has_one_polarity_and_more_than_one_review():
    quads = as_quads([LONE] * 4)
    found = find_themes(quads, [0, 1, 2, 2], ["negative", "negative", "positive", "positive"])
    assert [(theme.polarity, theme.members) for theme in found] == [("negative", [0, 1])]


def test_rare_wordings_of_a_large_file_join_a_theme(monkeypatch):
    monkeypatch.setattr(module, "_MOST_CLUSTERED", 1)
    rare = ("Impolite staff.", "staff", "Impolite", "SERVICE")
    [theme] = complaints(as_quads([rare, LONE, ROWS[0], ROWS[0]]))
    assert (theme.name, theme.members) == ("staff were rude", [2, 3, 0])


def test_quads_with_no_words():
    assert complaints([]) == complaints([{}, {}]) == []
    [theme] = complaints(as_quads([("Never again.", None, None, "OVERALL")] * 2))
    assert theme.name == "never again."
