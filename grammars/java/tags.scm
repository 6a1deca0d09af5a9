(method_declaration name: (_) @name) @function
(constructor_declaration name: (_) @name) @function
(compact_constructor_declaration name: (_) @name) @function
(class_declaration name: (_) @name) @class
(interface_declaration name: (_) @name) @class
(enum_declaration name: (_) @name) @class
(record_declaration name: (_) @name) @class
(annotation_type_declaration name: (_) @name) @class

(method_invocation name: (_) @call)
(method_reference "::" (identifier) @call)
(object_creation_expression type: [(type_identifier) @call (generic_type (type_identifier) @call)])

(superclass [(type_identifier) @base (generic_type (type_identifier) @base)])
(type_list [(type_identifier) @base (generic_type (type_identifier) @base)])

[(import_declaration) (package_declaration)] @import
