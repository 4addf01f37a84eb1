"""Examples from a lesson, or in a link's fragment, which a browser does not send to the server."""

import base64
import json
import zlib
from dataclasses import asdict, dataclass, replace

from wordlab.core import Corpus, InputError
from wordlab.core.files.corpus_json import MALFORMED_ERRORS
from wordlab.core.files.samples import Dataset, load_samples

from .sessions import LAUNCH_CONFIG, Scope, Session
from .settings import Changes, Settings, build_preset, parse_setting
from .urls import select_private_settings
from .workspace import OWN, SLOT_TITLES, deserialize_datasets, serialize_datasets

MAX_EXAMPLE_LENGTH = 2000  # characters of the user's own text
MAX_DECODED_BYTES = 100_000


@dataclass(frozen=True)
class Example:
    """The settings of one scope, and the user's datasets that its view depends on."""

    scope: Scope
    changes: Changes
    datasets: dict[str, Dataset]

    @property
    def length(self) -> int:
        """The number of characters of the user's own text."""
        private = select_private_settings(
            self.scope.sample or self.scope.name, self.changes
        ).values()
        texts = [
            item for value in private for item in (value if isinstance(value, tuple) else [value])
        ]
        for data in self.datasets.values():
            texts += (
                [*data.texts, *data.metadata.to_numpy().ravel()]
                if isinstance(data, Corpus)
                else [data.text]
            )
        return sum(len(str(text)) for text in texts)

    def encode(self) -> str:
        """The names of files, and the rows that are no documents, are left out."""
        datasets = {
            slot: Corpus.from_texts(data.texts, data.names, data.metadata)
            if isinstance(data, Corpus)
            else data
            for slot, data in self.datasets.items()
        }
        content = json.dumps([self.scope.name, self.changes, serialize_datasets(datasets)])
        return base64.urlsafe_b64encode(zlib.compress(content.encode(), 9)).decode().rstrip("=")


def open_example(session: Session, encoded: str) -> None:
    """Adopt the result of `Example.encode`, as one undo step."""
    try:
        data = zlib.decompressobj().decompress(
            base64.urlsafe_b64decode(f"{encoded}=="), MAX_DECODED_BYTES
        )
        scope, values, content = json.loads(data)
        changes: Changes = {name: parse_setting(name, value) for name, value in values.items()}
        datasets, workspace = deserialize_datasets(content), session.workspace
        has_dataset = scope in datasets or scope in LAUNCH_CONFIG.workspace.datasets
        is_corpus = scope in load_samples() or (scope in SLOT_TITLES and has_dataset)
    except (zlib.error, *MALFORMED_ERRORS) as error:
        raise InputError("The example in this link is damaged. Was the link cut short?") from error
    if datasets.keys() & workspace.datasets.keys() or workspace.has_typed_texts(scope):
        session.messages.append(
            ("hint", "The link's example replaced your text. Undo is on the Documents page.")
        )
    workspace = replace(
        workspace,
        sample=scope if is_corpus else workspace.sample,
        datasets=workspace.datasets | datasets,
        changes=workspace.changes | {scope: changes},
    )
    session.commit_workspace(workspace, "opening the link")


def can_open_scope(session: Session, scope: Scope) -> bool:
    """A step's documents may replace another step's, but never the user's text."""
    if scope.sample:
        return not session.workspace.has_typed_texts(scope.sample)
    documents = session.workspace.datasets.get(OWN)
    return not documents or documents.digest == session.example_digest


def open_scope(session: Session, scope: Scope, settings: Settings) -> None:
    """Select the dataset of a lesson's `scope` for every page, with `settings`."""
    name = scope.sample or OWN
    if not scope.sample:
        session.put_dataset(OWN, scope.dataset, "opening the lesson's example")
        session.example_digest = scope.dataset.digest
    workspace = replace(session.workspace, sample=name)
    session.workspace = workspace.update_settings(name, build_preset(name), asdict(settings))
