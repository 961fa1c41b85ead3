(method_declaration name: (_) @name) @function
(local_function_statement name: (_) @name) @function
(constructor_declaration name: (_) @name) @constructor
(property_declaration name: (_) @name) @property
(class_declaration name: (_) @name) @class
(struct_declaration name: (_) @name) @struct
(record_declaration name: (_) @name) @record
(interface_declaration name: (_) @name) @interface
(enum_declaration name: (_) @name) @enum
(delegate_declaration name: (_) @name) @type
(enum_member_declaration name: (_) @name) @member
(field_declaration (modifier) @_const (variable_declaration (variable_declarator name: (_) @name))
  (#eq? @_const "const")) @constant
(field_declaration (variable_declaration (variable_declarator name: (_) @name))) @field

; flow
[(block) (finally_clause)] @block
[(switch_section) (catch_clause)] @statement
(switch_section ":" (_) @step)
(if_statement consequence: (_) @statement) @branch
(if_statement alternative: (_) @statement)
(switch_statement) @branch
[(for_statement body: (_) @statement) (foreach_statement body: (_) @statement)
 (while_statement body: (_) @statement) (do_statement body: (_) @statement)] @loop
[(try_statement) (using_statement) (lock_statement)] @plain
[(return_statement) (throw_statement) (break_statement) (continue_statement)] @exit
[(identifier) "this"] @variable
(argument name: (_) @ignore)
(initializer_expression (assignment_expression left: (identifier) @ignore))
(variable_declarator name: (_) @declare)
(foreach_statement left: (_) @declare)
(catch_declaration name: (_) @declare)
(declaration_expression name: (_) @declare)
(declaration_pattern name: (_) @declare)
(assignment_expression left: (_) @write)
(postfix_unary_expression (_) @update ["++" "--"])
(prefix_unary_expression ["++" "--"] (_) @update)
(argument ["out" "ref"] (identifier) @update)
(lambda_expression parameters: (_) @bind)
