"""Runs tree-sitter so that it stops when the budget is spent."""

from functools import partial

from tree_sitter import Language, Parser, Tree

from patchexplainer.model.context.syntax.budget import Budget, OutOfTime

_CHUNK_BYTES = 1024


def parse_in_time(
    grammar: Language, data: bytes, budget: Budget, reusable: Tree | None = None
) -> Tree:
    """tree-sitter holds the interpreter's lock, so only its callbacks let other threads run."""
    is_parsing = True

    # The tree keeps this function to read its nodes' text. It must not lead back to the tree,
    # because the garbage collector cannot see through a tree, and would never free the two.
    def chunk(offset: int, _point: object) -> bytes:
        # A scanner can read far ahead between two reports of progress; the text's end stops it.
        return b"" if is_parsing and budget.is_spent() else data[offset : offset + _CHUNK_BYTES]

    parse = partial(Parser(grammar).parse, chunk, progress_callback=budget.is_spent)
    try:
        tree = parse(reusable) if reusable else parse()
    except ValueError as cancelled:
        raise OutOfTime from cancelled
    is_parsing = False
    budget.check()
    return tree
