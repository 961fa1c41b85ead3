(function_declaration "func" . (_) @name) @function
(protocol_function_declaration "func" . (_) @name) @function
(init_declaration "init" @name) @constructor
(class_declaration "extension" name: (_) @name) @impl
(class_declaration "struct" name: (_) @name) @struct
(class_declaration "enum" name: (_) @name) @enum
(class_declaration name: (_) @name) @class
(protocol_declaration name: (_) @name) @protocol
(typealias_declaration "typealias" . (_) @name) @type
(enum_entry name: (simple_identifier) @name) @member
(property_declaration name: (pattern bound_identifier: (_) @name) computed_value: (_)) @property
(protocol_property_declaration name: (pattern bound_identifier: (_) @name)) @property
(source_file (property_declaration (value_binding_pattern "let")
  name: (pattern bound_identifier: (_) @name)) @constant)
(property_declaration name: (pattern bound_identifier: (_) @name)) @field

; flow
(statements) @block
[(switch_entry) (catch_block)] @statement
(if_statement (if_statement) @statement)
[(if_statement) (guard_statement) (switch_statement)] @branch
[(for_statement) (while_statement) (repeat_while_statement)] @loop
(do_statement) @plain
(control_transfer_statement) @exit
[(simple_identifier) (self_expression)] @variable
(value_argument_label (simple_identifier) @ignore)
(pattern bound_identifier: (_) @declare)
(if_statement bound_identifier: (_) @declare)
(guard_statement bound_identifier: (_) @declare)
(assignment target: (_) @write)
(lambda_parameter) @bind
