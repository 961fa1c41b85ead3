"""Where a command's changes come from, and the options of that repository."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cached_property
from typing import TYPE_CHECKING

from patchexplainer.bot.cli.terminal import complain
from patchexplainer.bot.pulls.options import DEFAULTS_FILE, PATH, PATHS, Options, read_files
from patchexplainer.model.errors import InputError
from patchexplainer.model.git.checkout import has_edits, settled_file
from patchexplainer.model.git.repository import Repository
from patchexplainer.model.git.request import ChangeRequest, read_snapshots, with_draft
from patchexplainer.model.records import Preferences, Snapshot

if TYPE_CHECKING:
    from patchexplainer.bot.cli.pull_request import RemotePull


@dataclass(frozen=True)
class Origin:
    """Nothing is read until it is asked for."""

    request: ChangeRequest
    pr: str | None = None

    def snapshots(self) -> Iterator[Snapshot]:
        if self.remote:
            yield with_draft(self.remote.snapshot, self.request)
        else:
            yield from read_snapshots(self.request)

    @cached_property
    def remote(self) -> RemotePull | None:
        if self.pr is None:
            return None
        if self.request.inputs:
            raise InputError("give --pr without CHANGE, --staged, --uncommitted or --diff")
        from patchexplainer.bot.cli.pull_request import fetch_pull

        return fetch_pull(self.pr, self.request.repo)

    @cached_property
    def options(self) -> Options:
        """A contributor cannot mend a mistake in them, so it is named and the rest is obeyed."""
        pull = self.remote.pull if self.remote else None
        reading = read_files(pull.options, pull.defaults) if pull else read_files(self._local())
        for name, is_inherited in ((PATH, False), (DEFAULTS_FILE, True)):
            if found := [str(m) for m in reading.mistakes if m.is_inherited == is_inherited]:
                complain(f"passed over part of {name}: {'; '.join(found)}")
        return reading.options

    def preferences(self, language: str = "", instructions: str = "") -> Preferences:
        """The repository's, but for what the user asks for."""
        options = self.options
        return replace(
            options.preferences,
            instructions=instructions or options.instructions,
            language=language or options.language,
            describe="always" if options.description else "never",
        )

    def has_unread_edits(self, snapshot: Snapshot) -> bool:
        """Whether the user named no change, and may think that their latest edits were read."""
        if self.pr or self.request.inputs or not snapshot.is_committed:
            return False
        with Repository(self.request.repo or ".") as repository:
            return has_edits(repository)

    def _local(self) -> str:
        try:
            with Repository(self.request.repo or ".") as repository:
                return settled_file(repository, PATHS)
        except InputError:  # a diff needs no repository, and reading any other change will say so
            return ""
