//! Names that SubX cannot take as they are, and that differ so little that a careless escape makes them the same.

use super::Generator;

const ODD: &[&str] = &["\\", "%", "@", "$", ":", "/", ".", "'", "\"", "#", ";", "=", "*", "{", "[", "?", "é", "\u{7f}"];
/// What an escape might be made of.
const ESCAPES: &[&str] = &["%", "%", "@", "$", ":", "-", "_"];

impl Generator {
    /// Families of functions with such names, each with its own strings, floats and blocks.
    pub(super) fn odd_names(&mut self) {
        if self.repeats > 1 || std::mem::replace(&mut self.has_odd_names, true) {
            return;
        }
        for odd in self.rng.choose_multiple(ODD.iter().copied(), 3) {
            self.family(odd);
        }
    }

    fn family(&mut self, odd: &str) {
        let (stem, escape) = (self.new_name("function"), self.pick(ESCAPES));
        let code: String = odd.bytes().map(|byte| format!("{escape}{byte:02X}")).collect();
        let mut middles = vec![
            odd.into(),
            escape.into(),
            odd.repeat(2),
            escape.repeat(2),
            format!("{escape}{odd}"),
            code.to_lowercase(),
            code,
        ];
        middles.sort();
        middles.dedup();
        for (position, middle) in middles.iter().enumerate() {
            let name = format!("{stem}{middle}x");
            self.aside(|it| it.odd_function(&name, middle, position));
            // With two calls, it is less likely to be inlined.
            for _ in 0..self.rng.u32(1..3) {
                self.observe_result(format!("{name} one"));
            }
        }
        self.function.cost += 500;
    }

    fn odd_function(&mut self, name: &str, middle: &str, position: usize) {
        // In a variable's name, a slash would start a register.
        let text = format!("v{}x", middle.replace('/', ""));
        self.lines(format!(
            "fn {name} n: int -> _: int {{
            var {text}: (addr array byte) <- copy \"text {position}\"
            var result: int <- digest-bytes {text}
            b{middle}x: {{
            break-if n = 0 b{middle}x
            var scale: float <- convert result
            scale <- multiply 0.{position}5
            result <- convert scale
            }}"
        ));
        if self.chance(50) {
            self.lines(format!("{{\nbreak-if n <= 0\nvar rest: int <- {name} 0\nresult <- xor rest\n}}"));
        }
        if self.takes_risk() {
            self.line(format!("var past: (addr byte) <- index {text}, result"));
        }
        self.lines("return result\n}");
    }
}
