(function_definition declarator: [
  (function_declarator declarator: (identifier) @name)
  (pointer_declarator declarator: (function_declarator declarator: (identifier) @name))
  (pointer_declarator declarator: (pointer_declarator
    declarator: (function_declarator declarator: (identifier) @name)))]
  (#not-any-of? @name "if" "for" "while" "switch")) @function
(type_definition declarator: (type_identifier) @name) @type
(struct_specifier name: (type_identifier) @name body: (_)) @struct
(union_specifier name: (type_identifier) @name body: (_)) @union
(enum_specifier name: (type_identifier) @name body: (_)) @enum
(enumerator name: (identifier) @name) @member
(field_declaration declarator: [
  (field_identifier) @name
  (pointer_declarator declarator: (field_identifier) @name)
  (array_declarator declarator: (field_identifier) @name)]) @field
(preproc_function_def name: (identifier) @name) @macro
(preproc_def name: (identifier) @name value: (_)) @macro

; flow
[(compound_statement) (else_clause) (preproc_if) (preproc_ifdef) (preproc_else) (preproc_elif)] @block
(preproc_ifdef name: (_) @ignore)
(preproc_if condition: (_) @ignore)
(preproc_elif condition: (_) @ignore)
(case_statement) @statement
(case_statement ":" (_) @step)
(labeled_statement) @plain
(labeled_statement ":" (_) @step)
(if_statement consequence: (_) @statement) @branch
(switch_statement) @branch
[(for_statement body: (_) @statement) (while_statement body: (_) @statement)
 (do_statement body: (_) @statement)] @loop
[(return_statement) (break_statement) (continue_statement) (goto_statement)] @exit
(identifier) @variable
(init_declarator declarator: (_) @declare)
(declaration declarator: [(identifier) (pointer_declarator) (array_declarator)] @declare)
(assignment_expression left: (_) @write)
(update_expression argument: (_) @update)
(pointer_expression operator: "&" argument: (_) @update)
