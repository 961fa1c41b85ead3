(export_statement (lexical_declaration "let" (variable_declarator name: (identifier) @name) @variable))
