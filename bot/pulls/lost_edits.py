"""Put back what a person wrote between our last reading and our edit.

GitHub has no conditional write, so such an edit is overwritten. It stays in the edit history, and
each of our writes is remembered until it has been checked against that.
"""

from collections.abc import Sequence

from patchexplainer.bot.github.pull import LONGEST, plain
from patchexplainer.bot.github.revisions import Revision, read_revisions
from patchexplainer.bot.pulls.visit import Visit
from patchexplainer.bot.store.state import Write
from patchexplainer.model.text.body import has_ours, is_marker

WATCHED_SECONDS = 3600  # a write that the history still lacks by then never arrived


async def restore_lost_edits(visit: Visit) -> str:
    """Check our writes, and give a line about any edit that one of them overwrote."""
    state, notice = visit.state, ""
    while state.writes and visit.pull.writable:
        revisions = await read_revisions(visit.github, visit.pull.ref)
        write = next((each for each in state.writes if _traces(each, revisions)), None)
        if write is None:
            oldest = visit.github.clock - WATCHED_SECONDS
            state.writes = [each for each in state.writes if each.time > oldest]
            break
        notice = await _check(visit, write, revisions) or notice
        state.writes.remove(write)
        await visit.save()
    return notice


async def _check(visit: Visit, write: Write, revisions: Sequence[Revision]) -> str:
    new = [each for each in revisions if each.field == write.field and each.id not in write.known]
    # The same text may have been sent twice, each time after a reading of its own.
    read = {plain(each.before) for each in visit.state.writes if each.after == write.after}
    for ours in _traces(write, new[1:]):  # the first new revision can have overwritten none
        if ours.before is not None and plain(ours.before) not in read:
            return await _put_back(visit, write, ours.before, new[new.index(ours) :])
    return ""


def _traces(write: Write, revisions: Sequence[Revision]) -> list[Revision]:
    """The revisions that this write may have made."""
    return [
        revision
        for revision in revisions
        if revision.field == write.field
        and revision.by_bot
        and revision.id not in write.known
        and revision.after is not None
        and plain(revision.after) == plain(write.after)
    ]


async def _put_back(visit: Visit, write: Write, lost: str, later: Sequence[Revision]) -> str:
    name, current = write.field, getattr(visit.pull, write.field)
    if name == "title":
        text = lost if all(revision.by_bot for revision in later) else current
    elif plain(current) == plain(write.after) and not write.is_rescue:
        text = lost
    else:
        text = _with_added_lines(current, write.before, lost)
    if plain(text) == plain(current):
        return ""
    clash = f"Someone edited the {name} just as we did."
    if len(text) > LONGEST[name]:
        return f"{clash} Their text no longer fits, but it is in the edit history."
    await visit.edit({name: text}, is_rescue=True)
    if name == "title" or not has_ours(text):
        visit.state.edits.pop(name, None)
    return f"{clash} Their text is back, so please look again."


def _with_added_lines(current: str, base: str, lost: str) -> str:
    """Two people's edits are at stake, so the lines that `lost` added to `base` go at the end."""
    present = {line.strip() for line in (*current.splitlines(), *base.splitlines())}
    added = [ln for ln in lost.splitlines() if ln.strip() not in present and not is_marker(ln)]
    return "\n".join([current.rstrip(), "", *added]).strip()
