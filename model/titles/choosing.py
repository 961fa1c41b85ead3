"""Which of several commits' subjects tells the change.

A branch's first subject is a good title about nine times in ten, so another takes its place only
on evidence. A linear ranker fitted to labelled pull requests did worse than these rules.
"""

from collections.abc import Sequence

from patchexplainer.model.text import vocabulary as words
from patchexplainer.model.text.words import overlap
from patchexplainer.model.titles.accounts import (
    Account,
    Size,
    carries_other_work,
    is_scoped_elsewhere,
    read_accounts,
)
from patchexplainer.model.titles.evidence import Evidence
from patchexplainer.model.titles.joining import joined
from patchexplainer.model.titles.staleness import brought_up_to_date, restates

_GROUNDWORK = ("refactor", "ref", "chore")


def main_subject(evidence: Evidence, room: int) -> str:
    """The subject to make the title from; empty where a draft from the diff is the better bet."""
    context = evidence.context
    every = read_accounts(evidence)
    if not every or sum(not commit.merge for commit in context.words.commits) < 2:
        return evidence.said[-1]
    stacked = carries_other_work(evidence)
    accounts, final = _borne_out(every, evidence, stacked), Size.of(context.files)
    for account in accounts if stacked else ():
        if account.size and account.size.likeness(final) > 0.97 and account.support > 0:
            return account.subject
    if not (accounts := _about_the_point(accounts, evidence)):
        return ""
    if accounts[0].opens and not stacked:
        main = _successor(accounts, final, evidence)
    else:
        main = max(accounts, key=lambda account: _fit(account, accounts[0], final, evidence))
    others = accounts[accounts.index(main) + 1 :]
    if both := joined(main, others, final, room):
        return both
    return "" if _is_minor(main, accounts, evidence) else main.subject


def _borne_out(every: Sequence[Account], evidence: Evidence, stacked: bool) -> list[Account]:
    accounts = [found for each in every if (found := brought_up_to_date(each, evidence))]
    at_home = [each for each in accounts if not is_scoped_elsewhere(each, evidence)]
    if any(each.stands_alone for each in at_home):
        accounts = [e for e in accounts if e in at_home or not (e.undone or stacked)]
    # An account of a symptom shares no word with the diff, so it yields only to a better one.
    if any(each.stands_alone and not each.is_side_work for each in accounts):
        accounts = [e for e in accounts if e.support > 0 or not (e.undone or stacked)]
    return accounts


def _about_the_point(accounts: list[Account], evidence: Evidence) -> list[Account]:
    """Without the subjects about the tests and docs that accompany the change."""
    context = evidence.context
    cosmetic = any(fact.kind in ("comments_only", "whitespace_only") for fact in context.facts)
    source = _source(evidence)
    if not source.lines or cosmetic:
        about_tests = bool(accounts) and accounts[0].is_side_work
        return [each for each in accounts if about_tests or each.opens or not each.is_side_work]
    rest = [each for each in accounts if not each.is_side_work]
    if not any(each.opens and each.is_side_work for each in accounts):
        return rest or [e for e in accounts if e.size and e.size.likeness(source) >= 0.8]
    # A first commit about tests is the point, unless another accounts for the change to source.
    makers = [each for each in rest if _makes(each, accounts[0], source)]
    return [each for each in makers if not _is_minor(each, rest, evidence)] or [accounts[0], *rest]


def _source(evidence: Evidence) -> Size:
    return Size.of([file for file in evidence.context.files if file.role == "source"])


def _makes(account: Account, first: Account, source: Size) -> bool:
    if account.size is None:
        return True
    mends = account.kind in ("fix", "feat") or account.verb in words.FIXES
    related = overlap(account.text, first.text) >= 0.15
    likeness = account.size.likeness(source)
    if account.kind in (*_GROUNDWORK, "ci") or not account.support:
        return False
    if mends:
        return likeness >= 0.7 or related
    return likeness >= 0.6 and (account.stands_alone or related) and len(account.text.split()) > 3


def _successor(accounts: Sequence[Account], final: Size, evidence: Evidence) -> Account:
    """The first subject, or the one that it prepared for or that took its place."""
    main = accounts[0]
    for later in accounts[1:]:
        if restates(later, main, evidence) or (main.opens and _prepares(main, later, final)):
            main = later
    return main


def _prepares(first: Account, later: Account, final: Size) -> bool:
    if first.size is None or later.size is None or not later.stands_alone:
        return False
    groundwork = first.kind in _GROUNDWORK or first.verb in words.MOVES | words.REMOVES
    if groundwork and later.kind in ("feat", "fix", "perf"):
        return 4 * later.size.lines >= max(first.size.lines, final.lines / 2) and not later.undone
    dwarfs = later.size.lines >= max(4 * first.size.lines, 0.4 * final.lines)
    # In a tidy series nothing is rewritten, and small steps come before the one that matters.
    slight = not first.undone and 20 * first.size.lines <= final.lines and first.kind != "fix"
    return dwarfs and (groundwork or slight or (later.kind == "feat" and first.kind != "feat"))


def _fit(account: Account, first: Account, final: Size, evidence: Evidence) -> float:
    """Where the branch's first commit is not the change's: how well a subject fits the diff."""
    return (
        (account.size.likeness(final) if account.size else 0)
        + account.support
        + overlap(account.text, evidence.context.words.branch)
        + 0.3 * (account.stands_alone + (account.kind in ("feat", "fix")) + bool(account.prefix))
        + 0.2 * (account is first)
    )


def _is_minor(main: Account, accounts: Sequence[Account], evidence: Evidence) -> bool:
    if main.size is None:
        return False
    share = main.size.lines / max(Size.of(evidence.context.files).lines, 1)
    if main.opens:
        larger = [
            other
            for other in accounts
            if other.size and other.size.lines >= main.size.lines and other.stands_alone
        ]
        return share < 0.12 and sum(overlap(main.text, other.text) < 0.6 for other in larger) >= 3
    # Where the first subject is empty or stale, the rest are mostly steps that mean little alone.
    if main.support < 0.3 or not (main.stands_alone or main.prefix):
        return True
    titled = main.kind in ("feat", "fix") and not accounts[0].opens
    titled |= bool(main.prefix) and carries_other_work(evidence)
    return share < (0.01 if titled else 0.25) and main.size.likeness(_source(evidence)) < 0.5
