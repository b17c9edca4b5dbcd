"""English words that reviews of any field share. The encoder knows few synonyms of single words."""

# A name, and the words that mean it. The first word stands for the rest in a file of topics.
COMMON_TOPICS = {
    "Overall impression": "overall, general, product, item, purchase, experience, place, company, "
    "organization, organisation, firm, business, brand, restaurant, hotel, bank, airline, stuff",
    "Price": "price, pricing, cost, value, value for money, price tag, price point, money",
    "Fees": "fee, hidden charge, extra charge, service charge, surcharge, commission",
    "Deals": "deal, discount, offer, coupon, voucher",
    "Billing": "billing, bill, invoice, charged, overcharged",
    "Payments": "payment, checkout",
    "Refunds": "refund, refunded, money back, reimbursement",
    "Subscription": "subscription, premium, premium version, pro version, paid version, membership",
    "Service": "service, customer service, customer care, customer support, tech support, "
    "technical support, support team, help desk, call center, call centre, hospitality",
    "Staff": "staff, staff member, waiter, waitress, bartender, receptionist, cashier, "
    "personnel, employee, advisor, adviser, representative, salesman, salesperson, "
    "colleague, coworker, co worker",
    "Management": "management, manager, leadership, supervisor",
    "Waiting times": "waiting, wait, wait time, waiting time, queue, delay",
    "Responsiveness": "responsiveness",
    "Delivery": "delivery, shipping, shipment, courier, parcel",
    "Packaging": "packaging, packing",
    "Quality": "quality, build quality, workmanship",
    "Reliability": "reliability, stability, durability",
    "Performance": "performance, speed, effectiveness, result",
    "Ease of use": "ease, ease of use, usability, convenience, navigation",
    "Features": "feature, functionality, function, capability",
    "Design": "design, look, appearance, style, styling",
    "Comfort": "comfort",
    "Cleanliness": "cleanliness, hygiene",
    "Safety": "safety",
    "Security": "security, privacy",
    "Honesty": "honesty, scam, scammer, fraud, liar, lied, dishonest",
    "Location": "location, neighborhood, neighbourhood",
    "Atmosphere": "atmosphere, ambience, ambiance, vibe, environment",
    "Decor": "decor, decoration",
    "Food": "food, dish, meal, cuisine",
    "Drinks": "drink, beverage",
    "Taste": "taste, flavor, flavour",
    "Smell": "smell, scent, fragrance, odor, odour, aroma",
    "Portions": "portion, portion size, serving, quantity",
    "Choice": "selection, variety",
    "Starters": "starter, appetizer, appetiser",
    "Seating": "seating, seat",
    "Bathroom": "bathroom, toilet, restroom, washroom",
    "Parking": "parking, car park, parking lot, parking space",
    "Wi-Fi": "wifi, wi fi",
    "Booking": "booking, reservation",
    "Login": "login, log in, logging in, logged out, sign in, signing in, logon, password",
    "Setup": "setup, set up, installation",
    "Interface": "interface, ui, ux, gui",
    "Ads": "ad, advert, advertisement, advertising, commercial",
    "Updates": "update, new version, latest version",
    "Notifications": "notification, alert",
    "Sync": "sync, syncing, synchronization, synchronisation",
    "Connection": "connection, connectivity",
    "Battery": "battery, battery life",
    "Screen": "screen, display",
    "Sound": "sound, audio",
    "Graphics": "graphic, visual, art, artwork, art style, artstyle, visual style",
    "Music": "music, soundtrack, ost",
    "Story": "story, plot, storyline, narrative",
    "Colour": "colour, color",
    "Size": "size, sizing",
    "Instructions": "instruction, documentation",
    "Medication": "medication, medicine, drug, med, pill",
    "Side effects": "side effect",
    "Fuel economy": "fuel economy, mileage, mpg, fuel consumption",
    "Pay": "pay, salary, wage, paycheck, underpaid",
    "Benefits": "benefit, perk",
    "Work-life balance": "work life balance, work life, life balance, wlb",
    "Hours": "working hour, overtime",
    "Time off": "time off, pto, paid leave",
    "Career growth": "career growth, career, career opportunity, growth opportunity",
    "Culture": "culture",
    "Workload": "workload, work load, overworked, burnout",
    "Working conditions": "working condition",
    "Texture": "texture",
    "Skin": "skin, complexion",
}

# Some fields have words of their own. Where reviews name the first of a pair far more often than
# the second, these topics are merged into those.
FIELD_WORDS = {
    ("pay", "price"): {
        **dict.fromkeys(("price", "fee", "compensation"), "pay"),
        **dict.fromkeys(("service", "ease"), "overall"),
        "comfort": "working condition",
        "vacation": "time off",
        "feature": "benefit",
        "atmosphere": "culture",
        **dict.fromkeys(("hours", "schedule", "shift"), "working hour"),
        **dict.fromkeys(
            ("growth", "opportunity", "advancement", "promotion", "development", "mobility"),
            "career",
        ),
    },
    ("side effect", "safety"): {
        "safety": "side effect",
        **dict.fromkeys(("medication", "treatment"), "overall"),
        "benefit": "performance",
    },
    ("fee", "price"): {"price": "fee"},
    ("security", "safety"): {"safety": "security"},
}

# These have other senses, and mean a topic only in an opinion of one of these categories.
CATEGORY_WORDS = {
    ("SERVICE", "staff"): "team people person guy lady gentleman man woman girl boy chap agent rep "
    "server crew assistant executive",
    ("SERVICE", "service"): "support help assistance",
    ("SERVICE", "management"): "boss leader",
    ("SERVICE WAITING", "responsiveness"): "response reply answer",
    ("FEATURES STYLE_OPTIONS", "feature"): "option",
    ("FEATURES STYLE_OPTIONS", "selection"): "choice",
    ("PERFORMANCE SAFETY COMFORT", "skin"): "face",
    ("EASE", "ease"): "bedienung bediening",
    ("EASE", "instruction"): "manual",
    ("PRICE PRICES BILLING", "fee"): "charge",
    # Where food is judged, it is a menu.
    ("BILLING DELIVERY EASE FEATURES RELIABILITY SAFETY SERVICE WAITING", "card"): "carte karte "
    "karten kaart kaarten",
}

# A word and its short form are one noun.
SHORT_FORMS = {
    "application": "app",
    "developer": "dev",
    "dialogue": "dialog",
    "dosage": "dose",
    "email": "mail",
    "information": "info",
    "microphone": "mic",
    "photograph": "photo",
    "telephone": "phone",
    "television": "tv",
}

# Words that say the same of any topic, the mildest first. No two lines ever join, so opposites
# have lines of their own.
PRAISE_POINTS = """
good, nice, great, excellent, amazing, awesome, wonderful, fantastic, superb, brilliant, lovely, \
perfect, outstanding, fabulous, exceptional, incredible, terrific, best, top notch
like, enjoy, love, adore
satisfied, happy, pleased
recommend
thanks, thank
tasty, delicious, yummy, yum
friendly, kind, welcoming
polite, courteous, respectful
helpful, useful, handy
easy, easy to use, simple, simple to use, user friendly, intuitive, straightforward, effortless
fast, quick, prompt, speedy, swift
reasonable, affordable, inexpensive, reasonably priced
worth it, value for money, worth money, worth price, worth every penny
works well, works, works fine, works great, works perfectly, does job
comfortable, comfy
beautiful, pretty, gorgeous, stunning
no problems, no issues, no complaints
"""
OTHER_POINTS = """
not good, not great, poor, bad, terrible, horrible, awful, pathetic, rubbish, appalling, \
lousy, sucks, worst
disappointing, disappointed, disappointment, let down
annoying, irritating, frustrating
okay, ok, average, mediocre
unfriendly, impolite, rude, disrespectful
not helpful, unhelpful
not professional, unprofessional
not comfortable, uncomfortable
not reliable, unreliable, not stable, unstable
pricey, costly, expensive, too expensive, overpriced, over priced
slow, too slow, sluggish, laggy, lags
not working, stopped working, not functioning
crashes
freezes, hangs, stuck
buggy, bugs, glitchy, glitches
not easy, difficult, difficult to use, hard to use, not user friendly, complicated
not fresh, stale, spoiled, spoilt, rotten, rancid
undercooked, not cooked, uncooked, half cooked, raw
bland, tasteless, no taste, flavorless, flavourless
oily, greasy
not clean, dirty, unhygienic, filthy
crowded, overcrowded, over crowded
noisy, loud
late, delayed
no response, no reply, not responding, no answer, unresponsive
big, large, huge
small, tiny
hard, tough
"""
# Each of these is a point of its own, however near the encoder puts it to another.
LONE_POINTS = """
soft high low hot warm cold long short early quiet thick thin heavy light dry wet tight loose strong
weak bright dark sweet salty sour spicy cheap old new many few
"""


def _words(text: str) -> frozenset[str]:
    return frozenset(text.split())


# As an aspect, these name nothing.
EMPTY_NOUNS = _words(
    """
    it this that they them one thing everything nothing something anything else all rest other
    part way lot bit kind type con pro issue problem bug error glitch fault fix complaint downside
    drawback feel feeling effect ability amount number rs user customer people person guy plus point
    star rating review choice idea concept time day week month year minute
    """
)
# After another noun these add little, as in "sound quality" or "refund process".
LIGHT_NOUNS = _words(
    "quality time feature function functionality option system process level experience issue "
    "problem item piece member area policy situation "
    "section program increase structure aspect facility"
)
# Inside an opinion these are mostly verbs or asides, and do not show what it is about.
EVERYDAY_WORDS = _words(
    """
    work use help support service pay money value cost look style update order call hour wait
    offer deal result option function feature quality ease life set need try start open turn play
    book change check show run stay visit return answer charge shift display drink screen choice
    opportunity benefit job task account phone home office
    """
)
PREPOSITIONS = _words("of for with in on at to from by about between and or")
NEGATIONS = _words("not no never cannot unable without nt nothing none non zero")
# With only these, an opinion is cut off before it says anything.
LIGHT_VERBS = _words("left leave make made feel felt get got give gave look use keep")
# These change nothing in what is said.
FILLERS = _words(
    """
    a an the my our your their his her its this that these those it i we you they me us them is
    are was were be been being am s re ve m d ll t do does did has have had can could will would
    very really so extremely absolutely quite super totally highly just bit little too much even
    also always still keep keeps kept constantly at all to and ever properly
    """
)
