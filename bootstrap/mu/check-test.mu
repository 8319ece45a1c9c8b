# Checks the first function of `text`. `line` is the one that must be refused, or 0.
fn check-verdict text: (addr array byte), line: int {
  var program: program
  declare-text &program, text
  check-function &program, 0
  check-refused-line &program, line, text
}

fn test-a-hidden-variable-is-back-after-the-block {
  check-verdict "fn f {\nvar a/eax: int <- copy 1\n{\nvar b/eax: int <- add 1\n}\na <- increment\n}\n", 0
  check-verdict "fn f {\nvar a/eax: int <- copy 1\n{\nvar b/eax: int <- add 1\na <- increment\n}\n}\n", 5
}

fn test-an-addr-may-go-inward-but-not-outward {
  check-verdict "fn f {\nvar n: int\n{\nvar p: (addr int) <- address n\n}\n}\n", 0
  check-verdict "fn f {\nvar p: (addr int) <- copy 0\n{\nvar n: int\np <- address n\n}\n}\n", 5
}

fn test-a-compare-of-floats-is-followed-around-a-loop {
  check-verdict "fn f n: int {\ncompare n, 0\nbreak-if-<\ncompare 1.5, 2.5\nloop\n}\n", 0
  check-verdict "fn f n: int {\ncompare n, 0\n{\nbreak-if-<\ncompare 1.5, 2.5\nloop\n}\n}\n", 4
}

fn test-a-type-parameter-means-one-type-in-each-call {
  check-verdict "fn f a: (addr int), b: (addr byte) {\ng a, a\ng b, b\ng a, b\n}\nsig g x: (addr _T), y: (addr _T)\n", 4
}

fn test-a-use-of-a-broken-declaration-is-not-blamed {
  check-verdict "fn f {\nvar n: int <- copy Size\n}\nconst Size\n", 4
  check-verdict "fn f {\ncompare Size, unknown\n}\nconst Size\n", 2
  check-verdict "fn f {\nbroken n: int\nincrement n\n}\nconst broken\n", 5
}

fn test-code-after-a-jump-is-checked-and-dropped {
  check-verdict "fn f {\nreturn\nunknown\n}\n", 3
  var program: program
  declare-text &program, "fn f {\nreturn\nvar n: int\n}\n"
  check-function &program, 0
  check-ints-equal program.body.statement-count, 3, "open, return and close"
  check-ints-equal program.body.variable-count, 0, "its variables go too"
}
