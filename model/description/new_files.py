"""What a new file says about itself."""

import re
from itertools import islice, takewhile

from patchexplainer.model.context.diff.roles import is_prose
from patchexplainer.model.description.points import names, quoted
from patchexplainer.model.description.regions import changed_lines
from patchexplainer.model.description.remarks import first_sentence
from patchexplainer.model.description.statements import read_side
from patchexplainer.model.records import FileContext


def purpose(file: FileContext) -> str:
    """The end of a sentence that names the file: a workflow's triggers, or its opening comment."""
    lines = list(islice(changed_lines(file, "+"), 60))
    if ".github/workflows/" in file.path and (triggers := _triggers(lines)):
        return f", a workflow that runs on {names(triggers)}."
    if not is_prose(file.path):
        statements, comments = read_side(file.path, [t for t in lines if t[:2] != "#!"], 1)
        for comment in comments[:2]:
            is_header = not statements or comment.line < statements[0].line
            is_notice = re.search("copyright|licen[cs]e", " ".join(comment.lines), re.IGNORECASE)
            if is_header and not is_notice and (said := first_sentence(comment)):
                return f": {quoted(said)}"
    return "."


def _triggers(lines: list[str]) -> list[str]:
    for number, line in enumerate(lines):
        if match := re.fullmatch(r"[\"']?on[\"']?: *([\w\[\], ]*)", line):
            block = takewhile(lambda text: not text[:1].strip(), lines[number + 1 :])
            keys = [key for text in block if (key := re.match(r"( +)(?:- )?(\w+)", text))]
            return re.findall(r"\w+", match[1]) or [key[2] for key in keys if key[1] == keys[0][1]]
    return []
