"""Settings to and from a query string."""

import re
from functools import cache
from typing import get_args

from wordlab.core import Corpus, InputError
from wordlab.core.files.samples import load_samples
from wordlab.core.lm.dictionary import MARKERS
from wordlab.core.options import BY_DOCUMENT
from wordlab.core.search.trends import ALONG_TEXT

from .settings import SPECS, TYPES, Changes, imply_settings, parse_setting

type Query = dict[str, list[str]]


def build_query(sample: str, changes: Changes, text_source: str = "") -> Query:
    """Return the query for `changes`, without those that hold the user's own text.

    Text is public only if it occurs in the sample `text_source`, which defaults to `sample`.
    """
    query = {"sample": [sample]} if sample else {}
    private = select_private_settings(text_source or sample, changes)
    for name, value in changes.items():
        if name not in private:
            items = value if isinstance(value, tuple) else (value,)
            texts = [str(item).lower() if isinstance(item, bool) else str(item) for item in items]
            query[name] = texts or [""]
    return query


def select_private_settings(sample: str, changes: Changes) -> Changes:
    """Return the `changes` that hold text which does not occur in `sample`."""
    return {
        name: value
        for name, value in changes.items()
        if name != "view"
        and not SPECS[name].choices
        and any(
            isinstance(item, str) and not _occurs_in_sample(item, sample)
            for item in (value if isinstance(value, tuple) else (value,))
        )
    }


def parse_query(query: Query) -> tuple[Changes, list[str]]:
    """Return the valid settings of `query`, and an error message for each of the others."""
    changes, errors = {}, []
    for name, texts in query.items():
        if name != "sample":
            try:
                changes[name] = parse_setting(
                    name, texts if get_args(TYPES.get(name)) else texts[-1]
                )
            except InputError as error:
                errors.append(f"Part of this link was ignored. {error}")
    return imply_settings(changes), errors


def _occurs_in_sample(text: str, sample: str) -> bool:
    for marker in (*MARKERS, ALONG_TEXT, BY_DOCUMENT):
        text = text.replace(marker, "")
    parts = list(filter(None, map(str.strip, re.split(r"[*?|,]", text.lower()))))
    return not parts or (
        sample in load_samples() and all(part in _join_sample_text(sample) for part in parts)
    )


@cache
def _join_sample_text(sample: str) -> str:
    dataset = load_samples()[sample].dataset
    if not isinstance(dataset, Corpus):
        return dataset.text.lower()
    return (
        " ".join([dataset.metadata.to_csv(), *dataset.names, *dataset.texts])
        .replace("\n", " ")
        .lower()
    )
