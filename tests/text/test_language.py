import pytest

from spacy_acos.text.language import foreign_language


@pytest.mark.parametrize(
    ("language", "text"),
    [
        ("es", "El envío tardó un mes y la caja llegó rota 😡"),
        ("fr", "<p>La chambre &eacute;tait sale.</p>"),
        ("de", "Was für ein schlechter Kundendienst"),
        ("pt", "NÃO GOSTEI DO PRODUTO"),
        ("ru", "Еда была холодной."),
        ("zh", "服务很差"),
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
        "小笼包 superb",
        "𝐁𝐞𝐬𝐭 𝐚𝐩𝐩 𝐞𝐯𝐞𝐫",
        "https://ejemplo.es/la-comida-estaba-muy-fria",
    ],
)
def test_english_and_doubt(text):
    assert foreign_language(text) is None
