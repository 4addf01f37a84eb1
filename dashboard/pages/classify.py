"""/classify: predictions with their evidence, naive Bayes in full, and cross-validation."""

from contextlib import suppress
from dataclasses import replace

import pandas as pd

from wordlab.core import InputError
from wordlab.core.classification.classifier import MAX_CLASSES, Classifier
from wordlab.core.classification.evaluation import CrossValidationResult
from wordlab.core.classification.methods import DEFAULT_METHOD, NGRAM_METHOD
from wordlab.core.classification.naive_bayes import NaiveBayes
from wordlab.core.explain import classification
from wordlab.core.formatting import format_count, format_list, format_number, format_percent
from wordlab.core.search.neighbours import append_metadata, describe_documents
from wordlab.core.text.corpus import NO_LABEL

from .. import controls
from ..classifiers import (
    define_product,
    explain_bayes,
    get_alpha,
    get_document_labels,
    get_text,
    list_predicted_rows,
    list_thresholds,
    record_bayes,
    record_classifier,
)
from ..figures import html, svg
from ..panel import (
    Block,
    Columns,
    Control,
    Derivation,
    Download,
    Markup,
    Menu,
    Page,
    Panel,
    Row,
    Table,
    Text,
    View,
)
from ..reader import build_reader_menu
from ..selection import get_label_column, list_labels
from ..state.settings import METHOD_LABELS, Changes, PagePipeline


def _get_method(pipeline: PagePipeline) -> str:
    return pipeline.options.class_method or DEFAULT_METHOD


def _describe_training(pipeline: PagePipeline) -> Text:
    classifier = record_classifier(pipeline).value
    sentence = (
        f"Trained on the column “{get_label_column(pipeline)}”: {format_list(classifier.classes)}."
    )
    if classifier.rare_labels:
        sentence += (
            f" Not trained on, with one document only: {format_list(classifier.rare_labels)}."
        )
    has_variants = len(set(map(str.casefold, classifier.classes))) < len(classifier.classes)
    sentence += " Labels that differ in letter case are different classes." if has_variants else ""
    return Text(sentence, "hint" if classifier.rare_labels or has_variants else "aside")


def build_predictions_panel(pipeline: PagePipeline) -> Panel:
    """The predictions for all unlabelled documents, beside the evidence for the selected text."""
    if not pipeline.has_text:
        return build_bayes_panel(pipeline)
    classifier = record_classifier(pipeline)
    text = get_text(pipeline)
    method = _get_method(pipeline)
    rows = list_predicted_rows(pipeline)[0]
    selected = (
        classifier.pipe(Classifier.judge_text, text)
        if isinstance(text, str)
        else classifier.pipe(Classifier.judge, [text])
    )
    result = classifier.pipe(Classifier.judge, rows) if rows else selected
    index = rows.index(text) if text in rows else None
    row = selected.value[:1] if index is None else result.value[index : index + 1]
    first, second, evidence = classifier.pipe(Classifier.compute_evidence, text, method).value
    strongest = classification.select_strongest(evidence, 6)
    prediction = classification.arrange_predictions(row, method).iloc[0]
    blocks: list[Block] = [
        Text(
            f"By {METHOD_LABELS[method]}, “{prediction.name}” goes to “{prediction.iloc[0]}”. The "
            f"strongest terms, in {evidence.name}:"
        ),
        Markup(
            "evidence",
            [svg.render_bars(strongest, "The strongest evidence", legend=(first, second))],
        ),
    ]
    if method == DEFAULT_METHOD:
        priors = record_bayes(pipeline)[0].value.priors[[first, second]]
        blocks.append(Text(classification.describe_prior_odds(priors)))
    if rows and index is None:
        blocks.append(
            Table("selected-verdict", classification.arrange_predictions(row, method).T, 5)
        )

    def select_row(index: int) -> Changes:
        return {"document": rows[index] + 1, "query": ""} if rows else {}

    labels = get_document_labels(pipeline).iloc[rows].tolist()
    table = result.pipe(classification.arrange_predictions, method)
    summary = table.pipe(_summarize_predictions, labels).value if rows else ""
    return Panel(
        result,
        Table(
            "verdicts",
            table.value,
            5,
            index,
            select_row,
            corpus=pipeline.corpus.value if rows else None,
        ),
        summary + (" The numbers are each class's perplexity." if method == NGRAM_METHOD else ""),
        table=Columns([blocks]),
        widths=(3, 2),
        details=[]
        if isinstance(text, str)
        else build_reader_menu(pipeline, text, list(strongest.index[:6])),
        notes=[_describe_training(pipeline)],
    )


def _summarize_predictions(table: pd.DataFrame, labels: list[str]) -> str:
    """Count two methods' predictions, for each of `labels` if they are few, or else for all."""

    def describe_group(label: str, group: pd.DataFrame) -> str:
        clauses = [
            f"{method} gives "
            + format_list(
                [f"{count:,} to “{name}”" for name, count in column.value_counts().items()],
                MAX_CLASSES,
            )
            for method, column in group.iloc[:, :2].items()
        ]
        return f"Of {format_count(len(group), f'{label} document'.strip())}, {'; '.join(clauses)}."

    names = ["unlabelled" if label == NO_LABEL else f"“{label}”" for label in labels]
    groups = table.groupby(pd.Index(names), sort=False) if len(set(names)) <= 2 else [("", table)]
    return " ".join(describe_group(str(name), group) for name, group in groups)


def _describe_exclusion(pipeline: PagePipeline) -> str:
    if not pipeline.has_text or isinstance(text := get_text(pipeline), str):
        return ""
    return f"“{pipeline.document_names[text]}” is left out of training. "


def build_bayes_panel(pipeline: PagePipeline) -> Panel:
    (model, query, _), explanation = record_bayes(pipeline), explain_bayes(pipeline)
    table, typed = explanation.tabulate_likelihoods(), pipeline.options.term
    term = typed if typed in table.index else next(iter(table.index), "")
    words = html.render_evidence(explanation.tokens, explanation.terms, explanation.evidence, term)
    choice = (
        ", chosen by cross-validation" if pipeline.has_text and get_alpha(pipeline) is None else ""
    )
    priors = format_list(
        [f"{name} {format_number(value, 3)}" for name, value in model.value.priors.items()]
    )
    note = (
        f"{_describe_exclusion(pipeline)}Priors: {priors}. α = "
        f"{format_number(model.value.alpha)}{choice}. {explanation.describe_unknown_words()}"
    )
    left: list[Block] = [
        Markup("coloured-words", [words], lambda term: {"term": term}),
        Text(explanation.describe_prediction(), "summary"),
        Derivation(explanation.format_derivation(term)),
    ]
    row = table.index.tolist().index(term) if term else None
    has_rare_labels = pipeline.has_text and record_classifier(pipeline).value.rare_labels
    omission = [_describe_training(pipeline)] if has_rare_labels else []
    likelihoods = Table("likelihoods", table, 4, row, lambda row: {"term": table.index[row]}, 30)
    return Panel(
        [model.get_attribute("priors"), model.pipe(NaiveBayes.compute_log_joint, query)],
        Columns([left, [likelihoods, Text(note), *omission]], (3, 2)),
        downloads=[
            Download.from_frame(
                "all-likelihoods", lambda: model.value.likelihoods, "Every likelihood as CSV"
            )
        ],
        quantity=define_product(pipeline, explanation.log_joint.index[0]),
    )


def build_accuracy_panel(pipeline: PagePipeline) -> Panel:
    settings, method = pipeline.options, _get_method(pipeline)
    call = record_classifier(pipeline).pipe(Classifier.cross_validate).assign_to("validation")
    validation = call.compute_value(pipeline.progress)
    result = call.pipe(CrossValidationResult.compare_methods)
    scores = result.compute_value(pipeline.progress)
    confusion = call.pipe(CrossValidationResult.confusion, method)
    labels, predictions = confusion.value.index.tolist(), confusion.value.columns.tolist()
    row = labels.index(settings.true_class) if settings.true_class in labels else 0
    column = (
        predictions.index(settings.predicted_class)
        if settings.predicted_class in predictions
        else row
    )

    def select_cell(cell: str) -> Changes:
        row, column = map(int, cell.split(","))
        return {"true_class": labels[row], "predicted_class": predictions[column]}

    names = validation.list_documents(labels[row], predictions[column], method)
    keys = list(METHOD_LABELS)
    left: list[Block] = [
        Table(
            "methods", scores, 3, keys.index(method), lambda index: {"class_method": keys[index]}
        ),
        Markup(
            "confusion",
            [html.render_shaded_table(confusion.value, "Confusion matrix", (row, column))],
            select_cell,
        ),
        Text(
            f"Rows are true classes, and columns are predictions by {METHOD_LABELS[method]}. "
            "Precision, recall and F1 above are means over the classes."
        ),
    ]
    documents = pipeline.corpus.pipe(describe_documents, names).value
    numbers = pipeline.corpus.value.find_rows(names)
    index = numbers.index(settings.document - 1) if settings.document - 1 in numbers else 0
    right: list[Block] = [
        Derivation(
            classification.format_class_derivation(confusion.value, labels[row]), f"“{labels[row]}”"
        ),
        Text(
            f"{format_count(len(names), f'“{labels[row]}” document')} predicted as "
            f"“{predictions[column]}”",
            "heading",
        ),
    ]
    if names:
        right.append(
            Table(
                "cell-documents",
                documents,
                4,
                index,
                lambda i: {"document": numbers[i] + 1},
                20,
                pipeline.corpus.value,
            )
        )
    best = scores["accuracy"].idxmax()
    return Panel(
        [result, confusion],
        Columns([left, right]),
        f"In {validation.folds} folds of "
        f"{format_count(len(validation.labels), 'labelled document')}, {best} is right most "
        f"often: {format_percent(scores['accuracy'].max())}. Always guessing the largest class "
        f"gets {format_percent(validation.baseline)}.",
        details=[
            _describe_training(pipeline),
            *(build_reader_menu(pipeline, numbers[index], []) if names else []),
        ],
        downloads=[
            Download.from_frame("confusion", confusion.value.copy, "Confusion matrix as CSV"),
            Download.from_frame(
                "predictions",
                lambda: append_metadata(validation.predictions, pipeline.corpus.value),
                "Every prediction as CSV",
            ),
        ],
    )


def _build_controls(pipeline: PagePipeline) -> list[Block]:
    def build_classes_menu() -> list[Block]:
        labels = {label: label for label in list_labels(pipeline)}
        unknown = Control("unknown", 380, label="Labels to predict, not train on", choices=labels)
        thresholds, selected = list_thresholds(pipeline)
        choices = {
            value: f"two: below {value}, and from it on" if value else "one for each label"
            for value in thresholds
        }
        blocks: list[Block] = (
            [Control("class_threshold", 380, selected, choices=choices)] if len(choices) > 1 else []
        )
        return blocks if selected else [*blocks, unknown]

    def build_model_menu() -> list[Block]:
        effects = {"class_method": _get_method(pipeline)}  # so that a link keeps the method
        note = Text(
            "For the lowest perplexity, each class's add-α n-gram model is mixed with one of all "
            "classes together. Set the weight to 0, and watch the largest class win."
        )
        return [
            note,
            *(
                Control(name, side_effects=effects)
                for name in ("class_n", "class_alpha", "pooling")
            ),
        ]

    if not (pipeline.has_text and get_label_column(pipeline)):
        return []
    picker = controls.build_label_picker(pipeline, "Label column")
    choices = {column: f"by {column}" for column in picker.get_choices()}
    effects = {"class_threshold": ""}
    return [
        replace(picker, width=160, choices=choices, side_effects=effects, hides_label=True),
        Menu("Classes", "classes", build_classes_menu),
        *controls.build_terms_menu(pipeline, excluded=("min_df", "max_df")),
        Menu("N-gram method", "class-model", build_model_menu),
    ]


def _build_text_controls(pipeline: PagePipeline) -> list[Block]:
    row: list[Block] = [Control("query"), Control("bayes_alpha", 150)]
    if not pipeline.has_text:
        row.append(Control("priors", 220))
    elif pipeline.options.view != "bayes":
        row.append(Control("class_method", 200, _get_method(pipeline), choices=METHOD_LABELS))
    with suppress(InputError):  # the panel reports it
        label, index = "A document, left out of training", list_predicted_rows(pipeline)[1]
        label = "A document, in place of your text" if pipeline.options.query.strip() else label
        row.insert(
            0,
            controls.build_document_picker(
                pipeline, index, label=label, width=250, side_effects={"query": ""}
            ),
        )
    fields = Menu("Text", "class-text", lambda: row) if pipeline.options.projector else Row(row)
    return [*_build_controls(pipeline), fields]


PAGE = Page(
    "classify",
    "Classify",
    "Whose text is this?",
    [
        View("verdicts", "Predictions", build_predictions_panel, _build_text_controls),
        View("bayes", "Naive Bayes", build_bayes_panel, _build_text_controls),
        View("accuracy", "Evaluation", build_accuracy_panel, _build_controls),
    ],
    {"accuracy": build_accuracy_panel, "bayes": build_bayes_panel},
    default_sample="federalist",
)
