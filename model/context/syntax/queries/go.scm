(function_declaration name: (_) @name) @function
(method_declaration receiver: (parameter_list (parameter_declaration type: (_) @owner))
  name: (_) @name) @function
(type_spec name: (_) @name type: (struct_type)) @struct
(type_spec name: (_) @name type: (interface_type)) @interface
(type_spec name: (_) @name) @type
(type_alias name: (_) @name) @type
(method_elem name: (_) @name) @function
(field_declaration name: (field_identifier) @name) @field
(const_spec name: (identifier) @name) @constant
(var_spec name: (identifier) @name) @variable

; flow
[(block) (statement_list)] @block
[(expression_case) (type_case) (communication_case) (default_case)] @statement
(if_statement alternative: (if_statement) @statement)
[(if_statement) (expression_switch_statement) (type_switch_statement) (select_statement)] @branch
(for_statement) @loop
[(return_statement) (break_statement) (continue_statement) (goto_statement)] @exit
(identifier) @variable
(keyed_element key: (literal_element (identifier) @ignore))
(short_var_declaration left: (expression_list (_) @declare))
(range_clause left: (expression_list (_) @declare))
(receive_statement left: (expression_list (_) @declare))
(type_switch_statement alias: (_) @declare)
(var_spec name: (_) @declare)
(const_spec name: (identifier) @declare)
(assignment_statement left: (expression_list (_) @write))
(inc_statement (_) @update)
(dec_statement (_) @update)
(unary_expression operator: "&" operand: (identifier) @update)
(func_literal parameters: (_) @bind)
