"""A title and a Markdown description as a commit message."""

import textwrap

from markdown_it import MarkdownIt
from markdown_it.tree import SyntaxTreeNode

WIDTH = 72
_GLUE = "\0"  # stands for a space at which no line may break
_MARKDOWN = MarkdownIt()


def commit_message(title: str, description: str) -> str:
    """Wrapped plain text. Code spans stay, as they keep mentions and references inert."""
    blocks = SyntaxTreeNode(_MARKDOWN.parse(description)).children
    lines = "\n\n".join(filter(None, [title, *(_block(each, WIDTH) for each in blocks)]))
    # In an editor, git would take such a line for a comment.
    return "\n".join(f" {ln}" if ln.startswith("#") else ln for ln in lines.split("\n"))


def _block(node: SyntaxTreeNode, width: int) -> str:
    match node.type:
        case "inline":
            return "\n".join(_wrapped(line, width) for line in _inline(node).split("\n"))
        case "fence" | "code_block":
            return textwrap.indent(node.content.rstrip(), "    ")
        case "list_item":
            mark = f"{node.info}{node.markup} "
            text = "\n".join(_block(child, width - len(mark)) for child in node.children)
            return mark + textwrap.indent(text, " " * len(mark)).lstrip()
    return "\n".join(filter(None, (_block(child, width) for child in node.children)))


def _inline(node: SyntaxTreeNode) -> str:
    match node.type:
        case "code_inline":
            pad = " " * ("`" in node.content)
            return f"{node.markup}{pad}{node.content}{pad}{node.markup}".replace(" ", _GLUE)
        case "softbreak" | "hardbreak":
            return "\n"
    return "".join(map(_inline, node.children)) if node.children else node.content


def _wrapped(line: str, width: int) -> str:
    line = line.replace(" #", f"{_GLUE}#")  # keeps `Fixes #12` on one line
    filled = textwrap.fill(line, max(width, 20), break_long_words=False, break_on_hyphens=False)
    return filled.replace(_GLUE, " ")
