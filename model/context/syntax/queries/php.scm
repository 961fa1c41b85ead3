(function_call_expression function: (name) @_call
  arguments: (arguments . (argument [(string) (encapsed_string)] @name) . (argument))
  (#any-of? @_call "it" "test")) @test
(function_definition name: (_) @name) @function
(method_declaration name: (_) @name) @function
(class_declaration name: (_) @name) @class
(interface_declaration name: (_) @name) @interface
(trait_declaration name: (_) @name) @trait
(enum_declaration name: (_) @name) @enum
(enum_case name: (_) @name) @member
(const_declaration (const_element . (name) @name)) @constant
(property_declaration (property_element name: (variable_name (name) @name))) @field

; flow
[(compound_statement) (colon_block) (else_clause) (finally_clause)] @block
[(else_if_clause) (case_statement) (default_statement) (catch_clause)] @statement
(case_statement ":" (_) @step)
(default_statement ":" (_) @step)
(if_statement body: (_) @statement) @branch
(switch_statement) @branch
[(for_statement body: (_) @statement) (foreach_statement body: (_) @statement)
 (while_statement body: (_) @statement) (do_statement body: (_) @statement)] @loop
(try_statement) @plain
[(return_statement) (throw_expression) (break_statement) (continue_statement)] @exit
(variable_name) @variable
(foreach_statement "as" . (_) @write)
(catch_clause name: (_) @write)
(assignment_expression left: (_) @write)
(reference_assignment_expression left: (_) @write)
(augmented_assignment_expression left: (_) @write)
(update_expression argument: (_) @update)
(formal_parameters) @bind
