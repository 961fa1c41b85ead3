(function_definition declarator: (function_declarator declarator: (identifier) @_macro
  parameters: (parameter_list . (_) @owner . (_) @name .))
  (#match? @_macro "^(TYPED_)?TEST(_[FP])?$")) @test
(function_definition declarator: (function_declarator declarator:
  [(field_identifier) (qualified_identifier) (destructor_name) (operator_name)] @name)) @function
(function_definition declarator: (pointer_declarator declarator: (function_declarator declarator:
  [(field_identifier) (qualified_identifier) (operator_name)] @name))) @function
(function_definition declarator: (reference_declarator (function_declarator
  declarator: (_) @name))) @function
(class_specifier name: (type_identifier) @name body: (_)) @class
(alias_declaration name: (_) @name) @type

; flow
(for_range_loop declarator: (_) @declare body: (_) @statement) @loop
(try_statement) @plain
(catch_clause parameters: (_) @declare) @statement
(throw_statement) @exit
(this) @variable
