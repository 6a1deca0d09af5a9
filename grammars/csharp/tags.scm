(method_declaration name: (_) @name) @function
(constructor_declaration name: (_) @name) @function
(destructor_declaration name: (_) @name) @function
(local_function_statement name: (_) @name) @function
(operator_declaration "operator" @name) @function
(property_declaration name: (_) @name) @other
(class_declaration name: (_) @name) @class
(struct_declaration name: (_) @name) @class
(record_declaration name: (_) @name) @class
(interface_declaration name: (_) @name) @class
(enum_declaration name: (_) @name) @other

(invocation_expression
  function: [
    (identifier) @call
    (generic_name (identifier) @call)
    (member_access_expression name: [(identifier) @call (generic_name (identifier) @call)])
  ])
(object_creation_expression type: [(identifier) @call (generic_name (identifier) @call)])

(base_list [(identifier) @base (generic_name (identifier) @base) (qualified_name name: (identifier) @base)])
