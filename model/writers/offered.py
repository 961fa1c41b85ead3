"""Whether a writer had anything to say."""

from patchexplainer.model.context.account.references import is_only_references
from patchexplainer.model.records import Description


def offered_text(description: Description) -> str:
    """Its text, or "" if there is none. `Fixes #12.` alone describes nothing."""
    sentences = (part for line in description.text.splitlines() for part in line.split(". "))
    says_nothing = all(map(is_only_references, filter(str.strip, sentences)))
    return "" if says_nothing else description.text.strip()
