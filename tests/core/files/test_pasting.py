"""Exercises, pasted as they are printed."""

import pytest

from wordlab import core
from wordlab.core.files.pasting import read_pasted

NUMBERED = ("Document 1", "Document 2")


def test_pasted_text_by_line_and_by_paragraph():
    text = "one\ntwo\r\n\r\nthree\n"
    assert read_pasted(text).corpus.texts == ("one", "two", "three")
    assert read_pasted(text, "paragraph").corpus.texts == ("one\ntwo", "three")


@pytest.mark.parametrize(
    ("text", "names"),
    [
        ("D1: new york\nDoc 2 = post", ("D1", "Doc 2")),
        ("D1\tnew york\nDocument 2\tpost", ("D1", "Document 2")),
        ("d1 new york\nDoc 2 post", ("d1", "Doc 2")),
        ("(D1) new york\nText 2 - post", ("D1", "Text 2")),
        ("D1. new york\nD2  :  post", ("D1", "D2")),
        ("D1: “new york”\nD2: “post”", ("D1", "D2")),
        ("(a) new york\n(b) post", NUMBERED),
        ("1. new york\n2) post", NUMBERED),
        ("1\tnew york\n2\tpost", NUMBERED),
    ],
)
def test_printed_names_are_not_text(text, names):
    corpus = read_pasted(text).corpus
    assert (corpus.names, corpus.texts) == (names, ("new york", "post"))


@pytest.mark.parametrize(
    "text",
    [
        "3. Mai\n9. Juni",
        "D1: a road\nnote: b",
        "Document 1 is short\nDocument 2 is long",
        "Q: Why?\nA: No idea",
        "Owls\nTest results: good",
        "Q1 sales rose\nQ2 sales fell",
        "Text 1.5 is new\nText 2.5 is old",
        "\tindented\n\tlines",
        "\tIt was dark.\tRain fell.\nShe left.\tNobody saw.",
    ],
)
def test_ordinary_first_words_stay_text(text):
    corpus = read_pasted(text).corpus
    assert (corpus.names, list(corpus.texts)) == (NUMBERED, list(map(str.strip, text.split("\n"))))


@pytest.mark.parametrize(
    "template",
    ["{2}: {1}", "{0}. {2}: {1}", "{0}\t{1}\t{2}", "D{0}\t{2}\t{1}", "{2}\t{1}", "{0}. {1} ({2})"],
)
def test_printed_classes_are_labels(template):
    texts, labels = (
        ("win cash now", "cheap cash prize", "the meeting is now"),
        ["spam", "spam", "ham"],
    )
    lines = map(template.format, range(1, 4), texts, labels, strict=True)
    corpus = read_pasted("\n".join(lines)).corpus
    assert corpus.texts == texts
    assert labels in corpus.metadata.to_dict("list").values()


def test_header_of_a_pasted_table_is_no_document():
    corpus = read_pasted("Doc\tText\tClass\n1\twin cash\tspam\n2\tsee you\tham").corpus
    assert (corpus.texts, corpus.metadata["Class"].tolist()) == (
        ("win cash", "see you"),
        ["spam", "ham"],
    )


@pytest.mark.parametrize(
    "prefixes", [("spam", "ham", "ham"), ("a)", "b)", "c)"), ("Alice", "Bob", "Carol")]
)
def test_first_row_of_a_table_without_header_is_a_document(prefixes):
    texts = ("I loved it", "Too slow for me", "Fine overall")
    lines = map("{}\t{}".format, prefixes, texts, strict=True)
    assert read_pasted("\n".join(lines)).corpus.texts == texts


def test_names_and_a_query_go_with_a_table():
    corpus, query = read_pasted("D1: win cash\tspam\nD2\tsee you soon\tham\nQuery\tcash")
    assert (corpus.names, corpus.texts, query) == (
        ("D1", "D2"),
        ("win cash", "see you soon"),
        ["cash"],
    )


def test_further_paste_continues_numbers_and_labels():
    existing = read_pasted("spam: a\nham: b\nham: c").corpus
    corpus = read_pasted("spam: d", existing=existing).corpus
    assert (corpus.names, corpus.texts, list(corpus.metadata["label"])) == (
        ("Document 4",),
        ("d",),
        ["spam"],
    )


def test_table_of_counts_is_not_taken_for_text():
    with pytest.raises(core.InputError, match="A table of counts"):
        read_pasted("term\tD1\tD2\nowl\t3\t1\nfox\t4\t0")


@pytest.mark.parametrize(
    "tests", ["Test: you tea\nTest sentence 2: I tea", "Test set:\nyou tea\nI tea"]
)
def test_headings_and_test_sentences_are_not_training_data(tests):
    corpus, test_texts = read_pasted(f"Training corpus:\n1. I like tea\n2. you like it\n{tests}")
    assert (corpus.texts, test_texts) == (("I like tea", "you like it"), ["you tea", "I tea"])


def test_question_mark_is_no_class():
    corpus = read_pasted("win\tspam\nwin it\tspam\nhi\tham\nhi you\tham\nit\t?\nyou\t?").corpus
    classifier = core.classify(core.tokenize(corpus), "column 2")
    assert (classifier.classes, classifier.list_unlabelled_rows()) == (["ham", "spam"], [4, 5])


@pytest.mark.parametrize(
    "text",
    [
        "d1  red wine\nd2  pie\nq  red pie",
        "Query - red pie\nD1 - red wine\nD2 - pie",
        'D1: "red wine"\nQuery:\n"red pie"\nD2: "pie"',
    ],
)
def test_query_is_found_among_named_documents(text):
    corpus, test_texts = read_pasted(text)
    assert (corpus.texts, test_texts) == (("red wine", "pie"), ["red pie"])


@pytest.mark.parametrize(
    ("text", "per"),
    [
        ("Ann\n\nQ: How?\nA: Slow.\n\nQ: Again?\nA: No.", "paragraph"),
        ("fix: a typo\ntest: the reader\nfix: a crash", "line"),
    ],
)
def test_speaker_or_class_is_no_test_text(text, per):
    corpus, test_texts = read_pasted(text, per)
    assert (len(corpus), test_texts) == (3, [])


def test_ragged_table_is_named_by_its_title_column():
    corpus = read_pasted(
        "title\tabstract\tnote\nOwls\tThey hunt at night\tx\nFoxes\tThey dig dens"
    ).corpus
    assert (corpus.names, corpus.texts) == (
        ("Owls", "Foxes"),
        ("They hunt at night", "They dig dens"),
    )


def test_query_is_no_document():
    corpus, query = read_pasted("D1: red tea\nD2: green pie\nQuery: red pie")
    assert (corpus.names, query) == (("D1", "D2"), ["red pie"])


@pytest.mark.parametrize(
    "text",
    [
        "play 6\nplays 3\nstay 4",
        "Word\tFrequency\np l a y </w>\t6\np l a y s </w>\t3\ns t a y </w>\t4",
        "6  p l a y _\n3  p l a y s _\n4  s t a y _",
        "play: 6, plays: 3, stay: 4",
        '("play", 6), ("plays", 3), ("stay", 4)',
        "word,count\nplay_,6\nplays_,3\nstay_,4",
    ],
)
def test_word_list_is_read_in_any_layout(text):
    assert core.read_counts(text).to_frame().sum().to_dict() == {"play": 6, "plays": 3, "stay": 4}


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        (
            "word,count\nstudents',2\nstudents,5\nclass_,4",
            {"students'": 2, "students": 5, "class_": 4},
        ),
        ("'tis 4\nclass_ 3\nclass 2", {"'tis": 4, "class_": 3, "class": 2}),
        ("the 1500\nof 900", {"the": 1500, "of": 900}),
        ("Exercise 3\nhistory 1,200\nart 2", {"history": 1200, "art": 2}),
    ],
)
def test_word_list_keeps_its_words_whole(text, expected):
    assert core.read_counts(text).to_frame().sum().to_dict() == expected


def test_year_above_one_column_is_its_title():
    assert core.read_counts("term, 2020\nowl, 3\nfox, 4").names == ("2020",)
