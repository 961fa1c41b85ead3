(method_declaration name: (_) @name) @function
(constructor_declaration name: (_) @name) @constructor
(compact_constructor_declaration name: (_) @name) @constructor
(class_declaration name: (_) @name) @class
(record_declaration name: (_) @name) @record
(interface_declaration name: (_) @name) @interface
(annotation_type_declaration name: (_) @name) @interface
(enum_declaration name: (_) @name) @enum
(enum_constant name: (_) @name) @member
(constant_declaration declarator: (variable_declarator name: (_) @name)) @constant
(field_declaration (modifiers "static" "final")
  declarator: (variable_declarator name: (_) @name)) @constant
(field_declaration declarator: (variable_declarator name: (_) @name)) @field

; flow
[(block) (constructor_body) (switch_block) (finally_clause)] @block
[(switch_block_statement_group) (switch_rule) (catch_clause)] @statement
(switch_block_statement_group (statement) @step)
(if_statement consequence: (_) @statement) @branch
(if_statement alternative: (_) @statement)
(switch_expression) @branch
[(for_statement body: (_) @statement) (enhanced_for_statement body: (_) @statement)
 (while_statement body: (_) @statement) (do_statement body: (_) @statement)] @loop
[(try_statement) (try_with_resources_statement) (synchronized_statement)] @plain
[(return_statement) (throw_statement) (break_statement) (continue_statement)] @exit
[(identifier) (this)] @variable
(method_invocation !object name: (_) @ignore)
(variable_declarator name: (_) @declare)
(enhanced_for_statement name: (_) @declare)
(resource name: (_) @declare)
(catch_formal_parameter name: (_) @declare)
(instanceof_expression name: (_) @declare)
(assignment_expression left: (_) @write)
(update_expression (_) @update)
(lambda_expression parameters: (_) @bind)
