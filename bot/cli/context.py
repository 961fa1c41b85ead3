"""`patchexplainer context`: what the model would see, without loading it."""

import json
from collections.abc import Iterator, Sequence
from dataclasses import asdict

import click

from patchexplainer.bot.cli.change_options import change_options
from patchexplainer.bot.cli.terminal import say
from patchexplainer.model.context.facts.summary import state
from patchexplainer.model.records import Context, FileContext, Snapshot
from patchexplainer.model.text.printable import printable_line


@click.command()
@change_options
def command(snapshots: Iterator[Snapshot], as_json: bool) -> None:
    """Show what the model would see, without loading it.

    A CHANGE is a commit, a branch or BASE..HEAD. The default is the current branch, or the last
    commit when on the default branch.
    """
    from patchexplainer.model.context.build import build_context
    from patchexplainer.model.prompt import render_prompt

    for number, snapshot in enumerate(snapshots):
        context = build_context(snapshot)
        prompt = render_prompt(context)
        if as_json:
            say(json.dumps(_record(context, prompt) | {"range": snapshot.range}))
        else:
            say(("\n" if number else "") + _text(context, prompt))
            say(f"Read: {snapshot.range}.", dim=True, err=True)


def _record(context: Context, prompt: str) -> dict[str, object]:
    files = [
        {
            "path": file.path,
            "old_path": file.old_path,
            "status": file.status,
            "role": file.role,
            "content": file.content,
            "added": file.added,
            "removed": file.removed,
            "scopes": file.scopes,
            "related": [line.number for line in file.related],
        }
        for file in context.files
    ]
    return {
        "files": files,
        "history": {"author": context.history.author, "files": context.history.files},
        "facts": [state(fact) for fact in context.facts],
        "edits": list(map(asdict, context.edits)),
        "left_out": context.left_out,
        "prompt": prompt,
    }


def _text(context: Context, prompt: str) -> str:
    sections: dict[str, Sequence[str]] = {
        "Files, most important first": [line for file in context.files for line in _lines(file)],
        "Facts": [state(fact) for fact in context.facts],
        "Earlier by this author": context.history.author,
        "Earlier in these files": context.history.files,
        "Left out": context.left_out,
        "Prompt": prompt.split("\n"),
    }
    return "\n\n".join(
        "\n  ".join([f"{title}:", *map(printable_line, lines)])
        for title, lines in sections.items()
        if lines
    )


def _lines(file: FileContext) -> Iterator[str]:
    status = f"{file.status} from {file.old_path}" if file.old_path else file.status
    size = f"+{file.added} -{file.removed}" if file.content == "text" else file.content
    yield f"{file.path} ({file.role}, {status}, {size})"
    if file.scopes:
        yield f"  scope: {', '.join(file.scopes)}"
    for line in file.related:
        yield f"  related line {line.number}: {line.text.strip()[:100]}"
