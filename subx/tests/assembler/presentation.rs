//! What `expand` and `listing` show.

use crate::build;
use subx::{Flavour, Source};

const PROGRAM: &str = r#"== code 0x09000000
Entry:  # start
  {  # forever
    8b/copy *[ebp+8] 0/r32/eax  # first
    (test-a "hi" %xmm1)
    eb/jump loop/disp8
  }
$_taken:
test-a:
== data 0x0a000000
  1/imm32 2/imm32 3/imm32
"#;

#[test]
fn expanding_keeps_comments_and_avoids_the_programs_labels() {
    let expanded = String::from_utf8(subx::expand(&[Source::new("a.subx", PROGRAM)]).output.unwrap()).unwrap();
    assert!(build(&expanded, Flavour::Classic) == build(PROGRAM, Flavour::Classic));
    let expected = r#"== code 0x09000000
Entry:  # start
  $__loop-1:  # forever
    8b/copy 1/mod 5/rm32/ebp 8/disp8 0/r32/eax  # first
    # (test-a "hi" %xmm1)
    81 5/subop/subtract 3/mod 4/rm32/esp 4/imm32
    f3 0f 11/copy-float 1/x32 2/mod 4/rm32/sib 4/base/esp 4/index/none 0/scale 0/disp32
    68/push $__string-1/imm32
    e8/call test-a/disp32
    81 0/subop/add 3/mod 4/rm32/esp 8/imm32
    eb/jump $__loop-1/disp8
  $__break-1:
$_taken:
test-a:
== data 0x0a000000
  1/imm32 2/imm32 3/imm32

== code
run-tests:
  e8/call test-a/disp32
  c3/return

== data
$__string-1:  # "hi"
  2/imm32/size
  68 69
"#;
    assert_eq!(expanded, expected);
}

#[test]
fn a_listing_shows_every_line_and_every_byte() {
    let expected = r#"                                            == code 0x09000000
09000074                                    Entry:  # start
09000074                                      {  # forever
09000074  8b 45 08                              8b/copy *[ebp+8] 0/r32/eax  # first
09000077  81 ec 04 00 00 00 f3 0f 11 8c 24      (test-a "hi" %xmm1)
09000082  00 00 00 00 68 aa 00 00 0a e8 08
0900008d  00 00 00 81 c4 08 00 00 00
09000096  eb dc                                 eb/jump loop/disp8
09000098                                      }
09000098                                    $_taken:
09000098                                    test-a:
                                            == data 0x0a000000
0a00009e  01 00 00 00 02 00 00 00 03 00 00    1/imm32 2/imm32 3/imm32
0a0000a9  00
09000098                                    run-tests:
09000098  e8 fb ff ff ff                      e8/call test-a/disp32
0900009d  c3                                  c3/return
0a0000aa  02 00 00 00 68 69                 # "hi"
"#;
    assert_eq!(subx::listing(&[Source::new("a.subx", PROGRAM)]).output.unwrap(), expected);
}
