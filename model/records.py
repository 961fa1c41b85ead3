"""The plain data that flows along the one path: Snapshot, then Context, then Suggestion."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Literal

Status = Literal["added", "deleted", "modified", "renamed", "copied"]
Content = Literal["text", "binary", "submodule", "unread"]
Role = Literal["source", "config", "changelog", "docs", "test", "generated", "vendored", "lock"]
TitleSource = Literal["author", "words", "diff", "facts"]
FactKind = Literal[
    "file_added",
    "file_deleted",
    "file_renamed",
    "file_copied",
    "added",
    "removed",
    "renamed",
    "moved",
    "signature",
    "test_added",
    "test_removed",
    "dependency",
    "comments_only",
    "docs_only",
    "whitespace_only",
    "revert",
]
EditKind = Literal[
    "file",
    "definition",
    "test",
    "parameter",
    "guard",
    "condition",
    "call",
    "argument",
    "value",
    "entry",
    "statement",
    "replacement",
    "setting",
    "dependency",
    "schema",
    "section",
    "text",
    "comment",
    "upkeep",
    "other",
]
FindingKind = Literal["unsupported", "untold", "style", "template"]
TitlePart = Literal["title", "type", "scope", "subject"]
TitleTest = Literal[
    "present", "one_of", "case", "ending", "pattern", "ticket", "shortest", "longest"
]
Action = Literal["added", "removed", "changed", "renamed", "moved"]
Span = tuple[int, int]  # a first and a last line, counted from 1


@dataclass(frozen=True, slots=True)
class Hunk:
    """A run of diff lines. Each starts with a space, `+` or `-`, and has no line ending."""

    old_start: int
    new_start: int
    heading: str
    lines: tuple[str, ...]
    within: tuple[str, ...] = ()  # after analysis: for each line, the function that holds it


@dataclass(frozen=True, slots=True)
class FileChange:
    """One changed file. `before` and `after` are its whole text, where that was read."""

    path: str
    status: Status
    old_path: str | None = None  # set for a rename or a copy
    hunks: tuple[Hunk, ...] = ()
    content: Content = "text"  # "unread": too large, or its blob is missing
    before: str | None = None
    after: str | None = None


MAX_SIZED_COMMITS = 50  # of one change, not counting merges
MAX_LISTED_COMMITS = 10  # whose files are read; on GitHub each costs a request
MAX_COMMIT_FILES = 299  # GitHub cuts its list at 300
_MAX_COMMIT_LINES = 20_000  # past this GitHub no longer counts each file's lines


@dataclass(frozen=True, slots=True)
class CommitFile:
    """What one commit did to one file. A Snapshot has `lines`, and a Context `kept` instead."""

    path: str
    added: int = 0
    removed: int = 0
    lines: tuple[str, ...] = ()  # each starts with `+` or `-`; none if there are too many
    kept: int | None = None  # how many of those the final diff still has


@dataclass(frozen=True, slots=True)
class Commit:
    """One of the change's own commits. Its size is read only where there are several to weigh."""

    subject: str
    body: str = ""
    merge: bool = False
    added: int | None = None  # lines; None where the size is unknown
    removed: int | None = None
    files: tuple[CommitFile, ...] = ()  # none where they were not read
    lost: tuple[str, ...] = ()  # names in its message whose edit a later commit took back
    undoes: tuple[str, ...] = ()  # names in the author's words whose earlier edit it takes back


def worth_sizing(commits: Sequence[Commit]) -> list[int]:
    """The places of the commits whose size a source should read."""
    places = [place for place, commit in enumerate(commits) if not commit.merge]
    return places if 2 <= len(places) <= MAX_SIZED_COMMITS else []


def worth_listing(commits: Sequence[Commit]) -> list[int]:
    """The places of the sized commits whose files a source should read: the first and largest."""
    sizes = [(commit.added or 0) + (commit.removed or 0) for commit in commits]
    places = [place for place, size in enumerate(sizes) if 0 < size <= _MAX_COMMIT_LINES]
    largest = sorted(places[1:], key=lambda place: -sizes[place])
    return sorted([*places[:1], *largest][:MAX_LISTED_COMMITS])


@dataclass(frozen=True, slots=True)
class Issue:
    """An issue of the same repository that the change is linked to."""

    number: int
    title: str
    body: str = ""


@dataclass(frozen=True, slots=True)
class Words:
    """All that the author wrote about the change, outside the diff."""

    commits: tuple[Commit, ...] = ()  # oldest first
    title: str = ""
    body: str = ""
    branch: str = ""
    issue: Issue | None = None
    # The branches it goes from and to, where known. Unlike `branch`, either may be the default.
    head: str = field(default="", compare=False)
    base: str = field(default="", compare=False)


@dataclass(frozen=True, slots=True)
class PastChange:
    """A change that was merged earlier, under its pull request's title where it had one."""

    title: str
    author: str
    body: str = ""


@dataclass(frozen=True, slots=True)
class Past:
    """Candidate history from before the change. Every list is newest first."""

    by_author: tuple[PastChange, ...] = ()
    by_path: tuple[tuple[PastChange, ...], ...] = ()  # a list for each of needs.history_paths
    recent: tuple[PastChange, ...] = ()


@dataclass(frozen=True, slots=True)
class BaseFile:
    """A file of the base that the change need not touch."""

    path: str
    text: str


@dataclass(frozen=True, slots=True, weakref_slot=True)
class Snapshot:
    """A change as read from git, GitHub or a diff file, before any analysis."""

    files: tuple[FileChange, ...]
    words: Words = Words()
    past: Past = Past()
    template: str = ""  # the pull request template
    attributes: str = ""  # the root .gitattributes at the base
    left_out: tuple[str, ...] = ()  # phrases that say what could not be read
    range: str = field(default="", compare=False)  # which change this is, for the user
    lint_settings: tuple[BaseFile, ...] = ()  # those that may state rules for titles
    is_committed: bool = field(default=True, compare=False)  # False for a work tree's edits
    lacks_files: bool = False  # the change may have more than `files` lists


@dataclass(frozen=True, slots=True)
class Fact:
    """Something that the parser found to be true of the change."""

    kind: FactKind
    path: str = ""
    name: str = ""  # the definition, test or package, by its new name; for a revert, the title
    what: str = ""  # "function", "method", "class", "constant", "action" and so on
    owner: str = ""  # the enclosing class or type; a dependency's section of its manifest
    old: str = ""  # the earlier name, path, signature or version
    new: str = ""  # the new signature or version
    public: bool = False  # a definition that callers can reach; a direct dependency


@dataclass(frozen=True, slots=True)
class Edit:
    """One thing that a change does. docs/edits.md says what each kind puts in each field."""

    kind: EditKind
    action: Action
    path: str
    name: str = ""  # what is edited, by its new name; a setting by its full path
    what: str = ""  # its noun, such as "method", "column" or "Terraform variable"
    owner: str = ""  # the definition, table, job or section that holds it
    old: str = ""  # its earlier form, as the file spells it, on one line
    new: str = ""
    condition: str = ""  # under which it applies, as the file spells it
    note: str = ""  # the first sentence of the comment or description that the file gives it
    public: bool = False  # users or callers can reach it
    breaking: bool = False  # users or callers have to change something
    old_lines: tuple[Span, ...] = ()  # the lines that this edit accounts for in full
    new_lines: tuple[Span, ...] = ()
    size: int = 0  # how many changed lines those are; no line counts twice
    weight: float = 0.0  # its chance of being the main change


@dataclass(frozen=True, slots=True)
class Line:
    """An unchanged statement of the old file."""

    number: int
    text: str


@dataclass(frozen=True, slots=True)
class FileContext:
    """A changed file after analysis. Each hunk's heading names its enclosing definition."""

    path: str
    status: Status
    role: Role
    old_path: str | None = None
    content: Content = "text"
    hunks: tuple[Hunk, ...] = ()
    scopes: tuple[str, ...] = ()  # names of the definitions that enclose changed lines
    related: tuple[Line, ...] = ()  # in source order
    added: int = 0
    removed: int = 0


@dataclass(frozen=True, slots=True)
class PathHistory:
    """How the titles of earlier changes to one file or folder began."""

    path: str
    prefixes: tuple[str, ...]  # newest first; empty for a title that had none


@dataclass(frozen=True, slots=True)
class History:
    """Chosen titles of earlier changes. The last of each list is the newest or most relevant."""

    author: tuple[str, ...] = ()
    files: tuple[str, ...] = ()
    recent: tuple[str, ...] = ()  # the whole repository's, for its house style
    descriptions: tuple[str, ...] = ()  # a few merged descriptions, likewise
    paths: tuple[PathHistory, ...] = ()  # for the most important changed paths


@dataclass(frozen=True, slots=True)
class TitleRule:
    """One demand that a repository states for titles, such as that the type is one of a list."""

    source: str  # the file that states it
    part: TitlePart
    test: TitleTest
    values: tuple[str, ...] = ()
    patterns: tuple[str, ...] = ()  # other people's: run them only through text/patterns.py
    limit: int = 0
    never: bool = False  # the part has to fail the test


@dataclass(frozen=True, slots=True)
class Context:
    """Everything that a suggestion may draw on, with secrets redacted."""

    files: tuple[FileContext, ...]  # most important first
    facts: tuple[Fact, ...] = ()
    words: Words = Words()
    history: History = History()
    template: str = ""
    left_out: tuple[str, ...] = ()
    edits: tuple[Edit, ...] = ()  # the main one first
    title_rules: tuple[TitleRule, ...] = ()
    lacks_files: bool = False


@dataclass(frozen=True, slots=True)
class Preferences:
    """What a repository's options ask of a suggestion, and of the author's own text."""

    convention: str | None = None  # the title's form, in place of the one that history shows
    instructions: str = ""  # for a chat model
    language: str = ""  # likewise; by default, that of the repository's titles
    # When a description would be shown, and so is worth a chat model's time.
    describe: Literal["always", "if_lacking", "never"] = "always"
    longest_title: int | None = None
    ticket_pattern: str = ""
    required_sections: tuple[str, ...] = ()
    disabled: tuple[str, ...] = ()  # rules and kinds of finding, by name


@dataclass(frozen=True, slots=True)
class Lines:
    """A range of changed lines."""

    path: str
    first: int
    last: int
    old: bool = False  # numbered as in the old file, because they are removed


@dataclass(frozen=True, slots=True)
class Dropped:
    """A model's sentence that was not used."""

    sentence: str
    reason: str


@dataclass(frozen=True, slots=True)
class Finding:
    """Something amiss with the author's own title or body. Its texts are not yet made safe."""

    kind: FindingKind
    quote: str  # the author's words; empty where the fault is that something is missing
    reason: str  # a sentence that says what the diff, or the repository's rule, shows
    rule: str = ""  # its name in the docs and the options
    correction: str = ""  # text to put in the quote's place, or to add
    overtaken_by: str = ""  # the subject of the commit that made the quote untrue
    lines: tuple[Lines, ...] = ()


@dataclass(frozen=True, slots=True)
class Description:
    """A suggested description, as Markdown that is safe to post."""

    text: str
    improves: bool = True  # False when the author's own body already does the job
    lacks_reason: bool = False  # the author gave no reason, so the comment asks for one
    based_on: tuple[str, ...] = ()
    source: Literal["parser", "model"] = "parser"
    rests_on: tuple[tuple[Lines, ...], ...] = ()  # for each line of a model's text


@dataclass(frozen=True, slots=True)
class Suggestion:
    """The result for one change. The title is plain text."""

    title: str
    title_source: TitleSource
    description: Description
    based_on: tuple[str, ...] = ()
    left_out: tuple[str, ...] = ()
    dropped: tuple[Dropped, ...] = ()
    chat_model: str = field(default="", compare=False)  # its name, if one was asked
    title_by_chat: bool = field(default=False, compare=False)  # a trusted one wrote the title
