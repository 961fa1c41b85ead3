(function_declaration name: (_) @name) @function
(secondary_constructor "constructor" @name) @constructor
(class_declaration "interface" name: (_) @name) @interface
(class_declaration name: (_) @name (enum_class_body)) @enum
(class_declaration name: (_) @name) @class
(object_declaration name: (_) @name) @object
(type_alias type: (identifier) @name) @type
(enum_entry (identifier) @name) @member
(property_declaration (modifiers (property_modifier))
  (variable_declaration . (identifier) @name)) @constant
(property_declaration (variable_declaration . (identifier) @name)) @field

; flow
[(block) (lambda_literal) (finally_block)] @block
[(when_entry) (catch_block)] @statement
(if_expression ")" . (_) @statement) @branch
(if_expression "else" . (_) @statement)
(when_expression) @branch
[(for_statement) (while_statement) (do_while_statement)] @loop
(try_expression) @plain
[(return_expression) (throw_expression)] @exit
[(identifier) (this_expression)] @variable
(value_argument (identifier) @ignore . "=")
(user_type (identifier) @ignore)
(variable_declaration . (identifier) @declare)
(catch_block (identifier) @declare)
(assignment left: (_) @write)
(unary_expression argument: (_) @update operator: ["++" "--"])
(unary_expression operator: ["++" "--"] argument: (_) @update)
