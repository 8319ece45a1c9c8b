#!/usr/bin/env python3
"""Print one seeded program in Mu or in C, with one C statement for each Mu statement.

usage: generate_mu.py {mu|c} N_FUNCTIONS

Both flavours call no library function and exit with the same checksum. Functions call each other
as a binary tree, so each runs once. Every few functions share a record type and a helper for it.
"""

import random
import sys

FUNCTIONS_PER_TYPE = 32
CELLS = 8
FIELDS = ("count", "weight", "flags")
COUNTERS = ("i", "j")
MAX_DEPTH = 3
OPERATORS = {"add": "+", "subtract": "-", "xor": "^"}
TESTS = {"=": "==", "!=": "!=", "<": "<", ">=": ">="}


class Program:
    """Collects the lines of one flavour. Random draws never depend on the flavour."""

    def __init__(self, flavour: str) -> None:
        self.is_mu = flavour == "mu"
        self.rng = random.Random(1)
        self.lines: list[str] = []
        self.depth = 0
        self.temporaries = 0

    def emit(self, mu: str, c: str) -> None:
        self.lines.append("  " * self.depth + (mu if self.is_mu else c))

    def open(self, mu: str, c: str) -> None:
        self.emit(mu, c)
        self.depth += 1

    def close(self, c: str = "}") -> None:
        self.depth -= 1
        self.emit("}", c)

    def declare(self, name: str, value: str) -> None:
        self.emit(f"var {name}: int <- copy {value}", f"unsigned {name} = {value};")

    def temporary(self, stem: str, mu_type: str, mu: str, c: str) -> str:
        self.temporaries += 1
        name = f"{stem}{self.temporaries}"
        star = "" if mu_type == "int" else "*"
        self.emit(f"var {name}: {mu_type} <- {mu}", f"unsigned {star}{name} = {c};")
        return name

    def field(self, name: str) -> str:
        return self.temporary(name, "(addr int)", f"get item, {name}", f"&item.{name}")

    def cell(self, index: str) -> str:
        return self.temporary("cell", "(addr int)", f"index cells, {index}", f"&cells[{index}]")

    def update(self, dest: str, source: str) -> None:
        name = self.rng.choice(tuple(OPERATORS))
        self.emit(f"{dest} <- {name} {source}", f"{dest} {OPERATORS[name]}= {source};")

    def break_if(self, name: str, test: str, bound: int) -> None:
        self.emit(f"compare {name}, {bound}", f"order = {name} - {bound};")
        self.emit(f"break-if-{test}", f"if (order {TESTS[test]} 0) break;")

    def open_loop(self, counter: str, bound: int) -> None:
        self.emit(f"{counter} <- copy 0", f"{counter} = 0;")
        self.open("{", "for (;;) {")
        self.break_if(counter, ">=", bound)

    def close_loop(self, counter: str) -> None:
        self.emit(f"{counter} <- increment", f"{counter}++;")
        self.emit("loop", "continue;")
        self.close()

    def statements(self, count: int, loops: int) -> None:
        """Emit `count` random fragments at a point that is inside `loops` loops."""
        for _ in range(count):
            kind = self.rng.randrange(8 if self.depth < MAX_DEPTH else 5)
            if kind == 0:
                self.update("sum", "mix")
                self.update("mix", hex(self.rng.randrange(0x10, 0x100000)))
            elif kind == 1:
                self.emit("mix <- multiply sum", "mix *= sum;")
                bits = self.rng.randrange(1, 8)
                self.emit(f"mix <- shift-right {bits}", f"mix >>= {bits};")
            elif kind == 2:
                self.update("sum", f"*{self.field(self.rng.choice(FIELDS))}")
            elif kind == 3:
                field = self.field(self.rng.choice(FIELDS))
                self.emit(f"add-to *{field}, sum", f"*{field} += sum;")
            elif kind == 4:
                self.update("mix", f"*{self.cell(str(self.rng.randrange(CELLS)))}")
            elif kind == 5:
                self.open_loop(COUNTERS[loops], self.rng.randrange(2, CELLS + 1))
                self.update("sum", f"*{self.cell(COUNTERS[loops])}")
                self.statements(self.rng.randrange(1, 3), loops + 1)
                self.close_loop(COUNTERS[loops])
            else:
                self.open("{", "do {")
                low = self.temporary("low", "int", "copy sum", "sum")
                self.emit(f"{low} <- and 7", f"{low} &= 7;")
                self.break_if(low, self.rng.choice(tuple(TESTS)), self.rng.randrange(1, 8))
                self.statements(self.rng.randrange(1, 3), loops)
                self.close("} while (0);")

    def record(self, number: int) -> None:
        self.open(f"type record-{number} {{", f"struct record_{number} {{")
        for name in self.rng.sample(FIELDS, len(FIELDS)):
            self.emit(f"{name}: int", f"unsigned {name};")
        self.close("};")
        self.open(
            f"fn total-{number} _self: (addr record-{number}) -> _: int {{",
            f"unsigned total_{number}(struct record_{number} *_self) {{",
        )
        self.emit(f"var self: (addr record-{number}) <- copy _self", f"struct record_{number} *self = _self;")
        self.declare("sum", "0")
        for name in FIELDS:
            field = self.temporary(name, "(addr int)", f"get self, {name}", f"&self->{name}")
            self.update("sum", f"*{field}")
        self.emit("return sum", "return sum;")
        self.close()

    def step(self, index: int, total: int) -> None:
        """Emit a function that calls its two children, which were emitted before it."""
        number = (total - 1 - index) // FUNCTIONS_PER_TYPE
        self.temporaries = 0
        self.emit("", "")
        self.open(
            f"fn step-{index} seed: int, salt: int -> _: int {{",
            f"unsigned step_{index}(unsigned seed, unsigned salt) {{ int order;",
        )
        self.emit(f"var cells: (array int {CELLS})", f"unsigned cells[{CELLS}];")
        self.emit(f"var item: record-{number}", f"struct record_{number} item;")
        self.declare("sum", "seed")
        self.declare("mix", "salt")
        self.declare("i", "0")
        self.declare("j", "0")
        self.open_loop("i", CELLS)
        self.update("mix", hex(self.rng.randrange(0x10, 0x100000)))
        cell = self.cell("i")
        self.emit(f"copy-to *{cell}, mix", f"*{cell} = mix;")
        self.close_loop("i")
        for name in FIELDS:
            field, value = self.field(name), hex(self.rng.randrange(0x10, 0x10000))
            self.emit(f"copy-to *{field}, {value}", f"*{field} = {value};")
        self.statements(self.rng.randrange(3, 7), 0)
        self.emit(f"var ref: (addr record-{number}) <- address item", f"struct record_{number} *ref = &item;")
        calls = [(f"total-{number} ref", f"total_{number}(ref)")]
        for child in range(2 * index + 1, min(2 * index + 3, total)):
            calls.append((f"step-{child} sum, mix", f"step_{child}(sum, mix)"))
        for mu, c in calls:
            self.update("sum", self.temporary("result", "int", mu, c))
        self.emit("return sum", "return sum;")
        self.close()

    def build(self, total: int) -> str:
        for done in range(total):
            if done % FUNCTIONS_PER_TYPE == 0:
                self.record(done // FUNCTIONS_PER_TYPE)
            self.step(total - 1 - done, total)
        self.open("fn main -> _: int {", "int main(void) {")
        result = self.temporary("result", "int", "step-0 1, 2", "step_0(1, 2)")
        self.declare("status", result)
        for _ in range(5):
            self.emit(f"{result} <- shift-right 6", f"{result} >>= 6;")
            self.emit(f"status <- xor {result}", f"status ^= {result};")
        self.emit("status <- and 0x3f", "status &= 0x3f;")
        self.emit("status <- add 0x10", "status += 0x10;")  # Clear of statuses that mean failure.
        self.emit("return status", "return status;")
        self.close()
        return "\n".join(self.lines)


def main() -> None:
    args = sys.argv[1:]
    if len(args) != 2 or args[0] not in ("mu", "c") or not args[1].isdecimal() or int(args[1]) < 1:
        sys.exit("usage: generate_mu.py {mu|c} N_FUNCTIONS")
    print(Program(args[0]).build(int(args[1])))


if __name__ == "__main__":
    main()
