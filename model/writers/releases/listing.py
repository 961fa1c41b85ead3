"""The description of a release or merge-down. No model has more to say than the list."""

from patchexplainer.model.text.safe import code, prose
from patchexplainer.model.writers.releases.bundle import Bundle, Held

_MOST_LISTED = 60
_LONGEST_ITEM = 160


def bundle_paragraphs(bundle: Bundle) -> list[str]:
    """Safe Markdown."""
    if bundle.is_release:
        lead = f"Releases {bundle.version}"
    else:
        version = f" at {bundle.version}" if bundle.version else ""
        lead = f"Merges {code(bundle.head)}{version} into {code(bundle.base)}"
    items = [f"- {_item(each)}" for each in bundle.held[:_MOST_LISTED]]
    if (rest := len(bundle.held) - _MOST_LISTED) > 0:
        items.append(f"- and {rest} more")
    return [f"{lead}, with:", "\n".join(items)]


def _item(held: Held) -> str:
    title = held.title if len(held.title) <= _LONGEST_ITEM else f"{held.title[:_LONGEST_ITEM]}…"
    # The number is a live link once applied, as each is a pull request of this repository.
    return " ".join(filter(None, [prose(title), f"(#{held.number})" if held.number else ""]))
