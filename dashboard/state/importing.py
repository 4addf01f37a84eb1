"""Importing files into a session, from the uploader and from the command line."""

from collections.abc import Sequence
from dataclasses import replace

from wordlab.core import Corpus, InputError, read
from wordlab.core.errors import MAX_TOKENS, check_byte_limit
from wordlab.core.files.archives import InputFile
from wordlab.core.files.count_tables import CountTable
from wordlab.core.files.overlaps import drop_repeated_rows
from wordlab.core.files.pasting import PastedText
from wordlab.core.files.reader import CountTableError, build_empty_error
from wordlab.core.formatting import format_count, format_list
from wordlab.core.parallel import ProgressCallback
from wordlab.core.pipeline import Pipeline
from wordlab.core.search.queries import quote_query
from wordlab.core.text.corpus import SourceFile

from .cache import OwnerCache
from .sessions import Session, UndoStep
from .settings import Settings
from .workspace import EXTENSION, OWN, deserialize_workspace


def import_files(
    session: Session,
    files: Sequence[InputFile],
    slot: str = OWN,
    progress: ProgressCallback | None = None,
) -> None:
    """Add the readable `files` to `slot` as one undo step, and report each of the others."""
    initial, steps = session.workspace, session.undo_steps
    errors: list[InputError] = []
    documents = [file for file in files if file.extension != EXTENSION]
    for file in files:
        try:
            if file.extension == EXTENSION:
                _open_saved_file(session, file)
        except InputError as error:
            errors.append(error)
    try:
        corpus = read(*documents, on_error=errors.append, progress=progress)
        if len(corpus):
            add_documents(session, corpus, slot)
        elif len(documents) == 1 and errors and isinstance(errors[-1], CountTableError):
            errors.pop()
            table = CountTable.from_file(documents[0])
            session.put_dataset(f"own-{table.kind}", table, "the upload")
            session.messages.append(("done", f"{documents[0]} was read as a table of counts."))
        elif documents and not errors:
            errors.append(build_empty_error(documents, corpus.skipped))
    except InputError as error:
        errors.append(error)
    if session.workspace is not initial:
        session.undo_steps = [*steps, UndoStep(initial, "the upload")][-len(session.undo_steps) :]
    if errors:
        session.messages.append(("error", "\n".join(map(str, errors))))
        session.file_errors += map(str, errors)


def _open_saved_file(session: Session, file: InputFile) -> None:
    check_byte_limit(file.size)
    saved, current = deserialize_workspace(str(file), file.load_bytes()), session.workspace
    merged = replace(
        saved, datasets=current.datasets | saved.datasets, changes=current.changes | saved.changes
    )
    session.commit_workspace(merged, "the upload")
    suffix = " in place of what you had" if saved.datasets.keys() & current.datasets.keys() else ""
    session.messages.append(("done", f"Opened {file}{suffix}."))


def add_pasted_text(
    session: Session, pasted: PastedText, slot: str, replace_existing: bool
) -> None:
    corpus, tests = pasted
    if tests and slot != OWN:  # all of a held-out text is for testing
        corpus, tests = Corpus.joined([corpus, Corpus.from_texts(tests)]), []
    add_documents(session, corpus, slot, replace_existing)
    if tests:
        changes = {"query": tests[0], "queries": tests[0], "sentence": "\n".join(tests)}
        session.workspace = session.workspace.update_settings(slot, Settings(), changes)
        message = (
            "Kept apart as the query or test text: "
            f"{format_list(list(map(quote_query, tests)), 10)}. It is filled in under Similarity "
            "→ Neighbours, Search → Ranking, N-grams → Sentence and Classify."
        )
        session.messages.append(("hint", message))


def add_documents(
    session: Session, corpus: Corpus, slot: str = OWN, replace_existing: bool = False
) -> None:
    """Append `corpus` to the documents in `slot`. The held-out slot is always replaced."""
    existing = None if replace_existing or slot != OWN else session.workspace.datasets.get(slot)
    combined, added_count = corpus, len(corpus)
    if isinstance(existing, Corpus):
        joined = Corpus.joined([existing, _drop_repeated_files(session, existing, corpus)])
        combined = drop_repeated_rows(joined, len(existing))
        if notices := combined.skipped[len(joined.skipped) :]:
            session.messages.append(("hint", f"Not added again: {'; '.join(notices)}."))
        combined = replace(combined, skipped=tuple(dict.fromkeys(combined.skipped)))
        added_count = len(combined) - len(existing)
    if added_count:
        if sum(map(len, combined.texts)) > MAX_TOKENS:  # tokenising checks the limit, and is cached
            Pipeline(
                combined, Settings(), OwnerCache(combined.digest, session.key)
            ).tokens.compute_value()
        count = format_count(added_count, "document")
        action, message = f"adding {count}", f"{'Added' if slot == OWN else 'Holding out'} {count}"
        if isinstance(existing, Corpus):
            message += f" to the {len(existing):,} that you had"
        if replace_existing and slot == OWN and OWN in session.workspace.datasets:
            action, message = "the replacement", f"{message} in place of what you had"
        session.put_dataset(slot, combined, action)
        session.messages.append(("done", f"{message}."))


def _drop_repeated_files(session: Session, existing: Corpus, corpus: Corpus) -> Corpus:
    """Drop the files that are already loaded, and report those that repeat a name or a text."""
    names_by_content: dict[object, set[str]] = {}
    for source, texts in _group_texts(existing).items():
        for content in filter(None, (texts, source.data)):
            names_by_content.setdefault(content, set()).add(source.name)
    loaded_names = {source.name for source in existing.source_files}
    repeated, notices = set(), []
    for source, texts in _group_texts(corpus).items():
        names = names_by_content.get(texts, set()) | names_by_content.get(source.data, set())
        if source.name in names:
            repeated.add(source)
            notices.append(f"{source.name} is already loaded, so it was not added again.")
        elif names:
            notices.append(f"{source.name} has the same text as {min(names)}.")
        elif source.name in loaded_names:
            notices.append(f"Another version of {source.name} was already loaded.")
    if not notices:
        return corpus
    session.messages.append(("hint", "\n".join(notices)))
    rows = [row for row, source in enumerate(corpus.sources) if source not in repeated]
    return replace(corpus.select(rows), is_edited=True)


def _group_texts(corpus: Corpus) -> dict[SourceFile, tuple[str, ...]]:
    texts: dict[SourceFile | None, list[str]] = {source: [] for source in corpus.sources}
    for source, text in zip(corpus.sources, corpus.texts, strict=True):
        texts[source].append(text)
    return {source: tuple(group) for source, group in texts.items() if source}
