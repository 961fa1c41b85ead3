(public_field_definition name: (_) @name value: [(arrow_function) (function_expression)]) @function
(public_field_definition name: [(property_identifier) (private_property_identifier)] @name) @field
(function_signature name: (_) @name) @function
(method_signature name: (property_identifier) @name) @function
(abstract_method_signature name: (property_identifier) @name) @function
(abstract_class_declaration name: (_) @name) @class
(interface_declaration name: (_) @name) @interface
(type_alias_declaration name: (_) @name) @type
(enum_declaration name: (_) @name) @enum
(internal_module name: (_) @name) @module
(enum_assignment name: (_) @name) @member
(enum_body name: (_) @name @member)
(interface_body (property_signature name: (property_identifier) @name) @field)
(type_alias_declaration value: (object_type
  (property_signature name: (property_identifier) @name) @field))
