import pandas as pd
import pytest

from wordlab import core
from wordlab.core.text.corpus import select_label_column
from wordlab.core.text.periods import select_time_column

YEARS = core.Corpus.from_texts(["a", "b", "c"], metadata=pd.DataFrame({"year": [10, 9, 10]}))


def test_grouping_and_filtering():
    grouped = YEARS.grouped("year")
    assert (grouped.names, grouped.texts) == (("9", "10"), ("b", "a\n\nc"))
    assert grouped.metadata["year"].tolist() == [9, 10]
    assert YEARS.where("year", [10]).texts == ("a", "c")


def test_every_edit_changes_the_digest():
    variants = [
        YEARS,
        YEARS.remove_document(0),
        YEARS.edit_document(0, "x", "a"),
        YEARS.edit_document(0, "Document 1", "z"),
    ]
    variants += [core.Corpus.from_texts(texts) for texts in (["ab", "c"], ["a", "bc"])]
    assert len({corpus.digest for corpus in variants}) == len(variants)


def test_equal_parts_lose_and_split_no_word():
    words = [f"w{index:03}" for index in range(100)]
    parts = core.cut_into_parts(core.Corpus.from_texts([" ".join(words)]), 4)
    assert [word for text in parts.texts for word in text.split()] == words
    assert all(24 <= len(text.split()) <= 26 for text in parts.texts)


def test_cutting_at_plain_and_marked_headings(write_file):
    novel = "Preface words.\nChapter 1\nChapter 2\n\n"
    novel += "CHAPTER I. Rain\nIt fell.\n\nChapter Two\nPart of it."
    cut = core.cut_at_headings(core.Corpus.from_texts([novel]))
    assert cut.names == ("opening", "CHAPTER I. Rain", "Chapter Two")
    assert "".join(cut.texts) == novel
    notes = core.read(write_file("notes.md", "# Soil\n\nClay.\n\n## Water\n\nRain."))
    assert core.cut_at_headings(notes).names == ("Soil", "Water")
    with pytest.raises(core.InputError, match="No headings"):
        core.cut_at_headings(YEARS)


def test_pasted_documents_can_be_labelled():
    corpus = (
        core.Corpus.from_texts(["a", "b", "c"])
        .label_document(0, "by", "Ann")
        .label_document(2, "by", "Ann")
    )
    assert corpus.where("by", ["Ann"]).texts == ("a", "c")


@pytest.mark.parametrize("template", ["{}. {}", "Chapter {}. {}"])
def test_cut_at_headings_ignores_a_table_of_contents(template):
    titles = [template.format(*pair) for pair in [("I", "HALL"), ("II", "BATH"), ("III", "LYME")]]
    contents = "".join(f"{title}\n   in which things happen\n" for title in titles)
    body = "Words of the story. " * 10
    text = f"Contents\n{contents}\n{body}\n" + "".join(f"\n{title}\n\n{body}\n" for title in titles)
    chapters = core.cut_at_headings(core.Corpus.from_texts([text]))
    assert chapters.names == ("opening", *titles)
    assert "".join(chapters.texts) == text


def test_stanzas_and_plays_do_not_cut_a_chapter():
    body = "Owls hunt at night. " * 10
    titles = ["CHAPTER I.", "I.", "II.", "CHAPTER II.", "ACT I.", "CHAPTER III."]
    corpus = core.Corpus.from_texts(["".join(f"{title}\n\n{body}\n\n" for title in titles)])
    assert core.cut_at_headings(corpus).names == ("CHAPTER I.", "CHAPTER II.", "CHAPTER III.")


def test_numbered_contents_of_titled_chapters_are_skipped(write_file):
    titles = dict(
        zip(["I", "II", "III", "IV", "V"], ["Dusk", "Night", "Dawn", "Noon", "Rain"], strict=True)
    )
    text = "".join(f"{numeral}.\n\n{title} 12\n\n" for numeral, title in titles.items())
    text += "".join(f"# {title}\n\n{'Owls hunt at night. ' * 10}\n\n" for title in titles.values())
    assert core.cut_at_headings(core.read(write_file("a.md", text))).names == (
        "opening",
        *titles.values(),
    )


def test_short_articles_are_not_contents():
    bodies = ["Owls hunt at night. " * (1 if 2 < number < 9 else 10) for number in range(1, 15)]
    text = "".join(f"Article {number}\n{body}\n\n" for number, body in enumerate(bodies, 1))
    assert len(core.cut_at_headings(core.Corpus.from_texts([text]))) == 14


def test_wrapped_prose_and_code_comments_are_not_headings(write_file):
    body = (
        "We went back over everything that had been said about the rain in\nChapter 1. It fell.\n"
    )
    text = f"Chapter 1\n{body * 2}\nChapter 2\n{body * 2}"
    assert core.cut_at_headings(core.Corpus.from_texts([text])).names == ("Chapter 1", "Chapter 2")
    notes = write_file(
        "notes.md", "# Owls\nThey hunt.\n```\n# count them\nx = 1\n```\n# Foxes\nDig."
    )
    assert core.cut_at_headings(core.read(notes)).names == ("Owls", "Foxes")


def test_markers_match_in_any_letter_case():
    tokens = core.tokenize(core.Corpus.from_texts(["<S> I AM SAM </S>"]))
    assert tokens.list_sentences() == [["i", "am", "sam"]]


def test_untidy_survey_columns_give_tidy_groups():
    metadata = pd.DataFrame(
        {
            "Respondent": range(1001, 1009),
            "Anything else?": ["no", "Thanks!"] + [None] * 6,
            "Faculty": ["Law", "History", "history", "History", None, "Art", "Law", "Art"],
            "Submitted": ["2026-03-01", "2026-03-02"] * 2 + ["2026-03-03", "2026-03-04"] * 2,
        }
    )
    corpus = core.Corpus.from_texts(list("abcdefgh"), metadata=metadata)
    assert select_label_column(metadata) == "Faculty"
    assert select_time_column(metadata) == "Submitted"
    assert corpus.grouped("Faculty").names == ("Art", "History", "Law", "(none)")
    assert corpus.where("Faculty", ["history"]).texts == ("b", "c", "d")
    assert corpus.where(None, ["Document 2"]).texts == ("b",)


def test_placeholder_answer_is_one_stop_word():
    tokens = core.tokenize(core.Corpus.from_texts(["N/A", "n/a.", "vitamin n"]))
    assert tokens.document(1) == ["n/a", "."]
    assert core.count_terms(tokens, stop_words=core.stop_words()).totals.tolist() == [1, 1]


@pytest.mark.parametrize("label", ["1. ", "(a) ", "Doc 1: ", "- "])
def test_label_before_a_marked_sentence_is_ignored(label):
    corpus = core.Corpus.from_texts([f"{label}<s> I like tea </s>"])
    assert core.tokenize(corpus).document(0) == ["i", "like", "tea"]
