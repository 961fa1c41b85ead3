(call_expression function: (_) @_call
  arguments: (arguments . [(string) (template_string)] @name [(arrow_function) (function_expression)])
  (#match? @_call "^(it|test|Deno\\.test)(\\.(only|skip|concurrent|serial|failing|each|for|skipIf|runIf)\\b|$)")) @test
(call_expression function: (_) @_call arguments: (arguments . (_) @name)
  (#match? @_call "^(test\\.)?(describe|suite|context)(\\.(only|skip|each|skipIf|runIf)\\b|$)")) @suite
(function_declaration name: (_) @name) @function
(generator_function_declaration name: (_) @name) @function
(method_definition name: [(property_identifier) (private_property_identifier)] @name) @function
(class_declaration name: (_) @name) @class
(variable_declarator name: (identifier) @name value: (class)) @class
(variable_declarator name: (identifier) @name
  value: [(arrow_function) (function_expression) (generator_function)]) @function
(pair key: (property_identifier) @name value: [(arrow_function) (function_expression)]) @function
(assignment_expression left: (member_expression object: (_) @owner property: (_) @name)
  right: [(arrow_function) (function_expression)]) @function
(export_statement (lexical_declaration "const"
  (variable_declarator name: (identifier) @name) @constant))
(program (lexical_declaration "const" (variable_declarator name: (identifier) @name) @constant)
  (#match? @name "^[A-Z][A-Z0-9_]+$"))

; flow
[(statement_block) (else_clause) (finally_clause)] @block
[(switch_case) (switch_default) (catch_clause)] @statement
(switch_case body: (_) @step)
(switch_default body: (_) @step)
(if_statement consequence: (_) @statement) @branch
(switch_statement) @branch
[(for_statement body: (_) @statement) (for_in_statement body: (_) @statement)
 (while_statement body: (_) @statement) (do_statement body: (_) @statement)] @loop
(try_statement) @plain
[(return_statement) (throw_statement) (break_statement) (continue_statement)] @exit
[(identifier) (this) (shorthand_property_identifier) (shorthand_property_identifier_pattern)] @variable
(lexical_declaration (variable_declarator name: (_) @declare))
(variable_declaration (variable_declarator name: (_) @write))
(for_in_statement left: (_) @declare)
(catch_clause parameter: (_) @declare)
(function_declaration name: (_) @declare)
(assignment_expression left: (_) @write)
(augmented_assignment_expression left: (_) @write)
(update_expression argument: (_) @update)
(arrow_function parameter: (_) @bind)
(formal_parameters) @bind
