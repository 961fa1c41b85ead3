"""What a node is for, whatever its language. Grammars seldom give one name two meanings."""

from typing import Literal

from tree_sitter import Node

from patchexplainer.model.context.syntax.trees import Version

Role = Literal[
    "",
    "block",  # its children are statements, or the members of a type
    "choice",  # an `if` with all its arms
    "arm",  # a condition and a block
    "else",
    "case",
    "try",
    "catch",
    "loop",
    "closure",
    "definition",
    "returns",
    "raises",
    "skips",
    "stops",
    "call",
    "arguments",
    "assignment",
    "declaration",  # keywords and a type around assignments
    "collection",
    "pair",
    "string",
    "import",
    "annotation",
]

_NODE_TYPES: dict[Role, str] = {
    "block": """module program source_file translation_unit compilation_unit block statement_block
        compound_statement statement_list statements constructor_body body_statement block_body
        then do colon_block class_body declaration_list field_declaration_list interface_body
        enum_body_declarations switch_body switch_block match_block template_body object_type
        enum_variant_list enumerator_list indented_block case_block""",
    "choice": """if_statement if_expression if unless if_modifier unless_modifier preproc_if
        preproc_ifdef guard_statement""",
    "arm": "elif_clause else_if_clause elsif preproc_elif",
    "else": "else_clause else preproc_else",
    "case": """case_clause case_statement switch_case switch_default default_statement
        switch_section switch_rule switch_block_statement_group expression_case type_case
        communication_case default_case match_arm when when_entry in_clause switch_entry
        switch_expression_arm match_conditional_expression switch_statement_case""",
    "try": "try_statement try_with_resources_statement begin",
    "catch": "except_clause catch_clause catch_block rescue",
    "loop": """for_statement for_in_statement foreach_statement enhanced_for_statement
        for_range_loop for_expression for while_statement while_expression while until
        loop_expression do_statement do_while_statement""",
    "closure": """lambda lambda_expression lambda_literal arrow_function function_expression
        generator_function func_literal closure_expression anonymous_function do_block
        anonymous_method_expression async_block""",
    "definition": """function_definition function_declaration generator_function_declaration
        function_item method_definition method_declaration constructor_declaration method
        singleton_method local_function_statement class_definition class_declaration class
        abstract_class_declaration interface_declaration enum_declaration struct_declaration
        record_declaration trait_declaration object_declaration struct_item enum_item trait_item
        impl_item mod_item namespace_definition namespace_declaration class_specifier
        type_declaration type_alias_declaration object_definition trait_definition
        protocol_declaration init_declaration""",
    "returns": "return_statement return_expression return",
    "raises": "raise_statement throw_statement throw_expression",
    "skips": "continue_statement continue_expression next",
    "stops": "break_statement break_expression break",
    "call": """call call_expression new_expression method_invocation invocation_expression
        object_creation_expression function_call_expression member_call_expression
        nullsafe_member_call_expression scoped_call_expression macro_invocation
        explicit_constructor_invocation jsx_opening_element jsx_self_closing_element
        instance_expression""",
    "arguments": "arguments argument_list value_arguments token_tree annotation_argument_list",
    "assignment": """assignment assignment_expression assignment_statement short_var_declaration
        variable_declarator init_declarator const_spec var_spec const_item static_item
        let_declaration const_element property_element public_field_definition field_definition
        property_declaration enum_assignment enumerator enum_member_declaration preproc_def
        val_definition var_definition initialized_variable_definition initialized_identifier
        static_final_declaration""",
    "declaration": """lexical_declaration variable_declaration local_variable_declaration
        local_declaration_statement field_declaration constant_declaration declaration
        const_declaration var_declaration var_spec_list initialized_identifier_list
        static_final_declaration_list""",
    "collection": """list set tuple dictionary array object hash string_array symbol_array
        literal_value array_expression field_initializer_list array_initializer initializer_list
        initializer_expression array_creation_expression collection_expression array_literal
        list_literal set_or_map_literal""",
    "pair": """pair keyed_element field_initializer keyword_argument initializer_pair
        jsx_attribute element_value_pair""",
    "string": """string template_string string_literal raw_string_literal encapsed_string
        interpreted_string_literal verbatim_string_literal interpolated_string_expression
        multiline_string_literal line_string_literal concatenated_string heredoc heredoc_body
        nowdoc jsx_text regex regex_pattern preproc_arg char_literal""",
    "import": """import import_statement import_from_statement future_import_statement
        import_declaration use_declaration using_directive namespace_use_declaration
        preproc_include extern_crate_declaration import_or_export""",
    "annotation": "decorator annotation marker_annotation attribute_item attribute_list",
}
_ROLES = {kind: role for role, kinds in _NODE_TYPES.items() for kind in kinds.split()}
_EXCEPTIONS: dict[tuple[str, str], Role] = {
    ("ruby", "block"): "closure",
    ("ruby", "module"): "definition",
    ("ruby", "ensure"): "block",
    ("kotlin", "try_expression"): "try",
    ("kotlin", "variable_declaration"): "",
    ("scala", "try_expression"): "try",
    ("swift", "do_statement"): "try",
    ("swift", "function_body"): "block",
    ("dart", "catch_clause"): "",  # the error's type stands outside it
    ("dart", "function_signature"): "definition",
    ("dart", "method_signature"): "definition",
    ("cpp", "field_initializer_list"): "",
    ("java", "array_creation_expression"): "",
    ("c_sharp", "array_creation_expression"): "",
}
# Ruby's calls and Swift's jumps, whose first word says what they are.
_BY_FIRST_WORD: dict[tuple[str, str], dict[str, Role]] = {
    ("ruby", "call"): {"raise": "raises", "require": "import", "require_relative": "import"},
    ("swift", "control_transfer_statement"): {
        "return": "returns",
        "throw": "raises",
        "continue": "skips",
        "break": "stops",
    },
}
EXITS = ("returns", "raises", "skips", "stops")
BRANCHES = ("choice", "arm", "else", "case", "try", "catch", "loop")
# These only hold one other node, and add nothing to it.
WRAPPERS = frozenset(
    """expression_statement parenthesized_expression condition_clause literal_element
    expression_list parenthesized_statements jsx_expression control_structure_body
    tuple_expression function_body""".split()
)


def role_of(version: Version, node: Node) -> Role:
    place = version.language.name, node.type
    role = _EXCEPTIONS.get(place, _ROLES.get(node.type, ""))
    if place in _BY_FIRST_WORD and (first := node.child(0)) and first.child_count < 2:
        return _BY_FIRST_WORD[place].get(version.text(first), role)
    return role
