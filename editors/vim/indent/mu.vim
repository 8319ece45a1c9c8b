" Indents Mu and SubX as `mu fmt` does.
if exists('b:did_indent')
  finish
endif
let b:did_indent = 1

setlocal indentexpr=mu#indent(v:lnum) indentkeys=o,O,0},!^F

let b:undo_indent = 'setlocal indentexpr< indentkeys<'
