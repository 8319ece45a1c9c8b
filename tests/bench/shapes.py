"""Programs that are large in one direction. Each takes a size and returns the texts of its files."""

from collections.abc import Callable

Shape = Callable[[int], list[str]]
ERRORS = "errors"


def copies(count: int, template: str) -> list[str]:
    """Repeat `template`, with @ standing for the number of the copy and ~ for the next number."""
    return [template.replace("@", str(n)).replace("~", str(n + 1)) for n in range(count)]


def each(count: int, template: str) -> str:
    return "".join(copies(count, template))


def mu_main(body: str, definitions: str = "") -> str:
    """A program whose `sum` starts from the count of arguments, so that no optimizer can know it."""
    return (
        f"{definitions}fn main args: (addr array addr array byte) -> _: int {{\n"
        f"  var sum: int <- length args\n{body}  return sum\n}}\n"
    )


MU_LINK = "fn step-@ n: int -> _: int {\n  var r: int <- step-~ n\n  r <- xor @\n  return r\n}\n"
MU_BRANCH = "  {\n    break-if sum < @\n    sum <- multiply 3\n    sum <- xor @\n  }\n"
MU_LOOP = "  $block-@: {\n    sum <- shift-right 1\n    loop-if sum > @, $block-@\n  }\n  sum <- xor @\n"
MU_SWEEP = (
    "  {\n    var i: int <- copy 0\n    {\n      break-if i >= size\n      add-to items[i], @\n"
    "      sum <- add items[i]\n      i <- increment\n      loop\n    }\n  }\n"
)
MU_CASE = "    {\n      break-if code != @\n      sum <- multiply 3\n      add-to items[sum], @\n    }\n"
MU_ITEMS = "  var items: (handle array int)\n  var size: int <- copy sum\n  populate &items, size\n"
MU_TYPE = "type record-@ {\n  first: int\n  next: (handle record-~)\n}\n"
MU_TEST = "fn test-@ {\n" + '  check-ints-equal @, @, "same"\n' * 20 + "}\n"
MU_RECORD_USE = "  {\n    var item: record-@\n    copy-to item.first, sum\n    sum <- add item.first\n  }\n"


def mu_chain_start(count: int) -> str:
    return mu_main("  sum <- step-0 sum\n", f"fn step-{count} n: int -> _: int {{\n  return n\n}}\n")


def mu_fields(count: int) -> list[str]:
    record = "type wide {\n" + each(count, "  field-@: int\n") + "}\n"
    uses = each(count, "  add-to item.field-@, sum\n") + each(count, "  sum <- xor item.field-@\n")
    return [mu_main(f"  var item: wide\n{uses}", record)]


def mu_variables(count: int) -> list[str]:
    declarations = each(count, "  var v-@: int <- copy sum\n  sum <- multiply v-@\n")
    return [mu_main(declarations + each(count, "  sum <- xor v-@\n"))]


def mu_nested_loops(count: int) -> list[str]:
    openings = each(count, "var i-@: int <- copy 0\n{\nbreak-if i-@ >= sum\n")
    closings = reversed(copies(count, "sum <- xor i-@\ni-@ <- increment\nloop\n}\n"))
    return [mu_main(openings + "".join(closings))]


def mu_live_variables(count: int) -> list[str]:
    declarations = each(count, "  var v-@: int <- copy sum\n")
    branches = each(count, "  {\n    break-if sum < @\n    v-@ <- add sum\n    sum <- multiply 3\n  }\n")
    return [mu_main(declarations + branches + each(count, "  sum <- xor v-@\n"))]


def mu_cases(count: int) -> list[str]:
    return [
        mu_main(f"{MU_ITEMS}  {{\n    var code: int <- copy sum\n{each(count, MU_CASE)}    loop-if sum > 9\n  }}\n")
    ]


MU: dict[str, tuple[int, Shape]] = {
    "functions": (5000, lambda n: [mu_chain_start(n) + each(n, MU_LINK)]),
    "one function": (5000, lambda n: [mu_main(each(n, MU_BRANCH))]),
    "variables": (5000, mu_variables),
    "labels": (5000, lambda n: [mu_main(each(n, MU_LOOP))]),
    "nested loops": (400, mu_nested_loops),
    "loops over an array": (200, lambda n: [mu_main(MU_ITEMS + each(n, MU_SWEEP))]),
    "variables live across branches": (2000, mu_live_variables),
    "cases": (1000, mu_cases),
    "types": (
        5000,
        lambda n: [mu_main(each(n, MU_RECORD_USE), each(n, MU_TYPE) + f"type record-{n} {{\n  x: int\n}}\n")],
    ),
    "fields": (5000, mu_fields),
    "strings": (10000, lambda n: [mu_main(each(n, '  print-string 0, "text number @"\n'))]),
    "files": (1000, lambda n: [mu_chain_start(n), *copies(n, MU_LINK)]),
    "one line": (100000, lambda n: [mu_main(f'  print-string 0, "{each(n, "word @ ")}"  # {each(n, "note @ ")}\n')]),
    ERRORS: (5000, lambda n: [mu_main(each(n, "  var known-@: int\n  sum <- add unknown-@\n  missing-@ sum\n"))]),
}


def subx_program(code: str, data: str = "") -> str:
    return f"== code 0x09000000\nEntry:\n{code}  c3/return\n== data 0x19000000\n  0/imm32\n{data}"


SUBX_LINK = "step-@:\n  55/push-ebp\n  (step-~ %eax @)\n  5d/pop-to-ebp\n  c3/return\n"
SUBX_BLOCK = "  {\n    3d/compare-eax @/imm32\n    74/jump-if-= break/disp8\n    8b/-> *(esi+ecx<<2+8) 0/r32/eax\n  }\n"


SUBX: dict[str, tuple[int, Shape]] = {
    "functions": (20000, lambda n: [subx_program(each(n, SUBX_LINK) + f"step-{n}:\n")]),
    "one function": (20000, lambda n: [subx_program(each(n, SUBX_BLOCK))]),
    "variables": (20000, lambda n: [subx_program(each(n, "  ff 0/subop *Cell-@\n"), each(n, "Cell-@:\n  0/imm32\n"))]),
    "labels": (20000, lambda n: [subx_program(each(n, "$place-@:\n  e9/jump $place-~/disp32\n") + f"$place-{n}:\n")]),
    "strings": (20000, lambda n: [subx_program(each(n, '  68/push "text number @"/imm32\n'))]),
    "files": (1000, lambda n: [subx_program(f"step-{n}:\n"), *copies(n, "== code\n" + SUBX_LINK)]),
    "one line": (100000, lambda n: [subx_program("", each(n, "@/imm32 Entry/imm32 ") + "\n")]),
    ERRORS: (10000, lambda n: [subx_program(each(n, "known-@:\n  e8/call unknown-@/disp32\n  8b/-> @/imm8\n"))]),
}
