"""The part of a description that is in the author's own words."""

from dataclasses import dataclass

from patchexplainer.model.context.account.account import Account, Statement, read_account
from patchexplainer.model.context.account.plain_title import plain_title
from patchexplainer.model.records import Context
from patchexplainer.model.text.mood import imperative
from patchexplainer.model.text.safe import prose
from patchexplainer.model.text.sentences import finished, news, repeats
from patchexplainer.model.text.verbs import third_person
from patchexplainer.model.writers.builtin.description.phrases import quoted

_SOURCES = {
    "title": "the author's title",
    "commit": "commit messages",
    "changelog": "the changelog entry",
    "issue": "the linked issue",
}
_LONGEST_BODY = 1_500
_MOST_OTHERS = 4
_LEAST_SHARE = 0.2  # of the diff, for another commit to be worth a bullet


@dataclass(frozen=True, slots=True)
class Opening:
    """Each text is safe Markdown."""

    summary: str = ""  # the main statement, as a sentence
    body: tuple[str, ...] = ()  # paragraphs and lists
    others: tuple[str, ...] = ()  # what further commits or changelog entries add
    issue: str = ""
    sources: tuple[str, ...] = ()


def write_opening(context: Context) -> Opening:
    account = read_account(context)
    standing = [each for each in account.statements if each.stands and not each.side]
    written = [each for each in standing if each.source in ("commit", "changelog")]
    main = next((each for each in written if each == account.main), None)
    if not main:  # the author's title leads, or a commit has a body and no subject
        main = next((each for each in written if _speaks_for_the_change(each, account)), None)
    body = _blocks(main.body) if main else ()
    summary = _revert(context) or (_sentence(main) if main and main.text else "")
    others = _others([each for each in written if each != main], " ".join([summary, *body]))
    issue = next((each for each in account.statements if each.source == "issue"), None)
    is_new = issue and not repeats(issue.text, " ".join([summary, *body]))
    used = (main, *others, issue if is_new else None)
    return Opening(
        summary=summary,
        body=body,
        others=tuple(map(_sentence, others)),
        issue=prose(f"The linked issue: {finished(issue.text)}") if issue and is_new else "",
        sources=tuple(dict.fromkeys(_SOURCES[each.source] for each in used if each)),
    )


def _revert(context: Context) -> str:
    titles = (plain_title(fact.name) for fact in context.facts if fact.kind == "revert")
    return next((f"Reverts {quoted(title)}." for title in titles), "")


def _sentence(statement: Statement) -> str:
    return prose(finished(third_person(imperative(statement.text))))


def _speaks_for_the_change(statement: Statement, account: Account) -> bool:
    return statement.share >= 0.5 and bool(account.main or not statement.text)


def _blocks(body: tuple[str, ...]) -> tuple[str, ...]:
    """Whole paragraphs, with neighbouring items as one list."""
    blocks: list[str] = []
    room, in_list = _LONGEST_BODY, False
    for text in body:
        if (room := room - len(text)) < 0:
            break
        is_item = text.startswith("- ")
        shown = f"- {prose(text[2:])}" if is_item else prose(finished(text))
        blocks.append(f"{blocks.pop()}\n{shown}" if is_item and in_list else shown)
        in_list = is_item
    return tuple(blocks)


def _others(statements: list[Statement], said: str) -> list[Statement]:
    kept = []
    for each in statements:
        if each.share >= _LEAST_SHARE and news(each.text, said) >= 2:
            kept.append(each)
            said += f" {each.text}"
    return kept[:_MOST_OTHERS]
