(call_expression function: (call_expression function: (identifier) @_call
  arguments: (arguments . (string) @name)) (#any-of? @_call "test" "it" "property")) @test
(infix_expression left: [(string) @name (infix_expression right: (string) @name)]
  operator: (identifier) @_in right: (block) (#eq? @_in "in")) @test
(function_definition name: (_) @name (#eq? @name "this")) @constructor
(function_definition name: (_) @name) @function
(function_declaration name: (_) @name) @function
(class_definition name: (_) @name) @class
(object_definition name: (_) @name) @object
(package_object name: (_) @name) @module
(trait_definition name: (_) @name) @trait
(enum_definition name: (_) @name) @enum
(type_definition name: (_) @name) @type
(simple_enum_case name: (_) @name) @member
(full_enum_case name: (_) @name) @member
(val_definition pattern: (identifier) @name) @field
(var_definition pattern: (identifier) @name) @field
(val_declaration name: (_) @name) @field

; flow
[(block) (indented_block)] @block
(case_clause) @statement
(case_clause body: (_) @step)
(if_expression consequence: (_) @statement) @branch
(if_expression alternative: (_) @statement)
(match_expression) @branch
[(for_expression) (while_expression)] @loop
(try_expression) @plain
[(return_expression) (throw_expression)] @exit
(identifier) @variable
(val_definition pattern: (_) @declare)
(var_definition pattern: (_) @declare)
(enumerator . (identifier) @declare)
(assignment_expression left: (_) @write)
(lambda_expression parameters: (_) @bind)
