import pytest

from spacy_acos.errors import AcosError
from spacy_acos.topics.categories import Category, parse_categories
from spacy_acos.topics.category_files import read_categories

DETAILED = [
    Category("delivery", "late, lost or damaged parcels"),
    Category("café", "the drinks", ("Cold tea.", "No milk")),
    Category("No"),
]
FILES = {
    "mapping.yaml": "delivery: late, lost or damaged parcels\n"
    "café:\n  description: the drinks\n  examples:\n  - Cold tea.\n  - No milk\nNo:\n",
    "list.YML": "categories:\n- delivery: late, lost or damaged parcels\n"
    "- {name: café, description: the drinks, examples: [Cold tea., No milk]}\n- No\n",
    "mapping.json": '{"delivery": "late, lost or damaged parcels", "café": '
    '{"description": "the drinks", "examples": ["Cold tea.", "No milk"]}, "No": null}',
    "headings.csv": 'name,description,examples\r\ndelivery,"late, lost or damaged parcels",\r\n'
    'café,the drinks,"Cold tea.\nNo milk"\r\nNo,,\r\n,,\r\n',
    "excel.csv": "ID;Category name;Definition;Example 1;Example 2\n"
    "1;delivery;late, lost or damaged parcels;;\n2;café;the drinks;Cold tea.;No milk\n3;No;;;\n",
    "bare.tsv": "delivery\tlate, lost or damaged parcels\n"
    "café\tthe drinks\tCold tea.\tNo milk\nNo\n",
    "row-for-each-example.csv": "topic,description,example\n"
    'delivery,"late, lost or damaged parcels",\ncafé,the drinks,Cold tea.\ncafé,,No milk\nNo,,\n',
}


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig"])
@pytest.mark.parametrize("name", FILES)
def test_every_layout_gives_the_same_categories(tmp_path, name, encoding):
    (tmp_path / name).write_bytes(FILES[name].encode(encoding))
    assert parse_categories(read_categories(str(tmp_path / name))) == DETAILED


@pytest.mark.parametrize("suffix", [".csv", ".txt"])
@pytest.mark.parametrize("text", ["price\n\nstaff\n", "price, staff\n"])
def test_a_file_of_names(tmp_path, suffix, text):
    (path := tmp_path / f"names{suffix}").write_text(text)
    assert read_categories(str(path)) == ["price", "staff"]


def test_a_comma_list():
    assert read_categories(' price ,"food, drink",  A/C') == ["price", "food, drink", "A/C"]
    assert len(read_categories(", ".join(f"topic {i}" for i in range(100)))) == 100


@pytest.mark.parametrize(
    ("setting", "message"),
    [
        ([], "at least two"),
        (["price"], "only 'price'"),
        (["price", " Price"], "'Price' is listed twice"),
        (["price", " ", "staff"], "Category 2 has an empty name"),
        ("price, staff", "must be a list"),
        (["price", 3], "must be text"),
        ({"price": {"exmples": []}, "staff": None}, "'exmples'"),
        ([{"description": "a", "examples": []}, "staff"], 'needs a "name"'),
    ],
)
def test_a_bad_setting_names_its_fault(setting, message):
    with pytest.raises(AcosError, match=message):
        parse_categories(setting)


@pytest.mark.parametrize(
    ("name", "text", "message"),
    [
        ("a.yaml", "price: a\nstaff: b\nprice: c", "'price' is listed twice"),
        ("a.json", '{"price": "a", "staff": "b", "price": "c"}', "'price' is listed twice"),
        ("a.csv", "name\nprice\nstaff\nprice", "'price' is listed twice"),
        ("a.yaml", "price: [a", "not valid YAML"),
        ("a.json", '["price",', "not valid JSON"),
        ("a.yaml", "", "at least two"),
        ("a.csv", "", "at least two"),
        ("a.csv", "name,description\nprice,fees, rates\nstaff,people", "more cells"),
        ("a.docx", "price", "must end in"),
        ("a.yaml", None, "no file"),
    ],
)
def test_a_bad_file_is_named_with_its_fault(tmp_path, name, text, message):
    if text is not None:
        (tmp_path / name).write_text(text)
    with pytest.raises(AcosError, match=message) as error:
        read_categories(str(tmp_path / name))
    assert name in str(error.value)
