; What JavaScript and TypeScript have in common.
(function_declaration name: (_) @name) @function
(generator_function_declaration name: (_) @name) @function
(function_expression name: (_) @name) @function
(method_definition name: (_) @name) @function
(class_declaration name: (_) @name) @class
(class name: (_) @name) @class

(variable_declarator
  name: (identifier) @name
  value: [(arrow_function) (function_expression !name) (generator_function)]) @function
(variable_declarator name: (identifier) @name value: (class !name)) @class
(pair key: (property_identifier) @name value: [(arrow_function) (function_expression !name)]) @function
(assignment_expression
  left: [(identifier) @name (member_expression property: (_) @name)]
  right: [(arrow_function) (function_expression !name)]) @function
(export_statement "default" @name value: [(arrow_function) (function_expression !name)]) @function
(export_statement "default" @name value: (class !name)) @class

(program (lexical_declaration (variable_declarator name: (identifier) @name) @other))
(program (variable_declaration (variable_declarator name: (identifier) @name) @other))
(export_statement (lexical_declaration (variable_declarator name: (identifier) @name) @other))

(decorator) @decorator

(call_expression function: [(identifier) @call (member_expression property: (_) @call)])
(new_expression constructor: [(identifier) @call (member_expression property: (_) @call)])

(import_statement) @import
(export_statement source: (_)) @import
(export_statement (export_clause) !source) @import
(export_statement "default" [(identifier) (function_declaration) (class_declaration)]) @import
((assignment_expression left: (member_expression) @target right: (identifier)) @import
  (#eq? @target "module.exports"))
(call_expression function: (import) arguments: (arguments . (string))) @import
((call_expression function: (identifier) @loader arguments: (arguments . (string) .)) @import
  (#eq? @loader "require"))
