fn test-a-jump-holds-the-distance-from-the-next-instruction {
  check-code "eb later/disp8\ne9 Entry/disp32\nlater:", "eb 05 e9 f9 ff ff ff"
}

fn test-loop-and-break-mean-the-innermost-block {
  check-code "{\n{\n74 break/disp8\n75 loop/disp8\n}\neb loop/disp8\n}", "74 02 75 fc eb fa"
}

fn test-run-tests-calls-each-test-in-order {
  check-code "test-b:\nc3\ntest-a:\nc3", "c3 c3 e8 f9 ff ff ff e8 f5 ff ff ff c3"
}

fn test-a-program-may-define-run-tests {
  check-code "test-a:\nrun-tests:\nc3", "c3"
}
