"""Phrases of any language as vectors."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np

from ..text.language import foreign_language
from .encoder import MULTILINGUAL, Encode, encode, plain, read_arrays, unit
from .naming import is_english_word
from .words import tokens

# `python -m research.kinds` makes it.
DIRECTION_FILE = Path(__file__).with_name("foreign.npz")
# The encoder is at its weakest on single words, so the commonest in reviews are given in English.
_GLOSSARY = {
    "staff": "personal mitarbeiter mitarbeiterin mitarbeitern bedienung kellner kellnerin camarero "
    "camareros camarera empleados trabajadores personnel serveur serveurs serveuse équipe "
    "funcionários atendentes personale cameriere personeel medewerkers 服务员 店员 员工 "
    "工作人员 персонал",
    "service": "kundenservice kundendienst kundenbetreuung servicio servicios atención trato "
    "accueil atendimento serviço servizio klantenservice bediening 服务 服务态度 上菜 "
    "klantendienst dienstverlening обслуживание",
    "price": "preis preise kosten precio precios prix tarif tarifs preço valor prezzo prezzi prijs "
    "tarief tarieven prijzen 价格 价位 价钱 性价比 цена цены",
    "food": "essen speisen gerichte comida platos nourriture plats repas cibo eten 菜 菜品 еда",
    "drinks": "getränke bebida bebidas boissons bevande dranken 饮料 饮品 напитки",
    "taste": "geschmack sabor goût gusto sapore smaak 味道 口味 вкус",
    "atmosphere": "atmosphäre ambiente stimmung cadre atmosfera sfeer 环境 氛围 атмосфера",
    "location": "lage ubicación localización emplacement localização posizione ligging 位置",
    "delivery": "lieferung versand entrega envío livraison consegna levering 快递 物流",
    "quality": "qualität calidad qualité qualidade qualità kwaliteit 质量 качество",
    "cleanliness": "sauberkeit limpieza propreté limpeza pulizia 卫生 чистота",
    "invoice": "rechnung rechnungen abrechnung factura facture fatura fattura factuur",
    "fees": "gebühren comisiones frais taxas commissioni",
    "login": "anmeldung anmelden einloggen passwort contraseña senha inloggen 登录",
    "account": "konto compte comptes rekening cuenta conta conto",
    "card": "karte karten kreditkarte kaart kaarten kredietkaart bankkaart betaalkaart debetkaart "
    "tarjeta cartão cartões",
    "responsiveness": "antwort antworten rückmeldung réponse réactivité antwoord antwoorden "
    "reactie respuesta resposta risposta 回复",
    "interest rate": "zinsen zinssatz taux intérêts rente rentevoet intrest intresten juros "
    "interessi",
    "transfers": "überweisung überweisungen virement overschrijving overschrijvingen transferencia "
    "transferência bonifico 转账",
    "payments": "zahlung zahlungen paiement betaling betalingen pago pagamento 支付",
    "app": "appli applicatie aplicación aplicativo applicazione",
    "website": "webseite internetseite",
    "wifi": "wlan",
    "parking": "停车",
    "room": "zimmer habitación habitaciones chambre chambres quarto kamer 房间",
    "bed": "bett betten cama camas letto",
    "bathroom": "badezimmer baño baños banheiro bagno badkamer 卫生间",
    "battery": "akku batería batterie bateria batteria 电池",
    "portions": "portionen raciones porções porzioni 分量 份量",
    "product": "produkt producto produit produto prodotto 产品",
    "place": "lugar sitio endroit posto 店 这家店",
    "overall": "gesamteindruck allgemein insgesamt",
}  # fmt: skip
IN_ENGLISH = {word: english for english, words in _GLOSSARY.items() for word in words.split()}


def glossed(phrase: str) -> str:
    return " ".join(IN_ENGLISH.get(word, word) for word in tokens(phrase))


def is_foreign_list(names: str) -> bool:
    """The detector needs some length, and alone would take "pizza, pasta" for Italian."""
    words = [word for word in tokens(names) if word.isalpha()]
    if sum(word in IN_ENGLISH for word in set(words)) > 1:
        return True
    strange = [word for word in words if not is_english_word(word)]
    return 3 * len(strange) >= len(words) and bool(foreign_language(" ".join(words * 4)))


def glossed_name(name: str) -> str:
    """In English where the glossary has all of it. "Personal data" is not about the staff."""
    return glossed(name) if IN_ENGLISH.keys() >= set(tokens(name)) else name


def encode_both_ways(phrases: Sequence[str]) -> np.ndarray:
    """The encoder knows German nouns with a capital, and most other words without."""
    lower = [plain(phrase) for phrase in phrases]
    capitalized = [phrase.capitalize() for phrase in lower]
    return np.sum(np.split(encode(lower + capitalized, MULTILINGUAL), 2), axis=0)


def encode_foreign(phrases: Sequence[str]) -> np.ndarray:
    """The encoder gives words that it hardly knows one direction, which would make them alike."""
    vectors = encode_both_ways(list(map(glossed, phrases)))
    unknown = read_arrays(DIRECTION_FILE)["unknown"]
    return unit(vectors - np.outer(vectors @ unknown, unknown))


def encoder_for(is_foreign: bool) -> Encode:
    return encode_foreign if is_foreign else encode
