import pytest

from tests.helpers import PNG, build_zip
from wordlab.core import Corpus, InputError, read
from wordlab.core.files.archives import InputFile
from wordlab.core.files.pasting import read_pasted
from wordlab.core.options import BY_DOCUMENT
from wordlab.dashboard.state import limits, sessions
from wordlab.dashboard.state.cache import CACHE
from wordlab.dashboard.state.importing import add_pasted_text, import_files
from wordlab.dashboard.state.sessions import Session
from wordlab.dashboard.state.workspace import serialize_workspace


def create_session(text):
    session = Session()
    session.put_dataset("own", Corpus.from_texts([text]), "the paste")
    return session


def get_texts(session):
    return session.workspace.datasets["own"].texts


def upload_files(session, **files):
    inputs = [InputFile.from_bytes(name.replace("_", "."), data) for name, data in files.items()]
    import_files(session, inputs)


def change_settings(session, **changes):
    scope = session.select_scope("shakespeare")
    session.enter_scope(scope)
    session.update_settings(scope, changes)
    return session.enter_scope(scope)


def expire_session(session, monkeypatch):
    monkeypatch.setattr(sessions, "EXPIRY_SECONDS", 0)
    session.schedule_expiry()
    session.expiry_timer.join()


def test_storage_quota_refuses_an_upload_until_a_session_expires(monkeypatch):
    monkeypatch.setattr(limits, "MAX_SESSION_BYTES", 15_000)
    first, second = create_session("a" * 10_000), create_session("small")
    with pytest.raises(InputError, match="no room"):
        second.put_dataset("own", Corpus.from_texts(["b" * 10_000]), "")
    assert (get_texts(first), get_texts(second)) == (("a" * 10_000,), ("small",))
    expire_session(first, monkeypatch)
    assert create_session("b" * 10_000).workspace.sample == "own"


def test_expiry_evicts_text_and_private_results(monkeypatch):
    session = create_session("a secret")
    digest = session.workspace.datasets["own"].digest
    CACHE.get_or_compute(digest, "result", lambda: "kept", session.key)
    for key, users in (("typed", [session.key]), ("shared", [session.key, "another"])):
        for user in users:
            CACHE.get_or_compute("a sample", key, lambda: "kept", user)
    expire_session(session, monkeypatch)
    assert not Session().restore_session(session.key)
    assert session.workspace.datasets == {}
    assert CACHE.get_or_compute(digest, "result", lambda: "evicted") == "evicted"
    assert CACHE.get_or_compute("a sample", "typed", lambda: "evicted") == "evicted"
    assert CACHE.get_or_compute("a sample", "shared", lambda: "evicted") == "kept"


def test_reconnected_session_does_not_expire(monkeypatch):
    session = create_session("mine")
    session.cancel_expiry(lambda: monkeypatch.setattr(sessions, "EXPIRY_SECONDS", 60) or False)
    monkeypatch.setattr(sessions, "EXPIRY_SECONDS", 0.05)
    session.schedule_expiry()
    session.expiry_timer.join()
    session.expiry_timer.cancel()
    assert get_texts(session) == ("mine",)


def test_restore_needs_the_session_key():
    session, stranger, reloaded = create_session("mine"), Session(), Session()
    stranger.restore_session("a guess")
    reloaded.restore_session(session.key)
    assert stranger.workspace.datasets == {}
    assert get_texts(reloaded) == ("mine",)


def test_import_reports_bad_files_and_keeps_the_rest():
    session = create_session("there before")
    archive = build_zip({"good.txt": "fine words", "bad.pdf": "%PDF-1.4", "photo.png": PNG})
    upload_files(session, all_zip=archive, empty_txt=b"")
    assert get_texts(session) == ("there before", "fine words")
    skipped = " ".join(session.workspace.datasets["own"].skipped)
    assert all(name in skipped for name in ("photo.png", "bad.pdf", "empty.txt"))
    assert session.messages[-1][0] == "error"


def test_import_recognises_a_count_table():
    session = Session()
    upload_files(session, counts_csv=b"document,apple,pear\nfirst,3,0\nsecond,1,2\n")
    assert session.workspace.sample == "own-terms"


def test_import_does_not_add_a_file_twice():
    session = Session()
    for name in ("a_txt", "a_txt", "b_txt"):
        upload_files(session, **{name: b"owls hunt"})
    assert session.workspace.datasets["own"].names == ("a.txt", "b.txt")
    hints = [message for kind, message in session.messages if kind == "hint"]
    assert "already loaded" in hints[0]
    assert "same text as a.txt" in hints[1]


def test_import_is_one_undo_step():
    session, saved = create_session("mine"), serialize_workspace(create_session("theirs").workspace)
    upload_files(session, work_wordlab=saved, a_txt=b"more")
    assert get_texts(session) == ("theirs", "more")
    assert "in place of" in session.messages[0][1]
    session.undo_action()
    assert get_texts(session) == ("mine",)


def test_undo_and_redo_have_several_steps():
    session = create_session("first")
    session.put_dataset("own", Corpus.from_texts(["second"]), "the edit")
    session.put_dataset("own", None, "removing all")
    session.undo_action()
    session.undo_action()
    assert (session.workspace.sample, get_texts(session)) == ("own", ("first",))
    session.redo_action()
    assert get_texts(session) == ("second",)


def test_edit_keeps_grouping_and_drops_the_selection():
    session = Session()
    upload_files(session, a_csv=b"team,text\nred,owls\nblue,voles")
    change_settings(session, group="team", document=2)
    session.put_dataset("own", session.workspace.datasets["own"].remove_document(0), "the edit")
    assert session.workspace.changes["own"] == {"group": "team"}


def test_further_upload_keeps_the_search():
    session = create_session("owls")
    change_settings(session, queries="owl*")
    upload_files(session, b_txt=b"larks")
    assert change_settings(session).queries == "owl*"


def test_edit_keeps_a_filter_by_document_while_it_matches():
    session = Session()
    upload_files(session, a_txt=b"owls", b_txt=b"voles", c_txt=b"mice")
    change_settings(session, only_column=BY_DOCUMENT, only=("b.txt",))
    for expected in (("b.txt",), None):
        session.put_dataset("own", session.workspace.datasets["own"].remove_document(0), "the edit")
        assert session.workspace.changes["own"].get("only") == expected


def test_new_corpus_inherits_settings_but_not_the_selection():
    session = Session()
    change_settings(session, n=3, document=2)
    session.select_sample("federalist")
    settings = change_settings(session)
    assert (settings.n, settings.document) == (3, 0)


def test_each_corpus_keeps_its_settings():
    session = create_session("mine")
    change_settings(session, stem=True, query="owls", cut="parts")
    session.select_sample("lecture")
    assert not change_settings(session, tf="max").stem
    session.select_sample("own")
    settings = change_settings(session)
    assert (settings.stem, settings.query, settings.tf) == (True, "owls", "count")
    session.reset_settings(session.select_scope(""))
    assert session.workspace.changes["own"] == {"cut": "parts"}


def test_message_outlasts_a_rerun_but_not_a_change():
    session, error = Session(), ("error", "The link is damaged.")
    session.messages.append(error)
    assert [session.collect_messages("matrix") for _ in range(2)] == [[error], [error]]
    assert session.collect_messages("words") == []
    session.messages.append(error)
    assert session.collect_messages("words") == [error]
    session.select_sample("owls")
    assert session.collect_messages("words") == []


def test_pasted_query_becomes_the_search():
    session = Session()
    add_pasted_text(session, read_pasted("D1: red tea\nD2: pie\nQ: red pie"), "own", False)
    settings = change_settings(session)
    assert (get_texts(session), settings.queries, settings.query) == (
        ("red tea", "pie"),
        "red pie",
        "red pie",
    )


def test_later_export_is_added_without_the_loaded_rows():
    session, rows = Session(), ["id,comment", *(f"{n},answer {n}" for n in range(12))]
    upload_files(session, a_csv="\n".join(rows[:11]).encode())
    upload_files(session, b_csv="\n".join(rows).encode())
    assert get_texts(session) == tuple(f"answer {n}" for n in range(12))
    assert session.messages[-2:] == [
        ("hint", "Not added again: b.csv, 10 rows that a.csv already had."),
        ("done", "Added 2 documents to the 10 that you had."),
    ]


def test_typed_sentences_outlast_a_change_of_corpus():
    session = Session()
    session.select_sample("owls")
    session.type_text(session.select_scope(""), 0, "red wine")
    session.put_dataset("own", Corpus.from_texts(["other"]), "the paste")
    session.select_sample("owls")
    assert change_settings(session).texts[0] == "red wine"


def test_addition_never_removes_loaded_rows():
    data = "\n".join(["id,comment", *(f"{n},answer {n}" for n in range(12))]).encode()
    tables = [read(InputFile.from_bytes(name, data)) for name in ("a.csv", "b.csv")]
    session = Session()
    session.put_dataset("own", Corpus.joined(tables), "the upload")
    upload_files(session, c_txt=b"one more")
    assert len(get_texts(session)) == 25
