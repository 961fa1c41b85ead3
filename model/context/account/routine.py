"""Subjects that tell of work on the pull request, not of the change: review rounds and merges.

Such a subject names nothing but the routine. "Address review comments" is one, while "Add product
reviews" and "Merge user settings into the profile" name something else as well.
"""

import re
from collections.abc import Collection
from posixpath import basename

from patchexplainer.model.records import Context


def _forms(words: str) -> frozenset[str]:
    """Each word with its regular endings. The impossible ones do no harm."""
    roots = {root for word in words.split() for root in (word, word.removesuffix("e"))}
    endings = ("", "s", "es", "ed", "ing")
    return frozenset(root + ending for root in roots for ending in endings)


_REMARKS = _forms(
    "review reviewer feedback comment suggestion nit nitpick finding remark recommendation"
)
_OF_A_REVIEW = _REMARKS - _forms("comment finding remark") | _forms(
    "pr mr cr cl copilot coderabbit coderabbitai codex gemini claude maintainer request suggest"
)
_ANSWERS = _forms("address apply incorporate respond resolve accept") | {"applied", "applies"}
_FILLER = _forms(
    "fix fixup change update add handle implement make made tweak adjust adjustment modification "
    "edit correction improvement cleanup clean refactor process follow followup work take act "
    "code pull peer self bot team automate issue point note concern item round pass batch part "
    "account base accord receive raise latest last final first second third next more few some "
    "several all other remain outstanding further additional minor small misc various initial "
    "early new again a an the my to of in on at up for from by per as after during with into and"
)
_BRANCHES = frozenset("main master trunk develop dev next upstream origin head base".split())
_GIT = _forms("merge rebase conflict")
_GIT_FILLER = _FILLER | _BRANCHES | _forms("resolve solve sync branch remote tracking onto back")
_RERUN = re.compile(
    r"(?:re)?-?(?:trigger|run|start|kick)\w* (?:the )?ci(?: (?:again|builds?|runs?|checks|tests))?$"
)
# What git, GitHub and common tools write by themselves.
_GENERATED = re.compile(
    r"(?:fixup|squash|amend)! |merged? (?:remote-tracking )?(?:branch(?:es)?|tag|commit) ['\"]"
    r"|merge pull request #?\d|merged? (?:branch )?\S+ (?:of|into) \S+[/:]\S+$|\[pre-commit\.ci\]"
    r"|merge [0-9a-f]{7,40}\b|initial (?:commit|plan)$|self mutation|(?:run )?go mod tidy$"
    r"|potential fix for (?:pull request|code scanning)|add files via upload"
    r"|appl\w+ automated fixes"
)
_FILE_EDIT = re.compile(r"(?i:update|create|delete|rename) (\S+\.\w+)(?: to (\S+\.\w+))?")
_EXTENSIONS = frozenset(
    "bat c cc cfg cjs cmake conf cpp cs csproj css csv dart ex go gradle h hpp htm html ini ipynb "
    "java jpg js json jsx kt kts lock lua md mdx mjs mod php png properties proto ps1 py pyi rb "
    "rs rst scala scss sh sql sum svelte svg swift tf toml ts tsx txt vue xml yaml yml".split()
)
_PERSON = re.compile(r"@[\w-]+(?:['’]s)?|\w+['’]s\b|(?<=\bfrom )\w+(?<!s)$|(?<=\bby )\w+$")
_CREDIT = re.compile(r"(?:as|per|after|during|from) ")  # "Rename x as suggested"
_CLAUSE = re.compile(r"[:,;(]| - | (?=(?:on|in|for|about|regarding|per|after|from|as|during|to) )")

# What a sentence, unlike a subject, puts around its talk of the review.
_SMALL_TALK = _forms(
    "this that it i we our your his her their is are was were be been have has had got any "
    "welcome appreciate ready easy easier out came come"
)
_REVIEWER_SPOKE = re.compile(
    r"\b(?:reviewers?|review|review (?:feedback|comments?)) (?:had |has |have )?"
    r"(?:asked|suggested|requested|pointed out|noted|noticed|preferred|said)\b"
)


def is_routine(text: str, context: Context | None = None, *, follows: bool = False) -> bool:
    """`text` has no prefix. It `follows` if an earlier commit has already told the change."""
    lower = text.lower().removesuffix(".")
    return bool(
        _GENERATED.match(lower)
        or _RERUN.match(lower)
        or _is_merge(lower, context)
        or _names_only_files(text, context)
        or _is_review_round(lower, context, follows=follows)
    )


def mentions_its_review(sentence: str) -> bool:
    """Whether a clause names only the review: "…, as noted in review", not "Reviews were lost"."""
    lower = sentence.lower()
    if not re.search(r"\b(?:review|feedback)", lower):
        return False
    clauses = (_words(_PERSON.sub("", clause.rstrip(".)"))) for clause in _CLAUSE.split(lower))
    return bool(_REVIEWER_SPOKE.search(lower)) or any(map(_is_talk_of_a_review, clauses))


def _is_talk_of_a_review(words: list[str]) -> bool:
    # A pull request has one review. "On the reviews" and "for a review" are of a product's.
    is_a_thing = "reviews" in words or words[-2:] == ["a", "review"]
    is_named = not _OF_A_REVIEW.intersection(_REMARKS).isdisjoint(words)
    known = (_REMARKS, _OF_A_REVIEW, _ANSWERS, _FILLER, _SMALL_TALK)
    return is_named and not is_a_thing and _all_in(words, *known)


def is_about_reviews(text: str, context: Context | None) -> bool:
    """Whether the reviews, comments or feedback in a text are things in the changed code."""
    said = {word.removesuffix("s") for word in _words(text.lower()) if word in _REMARKS}
    if not said or context is None:
        return False
    names = [name for file in context.files for name in (file.path, *file.scopes)]
    names += [fact.name for fact in context.facts if fact.kind != "revert"]
    parts = re.findall(r"[A-Z]+(?![a-z])|[A-Z]?[a-z]+", " ".join(names))
    return said <= {part.lower().removesuffix("s") for part in parts}


def _is_review_round(text: str, context: Context | None, *, follows: bool) -> bool:
    head, *rest = _CLAUSE.split(text)
    clauses = [text]
    # "Address feedback on x" and "Code review: use x" can be nothing else.
    if (
        head.startswith(("address", "incorporat", "respond"))
        or text.startswith(f"{head}:")
        or follows
        and not head.startswith("add")
    ):
        clauses.append(head)
    clauses += filter(_CREDIT.match, rest) if follows else ()
    if not any(map(_names_only_a_review, clauses)):
        return False
    return not _ANSWERS.isdisjoint(_words(text)[:1]) or not is_about_reviews(text, context)


def _names_only_a_review(text: str) -> bool:
    words = _words(_PERSON.sub("", text))
    # "Fix comments" may mean those in the code. "Address comments" cannot.
    answered = not _REMARKS.isdisjoint(words) and (
        not _ANSWERS.isdisjoint(words) or _PERSON.search(text)
    )
    asked_for = "requested" in words or "suggested" in words
    of_a_review = not _REMARKS.isdisjoint(words) and not _OF_A_REVIEW.isdisjoint(words)
    known = (_REMARKS, _OF_A_REVIEW, _ANSWERS, _FILLER)
    is_short_form = not {"pr", "cr"}.isdisjoint(words) and not _ANSWERS.isdisjoint(words)
    return bool(answered or asked_for or of_a_review or is_short_form) and _all_in(words, *known)


def _is_merge(text: str, context: Context | None) -> bool:
    branches = _BRANCHES | {context.words.branch.lower()} if context else _BRANCHES
    names = [word.strip("'\"`") for word in text.split()]
    if len(names) < 2:
        return text.startswith("rebase")
    if names[0] in _GIT and names[-2] in ("into", "onto", "on") and len(names) <= 5:
        ends = (names[-1], names[-3]) if len(names) > 3 else names[-1:]
        if any(not branches.isdisjoint((name, name.partition("/")[0])) for name in ends):
            return True
    words = _words(" ".join(name for name in names if name.partition("/")[0] not in branches))
    is_new_work = names[0] in _forms("add implement handle")
    return not is_new_work and not _GIT.isdisjoint(words) and _all_in(words, _GIT, _GIT_FILLER)


def _names_only_files(text: str, context: Context | None) -> bool:
    """The message that GitHub's editor proposes, as against "Rename Cache.get to Cache.fetch"."""
    edit = _FILE_EDIT.fullmatch(text)
    return bool(edit and all(_is_file(name, context) for name in edit.groups() if name))


def _is_file(name: str, context: Context | None) -> bool:
    owner, _, ending = name.rpartition(".")
    if context is None:
        return ending in _EXTENSIONS
    paths = (path for file in context.files for path in (file.path, file.old_path) if path)
    if basename(name) in map(basename, paths):
        return True
    is_member = any(ending in (fact.name, fact.old) for fact in context.facts)  # `Response.json`
    is_product = ending == "js" and owner.istitle()  # `Node.js`
    return ending in _EXTENSIONS and not (is_member or is_product)


def _words(text: str) -> list[str]:
    return re.findall(r"[^\W\d]\w*", re.sub(r"(?<!\d)\d++(?:st|nd|rd|th)\b", "", text))


def _all_in(words: Collection[str], *vocabularies: frozenset[str]) -> bool:
    return all(any(word in vocabulary for vocabulary in vocabularies) for word in words)
