"""What `train` learns from: a data set, or repositories that it mines first."""

import re
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from patchexplainer.bot.cli.mine import showing_progress, usable_cores
from patchexplainer.bot.github.client import web_url
from patchexplainer.bot.mining import organisation_origins
from patchexplainer.bot.settings.load import Settings
from patchexplainer.model.context.diff.parse import decode_text
from patchexplainer.model.data.contents import MANIFEST, Damaged, Plan, read_manifest
from patchexplainer.model.data.dataset import shard_fault
from patchexplainer.model.data.job import mine_dataset
from patchexplainer.model.data.origins import Origin, find_origins
from patchexplainer.model.errors import InputError

_FULL_NAME = re.compile(r"\w[\w-]*/[\w.-]+", re.ASCII)


@dataclass(frozen=True, slots=True)
class Repositories:
    origins: Sequence[Origin]
    limit: int

    def owner(self) -> str:
        owners = {origin.name.rpartition("/")[0].lower() for origin in self.origins}
        if len(owners) > 1 or "" in owners:
            raise InputError(
                "these repositories have no one owner; say whom the adapter serves with --org, "
                "or where to write it with --out"
            )
        return owners.pop()

    def mine(self, folder: Path) -> Path:
        """A finished data set is kept as it is, since a checkpoint fits no other."""
        plan = Plan(sources=tuple(origin.name for origin in self.origins), limit=self.limit)
        private = {origin.name: origin.private for origin in self.origins}
        if exists := (folder / MANIFEST).exists():
            with suppress(Damaged):
                earlier = read_manifest(folder)
                if earlier.plan == plan and all(
                    shard.private == private.get(shard.repository)
                    and not shard_fault(folder, shard)
                    for shard in earlier.shards
                ):
                    return folder
        with showing_progress() as progress:
            mine_dataset(
                folder,
                self.origins,
                plan,
                test_share=0,
                jobs=usable_cores(),
                overwrite=exists,
                progress=progress,
            )
        return folder


def listed_sources(data: bytes) -> list[str]:
    lines = (line.strip() for line in decode_text(data).splitlines())
    sources = [line for line in lines if line and not line.startswith("#")]
    if not sources:
        raise InputError("the list names no repository")
    return sources


def find_repositories(
    sources: Sequence[str], organisation: str | None, settings: Settings, *, public: bool
) -> list[Origin]:
    """Through the App where it can be asked, since GitHub knows which repositories are private."""
    names = {each for each in sources if _FULL_NAME.fullmatch(each) and not Path(each).exists()}
    if organisation and names == set(sources) and (settings.app_id or not sources):
        installed = {o.name.lower(): o for o in organisation_origins(settings, organisation)}
        wanted = {name.lower() for name in names} or installed.keys()
        if missing := sorted(wanted - installed.keys()):
            raise InputError(
                f"{missing[0]} is not among those that the App reads in {organisation}"
            )
        return [installed[name] for name in sorted(wanted)]
    site = web_url(settings.github_url)
    located = [f"{site}/{each}.git" if each in names else each for each in sources]
    return find_origins(located, public=public)
