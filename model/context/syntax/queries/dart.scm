(expression_statement . (identifier) @_call .
  (selector (argument_part (arguments . (argument (string_literal) @name))))
  (#any-of? @_call "test" "testWidgets")) @test
(expression_statement . (identifier) @_call .
  (selector (argument_part (arguments . (argument (string_literal) @name))))
  (#eq? @_call "group")) @suite
; A function's body is the sibling of its signature, and is found from there.
(program (function_signature name: (_) @name) @function)
(method_signature (function_signature name: (_) @name)) @function
(declaration (function_signature name: (_) @name)) @function
(method_signature [(getter_signature name: (_) @name) (setter_signature name: (_) @name)]) @property
(method_signature (constructor_signature (identifier) @name . (formal_parameter_list))) @constructor
(method_signature
  (factory_constructor_signature (identifier) @name . (formal_parameter_list))) @constructor
(declaration (constructor_signature (identifier) @name . (formal_parameter_list))) @constructor
(declaration
  (constant_constructor_signature (identifier) @name . (formal_parameter_list))) @constructor
(class_definition name: (_) @name) @class
(enum_declaration name: (_) @name) @enum
(mixin_declaration (identifier) @name) @mixin
(extension_declaration name: (_) @name) @extension
(type_alias "typedef" . (type_identifier) @name . "=") @type
(enum_constant name: (_) @name) @member
(static_final_declaration . (identifier) @name) @constant
(initialized_identifier_list (initialized_identifier . (identifier) @name) @field)

; flow
[(block) (switch_block)] @block
[(switch_statement_case) (switch_statement_default)] @statement
(switch_statement_case ":" (_) @step)
(switch_statement_default ":" (_) @step)
(if_statement consequence: (_) @statement) @branch
(if_statement alternative: (_) @statement)
(switch_statement) @branch
[(for_statement body: (_) @statement) (while_statement body: (_) @statement)
 (do_statement body: (_) @statement)] @loop
(try_statement) @plain
[(return_statement) (throw_expression) (break_statement) (continue_statement)] @exit
[(identifier) (this)] @variable
(label (identifier) @ignore)
(initialized_variable_definition name: (_) @declare)
(for_loop_parts name: (_) @declare)
(catch_parameters (identifier) @declare)
(assignment_expression left: (_) @write)
(formal_parameter_list) @bind
