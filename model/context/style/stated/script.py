"""The plain data that a JavaScript or TypeScript file exports, read from its tree and never run."""

from typing import Any

from tree_sitter import Node, Parser

from patchexplainer.model.context.syntax.languages import grammar, language_of

_WRAPPERS = ("as_expression", "satisfies_expression", "parenthesized_expression")


def exported(text: str) -> Any:
    """Every scalar is a string, and whatever only running the file could tell is None."""
    language = language_of("settings.ts")
    root = Parser(grammar(language)).parse(text.encode()).root_node if language else None
    constants: dict[str, Any] = {}
    found = None
    for statement in _children(root) if root and not root.has_error else ():
        first = next(iter(_children(statement)), statement)
        if statement.type == "lexical_declaration":
            constants[_text(first, "name")] = _value(first.child_by_field_name("value"), constants)
        elif statement.type == "export_statement":
            found = _value(statement.child_by_field_name("value"), constants) or found
        elif _text(first, "left") == "module.exports":
            found = _value(first.child_by_field_name("right"), constants)
        elif statement.type == "expression_statement" and first.type != "string":
            return None  # it may change the settings
    return found


def _value(node: Node | None, constants: dict[str, Any]) -> Any:
    if node is None:
        return None
    children = _children(node)
    match node.type:
        case "object" if all(child.type == "pair" for child in children):
            return {
                _text(pair, "key").strip("'\""): _value(
                    pair.child_by_field_name("value"), constants
                )
                for pair in children
            }
        case "array":
            return [_value(child, constants) for child in children]
        case "string" if all(child.type == "string_fragment" for child in children):
            return _text(node)[1:-1]
        case "number":
            return _text(node)
        case "identifier":
            return constants.get(_text(node))
        case "member_expression" if _text(node, "object") == "RuleConfigSeverity":
            return _text(node, "property")
    return _value(children[0], constants) if node.type in _WRAPPERS and children else None


def _children(node: Node) -> list[Node]:
    return [child for child in node.named_children if child.type != "comment"]


def _text(node: Node, field: str = "") -> str:
    found = node.child_by_field_name(field) if field else node
    return ((found and found.text) or b"").decode(errors="replace")
