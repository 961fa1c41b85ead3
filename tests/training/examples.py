"""Small examples and data sets for the training tests."""

from patchexplainer.model.data.example import Example
from patchexplainer.model.records import Context, FileContext, History, Hunk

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
