"""The check run that a repository can opt in to, and make required."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from patchexplainer.bot.github.errors import Refused
from patchexplainer.bot.github.pull import Pull, repository_path
from patchexplainer.bot.logs import log, summarise
from patchexplainer.bot.pulls import findings, policy
from patchexplainer.bot.pulls.comment import render_findings, render_left_out
from patchexplainer.bot.pulls.options import Options
from patchexplainer.bot.pulls.visit import Visit
from patchexplainer.bot.store.state import State
from patchexplainer.model.records import Finding
from patchexplainer.model.text.safe import one_line

NAME = "PatchExplainer"
NO_PERMISSION = (
    "The options ask for a check run, but this installation may not write one. The App's owner "
    "can add the permission “Checks: Read and write” in its settings, and an owner of this account "
    "then accepts it. Or set `run: false` under `check:`."
)
_MOST_ANNOTATIONS = 50  # in one request
_LONGEST_MESSAGE = 2_000


@dataclass(frozen=True, slots=True)
class Annotation:
    """A finding as plain text, at its first lines in the new version. Some have no place."""

    title: str
    message: str
    path: str = ""
    first: int = 1
    last: int = 1


def annotation(finding: Finding) -> Annotation:
    parts = (
        finding.quote and f"“{finding.quote}”",
        finding.reason,
        finding.overtaken_by and f"Overtaken by the commit “{finding.overtaken_by}”.",
        finding.correction
        and f"{'Write instead' if finding.quote else 'Add'}: {finding.correction}",
    )
    title = f"{finding.kind} ({finding.rule})"
    message = "\n".join(one_line(part[:_LONGEST_MESSAGE]) for part in parts if part)
    if not (place := min(finding.lines, key=lambda lines: lines.old, default=None)):
        return Annotation(title, message)
    if place.old:  # GitHub annotates only the new version, so the file has to do
        return Annotation(title, f"{message}\nSee the removed line {place.first}.", place.path)
    return Annotation(title, message, place.path, place.first, place.last)


async def conclude(visit: Visit, options: Options) -> None:
    """Give the head its verdict. A skipped pull request gets one too, or it could never merge."""
    pull, state = visit.pull, visit.state
    if not options.check.run or pull.status != "OPEN":
        state.lacks_checks = False
        return
    run = {"name": NAME, "head_sha": pull.head, "external_id": str(pull.ref.number)}
    run |= {"status": "completed", **_verdict(pull, options, state)}
    if state.concluded == policy.digest(run):
        return
    state.concluded = ""  # a write that seems to fail may still arrive
    await visit.save()
    try:
        await _create(visit, run)
    except Refused as error:
        if error.status == 401:
            raise
        state.lacks_checks = error.status == 403
        log.warning("no check run", extra={"pull": str(pull.ref), "error": summarise(error)})
    else:
        state.concluded, state.lacks_checks = policy.digest(run), False
    await visit.save()


async def _create(visit: Visit, run: dict[str, Any]) -> None:
    """The newest run of a name counts. Updating one would only add to its annotations."""
    github, path = visit.github, f"{repository_path(visit.pull.ref)}/check-runs"
    async with visit.turn():
        try:
            await github.send("POST", path, run)
        except Refused as error:
            # A token keeps the permissions that it was made with.
            if error.status != 403 or not github.credential.expire():
                raise
            await github.send("POST", path, run)


def _verdict(pull: Pull, options: Options, state: State) -> dict[str, Any]:
    checked = findings.current(pull, state)
    if reason := policy.reason_to_skip(pull, options):
        return _output("skipped", "Not checked", reason)
    if not checked:
        return _output("neutral", "Could not be checked", "A push or a re-run tries again.")
    if checked.is_ignored:
        return _output("skipped", "Not checked", "It changes nothing, or only ignored paths.")
    found, unread = checked.findings, render_left_out(checked.left_out)
    if not found:
        return _output("success", "No findings", f"The title and description pass.\n\n{unread}")
    summary = f"{render_findings(found, f'{pull.url}/files')}\n\n{unread}"
    return _output("failure", f"{len(found)} finding{'s' * (len(found) > 1)}", summary, found)


def _output(
    conclusion: str, title: str, summary: str, found: Sequence[Finding] = ()
) -> dict[str, Any]:
    annotations = [
        {
            "path": each.path,
            "start_line": each.first,
            "end_line": each.last,
            "annotation_level": "failure",
            "title": each.title,
            "message": each.message,
        }
        for each in map(annotation, found[:_MOST_ANNOTATIONS])
        if each.path
    ]
    output = {"title": title, "summary": summary.strip(), "annotations": annotations}
    return {"conclusion": conclusion, "output": output}
