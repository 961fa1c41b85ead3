"""The texts of a repository's options file and of its organisation's, as part of a query."""

from typing import Any

from patchexplainer.bot.logs import log

_AUDIENCE = {"PRIVATE": 0, "INTERNAL": 1, "PUBLIC": 2}

# HEAD is the default branch, so a pull request cannot change the options that it is judged by.
FRAGMENTS = """
fragment Options on Repository {
  id nameWithOwner visibility
  options: object(expression: "HEAD:.github/patchexplainer.yml") { ... on Blob { text } }
  spelt: object(expression: "HEAD:.github/patchexplainer.yaml") { ... on Blob { text } }
}
fragment Defaults on Repository {
  ...Options
  atRoot: object(expression: "HEAD:patchexplainer.yml") { ... on Blob { text } }
  speltAtRoot: object(expression: "HEAD:patchexplainer.yaml") { ... on Blob { text } }
}
"""


def own_text(repository: Any) -> str:
    return _text(repository["options"] or repository["spelt"])


def defaults_text(repository: Any, source: Any) -> str:
    """The file in `source`, the owner's `.github` repository, if `repository` may inherit it.

    A file that fewer people can see goes no further than here. Even obeying it would give it away:
    a finding quotes `ticket_pattern`, and a chat model can repeat `instructions`.
    """
    name = repository["nameWithOwner"]
    expected = f"{name.partition('/')[0]}/.github"
    # GitHub follows an old name to a repository that was renamed, or given to another owner.
    if not source or source["nameWithOwner"].lower() != expected.lower():
        return ""
    nested = source["options"] or source["spelt"]
    if nested and source["id"] == repository["id"]:
        return ""  # it is this repository's own file
    text = _text(nested or source["atRoot"] or source["speltAtRoot"])
    if text and _AUDIENCE[source["visibility"]] < _AUDIENCE[repository["visibility"]]:
        log.info("organisation defaults are too private to use", extra={"repository": name})
        return ""
    return text


def _text(blob: Any) -> str:
    text: str | None = blob.get("text") if blob else ""
    return "\0" if text is None else text  # a binary file is a mistake to report, not an empty one
