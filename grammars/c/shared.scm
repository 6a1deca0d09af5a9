; What C and C++ have in common. A function's name is found by following its declarators inwards.
(function_definition declarator: (_) @declarator) @function
(preproc_function_def name: (_) @name) @function
(struct_specifier name: (_) @name body: (_)) @class
(union_specifier name: (_) @name body: (_)) @class
(enum_specifier name: (_) @name body: (_)) @other
(type_definition declarator: (type_identifier) @name) @other
(preproc_def name: (_) @name value: (_)) @other

(call_expression function: [(identifier) @call (field_expression field: (field_identifier) @call)])

(preproc_include path: (_) @import)
