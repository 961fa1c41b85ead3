(function_item name: (_) @name) @function
(function_signature_item name: (_) @name) @function
(struct_item name: (_) @name) @struct
(union_item name: (_) @name) @union
(enum_item name: (_) @name) @enum
(trait_item name: (_) @name) @trait
(type_item name: (_) @name) @type
(mod_item name: (_) @name body: (_)) @module
(impl_item type: (_) @name) @impl
(enum_variant name: (_) @name) @member
(field_declaration name: (_) @name) @field
(const_item name: (_) @name) @constant
(static_item name: (_) @name) @variable
(macro_definition name: (_) @name) @macro

; flow
[(block) (else_clause)] @block
(match_arm) @statement
[(if_expression) (match_expression)] @branch
[(for_expression) (while_expression) (loop_expression)] @loop
[(return_expression) (break_expression) (continue_expression)] @exit
[(identifier) (self) (shorthand_field_identifier)] @variable
(macro_invocation macro: (_) @ignore)
(tuple_struct_pattern type: (_) @ignore)
((identifier) @ignore (#match? @ignore "^[A-Z]"))
(let_declaration pattern: (_) @declare)
(let_condition pattern: (_) @declare)
(for_expression pattern: (_) @declare)
(match_pattern . (_) @declare)
(assignment_expression left: (_) @write)
(compound_assignment_expr left: (_) @write)
(reference_expression (mutable_specifier) value: (_) @update)
(closure_parameters) @bind
