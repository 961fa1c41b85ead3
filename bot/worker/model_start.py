"""The first request to the model process."""

from dataclasses import dataclass
from typing import TYPE_CHECKING

from patchexplainer.model.choice import ModelChoice

if TYPE_CHECKING:  # with the built-in model alone, that process is spared the import
    from patchexplainer.bot.settings.load import Settings


@dataclass(frozen=True, slots=True)
class Start:
    choice: ModelChoice
    counting: "Settings | None"  # the database in which tokens are counted, and their cap
