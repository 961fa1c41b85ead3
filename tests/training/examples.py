"""Small examples and data sets for the training tests."""

from dataclasses import replace

from patchexplainer.model.context.edits.weighing import weighed
from patchexplainer.model.data.example import Example
from patchexplainer.model.records import Context, Edit, FileContext, History, Hunk

AREAS = ("cache", "parser", "router")


def example(number, repository="acme/widgets", *, private=False, body=""):
    """The title follows from the file's name, so that even a tiny model can learn it."""
    area = AREAS[number % len(AREAS)]
    lines = (f"-limit = {number}", *[f"+limit = {number + 1}"] * (1 + number % 4))
    file = FileContext(f"{area}.py", "modified", "source", hunks=(Hunk(1, 1, "", lines),))
    context = Context((file,), history=History(author=("docs: explain retries",)))
    title = f"{area}: raise the limit"
    return Example(repository, f"{number:040x}", "commit", number, title, body, context, private)


def examples(count, repository="acme/widgets", *, private=False):
    """Newest first."""
    return [example(number, repository, private=private) for number in reversed(range(count))]


def ranked_example(number, repository="acme/widgets", *, private=False):
    """Titles tell of the small change to a limit, and the shipped ranker prefers the new class.

    They also call it a `chore`, which the shipped ranker of types would not.
    """
    area = AREAS[number % len(AREAS)]
    lines = ("-max_retries = 1", f"+max_retries = {number + 2}", "+class Pool:", "+    size = 1")
    hunks = (Hunk(1, 1, "", lines),)
    file = FileContext(f"{area}.py", "modified", "source", hunks=hunks, added=3, removed=1)
    limit = Edit("value", "changed", file.path, "max_retries", old="1", new=str(number + 2))
    pool = Edit("definition", "added", file.path, "Pool", "class", public=True)
    edits = (
        replace(limit, old_lines=((1, 1),), new_lines=((1, 1),), size=2),
        replace(pool, new_lines=((2, 3),), size=2),
    )
    recent = ("fix: close the socket", "feat: add a queue", "chore: tidy the build") * 4
    context = Context((file,), history=History(recent=recent), edits=edits)
    context = replace(context, edits=weighed(context))
    title = "chore: change max_retries"
    return Example(repository, f"{number:040x}", "commit", number, title, "", context, private)


def ranked_examples(count, repository="acme/widgets", *, private=False):
    return [ranked_example(n, repository, private=private) for n in reversed(range(count))]
