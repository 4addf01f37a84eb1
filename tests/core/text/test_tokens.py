import random
import re
import unicodedata

import pytest
from icu4py.breakers import WordBreaker

from tests.helpers import build_term_matrix, tokenize_texts
from wordlab import core
from wordlab.core.text.tokenizers import TOKENIZERS


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Don’t, don't", ["don't", ",", "don't"]),
        ("a 3.5 well-known I", ["a", "3.5", "well", "-", "known", "i"]),
        ("so... so…", ["so", "...", "so", "..."]),
        (unicodedata.normalize("NFD", "Café") + " café", ["café", "café"]),
        ("ﬁrst co\u00adop\u00a0x\u200by", ["first", "coop", "x", "y"]),
        ("İstanbul ΟΔΟΣ", ["istanbul", "οδος"]),
        ("😀 a\tb\r\nc", ["😀", "a", "b", "c"]),
        ("विद्यालय குடும்பம்", ["विद्यालय", "குடும்பம்"]),
        ("مدرسة كتاب مدرسة", ["مدرسة", "كتاب", "مدرسة"]),
        ("老师喜欢音乐。", ["老师", "喜欢", "音乐", "。"]),
        ("先生は音楽", ["先生", "は", "音楽"]),
        ("อ่านหนังสือ", ["อ่าน", "หนังสือ"]),
        ("see https://t.co/a?b=1, ok", ["see", "https://t.co/a?b=1", ",", "ok"]),
        ("(www.x.org/Owl_(bird)).", ["(", "www.x.org/owl_(bird)", ")", "."]),
        ("<Jo.Li@x.co.uk>.", ["<", "jo.li@x.co.uk", ">", "."]),
        ("R&D, C++ and C#; salt&oil", ["r&d", ",", "c++", "and", "c#", ";", "salt", "&", "oil"]),
        ("_very_ count_terms", ["_", "very", "_", "count_terms"]),
        ("cold.Heat node.js Ph.D", ["cold", ".", "heat", "node.js", "ph.d"]),
        ("a <unk> <s> b", ["a", "<unk>", "<", "s", ">", "b"]),
        ("", []),
        (" \n ", []),
    ],
)
def test_words(text, expected):
    assert tokenize_texts(text).document(0) == expected


def test_other_units_and_case():
    assert tokenize_texts("A <s> b.", unit="whitespace", lowercase=False).document(0) == [
        "A",
        "<s>",
        "b.",
    ]
    assert tokenize_texts("Ab  é\nc", unit="characters", sentences="lines").list_sentences() == [
        list("ab é"),
        ["c"],
    ]


def test_language_rules():
    french = tokenize_texts("L’école, une école, aujourd’hui", language="fr")
    counts = core.count_terms(french, stop_words=core.stop_words("fr")).to_frame().iloc[0]
    assert counts.to_dict() == {"aujourd'hui": 1, "école": 2}
    assert tokenize_texts("İŞ IŞIK", language="tr").document(0) == ["iş", "ışık"]


@pytest.mark.parametrize(
    ("text", "lengths"),
    [
        ("One two. Three!", [3, 2]),
        ("Mr. Li met Dr. J. Ray in the U.S. today. Good.", [15, 2]),
        ("A line that is\nwrapped ends here. Next one.", [8, 3]),
        ("A title\n\nThen text.", [2, 3]),
        ("no marks\nat all\nhere", [2, 2, 1]),
        ('He said "go." Then?! Yes', [6, 3, 1]),
        ("Well... maybe. So do I. No", [4, 4, 1]),
        ("你好。他说：“好。”走吧", [2, 7, 2]),
        ("एक दो। तीन", [3, 1]),
        ("كيف؟ نعم", [2, 1]),
        ("Ito et al. (2019) saw it, see p. 12 and Eq. 3. Good.", [19, 2]),
        ("“Late?” she asked. “Run!” cried Al. The end.", [7, 7, 3]),
        ("We left the U.S. They stayed in the U.S. Army.", [5, 8]),
        ("1. Mix it.\n2. Bake it.", [5, 5]),
        ("Go to x.org/a?b. Then stop.", [4, 3]),
        ("where is it\nis it open ?\ni want food\nthanks !\nshow me", [3, 4, 3, 2, 2]),
        ("The owl,\nThe fox,\nThe vole\nAll ran.", [11]),
        ("<s> Hi. Go! </s>\nOne. Two.\n<s> <s> a </s> <s> b </s>", [4, 2, 2, 1, 1]),
    ],
)
def test_sentences(text, lengths):
    assert [len(sentence) for sentence in tokenize_texts(text).list_sentences()] == lengths


def test_empty_documents_keep_their_index():
    tokens = tokenize_texts("", "a b", " ", "c", "")
    assert [tokens.document(row) for row in range(5)] == [[], ["a", "b"], [], ["c"], []]
    assert tokens.sizes()["sentences"].tolist() == [0, 1, 0, 1, 0]


@pytest.mark.parametrize("seed", range(10))
def test_chunked_segmentation_equals_whole_text_segmentation(seed):
    draw = random.Random(seed)
    bits = ["ab", "Cd", "é", "3", "'", ",", ". ", " ", "\n", "\n\n", "-", "学校", "\t", "("]
    texts = ["".join(draw.choices(bits, k=draw.randint(0, 80))) for _ in range(6)]
    tokens = tokenize_texts(*texts)
    for row, text in enumerate(texts):
        assert tokens.document(row) == [p.lower() for p in WordBreaker(text, "en") if p.strip()]


def test_parallel_tokenization_equals_serial(shakespeare):
    last = shakespeare.corpus.texts[-1]
    assert shakespeare.document(36) == [p.lower() for p in WordBreaker(last, "en") if p.strip()]


def test_every_language_of_the_declaration_has_words_of_a_sensible_length():
    corpus = core.sample("udhr")
    tokens = core.tokenize(corpus)
    for row, name in enumerate(corpus.names):
        words = tokens.document(row)
        assert not any(unicodedata.category(word[0]).startswith("M") for word in words), name
        assert 1.4 < sum(map(len, words)) / len(words) < 9, name
    assert tokens.sizes()["sentences"].between(40, 130).all()


def test_split_holds_out_a_seeded_fifth_of_whole_sentences():
    tokens = tokenize_texts(" ".join(f"Word{index} here." for index in range(50)))
    train, held_out = tokens.split()
    assert (train.sentence_count, held_out.sentence_count) == (40, 10)
    assert sorted(train.list_sentences() + held_out.list_sentences()) == sorted(
        tokens.list_sentences()
    )
    assert tokens.split()[1].list_sentences() == held_out.list_sentences()
    assert tokens.split(seed=1)[1].list_sentences() != held_out.list_sentences()


def test_split_by_documents():
    train, held_out = tokenize_texts("a b", "c", "d").split(documents=[1])
    assert (train.list_sentences(), held_out.list_sentences()) == ([["a", "b"], ["d"]], [["c"]])


@pytest.mark.parametrize(
    ("action", "message"),
    [
        (lambda: tokenize_texts("One sentence.").split(), "two sentences"),
        (lambda: tokenize_texts("a", unit="letters"), "unit must be"),
        (lambda: core.Corpus.from_texts({"name": "text"}), "texts must be a list"),
        (lambda: core.Corpus.from_texts(["x"] * 200_001), "200,000 documents"),
        (lambda: tokenize_texts("a " * 20_000_002), "20,000,000 tokens"),
        (lambda: tokenize_texts(("!" * 1000 + " ") * 20_001), "20,000,000 tokens"),
        (lambda: build_term_matrix(""), "no words"),
        (lambda: build_term_matrix("?! ..."), "only punctuation"),
        (lambda: core.sample("nothing"), "must be one of"),
    ],
)
def test_bad_input_names_its_cause(action, message):
    with pytest.raises(core.InputError, match=re.escape(message)):
        action()


@pytest.mark.parametrize(
    ("language", "text"),
    [
        ("de", "Am 3. Mai kam er z. B. mit ca. 9 Mann. Sie blieben."),
        ("fr", "Il a dit : « Viens. » Elle est venue en 52 av. Jésus."),
    ],
)
def test_sentences_follow_language_rules(language, text):
    assert tokenize_texts(text, language=language).sentence_count == 2


@pytest.mark.parametrize("unit", ["words", "whitespace"])
def test_marked_lines_give_textbook_probabilities(unit):
    text = "<s> I am Sam </s>\n<s> Sam I am </s>\r\n<s>I do not like green eggs and ham</s>"
    tokens = tokenize_texts(text, unit=unit)
    model = core.NgramModel(tokens, 2, core.MaximumLikelihood())
    assert model.probability("i", after="<s>") == pytest.approx(2 / 3)
    assert model.probability("</s>", after="sam") == pytest.approx(1 / 2)
    assert len(core.count_terms(tokens, punctuation=True).terms) == 10


@pytest.mark.parametrize("unit", ["words", "whitespace"])
def test_unk_is_the_unknown_word_and_not_a_term(unit):
    tokens = tokenize_texts("the <unk> rose", "the <unk> fell", unit=unit)
    model = core.NgramModel(tokens, 2, core.MaximumLikelihood())
    assert (model.probability("zebra", after="the"), model.dictionary_size) == (1, 5)
    assert list(core.count_terms(tokens, punctuation=True).terms) == ["fell", "rose", "the"]


@pytest.mark.parametrize("unit", ["words", "whitespace", "scikit-learn"])
@pytest.mark.parametrize("language", ["en", "fr"])
def test_plain_chunks_equal_the_general_rules(unit, language, monkeypatch):
    generator = random.Random(0)
    alphabet = [
        *"aZ09,.;:!?  \n-'_",
        "www",
        *map(chr, [*range(0xC0, 0x180, 5), *range(0x400, 0x460, 7)]),
    ]
    corpus = core.Corpus.from_texts(
        ["".join(generator.choices(alphabet, [20] * 17 + [1] * 53, k=20_000))]
    )
    actual = core.tokenize(corpus, unit, language=language).list_sentences()
    monkeypatch.setattr(TOKENIZERS[unit], "plain_pattern", "unused")
    assert actual == core.tokenize(corpus, unit, language=language).list_sentences()
