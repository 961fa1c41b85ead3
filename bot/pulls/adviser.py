"""How a pull request is read, checked and advised on. The App and the Action differ only here."""

from collections.abc import Awaitable, Callable
from dataclasses import dataclass, field

from patchexplainer.bot.github.pull import Pull
from patchexplainer.model.records import Finding, Preferences, Snapshot, Suggestion

Checker = Callable[[Snapshot, Preferences], Awaitable[list[Finding]]]


@dataclass(frozen=True, slots=True)
class Adviser:
    """Made for one job."""

    read: Callable[[Pull], Awaitable[Snapshot]]
    suggest: Callable[[Pull, Snapshot, Preferences], Awaitable[Suggestion]]
    check: Checker  # by the rules, which need no model
    audit: Checker  # by a trusted chat model, if there is one
    commands: bool = True
    _read: dict[Pull, Snapshot] = field(default_factory=dict)

    async def snapshot(self, pull: Pull) -> Snapshot:
        """Read once, for the findings and the suggestion alike."""
        if pull not in self._read:
            self._read[pull] = await self.read(pull)
        return self._read[pull]
