"""Tables and tokens as HTML."""

import re
from collections.abc import Iterable, Sequence
from functools import cache, partial
from itertools import islice, pairwise
from string.templatelib import Template

import numpy as np
import pandas as pd

from wordlab.core.explain.links import LinkedToken
from wordlab.core.explain.sentences import ScoredText
from wordlab.core.formatting import format_number, truncate_text
from wordlab.core.lm.copied_spans import CopiedSpan
from wordlab.core.lm.dictionary import END
from wordlab.core.lm.generation import GeneratedText
from wordlab.core.search.passages import Passage

from .markup import (
    RIGHT_TO_LEFT,
    Html,
    isolate_runs,
    isolate_text,
    render,
    render_label,
    select_class,
)

COMPACT_COLUMN_COUNTS, MAX_COMPACT_ROWS = (11, 26), 8  # such a table fits with upright titles
MAX_SENTENCE_TOKENS = 80
MAX_SCORED_TOKENS = 150


def _detect_direction(words: Iterable[str]) -> str:
    return "rtl" if any(map(RIGHT_TO_LEFT.match, islice(words, 3))) else "ltr"


def _render_name(name: object) -> Template:
    """A long name is clipped before its final number, which may be all that tells it apart."""
    if match := re.fullmatch(r"(.{16,})( \d+)", str(name)):
        return t"<div class='wl-name'>{isolate_text(match[1])}{match[2]}</div>"
    return t"{isolate_text(name)}"


def _describe_rest(count: int) -> str:
    return f" … and {count:,} more" if count > 0 else ""


def render_shaded_table(
    frame: pd.DataFrame,
    label: str,
    selected_cell: tuple[int, int] | None = None,
    header_rows: pd.DataFrame | None = None,
    total_column_count: int = 0,
    digits: int = 3,
) -> Html:
    """Cells are shaded by value and picked as "row,column". The last columns may be totals."""
    values = frame.to_numpy(float)
    shaded_count = values.shape[1] - total_column_count
    shades = np.sqrt(np.abs(values) / (np.abs(values[:, :shaded_count]).max(initial=0) or 1))

    lengths = [1 if header_rows is None else 5] * values.shape[1]  # of each column's longest text

    format_value = cache(partial(format_number, digits=digits))

    def render_cell(row: int, column: int, value: float, shade: float) -> str:
        """Only numbers are interpolated, so this hot path needs no escaping."""
        text = format_value(value)
        lengths[column] = max(lengths[column], len(text))
        if column >= shaded_count:
            return f"<td class='aside'>{text}</td>"
        style = f"style='--shade:{shade:.2f}'" if value else "data-zero"
        selection = " class='selected'" if (row, column) == selected_cell else ""
        return f"<td data-pick='{row},{column}' {style}{selection}>{text}</td>"

    head = [_render_header(frame)]
    for name, *cells in header_rows.itertuples(name=None) if header_rows is not None else ():
        row_cells = [t"<td>{format_number(value, digits)}</td>" for value in cells]
        head.append(t"<tr class='aside'><th scope='row'>{render_label(name)}</th>{row_cells}</tr>")
    body = []
    for row, name in enumerate(frame.index):
        pairs = enumerate(zip(values[row].tolist(), shades[row].tolist(), strict=True))
        markup = Html("".join(render_cell(row, column, *pair) for column, pair in pairs))
        body.append(t"<tr><th scope='row' title='{name}'>{isolate_text(name)}</th>{markup}</tr>")
    is_compact = (
        COMPACT_COLUMN_COUNTS[0] <= shaded_count <= COMPACT_COLUMN_COUNTS[1]
        and len(frame) <= MAX_COMPACT_ROWS
    )
    table = _render_table("shaded compact" if is_compact else "shaded", label, head, body)
    width = 7 + sum(max(0.55 * length + 0.4, 2.25) for length in lengths)  # in em
    return render(t"<div class='wl-sized' style='--ems:{width:.0f}'>{table}</div>")


def render_plain_table(
    frame: pd.DataFrame,
    label: str,
    selected_row: int | None = None,
    digits: int = 4,
    keys: Sequence[int] = (),
) -> Html:
    """If `selected_row` is not None, each row is picked by its key, or else its index."""

    def render_cell(value: object) -> Template:
        if isinstance(value, float | int | np.number):
            return t"<td>{format_number(float(value), digits)}</td>"
        is_missing = value is None or value is pd.NA
        return t"<td class='text'>{'' if is_missing else isolate_text(value)}</td>"

    body = []
    for row, (name, *values) in enumerate(frame.itertuples(name=None)):
        pick = t"" if selected_row is None else t" data-pick='{keys[row] if keys else row}'"
        cells = [t"<th scope='row'>{_render_name(name)}</th>", *map(render_cell, values)]
        body.append(t"<tr{pick} class='{select_class(row == selected_row)}'>{cells}</tr>")
    return _render_table("plain", label, [_render_header(frame)], body)


def render_preview_table(rows: pd.DataFrame, text_column: str | None) -> Html:
    """The first rows of a file under their full titles. A column is picked by its index."""

    def render_row(tag: str, cells: Iterable[str], max_length: int) -> Template:
        items = [
            t"<{tag} data-pick='{index}' class='{select_class(title == text_column)}'>"
            t"{isolate_text(truncate_text(cell, max_length))}</{tag}>"
            for index, (title, cell) in enumerate(zip(rows.columns, cells, strict=True))
        ]
        return t"<tr>{items}</tr>"

    body = [render_row("td", row, 70) for row in rows.itertuples(index=False)]
    head = [render_row("th", rows.columns, 300)]
    return _render_table("preview", "The first rows of the file", head, body)


def _render_header(frame: pd.DataFrame) -> Template:
    titles = [
        t"<th scope='col' class='{'text' if dtype.kind == 'O' else ''}'>{isolate_text(title)}</th>"
        for title, dtype in frame.dtypes.items()
    ]
    return t"<tr><td class='corner'>{isolate_text(frame.index.name or '')}</td>{titles}</tr>"


def _render_table(kind: str, label: str, head: list[Template], body: list[Template]) -> Html:
    return render(
        t"<div class='wl-scroll' tabindex='0' role='group' aria-label='{label}'>"
        t"<table class='wl-table {kind}'><thead>{head}</thead><tbody>{body}</tbody></table></div>"
    )


def render_concordance(lines: pd.DataFrame, selected_row: int | None = None) -> Html:
    """If `selected_row` is not None, each line is picked by its index."""
    body = []
    for row, (name, _, left, match, right) in enumerate(lines.itertuples(False, None)):
        pick = t"" if selected_row is None else t" data-pick='{row}'"
        body.append(
            t"<tr{pick} class='{select_class(row == selected_row)}'><th scope='row' "
            t"title='{name}'>{_render_name(name)}</th><td "
            t"class='before'><div><span>{left}</span></div></td><td "
            t"class='after'><mark>{match}</mark>{right}</td></tr>"
        )
    table = _render_table("concordance", "Matches in their contexts", [], body)
    return render(t"<div dir='{_detect_direction(lines['match'])}'>{table}</div>")


def render_passage(passage: Passage, selected_position: int) -> Html:
    """Mark each match. The one at `selected_position`, or else the first, is scrolled into view."""
    text, offset, parts = passage.text, 0, []
    positions = [position for *_, position in passage.marks]
    selected = selected_position if selected_position in positions else next(iter(positions), -1)
    for start, end, position in passage.marks:
        kind = select_class(position == selected)
        parts.append(t"{text[offset:start]}<mark class='{kind}'>{text[start:end]}</mark>")
        offset = end
    return render(
        t"<div class='wl-scroll wl-reader' dir='auto' tabindex='0' role='group' aria-label='The "
        t"document'>{parts}{text[offset:]}</div>"
    )


def render_sentences(sentences: Sequence[Sequence[str]]) -> Html:
    items = [
        t"<li dir='{_detect_direction(tokens)}'>"
        t"{[_render_token(token) for token in tokens[:MAX_SENTENCE_TOKENS]]}"
        t"{_describe_rest(len(tokens) - MAX_SENTENCE_TOKENS)}</li>"
        for tokens in sentences
    ]
    return render(
        t"<ol class='wl-sentences wl-scroll' tabindex='0' aria-label='Sentences'>{items}</ol>"
    )


def _render_token(token: str, kind: str = "") -> Template:
    return t"<span class='wl-token {kind}'>{isolate_text(token)}</span>"


def render_scored_tokens(scored: ScoredText, selected_row: int) -> Html:
    """Each token above its probability, shaded by its surprisal and picked by its row."""
    items = []
    rows = scored.tokens.head(MAX_SCORED_TOKENS).itertuples()
    for row, token, read_as, _, probability, bits, _ in rows:
        text = [isolate_text(token), " → <unk>" if read_as == "<unk>" != token else ""]
        if np.isnan(bits):
            items.append(t"<span class='wl-token given'>{text}<small>given</small></span>")
        else:
            items.append(
                t"<span class='wl-token scored {select_class(row == selected_row)}' "
                t"data-pick='{row}' style='--shade:{min(bits / 16, 1):.2f}' "
                t"title='{format_number(bits, 3)} "
                t"bits'>{text}<small>{format_number(probability, 3)}</small></span>"
            )
    direction = _detect_direction(scored.predicted["token"])
    rest = _describe_rest(len(scored.tokens) - MAX_SCORED_TOKENS)
    return render(t"<div class='wl-tokens' dir='{direction}'>{items}{rest}</div>")


def render_sample(sample: GeneratedText, spans: Sequence[CopiedSpan], heading: str) -> Html:
    """A generated text with its sentence ends and copied spans marked, and the sources below."""
    ends = {index for index, token in enumerate(sample.tokens, 1) if token.id == END}
    bounds = sorted({0, len(sample.tokens), *ends, *(i for span in spans for i in span[:2])})
    sources = {index: span.document for span in spans for index in range(*span[:2])}
    parts = []
    for start, end in pairwise(bounds):
        text = sample.format_prefix(end)[len(sample.format_prefix(start)) :]
        parts.append(
            t"<mark title='{sources[start]}'>{text}</mark>" if start in sources else t"{text}"
        )
        if end in ends:
            parts.append(t" <bdi class='end' dir='ltr'>{sample.tokens[end - 1].text}</bdi>")
    names = "; ".join(dict.fromkeys(sources.values()))
    footer = isolate_runs(f"Copied from {names}" if names else "Nothing copied")
    return render(
        t"<section class='wl-sample'><h2>{heading}</h2><p dir='auto'>{parts}</p>"
        t"<footer>{footer}</footer></section>"
    )


def render_sample_prefix(sample: GeneratedText, index: int) -> Html:
    """The tokens up to `index`, with that token and its context highlighted."""
    texts = [token.text for token in sample.tokens]
    context_start = index - len(sample.tokens[index].context)
    items = [_render_token(texts[i], "context" if i >= context_start else "") for i in range(index)]
    items.append(_render_token(texts[index], "sampled"))
    return render(t"<div class='wl-tokens' dir='{_detect_direction(texts)}'>{items}</div>")


def render_subwords(words: Sequence[Sequence[str]], merged: str = "", kind: str = "") -> Html:
    """The subwords of each word, with every `merged` one highlighted."""
    items = [
        t"<span class='wl-word'>"
        t"{[_render_token(part, 'merged' if part == merged else '') for part in word]}</span>"
        for word in words
    ]
    direction = _detect_direction(word[0] for word in words)
    return render(t"<div class='wl-tokens {kind}' dir='{direction}'>{items}</div>")


def render_evidence(
    tokens: Sequence[str], terms: Sequence[str], bits: pd.Series, selected: str
) -> Html:
    """Each token shaded by the `bits` of its term, and picked as that term."""
    values = bits.reindex(list(terms[:MAX_SCORED_TOKENS])).clip(-8, 8)
    scale = values.abs().max() or 1
    items = [
        _render_token(token, "given")
        if np.isnan(value)
        else t"<span class='wl-token {'for' if value > 0 else 'against'} "
        t"{select_class(term == selected)}' data-pick='{term}' "
        t"style='--shade:{abs(value) / scale:.2f}' title='{format_number(bits[term], 3)} bits'>"
        t"{isolate_text(token)}</span>"
        for token, term, value in zip(tokens, terms, values, strict=False)
    ]
    return render(
        t"<div class='wl-tokens wl-scroll' tabindex='0' dir='{_detect_direction(tokens)}'>{items}"
        t"{_describe_rest(len(tokens) - MAX_SCORED_TOKENS)}</div>"
    )


def render_linked_tokens(tokens: Sequence[LinkedToken]) -> Html:
    """Tokens that `links.js` connects with the rows and columns of tables."""
    items = [
        t"<span class='wl-token' data-term='{term}' data-row='{row}' data-span='{span}'>"
        t"{isolate_text(text)}</span>"
        for text, term, row, span in tokens
    ]
    direction = _detect_direction(token.text for token in tokens)
    return render(t"<div class='wl-linked' dir='{direction}'>{items}</div>")


def render_linked_documents(
    names: Sequence[str], documents: Sequence[Sequence[LinkedToken]]
) -> Html:
    rows = [
        t"<dt>{isolate_text(name)}</dt><dd>{render_linked_tokens(tokens)}</dd>"
        for name, tokens in zip(names, documents, strict=True)
    ]
    return render(t"<dl class='wl-documents'>{rows}</dl>")
