"""The Python API: what `patchexplainer describe` does, as a function."""

from pathlib import Path

from patchexplainer.model.context.build import build_context
from patchexplainer.model.git.request import ChangeRequest, read_snapshots
from patchexplainer.model.records import Suggestion
from patchexplainer.model.suggest import Suggester


def describe(
    change: str | None = None,
    *,
    repo: str | Path | None = None,
    staged: bool = False,
    uncommitted: bool = False,
    diff: str | Path | bytes | None = None,
    title: str = "",
    body: str = "",
    ignore_messages: bool = False,
    suggester: Suggester | None = None,
) -> Suggestion:
    """Suggest for a commit, branch or `BASE..HEAD`, the staged change, or a diff's path or bytes.

    Pass one `suggester` to many calls to load the model once. Bad input raises
    `PatchExplainerError`.
    """
    changes = (change,) if change else ()
    request = ChangeRequest(changes, repo, staged, diff, title, body, ignore_messages, uncommitted)
    [snapshot] = read_snapshots(request)
    return (suggester or Suggester()).suggest(build_context(snapshot))
