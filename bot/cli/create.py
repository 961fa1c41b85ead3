"""`patchexplainer create`: open a pull request for the current branch, through `gh`."""

import shlex
import shutil
import subprocess
from pathlib import Path

import click

from patchexplainer.bot.cli.change_options import complete_branch
from patchexplainer.bot.cli.describe import suggest
from patchexplainer.bot.cli.model_options import personal_model_options, writing_options
from patchexplainer.bot.cli.terminal import complain, say
from patchexplainer.model.choice import ModelChoice
from patchexplainer.model.errors import InputError

_DRAFT = "PATCHEXPLAINER_PULL_REQUEST.md"  # in the git directory, beside COMMIT_EDITMSG


@click.command()
@click.option(
    "--base",
    "-B",
    metavar="BRANCH",
    shell_complete=complete_branch,
    help="The branch to merge into.",
)
@click.option("--title", default="", metavar="TEXT", help="Your draft title.")
@click.option("--body", default="", metavar="TEXT", help="Your own words, which are kept.")
@click.option("--draft", "-d", is_flag=True, help="Open it as a draft.")
@click.option("--yes", "-y", is_flag=True, help="Accept the text without asking.")
@click.option("--recover", is_flag=True, help="Start from the text that was last left unsent.")
@personal_model_options
@writing_options
@click.argument("for_gh", metavar="[-- GH_OPTION...]", nargs=-1)
def command(
    base: str | None,
    title: str,
    body: str,
    draft: bool,
    yes: bool,
    recover: bool,
    for_gh: tuple[str, ...],
    choice: ModelChoice,
    language: str,
    instructions: str,
) -> None:
    """Open a pull request for the current branch, once you have accepted or edited the text.

    What follows -- goes to `gh pr create`, as in `-- --reviewer NAME --label bug`.
    """
    from patchexplainer.bot.cli.origin import Origin
    from patchexplainer.bot.cli.showing import show_notes
    from patchexplainer.model.git.checkout import has_edits
    from patchexplainer.model.git.repository import Repository
    from patchexplainer.model.git.request import ChangeRequest, with_draft
    from patchexplainer.model.git.source import read_proposal
    from patchexplainer.model.text.body import filled

    _check_gh(for_gh)
    origin = Origin(ChangeRequest(title=title, body=body))
    with Repository() as repository:
        snapshot, base = read_proposal(repository, base)
        file, editor = repository.git_dir / _DRAFT, repository.ask("var", "GIT_EDITOR")
        unread = ["Your uncommitted edits are no part of it."] * has_edits(repository)
    if not recover:
        snapshot, preferences = (
            with_draft(snapshot, origin.request),
            origin.preferences(language, instructions),
        )
        [(made, _)] = suggest(iter([snapshot]), choice, preferences)
        show_notes(made, snapshot.range, origin.options, unread)
        title = made.title if origin.options.title else snapshot.words.title
        body = filled(snapshot.words.body, made.description.text, snapshot.template)
        file.write_text(f"{title}\n\n{body}\n", encoding="utf-8")
    elif not file.exists():
        raise InputError("there is no unsent text to recover")
    _review(file, editor, base, ask=not yes)
    _open(file, [f"--base={base}", *["--draft"] * draft, *for_gh])


def _check_gh(arguments: tuple[str, ...]) -> None:
    if not shutil.which("gh"):
        raise InputError("gh is not installed, or not on the PATH; see https://cli.github.com")
    # These would make the pull request another change than the one that the text describes.
    for argument in arguments:
        if argument.startswith(("--base", "-B", "--head", "-H")):
            raise InputError(
                f"{argument} cannot go to gh; check the branch out, and put --base first"
            )


def _read(file: Path) -> tuple[str, str]:
    title, _, body = file.read_text(encoding="utf-8-sig", errors="replace").partition("\n")
    return title.strip(), body.strip()


def _review(file: Path, editor: str, base: str, *, ask: bool) -> None:
    from patchexplainer.bot.cli.showing import show

    show(*_read(file), err=True)
    while ask:
        question = f"Open this pull request against {base}? Yes, edit or no"
        answers = click.Choice(["y", "e", "n"], case_sensitive=False)
        answer = click.prompt(question, type=answers, err=True)
        if answer == "y":
            return
        if answer == "n":
            say("Nothing was opened.", err=True)
            raise click.Abort
        # Git's editor is a piece of shell, such as `code --wait`.
        if not editor or subprocess.call(f"{editor} {shlex.quote(str(file))}", shell=True):
            complain("the editor failed; set one with `git config --global core.editor`")
        show(*_read(file), err=True)


def _open(file: Path, arguments: list[str]) -> None:
    title, body = _read(file)
    again = "`patchexplainer create --recover` starts from this text"
    if not title:
        raise InputError(f"the first line, which is the title, is empty; {again}")
    # Standard input stays the terminal's, where gh asks whether to push the branch.
    if subprocess.call(["gh", "pr", "create", f"--title={title}", f"--body={body}", *arguments]):
        complain(f"gh opened no pull request; {again}")
        raise click.Abort
    file.unlink()
