import json

import pandas as pd
import pytest

from tests.helpers import build_xlsx, format_delimited
from wordlab import core
from wordlab.core.files.csv_export import to_csv
from wordlab.core.files.rereading import change_text_column

HEADER = ["year", "answer", "group"]
ROWS = [
    [1999, "Crêpes, then tea; lovely.", "A"],
    [2000, 'She said "no"\nand left.', "B"],
    [2001, "NA", "A"],
    [2002, "null", "B"],
]
TEXTS = tuple(row[1] for row in ROWS)
LAYOUTS = {
    "clean": [HEADER, *ROWS],
    "titles": [["Autumn survey"], ["Exported on Monday"], [], HEADER, *ROWS],
    "padded title": [["Autumn survey", "", ""], HEADER, *ROWS],
    "gaps": [[], HEADER, [], ROWS[0], ["", "", ""], [2003, " ", "C"], *ROWS[1:]],
    "empty column": [["", *row, ""] for row in [HEADER, *ROWS]],
}


def check(corpus):
    assert corpus.texts == TEXTS
    assert corpus.metadata.to_dict("list") == {
        "year": [1999, 2000, 2001, 2002],
        "group": list("ABAB"),
    }


@pytest.mark.parametrize("layout", LAYOUTS)
@pytest.mark.parametrize("delimiter", ",;\t|")
@pytest.mark.parametrize(("encoding", "line_end"), [("utf-8", "\n"), ("utf-16", "\r\n")])
def test_messy_table_reads_like_a_clean_one(layout, delimiter, encoding, line_end, write_file):
    text = format_delimited(LAYOUTS[layout], delimiter=delimiter, lineterminator=line_end)
    check(core.read(write_file("a.csv", text.encode(encoding))))


@pytest.mark.parametrize("layout", LAYOUTS)
def test_messy_workbook_reads_like_a_clean_one(layout, write_file):
    check(core.read(write_file("a.xlsx", build_xlsx(one=LAYOUTS[layout]))))


def test_json_as_records_and_as_columns(write_file):
    table = pd.DataFrame(ROWS, columns=HEADER)
    for shape in (table.to_dict("records"), table.to_dict("list"), table.to_dict()):
        check(core.read(write_file("a.json", json.dumps(shape))))


def test_every_sheet_is_read(write_file):
    corpus = core.read(
        write_file("a.xlsx", build_xlsx(one=[HEADER, *ROWS[:3]], two=[HEADER, ROWS[3]], three=[]))
    )
    assert corpus.texts == TEXTS
    assert corpus.metadata["sheet"].tolist() == ["one", "one", "one", "two"]


@pytest.mark.parametrize(
    ("name", "content", "texts"),
    [
        ("a.csv", "comment\nGood, but long\nFine\n", ("Good, but long", "Fine")),
        ("a.csv", "Why?\nGood; slow\nFine; dull\n", ("Good; slow", "Fine; dull")),
        ("a.csv", "Why\nI paid 1,200\nOk, fine\nNo\n", ("I paid 1,200", "Ok, fine", "No")),
        ("a.csv", "name, remark\nAnn, red kites\nBo, old owls\n", ("red kites", "old owls")),
        (
            "a.csv",
            "ham,See you there\nspam,Win a prize\nham,On my way\n",
            ("See you there", "Win a prize", "On my way"),
        ),
        ("a.csv", ",text,n\n0,red kite,1\n1,owl,2\n", ("red kite", "owl")),
        (
            "a.csv",
            "Time,What did you like about this course?\n9:00,The labs\n9:05,Nothing\n",
            ("The labs", "Nothing"),
        ),
        (
            "a.tsv",
            'who\ttext\nAda\t"Wait\nBen\ta 6" nail\nCy\tend\n',
            ('"Wait', 'a 6" nail', "end"),
        ),
    ],
)
def test_tables_as_people_type_them(name, content, texts, write_file):
    assert core.read(write_file(name, content)).texts == texts


def test_unquoted_separator_does_not_truncate_text(write_file):
    with pytest.raises(core.InputError, match="more cells than the header"):
        core.read(write_file("a.csv", "id,text\n1,fine\n2,good, but long\n3,short\n4,dull\n"))


def test_text_column_can_be_changed(write_file):
    corpus = core.read(
        write_file("b.txt", "before"),
        write_file("a.csv", format_delimited([HEADER, *ROWS])),
        write_file("c.txt", "after"),
    )
    source = corpus.sources[1]
    assert (source.text_column, source.columns) == ("answer", tuple(HEADER))
    assert change_text_column(corpus, source, "group").texts == ("before", *"ABAB", "after")


@pytest.mark.parametrize(
    "table",
    [
        "document,owl,kite\nfirst,3,0\nsecond,1,2",
        "term;first;second\nowl;3;1\nkite;;2",
        "My counts\n\nword\tfirst\tsecond\nowl\t3\t1\nkite\t0\t2",
        "owl kite\nfirst 3 0\nsecond 1 2",
        "| | owl | kite |\n|---|---|---|\n| first | 3 | 0 |\n| second | 1 | 2 |",
    ],
)
def test_count_tables_either_way_round(table):
    counts = core.read_counts(table).to_frame()
    assert counts.to_dict("index") == {
        "first": {"owl": 3, "kite": 0},
        "second": {"owl": 1, "kite": 2},
    }


def test_file_of_counts_is_never_read_as_text(write_file):
    path = write_file("a.csv", "document,owl,kite\nfirst,3,0\nsecond,1,2")
    with pytest.raises(core.InputError, match="table of counts"):
        core.read(path)
    assert list(core.read_counts(path).terms) == ["owl", "kite"]


@pytest.mark.parametrize(
    ("table", "message"),
    [
        ("", "header"),
        ("term,a\nowl,-1", "not a count"),
        ("term,a\nowl,1.5", "not a count"),
        ("term,a\nowl,1\nowl,2", "twice"),
        ("term,a,df\nowl,1,9", "N"),
        ("term,a,b,df\nowl,1,1,1", "lower than"),
        ("term,a,b\nowl,1,2\nfox,3", "“fox” has 2 cells and the header has 3"),
        ("term,a,df\nowl,1,18,165\nfox,3,6,723", "“owl” has 4 cells and the header has 3"),
    ],
)
def test_bad_count_tables(table, message):
    with pytest.raises(core.InputError, match=message):
        core.read_counts(table)


def test_downloads_keep_accents_and_run_no_formulas():
    table = pd.DataFrame({"=a": [-1.5], "note": ["@x"]}, pd.Index(["+é"], name="-name"))
    assert to_csv(table) == "\ufeff'-name,'=a,note\r\n'+é,-1.5,'@x\r\n".encode()


def test_sheet_of_notes_is_skipped_and_listed(write_file):
    corpus = core.read(
        write_file("a.xlsx", build_xlsx(About=[["Exported on Monday."]], data=[HEADER, *ROWS]))
    )
    check(corpus)
    assert corpus.skipped == ("a.xlsx, sheet About",)


def test_nul_byte_does_not_break_table(write_file):
    rows = "".join(f"{row},some words in row {row}\n" for row in range(30))
    assert len(core.read(write_file("a.csv", f"id,text\n{rows}30,odd\0words\n"))) == 31


@pytest.mark.parametrize("header", ["id,comment,\n", "id,opinion,\n", ""])
def test_rows_that_lack_their_last_cell_are_not_titles(header, write_file):
    rows = [f"{row},some work of kind {row},{'x' * (row > 2)}\n" for row in range(1, 7)]
    assert len(core.read(write_file("a.csv", header + "".join(rows)))) == 6


def test_row_keeps_its_number_when_an_earlier_one_has_no_text(write_file):
    assert core.read(write_file("a.csv", "who,text\nAnn,\nBob,hello\n")).names == ("a 2",)


@pytest.mark.parametrize(
    ("name", "content", "expected"),
    [
        (
            "a.csv",
            "Comments, if any\nGood, but slow\nFine\nLong",
            ("Good, but slow", "Fine", "Long"),
        ),
        ("a.csv", "What helped?\nThe labs\nFeedback\nNotes", ("The labs", "Feedback", "Notes")),
        ("a.tsv", 'text\tby\n"so far\tx\na 12"\ty\nso good\tz', ('"so far', 'a 12"', "so good")),
        ("a.md", "2*3*4 is *not* tf*idf", ("2*3*4 is not tf*idf",)),
        ("a.md", "---\nMonday: owls\n\n---\nfoxes", ("Monday: owls\n\nfoxes",)),
    ],
)
def test_text_that_resembles_syntax_is_kept(name, content, expected, write_file):
    assert core.read(write_file(name, content)).texts == expected


def test_totals_in_count_table_are_not_data():
    counts = core.read_counts("term,x,z,Total\ng,5,3,8\nt,1,3,4\nTotal,6,6,12").to_frame()
    assert counts.to_dict("index") == {"x": {"g": 5, "t": 1}, "z": {"g": 3, "t": 3}}
    assert "total" in core.read_counts("term,x,z\ng,5,3\nt,1,3\ntotal,6,1").terms


@pytest.mark.parametrize(
    "text",
    [
        "       Doc 1  Doc 2\ncar      27      4\nauto      3     33",
        "Table 2: Term counts\n     Doc 1  Doc 2\ncar  27  4\nauto  3  33",
        "term Doc 1 Doc 2\ncar 27 4\nauto 3 33",
        "Doc 1 Doc 2\ncar 27 4\n\nauto 3 33",
        "       car  auto\nDoc 1   27     3\nDoc 2    4    33",
    ],
)
def test_labels_of_a_printed_count_table_may_hold_spaces(text):
    counts = core.read_counts(text).to_frame()
    assert counts.loc[["Doc 1", "Doc 2"], ["car", "auto"]].to_numpy().tolist() == [[27, 3], [4, 33]]


@pytest.mark.parametrize(
    "text",
    [
        "w, pie, data, count(w)\ncherry, 442, 8, 450\ndigital, 5, 1683, 1688",
        "w, pie, data, all\ncherry, 442, 8, 450\ndigital, 5, 1683, 1688\nboth, 447, 1691, 2138",
        "w, pie, data, n\ncherry, 442, 8, 450\ndigital, 5, 1683, 1688\nm, 447, 1691, -",
    ],
)
def test_printed_margins_are_not_counts(text):
    assert core.read_counts(text).to_frame().to_numpy().tolist() == [[442, 8], [5, 1683]]


@pytest.mark.parametrize("corner", [0, 2])
def test_small_counts_that_add_up_by_chance_are_kept(corner):
    table = f"doc,cat,dog,fish\nA,1,0,1\nB,0,1,1\nC,1,1,{corner}"
    assert core.read_counts(table).to_frame().shape == (3, 3)


@pytest.mark.parametrize("title", ["total", "Unigram", "count"])
def test_row_of_unigram_counts_gives_the_denominators(title):
    counts = core.read_ngram_counts(f"i want\ni 5 827\nwant 2 0\n{title} 2533 927", 1446)
    model = core.NgramModel(counts, 2, core.MaximumLikelihood())
    assert model.probability("want", "i") == pytest.approx(827 / 2533)
