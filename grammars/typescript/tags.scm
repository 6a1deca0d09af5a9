(public_field_definition name: (_) @name value: [(arrow_function) (function_expression !name)]) @function
(abstract_class_declaration name: (_) @name) @class
(interface_declaration name: (_) @name) @class
(type_alias_declaration name: (_) @name) @other
(enum_declaration name: (_) @name) @other

(extends_clause value: [(identifier) @base (member_expression property: (_) @base)])
(implements_clause [(type_identifier) @base (generic_type name: (type_identifier) @base)])
(extends_type_clause type: [(type_identifier) @base (generic_type name: (type_identifier) @base)])
