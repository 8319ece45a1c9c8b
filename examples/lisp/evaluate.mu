# Evaluation. An environment is a list of pairs, each a symbol and its value.

fn evaluate lisp: (addr lisp), expression: int, environment: int -> _: int {
  descend lisp
  var value: int <- reduce lisp, expression, environment
  decrement lisp.depth
  return value
}

# An expression in tail position replaces `expression` and goes round again, so it takes no stack.
fn reduce lisp: (addr lisp), expression: int, environment: int -> _: int {
  $steps: {
    var kind: int, operator: int, operands: int <- inspect lisp, expression
    {
      break-if kind != Symbol
      var value: int <- find-variable lisp, expression, environment
      return value
    }
    break-if kind != Pair
    {
      break-if operator != Quote
      var quoted: int <- only lisp, operands, "expected (quote EXPRESSION)"
      return quoted
    }
    {
      break-if operator != Lambda
      var closure: int <- new-cell lisp, Closure, operands, environment
      return closure
    }
    {
      break-if operator != Define
      define lisp, operands, environment
      return No-value
    }
    {
      break-if operator != If
      var branch: int <- choose-branch lisp, operands, environment
      copy-to expression, branch
      loop $steps
    }
    var function: int <- evaluate lisp, operator, environment
    var arguments: int <- evaluate-each lisp, operands, environment
    var function-kind: int, code: int, captured: int <- inspect lisp, function
    {
      break-if function-kind != Builtin
      var result: int <- apply-builtin lisp, code, arguments
      return result
    }
    {
      break-if function-kind = Closure
      fail lisp, "only a function can be called", ""
    }
    var parameters: int, body: int <- exactly-two lisp, code, "expected (lambda (NAME...) EXPRESSION)"
    var inner: int <- bind lisp, parameters, arguments, captured
    copy-to environment, inner
    copy-to expression, body
    loop
  }
  return expression
}

fn find-variable lisp: (addr lisp), symbol: int, environment: int -> _: int {
  {
    break-if environment = Nil
    var kind: int, binding: int, outer: int <- inspect lisp, environment
    copy-to environment, outer
    var binding-kind: int, name: int, local: int <- inspect lisp, binding
    loop-if name != symbol
    return local
  }
  var kind: int, global: int, entry: int <- inspect lisp, symbol
  {
    break-if global != No-value
    var name-handle: (handle array byte)
    name-of lisp, symbol, &name-handle
    fail lisp, "undefined: ", name-handle
  }
  return global
}

fn define lisp: (addr lisp), operands: int, environment: int {
  var symbol: int, expression: int <- exactly-two lisp, operands, "expected (define NAME EXPRESSION)"
  var kind: int, global: int, entry: int <- inspect lisp, symbol
  {
    break-if kind = Symbol
    fail lisp, "only a symbol can be defined", ""
  }
  var value: int <- evaluate lisp, expression, environment
  set-first lisp, symbol, value
}

fn choose-branch lisp: (addr lisp), operands: int, environment: int -> _: int {
  var problem: (addr array byte) <- copy "expected (if CONDITION THEN ELSE)"
  var condition: int, branches: int <- split lisp, operands, problem
  var when-true: int, when-false: int <- exactly-two lisp, branches, problem
  var value: int <- evaluate lisp, condition, environment
  {
    break-if value = Nil
    return when-true
  }
  return when-false
}

fn evaluate-each lisp: (addr lisp), expressions: int, environment: int -> _: int {
  var values: int <- copy Nil
  {
    break-if expressions = Nil
    var kind: int, head: int, tail: int <- inspect lisp, expressions
    var value: int <- evaluate lisp, head, environment
    values <- cons lisp, value, values
    copy-to expressions, tail
    loop
  }
  values <- reverse lisp, values
  return values
}

# Returns `environment` with a binding for each parameter in front.
fn bind lisp: (addr lisp), parameters: int, arguments: int, environment: int -> _: int {
  var inner: int <- copy environment
  {
    break-if parameters = Nil
    var name: int, other-names: int <- split lisp, parameters, "expected a list of parameters"
    var value: int, other-values: int <- split lisp, arguments, "too few arguments"
    var binding: int <- cons lisp, name, value
    inner <- cons lisp, binding, inner
    copy-to parameters, other-names
    copy-to arguments, other-values
    loop
  }
  {
    break-if arguments = Nil
    fail lisp, "too many arguments", ""
  }
  return inner
}

# The item of a list that must have just one.
fn only lisp: (addr lisp), list: int, problem: (addr array byte) -> _: int {
  var item: int, rest: int <- split lisp, list, problem
  {
    break-if rest = Nil
    fail lisp, problem, ""
  }
  return item
}

fn exactly-two lisp: (addr lisp), list: int, problem: (addr array byte) -> _: int, _: int {
  var first: int, rest: int <- split lisp, list, problem
  var second: int <- only lisp, rest, problem
  return first, second
}
