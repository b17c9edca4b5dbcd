import pytest

from spacy_acos.text.language import foreign_language, identify


@pytest.mark.parametrize(
    ("language", "text"),
    [
        ("es", "El envío tardó un mes y la caja llegó rota 😡"),
        ("fr", "<p>La chambre &eacute;tait sale.</p>"),
        ("de", "Was für ein schlechter Kundendienst"),
        ("pt", "NÃO GOSTEI DO PRODUTO"),
        ("ru", "Еда была холодной."),
        ("zh", "服务很差"),
        ("de", "sehr gut"),
        ("it", "Ottimo"),
        ("tr", "Çok kötü"),
        ("mt", "Il-kamra kienet maħmuġa ħafna u l-ikel kien kiesaħ."),
        ("am", "በጣም ጥሩ ነው"),
    ],
)
def test_other_languages(language, text):
    assert foreign_language(text) == language


@pytest.mark.parametrize(
    "text",
    [
        "",
        "Nice",
        "👍👍 :)",
        "gud app bt vry slw",
        "Kindly do needful, amount debited twice",
        "Gnocchi alla sorrentina was divine",
        "Pollo alla cacciatora 😍",
        "Tacos al pastor, carne asada, pico de gallo: amazing",
        "The other dish was arroz con pollo, and the rice was greasy",
        "小笼包 superb",
        "𝐁𝐞𝐬𝐭 𝐚𝐩𝐩 𝐞𝐯𝐞𝐫",
        "https://ejemplo.es/la-comida-estaba-muy-fria",
    ],
)
def test_english_and_doubt(text):
    assert foreign_language(text) is None


@pytest.mark.parametrize(
    ("sentences", "expected"),
    [
        (["App crashes.", "No es bueno para nada."], [("en", True), ("es", False)]),
        (["Super.", "Die App ist gut.", "👍"], [("de", False)] * 3),
        (["Good phone but 电池很差"], [("zh", True)]),
        (["The food was great pero el servicio muy lento"], [("es", True)]),
        (["Lovely place.", "Gracias!"], [("en", True), ("en", False)]),
        (["👍"], [(None, False)]),
        (["The service was terrible.", "ಠ_ಠ"], [("en", True), ("en", False)]),
        (["差"], [("zh", False)]),
        (["服务很差。", "በጣም ጥሩ ነው"], [("zh", False), ("am", False)]),
        (
            ["Das Zimmer war sehr laut.", "Chakula kilikuwa kibaya sana na huduma mbaya."],
            [("de", False), ("sw", False)],
        ),
    ],
)
def test_an_unclear_sentence_goes_with_its_review(sentences, expected):
    assert identify(sentences) == expected


def test_an_unclear_review_is_in_the_usual_language():
    assert [x.code for text in ("Xyz", "The worst") for x in identify([text], "de")] == ["de", "en"]
    assert [x.code for x in identify(["The worst", "😡"], "de")] == ["en", "en"]
    assert identify(["Xyz"], "xx")[0].code == "en"
