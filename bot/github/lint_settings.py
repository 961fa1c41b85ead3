"""The base's files that may state rules for titles, as part of another query."""

import json
from typing import Any

from patchexplainer.model.context.style.stated.files import PATHS, WORKFLOWS, stating_rules
from patchexplainer.model.records import BaseFile

_TEXT = "... on Blob { text }"


def lint_selection(base: str) -> str:
    def select(alias: str, path: str, fields: str) -> str:
        return f"{alias}: object(expression: {json.dumps(f'{base}:{path}')}) {{ {fields} }}"

    listing = f"... on Tree {{ entries {{ name object {{ {_TEXT} }} }} }}"
    files = (select(f"lint{place}", path, _TEXT) for place, path in enumerate(PATHS))
    return " ".join([*files, select("workflows", WORKFLOWS, listing)])


def lint_settings(answer: Any) -> tuple[BaseFile, ...]:
    blobs = {path: answer.get(f"lint{place}") for place, path in enumerate(PATHS)}
    for entry in (answer.get("workflows") or {}).get("entries") or ():
        blobs[f"{WORKFLOWS}/{entry['name']}"] = entry["object"]
    texts = {path: (blob or {}).get("text") for path, blob in blobs.items()}
    return stating_rules(BaseFile(path, text) for path, text in texts.items() if text)
