(decorated_definition definition: (function_definition name: (_) @name)) @function
(decorated_definition definition: (class_definition name: (_) @name)) @class
(function_definition name: (_) @name) @function
(class_definition name: (_) @name) @class
(assignment left: (identifier) @name (#match? @name "^_?[A-Z][A-Z0-9_]+$")) @constant
(assignment left: (identifier) @name type: (_)) @field

; flow
[(block) (else_clause) (finally_clause)] @block
[(elif_clause) (except_clause) (case_clause)] @statement
[(if_statement) (match_statement)] @branch
[(for_statement) (while_statement)] @loop
[(try_statement) (with_statement)] @plain
[(return_statement) (raise_statement) (break_statement) (continue_statement)] @exit
(identifier) @variable
(keyword_argument name: (_) @ignore)
(assignment left: (_) @write)
(augmented_assignment left: (_) @write)
(for_statement left: (_) @write)
(named_expression name: (_) @write)
(function_definition name: (_) @write)
(as_pattern_target) @write
(for_in_clause left: (_) @bind)
(lambda_parameters) @bind
