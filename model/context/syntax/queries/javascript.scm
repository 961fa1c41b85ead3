(field_definition property: (_) @name value: [(arrow_function) (function_expression)]) @function
(field_definition property: [(property_identifier) (private_property_identifier)] @name) @field
