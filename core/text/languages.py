"""Language-specific data: elision, abbreviations and stemmers."""

from typing import NamedTuple

from ..errors import InputError


class Language(NamedTuple):
    name: str
    stop_list_name: str = ""  # of a short list in bm25s; stopwordsiso has only long lists
    elisions: str = ""  # a pattern for the clitics before an apostrophe, as in l'homme
    abbreviations: str = ""  # those that end no sentence, in addition to the English ones
    has_ordinal_period: bool = False  # "3." means "third"


LANGUAGES = {
    "en": Language("English", "EN_PLUS"),
    "ar": Language("Arabic"),
    "bn": Language("Bengali"),
    "zh": Language("Chinese", "CHINESE"),
    "da": Language("Danish", "DANISH", abbreviations="f.eks bl.a hr", has_ordinal_period=True),
    "nl": Language("Dutch", "DUTCH", abbreviations="dhr mevr bijv drs ir"),
    "fi": Language("Finnish", abbreviations="esim mm ns", has_ordinal_period=True),
    "fr": Language(
        "French",
        "FRENCH",
        elisions="[cdjlmnst]|(?:jus|lors|puis|quoi)?qu",
        abbreviations="av apr env ex mm mgr ste éd boul",
    ),
    "de": Language(
        "German",
        "GERMAN",
        abbreviations="z u d v bspw ggf evtl inkl sog vgl zzgl gem geb gest hr fr hl dipl ing mio "
        "mrd med lat engl franz ehem bzgl tel std min max mind incl tägl dt",
        has_ordinal_period=True,
    ),
    "el": Language("Greek"),
    "he": Language("Hebrew"),
    "hi": Language("Hindi"),
    "id": Language("Indonesian"),
    "it": Language(
        "Italian",
        "ITALIAN",
        elisions="[cdlmstv]|un|(?:a|da|de|ne|su|que)ll|quest",
        abbreviations="sig dott avv ing",
    ),
    "ja": Language("Japanese"),
    "ko": Language("Korean", "KOREAN"),
    "no": Language("Norwegian", "NORWEGIAN", abbreviations="f.eks bl.a", has_ordinal_period=True),
    "fa": Language("Persian"),
    "pl": Language("Polish", abbreviations="np tzw ul ok tj inż", has_ordinal_period=True),
    "pt": Language("Portuguese", "PORTUGUESE", abbreviations="dra profa av"),
    "ru": Language("Russian", "RUSSIAN", abbreviations="ул им проф см напр"),
    "es": Language("Spanish", "SPANISH", abbreviations="srta dra ud uds ej av"),
    "sv": Language("Swedish", "SWEDISH", abbreviations="t.ex bl.a"),
    "ta": Language("Tamil"),
    "th": Language("Thai"),
    "tr": Language("Turkish", "TURKISH", abbreviations="doç örn", has_ordinal_period=True),
    "uk": Language("Ukrainian", abbreviations="вул ім проф див напр"),
    "vi": Language("Vietnamese"),
}


def stem_words(words: list[str], language: str) -> list[str]:
    """Return the Snowball stem of each word."""
    import Stemmer

    name = LANGUAGES[language].name
    if name.lower() not in Stemmer.algorithms():
        raise InputError(f"There is no stemmer for {name}. Switch stemming off.")
    return list(Stemmer.Stemmer(name.lower(), 0).stemWords(words))


def lemmatize_words(words: list[str], language: str) -> list[str]:
    """Return simplemma's dictionary form of each word, which takes no account of context."""
    import simplemma

    try:
        return [simplemma.lemmatize(word, {"no": "nb"}.get(language, language)) for word in words]
    except ValueError as error:
        name = LANGUAGES[language].name
        raise InputError(f"There are no lemmas for {name}. Switch them off.") from error
