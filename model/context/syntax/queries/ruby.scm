(call !receiver method: (identifier) @_call arguments: (argument_list . (string) @name) block: (_)
  (#any-of? @_call "it" "test" "specify" "scenario" "should")) @test
(call method: (identifier) @_call arguments: (argument_list . (_) @name) block: (_)
  (#any-of? @_call "describe" "context" "feature" "shared_examples")) @suite
(method name: (_) @name) @function
(singleton_method name: (_) @name) @function
(class name: (_) @name) @class
(module name: (_) @name) @module
(assignment left: (constant) @name) @constant

; flow
[(body_statement) (block_body) (then) (else) (do) (ensure)] @block
[(elsif) (when) (in_clause) (rescue)] @statement
[(if) (unless) (case) (case_match) (elsif)] @branch
[(while) (until) (for) (while_modifier) (until_modifier) (do_block) (block)] @loop
(begin) @block
[(return) (break) (next)] @exit
(call method: (identifier) @_raise (#eq? @_raise "raise")) @exit
[(identifier) (instance_variable) (class_variable) (global_variable) (self)] @variable
(assignment left: (_) @write)
(operator_assignment left: (_) @write)
(for pattern: (_) @write)
(exception_variable) @write
(binary left: (_) @update operator: "<<")
(block_parameters) @bind
