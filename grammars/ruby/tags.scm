(method name: (_) @name) @function
(singleton_method name: (_) @name) @function
(class name: (_) @name) @class
(module name: (_) @name) @class
(assignment left: (constant) @name) @other

(call method: (identifier) @call)
(call receiver: [(constant) @call (scope_resolution name: (_) @call)])

(superclass [(constant) @base (scope_resolution name: (_) @base)])
((call
  !receiver
  method: (identifier) @mixin
  arguments: (argument_list [(constant) @base (scope_resolution name: (_) @base)]))
  (#any-of? @mixin "include" "extend" "prepend"))

((call !receiver method: (identifier) @loader arguments: (argument_list . (string . (string_content) @import .)))
  (#any-of? @loader "require" "require_relative"))
