"""What we remember about one pull request. It is stored as JSON, so a new field needs a default."""

from dataclasses import dataclass, field
from typing import Literal

from pydantic import TypeAdapter

from patchexplainer.model.records import Finding, Suggestion

Writer = Literal["built-in", "chat"]
Subject = Literal["title", "body", "fill", "finding"]


@dataclass(frozen=True, slots=True)
class Advice:
    """The outcome of one run of the model."""

    basis: str  # a digest of what it was made from; see policy.basis
    suggestion: Suggestion | None = None  # None: the change is empty, or its paths are ignored
    insisted: bool = False  # asked for, so the description is offered even beside a good one
    shown: float | None = None  # when its text reached the review, by GitHub's clock


@dataclass(frozen=True, slots=True)
class Checked:
    """The outcome of one check of the author's own text."""

    basis: str  # see policy.text_basis
    findings: tuple[Finding, ...] = ()  # by the rules
    is_ignored: bool = False  # the change is empty, or its paths are ignored
    left_out: tuple[str, ...] = ()
    by_model: tuple[Finding, ...] | None = None  # None: it is yet to be asked
    is_audited: bool = False  # it was asked, and neither failed nor was held back by the cap


@dataclass(frozen=True, slots=True)
class Edit:
    """A title or body, before and after we wrote `text` into it."""

    before: str
    after: str
    text: str
    filled_at: str = ""  # the head, if nobody asked for it; see filling.py


@dataclass(frozen=True, slots=True)
class Application:
    """An `/explain apply`, or a body that we fill in, on its way to GitHub."""

    command: str  # empty if nobody asked
    comment: int
    edits: dict[str, Edit]  # by field: "title" or "body"
    basis: str  # of the pull request once it is edited


@dataclass(frozen=True, slots=True)
class Write:
    """An edit of ours that has yet to be checked against GitHub's history; see lost_edits.py."""

    field: str  # "title" or "body"
    before: str  # as we last read it
    after: str
    known: tuple[str, ...]  # the revisions that the history held beforehand
    time: float  # by GitHub's clock
    is_rescue: bool = False  # `after` is a person's text, which we were putting back


@dataclass(slots=True)
class Outcome:
    """What became of one writer's titles, descriptions, filled body or findings under one rule."""

    writer: Writer
    subject: Subject
    rule: str = ""  # a finding's
    kind: str = ""  # likewise
    taken: bool = False  # applied, or put right
    undone: bool = False


@dataclass(slots=True)
class State:
    off: bool = False
    asked: bool = False  # after one `/explain`, drafts and ignore rules no longer count
    insist: bool = False  # an `/explain` is yet to be answered
    advice: Advice | None = None
    review: int | None = None
    notice: str = ""  # why the last command was refused
    edits: dict[str, Edit] = field(default_factory=dict)  # what `/explain undo` takes back
    applying: Application | None = None
    was_filled: bool = False  # an empty body is filled once at most
    writes: list[Write] = field(default_factory=list)
    obeyed: dict[str, int] = field(default_factory=dict)  # the last comment id, by command
    reactions: dict[int, str] = field(default_factory=dict)  # yet to be posted, by comment id
    offered: bool = False
    offered_titles: list[str] = field(default_factory=list)
    title: str = ""  # the pull request's, when last seen
    wording: str = ""  # a digest of its title and body, when last seen
    status: str = "OPEN"
    checked: Checked | None = None
    concluded: str = ""  # a digest of the last check run that we wrote
    lacks_checks: bool = False  # the installation was not allowed to write it
    outcomes: list[Outcome] = field(default_factory=list)

    @property
    def our_title(self) -> str | None:
        """The pull request's title if we wrote it, whether it was applied or copied by hand."""
        return self.title if self.title in self.offered_titles else None


STATE = TypeAdapter(State)
