"""Ask the model for each past change's title, as if the change had just been opened."""

import hashlib
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from functools import cache
from importlib.metadata import version
from itertools import islice, tee

from patchexplainer.model.choice import DEFAULT_MODEL, SHIPPED_ADAPTER, ModelChoice
from patchexplainer.model.evaluation.ablation import Ablation
from patchexplainer.model.evaluation.baselines import first_commit, last_title
from patchexplainer.model.evaluation.cases import Case, kind_of, reworded
from patchexplainer.model.evaluation.predictions import Prediction, Predictions
from patchexplainer.model.prompt import PROMPT_VERSION
from patchexplainer.model.suggest import Suggester
from patchexplainer.model.writers.offered import offered_text

CHUNK = 32  # enough for a GPU's batch, and few enough contexts to hold in memory


@dataclass(frozen=True, slots=True)
class Setup:
    """All that decides a prediction, apart from the change."""

    choice: ModelChoice = field(default_factory=ModelChoice)
    ablation: Ablation = field(default_factory=Ablation)
    raw: bool = False  # the model's own titles, without the checks

    def digest(self) -> str:
        """Reads the adapter, because training again may leave new weights at the same path."""
        adapter = self.choice.adapter or SHIPPED_ADAPTER
        weights = [_digest(file.read_bytes()) for file in sorted(adapter.glob("adapter_*"))]
        choice = self.choice
        model: tuple[object, ...] = (choice.model, choice.endpoint, bool(choice.adapter), weights)
        chat = (self.choice.writer, self.choice.endpoint_window)
        # Folders of runs with the defaults keep their names, and so can be resumed.
        model += () if chat == ("auto", None) else chat
        release = (version("patchexplainer"), PROMPT_VERSION)
        return _digest(repr((release, model, self.ablation, self.raw)).encode())

    def phrases(self) -> tuple[str, ...]:
        """For the report, which may be shared: an endpoint's address stays out of it."""
        choice = self.choice
        model = choice.model or ("the model" if choice.endpoint else DEFAULT_MODEL)
        return (
            f"{model} at an endpoint" if choice.endpoint else model,
            *([f"adapter {choice.adapter.name}"] if choice.adapter else []),
            *([] if choice.writer == "auto" else [f"--writer {choice.writer}"]),
            "raw titles" if self.raw else "checked suggestions",
            *self.ablation.phrases(),
        )


class Writer:
    """A set-up with its model, which the preview and the replay load once between them."""

    def __init__(self, setup: Setup) -> None:
        self.setup, self.digest = setup, setup.digest()
        # A stand-in's titles would be credited to the endpoint that failed.
        self.suggester = Suggester(replace(setup.choice, fallback=False))


@dataclass(frozen=True, slots=True)
class _Answer:
    title: str
    title_source: str
    description: str


def replay_each(
    cases: Iterable[Case], writers: Sequence[Writer], saved: Sequence[Predictions]
) -> Iterator[tuple[Prediction, ...]]:
    """Every writer's prediction for each case, which is read and searched for only once."""
    copies = tee((replace(case, nearest=cache(case.nearest)) for case in cases), len(writers))
    return zip(*map(replay, copies, writers, saved), strict=True)


def replay(cases: Iterable[Case], writer: Writer, saved: Predictions) -> Iterator[Prediction]:
    """Yield a prediction for each case, in order, once it is saved. Saved ones are reused."""
    remaining = iter(cases)
    while chunk := list(islice(remaining, CHUNK)):
        earlier = [_reusable(case, saved) for case in chunk]
        missing = [case for case, row in zip(chunk, earlier, strict=True) if row is None]
        answers = _ask(writer.suggester, missing, writer.setup)
        for case, row in zip(chunk, earlier, strict=True):
            if row is None:
                row = _prediction(case, next(answers), case.nearest(), saved.setup)
            else:
                answer = _Answer(row.title, row.title_source, row.description)
                row = _prediction(case, answer, row.others["nngen"], saved.setup)
            saved.add(row)
            yield row


def _ask(suggester: Suggester, cases: Sequence[Case], setup: Setup) -> Iterator[_Answer]:
    contexts = [setup.ablation.apply(case.example.context) for case in cases]
    if setup.raw:
        for title in suggester.draft_many(contexts):
            yield _Answer(title, "model", "")
    else:
        for suggestion in suggester.suggest_many(contexts):
            yield _Answer(
                suggestion.title, suggestion.title_source, offered_text(suggestion.description)
            )


def _reusable(case: Case, saved: Predictions) -> Prediction | None:
    example = case.example
    row = saved.get((example.repository, example.commit, kind_of(example)))
    return row if row and row.input == _input(case) else None


def _prediction(case: Case, answer: _Answer, nearest: str, setup: str) -> Prediction:
    example = case.example
    others = {"nngen": nearest}
    if example.kind == "pull":
        others["first_commit"] = first_commit(example.context)
    others["last_title"] = last_title(example.context)
    return Prediction(
        repository=example.repository,
        commit=example.commit,
        kind=kind_of(example),
        reworded=reworded(example),
        title=answer.title,
        title_source=answer.title_source,
        description=answer.description,
        reference=example.title,
        reference_body=example.body,
        others={**others, **case.columns},
        setup=setup,
        input=_input(case),
    )


def _input(case: Case) -> str:
    return _digest(repr(case.example.context).encode())


def _digest(data: bytes) -> str:
    return hashlib.sha256(data).hexdigest()[:16]
