(function_declaration name: (_) @name) @function
(method_declaration
  receiver: (parameter_list
    (parameter_declaration
      type: [
        (type_identifier) @owner
        (generic_type type: (_) @owner)
        (pointer_type [(type_identifier) @owner (generic_type type: (_) @owner)])
      ]))
  name: (_) @name) @function
(type_spec name: (_) @name type: [(struct_type) (interface_type)]) @class
(type_spec name: (_) @name) @other
(source_file (const_declaration (const_spec name: (identifier) @name) @other))
(source_file (var_declaration (var_spec name: (identifier) @name) @other))

(call_expression function: [(identifier) @call (selector_expression field: (_) @call)])
(composite_literal type: [(type_identifier) @call (qualified_type name: (_) @call)])

; Embedding is as near as Go comes to inheritance.
(field_declaration !name type: [(type_identifier) @base (qualified_type name: (_) @base)])
(interface_type (type_elem [(type_identifier) @base (qualified_type name: (_) @base)]))

[(import_spec) (package_clause)] @import
