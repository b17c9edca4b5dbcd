import pytest

from spacy_acos import AcosError

COLD, KIND = "The soup was cold.", "The waiter was friendly."
QUESTION = "What did you think of your visit?"
QUALTRICS = [
    "StartDate,Q1,Q2",
    f"Start Date,How would you rate us?,{QUESTION}",
    '"{""ImportId"":""startDate""}","{""ImportId"":""QID1""}","{""ImportId"":""QID2_TEXT""}"',
    f"2026-01-01 10:00:00,4,{COLD}",
    f"2026-01-02 10:00:00,5,{KIND}",
]


@pytest.mark.parametrize(
    ("content", "column"),
    [
        (f"id,type,Description\n1,Complaint,{COLD}\n2,Comment,{KIND}", "Description"),
        (f"type,Description\nFeedback,{COLD}\nComment,{KIND}", "Description"),
        (f",stars,said\n0,5,{COLD}\n1,1,{KIND}", "said"),
        (f",said\n0,{COLD}\n1,{KIND}", "said"),
        (f",,said\n0,a,{COLD}\n1,b,{KIND}", "said"),
        (f"id,stars,\n1,2,{COLD}\n2,5,{KIND}", "column_3"),
        (f"When,Branch,{QUESTION}\n2026-01-01,Quay,{COLD}\n2026-01-02,Quay,{KIND}", QUESTION),
        (f"id,Tell us about your visit.\n1,{COLD}\n2,{KIND}", "Tell us about your visit."),
        (f"{QUESTION}\n{COLD}\n{KIND}", QUESTION),
        (f"Rows,2\nreview,stars\n{COLD},1\n{KIND},5", "review"),
        (f"Exported:,Monday\nwho,said\nAnn,{COLD}\nBo,{KIND}", "said"),
        (f",Ratings,,\nid,food,tea,said\n1,2,3,{COLD}\n2,4,5,{KIND}", "said"),
        (f"By,Ann\nid,a,b,c,said\n1,,,,{COLD}\n2,,,,{KIND}", "said"),
        (f"stars,day,said\nN/A,unknown,{COLD}\n5,2026-01-02,{KIND}", "said"),
        (f"stars,said\nfive,{COLD}\n5,{KIND}", "said"),
        (f"id,stars,said\n,,{COLD}\n2,5,{KIND}", "said"),
        ("\n".join(QUALTRICS), "Q2"),
        ("\n".join(QUALTRICS[:2] + QUALTRICS[3:]), "Q2"),
        ("\n".join(QUALTRICS[:1] + QUALTRICS[2:]), "Q2"),
        ("\n".join(QUALTRICS[:4] + QUALTRICS[:3] + QUALTRICS[4:]), "Q2"),
    ],
)
def test_no_heading_is_a_review_and_no_review_a_heading(table, reviews, content, column):
    found = table(content)
    assert (found.text_columns(), reviews(found)) == ([column], [COLD, KIND])


@pytest.mark.parametrize("parts", [["Food", "Service"], ["A", "B", "C", "D", "E", "F"]])
def test_the_parts_of_a_question_join_its_heading(table, reviews, parts):
    blanks, stars = "," * len(parts), "4," * len(parts)
    found = table(
        f"Respondent ID,Start Date,Rate us{blanks}{QUESTION}\n"
        f",,{','.join(parts)},Open-Ended Response\n"
        f"11,2026-01-01,{stars}{COLD}\n12,2026-01-02,{stars}{KIND}\n"
    )
    assert reviews(found) == [COLD, KIND]
    assert list(next(iter(found)).values)[2:] == [*(f"Rate us - {p}" for p in parts), QUESTION]


def test_what_is_passed_over_is_told(table):
    assert table("\n".join(["Spring survey", *QUALTRICS])).describe() == [
        "Passed over line 1, above the headings: 'Spring survey'.",
        "Passed over lines 3-4, as further headings: "
        "'Start Date, How would you rate us?, What did you think of…'.",
        "Reading the column 'Q2'.",
    ]


@pytest.mark.parametrize("heading", ["Q2", "open_text", "Verbatim", "Meinung", "评论"])
def test_the_heading_of_a_lone_column(table, reviews, heading):
    assert reviews(table(f"{heading}\n{COLD}\n{KIND}")) == [COLD, KIND]


@pytest.mark.parametrize(
    "content",
    [
        *(f"1,{COLD}\n2,{KIND}", f"1,Great\n2,{KIND}", f"Ann,{COLD}\nBo,{KIND}"),
        *(f"Quay,Great\nQuay,{KIND}", f"Ann,Great!\nBo,{KIND}"),
        *(f"{first}\n{KIND}" for first in ("Great food!", "Great", "ok", "Why so slow?", "很好")),
    ],
)
def test_a_file_with_no_headings_loses_no_review(table, content):
    with pytest.raises(AcosError, match="Line 1 .* needs a row of headings"):
        table(content).text_columns()
