"""The checker's evidence, with what choosing a title needs besides."""

from functools import cached_property

from patchexplainer.model.claims import evidence as claims
from patchexplainer.model.claims.evidence import Bag, place_of
from patchexplainer.model.context.account.subjects import (
    changelog_statements,
    own_commits,
    statements,
)

_MAIN_CHARACTERS = 120_000


class Evidence(claims.Evidence):
    @cached_property
    def said(self) -> tuple[str, ...]:
        """The author's one-line accounts, or else the changelog's."""
        return tuple(statements(self.context) or changelog_statements(self.context))

    @cached_property
    def words(self) -> Bag:
        """Only what was written about this very change, and so may go into its title."""
        words, commits = self.context.words, own_commits(self.context)
        messages = (f"{commit.subject}\n{commit.body[:4000]}" for commit in commits)
        issue = words.issue.title if words.issue else ""
        return Bag.of([words.title, words.body, words.branch, *messages, issue])

    @cached_property
    def main(self) -> Bag:
        """The changed lines and place of the most important file."""
        files = self.context.files[:1]
        lines = (line for file in files for hunk in file.hunks for line in hunk.lines)
        changed = "\n".join(line[1:] for line in lines if line[:1] in ("+", "-"))
        return Bag.of([changed[:_MAIN_CHARACTERS], *map(place_of, files)])
