"""Everything that we write to a pull request."""

from collections.abc import Awaitable, Callable
from contextlib import AbstractAsyncContextManager
from dataclasses import dataclass, replace
from typing import Any

from patchexplainer.bot.github.client import GitHub
from patchexplainer.bot.github.errors import Refused
from patchexplainer.bot.github.pull import Pull, Review, read_pull, repository_path
from patchexplainer.bot.github.revisions import read_revisions
from patchexplainer.bot.pulls.comment import render_note
from patchexplainer.bot.store.state import State, Write

SPARE = "This review was posted twice. The first one is kept up to date."


class Overtaken(Exception):
    """The pull request changed while we worked, so what we were about to write is stale."""


@dataclass(slots=True)
class Visit:
    """One job's access to one pull request: its latest reading, our state, and our writes."""

    github: GitHub
    pull: Pull
    state: State
    save: Callable[[], Awaitable[None]]
    turn: Callable[[], AbstractAsyncContextManager[None]]  # waits until a write is allowed

    async def publish(self, text: str, *, create: bool) -> float:
        """Make our one review say `text`, and give the time, by GitHub's clock, from when it does.

        Without `create`, a pull request that has no review of ours is left without one.
        """
        text, review = text.strip(), self.pull.review
        if review.body == text if review else not create:
            return self.github.clock
        async with self.turn():
            await self._look_again()
            time, review = self.github.clock, self.pull.review
            if review and review.body != text:
                review = await self._rewrite(review, text)
            if review is None and create:
                data = {"event": "COMMENT", "commit_id": self.pull.head, "body": text}
                review = Review((await self._send("POST", "/reviews", data))["id"], text)
        self.pull = replace(self.pull, review=review)
        return time

    async def shrink_spares(self) -> None:
        """Shorten duplicate reviews, which a retried POST can leave and GitHub cannot delete."""
        text = render_note(SPARE).strip()
        for review in self.pull.spare_reviews:
            if review.body != text:
                async with self.turn():
                    await self._rewrite(replace(review, body=""), text)

    async def edit(self, fields: dict[str, str], *, is_rescue: bool = False) -> None:
        """Change the title, the body or both. Follow it with `restore_lost_edits`."""
        known = tuple(each.id for each in await read_revisions(self.github, self.pull.ref))
        self.state.writes += [
            Write(name, getattr(self.pull, name), text, known, self.github.clock, is_rescue)
            for name, text in fields.items()
        ]
        await self.save()  # before the edit, so that a crash cannot lose the author's text
        async with self.turn():
            await self._look_again()
            await self._send("PATCH", "", fields)
        await self.reread()

    async def react(self, comment: int, content: str) -> None:
        path = f"{repository_path(self.pull.ref)}/issues/comments/{comment}/reactions"
        async with self.turn():
            try:
                await self.github.send("POST", path, {"content": content})
            except Refused as error:
                if error.status not in (403, 404):  # the comment is deleted, or we are blocked
                    raise

    async def reread(self) -> None:
        self.pull = await read_pull(self.github, self.pull.ref, self.state.review)

    async def _rewrite(self, review: Review, text: str) -> Review | None:
        """None if the review is gone: no reading showed it, and the write does not find it."""
        try:
            await self._send("PUT", f"/reviews/{review.id}", {"body": text})
        except Refused as error:
            if error.status != 404 or review.body:
                raise
            return None
        return Review(review.id, text)

    async def _look_again(self) -> None:
        """GitHub has no conditional write, so each one directly follows a fresh reading."""
        seen = self.pull
        await self.reread()
        if self.pull != seen:
            raise Overtaken

    async def _send(self, method: str, suffix: str, data: dict[str, str]) -> Any:
        path = f"{repository_path(self.pull.ref)}/pulls/{self.pull.ref.number}{suffix}"
        return await self.github.send(method, path, data)
