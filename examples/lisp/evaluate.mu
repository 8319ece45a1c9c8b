# Evaluation. An environment is a list of pairs, each a symbol and its value.

fn evaluate lisp: (addr lisp), expression: (handle cell), environment: (handle cell), out: (addr handle cell) {
  descend lisp
  reduce lisp, expression, environment, out
  decrement lisp.depth
}

# An expression in tail position replaces `expression` and goes round again, so it takes no stack.
fn reduce lisp: (addr lisp), expression: (handle cell), environment: (handle cell), out: (addr handle cell) {
  var form: (addr cell) <- copy expression
  var kind: int <- kind-of form
  {
    break-if kind != Symbol
    find-variable lisp, form, environment, out
    return
  }
  {
    break-if kind = Pair
    copy-handle expression, out
    return
  }
  var keyword: int <- symbol-number form.first
  {
    break-if keyword != Quote
    expect-length lisp, form.second, 1, "expected (quote EXPRESSION)"
    copy-handle form.second.first, out
    return
  }
  {
    break-if keyword != Lambda
    cons form.second, environment, out
    copy-to out.kind, Closure
    return
  }
  {
    break-if keyword != Define
    define lisp, form.second, environment
    new-atom Definition, 0, out
    return
  }
  {
    break-if keyword != If
    choose-branch lisp, form.second, environment, &expression
  }
  loop-if keyword = If
  var function: (handle cell)
  var arguments: (handle cell)
  evaluate lisp, form.first, environment, &function
  evaluate-each lisp, form.second, environment, &arguments
  kind <- kind-of function
  {
    break-if kind != Builtin
    apply-builtin lisp, function.number, arguments, out
    return
  }
  expect lisp, function, Closure, "only a function can be called"
  var code: (addr cell) <- copy function.first
  expect-length lisp, code, 2, "expected (lambda (NAME...) EXPRESSION)"
  copy-handle function.second, &environment
  bind lisp, code.first, arguments, &environment
  copy-handle code.second.first, &expression
  loop
}

fn find-variable lisp: (addr lisp), symbol: (addr cell), environment: (addr cell), out: (addr handle cell) {
  var rest: (addr cell) <- copy environment
  {
    break-if rest = 0
    var binding: (addr cell) <- copy rest.first
    rest <- copy rest.second
    var name: (addr cell) <- copy binding.first
    loop-if name != symbol
    copy-handle binding.second, out
    return
  }
  {
    break-if symbol.defined?
    var name: (handle array byte)
    name-of lisp, symbol, &name
    fail lisp, "undefined: ", name
  }
  copy-handle symbol.first, out
}

fn define lisp: (addr lisp), operands: (addr cell), environment: (handle cell) {
  expect-length lisp, operands, 2, "expected (define NAME EXPRESSION)"
  expect lisp, operands.first, Symbol, "only a symbol can be defined"
  var value: (handle cell)
  evaluate lisp, operands.second.first, environment, &value
  set-global operands.first, value
}

fn choose-branch lisp: (addr lisp), operands: (addr cell), environment: (handle cell), out: (addr handle cell) {
  expect-length lisp, operands, 3, "expected (if CONDITION THEN ELSE)"
  var condition: (handle cell)
  evaluate lisp, operands.first, environment, &condition
  var branch: (addr cell) <- copy operands.second
  {
    var kind: int <- kind-of condition
    break-if kind != Nil
    branch <- copy branch.second
  }
  copy-handle branch.first, out
}

# `out` starts as nil.
fn evaluate-each lisp: (addr lisp), expressions: (addr cell), environment: (handle cell), out: (addr handle cell) {
  var rest: (addr cell) <- copy expressions
  {
    break-if rest = 0
    var value: (handle cell)
    evaluate lisp, rest.first, environment, &value
    cons value, *out, out
    rest <- copy rest.second
    loop
  }
  reverse out
}

# Puts a binding for each parameter in front of the environment.
fn bind lisp: (addr lisp), parameters: (addr cell), arguments: (addr cell), environment: (addr handle cell) {
  var names: (addr cell) <- copy parameters
  var values: (addr cell) <- copy arguments
  {
    break-if names = 0
    expect lisp, names, Pair, "expected a list of parameters"
    expect lisp, values, Pair, "too few arguments"
    var binding: (handle cell)
    cons names.first, values.first, &binding
    cons binding, *environment, environment
    names <- copy names.second
    values <- copy values.second
    loop
  }
  expect lisp, values, Nil, "too many arguments"
}

fn expect-length lisp: (addr lisp), list: (addr cell), count: int, problem: (addr array byte) {
  var rest: (addr cell) <- copy list
  {
    expect lisp, rest, Pair, problem
    rest <- copy rest.second
    decrement count
    loop-if count > 0
  }
  expect lisp, rest, Nil, problem
}
