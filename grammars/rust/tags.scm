(function_item name: (_) @name) @function
(macro_definition name: (_) @name) @function
(struct_item name: (_) @name) @class
(enum_item name: (_) @name) @class
(union_item name: (_) @name) @class
(trait_item name: (_) @name) @class
(type_item name: (_) @name) @other
(const_item name: (_) @name) @other
(static_item name: (_) @name) @other
(impl_item
  type: [
    (type_identifier) @name
    (scoped_type_identifier name: (_) @name)
    (generic_type type: [(type_identifier) @name (scoped_type_identifier name: (_) @name)])
    (reference_type type: [(type_identifier) @name (generic_type type: (type_identifier) @name)])
  ]) @scope

(attribute_item) @decorator

(call_expression
  function: [
    (identifier) @call
    (field_expression field: (field_identifier) @call)
    (scoped_identifier name: (_) @call)
  ])
(generic_function
  function: [
    (identifier) @call
    (field_expression field: (field_identifier) @call)
    (scoped_identifier name: (_) @call)
  ])
(macro_invocation macro: (identifier) @call)
(struct_expression name: [(type_identifier) @call (scoped_type_identifier name: (_) @call)])

(impl_item
  trait: [
    (type_identifier) @base
    (scoped_type_identifier name: (_) @base)
    (generic_type type: (type_identifier) @base)
  ])
(trait_item bounds: (trait_bounds (type_identifier) @base))

[(use_declaration) (mod_item !body)] @import
