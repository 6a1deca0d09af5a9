(function_definition name: (identifier) @name) @function
(class_definition name: (identifier) @name) @class
(module (expression_statement (assignment left: (identifier) @name) @other))

(decorator) @decorator

(call function: [(identifier) @call (attribute attribute: (identifier) @call)])
(class_definition
  superclasses: (argument_list
    [(identifier) @base (attribute attribute: (identifier) @base) (subscript value: (identifier) @base)]))

[(import_statement) (import_from_statement)] @import
