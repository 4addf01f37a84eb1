"""Header inference, survey exports and the choice of the text column."""

import json
import random

import pytest

from tests.helpers import (
    LEAST_QUESTION,
    MOST_QUESTION,
    QUALTRICS_ROWS,
    build_xlsx,
    format_delimited,
    read_bytes,
)
from wordlab import core
from wordlab.core.files.archives import InputFile
from wordlab.core.files.count_tables import CountTable
from wordlab.core.files.rereading import change_text_column, reread_file

ANSWERS = ("Owls hunt, and voles hide.", "More field work please", "Is it dusk yet?", "It rained.")


def add_answers(*header_rows, prefix):
    return [*header_rows, *([*prefix(index), answer] for index, answer in enumerate(ANSWERS))]


EXPORTS = {
    "google": add_answers(
        ["Timestamp", "The trips were well run.", "Please describe your week."],
        prefix=lambda index: [f"2027/01/0{index + 1} 9:15:00 AM GMT+1", "Strongly agree"],
    ),
    "microsoft": add_answers(
        ["ID", "Email", "Name", "Please describe your week."],
        prefix=lambda index: [index + 1, "anonymous", ""],
    ),
    "qualtrics": add_answers(
        ["StartDate", "Q1"],
        ["Start Date", "Please describe your week."],
        prefix=lambda index: [f"2027-01-0{index + 1} 09:15:00"],
    ),
    "surveymonkey": add_answers(
        ["Respondent ID", "Collector ID", "Which?", "", "Please describe your week."],
        ["", "", "Owls", "Voles", "Open-Ended Response"],
        prefix=lambda index: [1180 + index, 43, "Owls", "Voles" if index else ""],
    ),
    "one column": add_answers(["Please describe your week."], prefix=lambda index: []),
    "numeric title": add_answers(
        ["2027", "Please describe your week."], prefix=lambda index: [10 + index]
    ),
}


@pytest.mark.parametrize("name", EXPORTS)
@pytest.mark.parametrize("extension", ["csv", "xlsx"])
def test_export_gives_one_document_per_answer(name, extension):
    rows = EXPORTS[name]
    content = format_delimited(rows) if extension == "csv" else build_xlsx(one=rows)
    corpus = read_bytes(f"a.{extension}", content)
    assert corpus.texts == ANSWERS
    assert corpus.sources[0].text_column == "Please describe your week."


def test_sub_columns_are_named_by_question_and_option():
    corpus = read_bytes("a.csv", format_delimited(EXPORTS["surveymonkey"]))
    assert list(corpus.metadata)[2:] == ["Which? - Owls", "Which? - Voles"]


def test_uncertain_header_is_listed_and_can_be_overridden():
    content = "It rained all day.\nIt was sunny.\n"
    assert "taken as the header: “It rained all day.”" in read_bytes("a.csv", content).skipped[0]
    assert len(read_bytes("a.csv", content, header_row_count=0)) == 2
    with pytest.raises(core.InputError, match="header_row_count"):
        read_bytes("a.csv", content, header_row_count=-1)


@pytest.mark.parametrize(
    ("content", "expected"),
    [
        ("Name,Word\nAnna Karenina,fun\nEmma Woodhouse,hard\n", "Word"),
        ("content,remark\nvideo,The owls were grand\naudio,So were the voles\n", "remark"),
        ("post,body\nOwls hunt at dusk,[removed]\nVoles hide,\nFoxes dig,\n", "post"),
        (
            "bio,text\nA very long profile of the author,so good\nAnother long profile,so bad\n",
            "text",
        ),
    ],
)
def test_text_column_is_inferred(content, expected):
    assert read_bytes("a.csv", content).sources[0].text_column == expected


def test_reworded_question_on_another_sheet_is_read():
    sheets = {
        name: [["Pupil", question], ["p1", ANSWERS[0]], ["p2", ANSWERS[1]]]
        for name, question in [("one", "What did you see?"), ("two", "And what did you see there?")]
    }
    corpus = read_bytes("a.xlsx", build_xlsx(**sheets, key=[["Pupil", "Room"], ["p1", "A"]]))
    assert corpus.texts == ANSWERS[:2] * 2
    assert corpus.skipped == ("a.xlsx, sheet key",)


@pytest.mark.parametrize(
    "value",
    [
        {"good": ANSWERS[:2], "bad": ANSWERS[2:]},
        {"good": ANSWERS[:1], "bad": ANSWERS[1:]},
        [[answer, "pos"] for answer in ANSWERS],
        [{f"key{index}": answer} for index, answer in enumerate(ANSWERS)],
        [{"tokens": answer.split()} for answer in ANSWERS],
        [answer.split() for answer in ANSWERS],
    ],
)
def test_json_shapes_give_their_texts(value):
    assert read_bytes("a.json", json.dumps(value)).texts == ANSWERS


def test_json_lines_in_a_json_file_keep_long_ids():
    content = '{"id": 1234567890123456789, "text": "owls"}\n{"text": "voles"}\n'
    assert read_bytes("a.json", content).metadata["id"][0] == "1234567890123456789"


def test_rare_json_fields_are_listed():
    records = [{"text": "owls hunt", f"key{index}": 1} for index in range(500)]
    assert "500 fields" in read_bytes("a.json", json.dumps(records)).skipped[0]


def test_text_column_changes_after_removal_and_edit():
    corpus = read_bytes("a.csv", format_delimited(QUALTRICS_ROWS))
    assert corpus.skipped == (f"a.csv, 1 row with no text in “{MOST_QUESTION}”",)
    corpus = corpus.remove_document(0).edit_document(0, "mine", "Edited")
    changed = change_text_column(corpus, corpus.sources[0], LEAST_QUESTION)
    assert (changed.names, changed.texts) == (("a 2", "a 4"), ("Too many voles", "Early starts"))
    restored = change_text_column(changed, changed.sources[0], MOST_QUESTION)
    assert (restored.names, restored.texts) == (corpus.names, corpus.texts)
    assert restored.metadata.equals(corpus.metadata)
    assert restored.skipped == corpus.skipped


def test_reread_keeps_the_chosen_column():
    corpus = read_bytes("a.csv", format_delimited(QUALTRICS_ROWS), column=LEAST_QUESTION)
    assert reread_file(corpus, corpus.sources[0], header_row_count=1).texts[0] == LEAST_QUESTION


@pytest.mark.parametrize("seed", range(150))
def test_random_table_round_trips(seed):
    generator = random.Random(seed)
    words = ["owl", "vole,", 'a "kite"', "café;", "1,200", "dusk.", "why?", "NA"]
    makers = {
        "When": lambda row: f"2027-01-{row + 1:02}",
        "id": lambda row: str(row + 1),
        "Group": lambda row: "AB"[row % 2],
    }
    titles = generator.sample(list(makers), generator.randint(1, 3))
    row_count, text_index = generator.randint(3, 25), generator.randint(0, len(titles))
    texts = [
        " ".join(generator.choices(words, k=generator.randint(3, 9))) for _ in range(row_count)
    ]
    rows = [[makers[title](row) for title in titles] for row in range(row_count)]
    has_header = generator.random() < 0.7
    header = [[*titles[:text_index], "Say what you saw.", *titles[text_index:]]]
    for row, text in zip(rows, texts, strict=True):
        row.insert(text_index, text)
    rows.insert(generator.randint(0, row_count), [])
    preamble = generator.choice([[], [["Field notes"]], [["Field notes"], [], ["Week one"]]])
    content = format_delimited(
        [*preamble, *(header if has_header else []), *rows],
        delimiter=generator.choice(",;\t|"),
        quoting=generator.choice([0, 1]),
    )
    corpus = read_bytes("a.csv", content.encode(generator.choice(["utf-8-sig", "utf-16"])))
    assert list(corpus.texts) == texts
    assert list(corpus.metadata) == titles or not has_header


def test_thousands_separators_in_a_typed_table():
    # Manning, Raghavan and Schütze, figure 6.9, whose df has thousands separators.
    table = "term, D1, D2, df\ncar, 27, 4, 18,165\nauto, 3, 33, 6,723"
    matrix = core.read_counts(table, document_count=806_791)
    assert (matrix.df.tolist(), matrix.to_frame()["car"].tolist()) == ([18_165, 6_723], [27, 4])


@pytest.mark.parametrize(
    ("content", "expected"),
    [("context,want,total\ni,827,2533", "ngrams"), ("document,owl,total\na,1,2", "terms")],
)
def test_count_table_kind_is_inferred(content, expected):
    assert CountTable.from_file(InputFile.from_bytes("a.csv", content.encode())).kind == expected


def build_export(numbers):
    return "\n".join(["id,rating,comment", *(f"{n},{n % 5},Late {n % 3} times" for n in numbers)])


@pytest.mark.parametrize("sizes", [(20, 23), (23, 20), (10, 40, 42), (20, 20)])
def test_later_export_adds_only_its_new_rows(sizes, write_file):
    paths = [write_file(f"s{i}.csv", build_export(range(size))) for i, size in enumerate(sizes)]
    for corpus in core.read(paths), core.read(paths[0].parent):
        assert sorted(corpus.metadata["id"]) == list(range(max(sizes)))
        assert f"s1.csv, {min(sizes[:2])} rows that" in corpus.skipped[0]


def test_equal_short_answers_of_two_surveys_are_kept(write_file):
    rows = ["rating,comment", *(f"{n % 5},Late {n % 3} times" for n in range(60))]
    paths = [
        write_file(f"{name}.csv", "\n".join(rows[:size])) for name, size in (("a", 50), ("b", 60))
    ]
    assert len(core.read(paths)) == 49 + 59
