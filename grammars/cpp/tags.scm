(class_specifier name: (_) @name body: (_)) @class
(alias_declaration name: (_) @name) @other

(template_declaration parameters: (_) @decorator)

(call_expression
  function: [
    (template_function name: (identifier) @call)
    (qualified_identifier
      name: [
        (identifier) @call
        (template_function name: (identifier) @call)
        (qualified_identifier name: (identifier) @call)
      ])
  ])
(new_expression type: (type_identifier) @call)

(base_class_clause
  [
    (type_identifier) @base
    (template_type name: (_) @base)
    (qualified_identifier name: (type_identifier) @base)
  ])
