//! The intermediate form as text. Values and blocks are numbered in the order shown.

use std::fmt::Write;

use super::flow::Flow;
use super::{Function, Op, Value, Width};
use crate::writer::unit::{Callee, Labels};

pub fn show(function: &Function, labels: &Labels) -> String {
    let flow = Flow::of(function);
    let label = |callee| String::from_utf8_lossy(labels.of(callee)).into_owned();
    let mut numbers = function.per_value(usize::MAX);
    let has_name = |value: &Value| function.op(*value).info().output.is_some() || function.use_count(*value) > 0;
    for (number, value) in function.values_in(&flow.order).into_iter().filter(has_name).enumerate() {
        numbers[value] = number;
    }
    let name = |value: Value| match function.op(value) {
        Op::Constant(number) => number.to_string(),
        Op::FloatConstant(bits) => format!("{:?}", f32::from_bits(bits)),
        Op::Slot(slot) => format!("slot{}", slot.0),
        Op::Text(text) => format!("text{}", text.operand),
        _ => format!("v{}", numbers[value]),
    };
    let block_name = |block| flow.position(block).map_or("unreachable".into(), |position| format!("b{position}"));

    let mut text = format!("fn {}\n", label(Callee::Function(function.id())));
    for &block in &flow.order {
        let _ = writeln!(text, "{}:", block_name(block));
        for value in function.values(block) {
            let op = function.op(value);
            let mut words: Vec<String> = function.operands(value).iter().map(|&operand| name(operand)).collect();
            let mut head = op.info().name.to_owned();
            match op {
                Op::Parameter(index, _) | Op::Result(index, _) | Op::Release(index) => words.push(index.to_string()),
                Op::Read(variable, _) | Op::Write(variable) => words.insert(0, format!("variable{}", variable.0)),
                Op::Reserve(slot) => words.push(format!("slot{}", slot.0)),
                Op::Call(call) => head += &format!(" {}", label(call.callee)),
                Op::Check(_, routine) => words.insert(2, format!("else {}", label(Callee::Routine(routine)))),
                Op::Phi(_) => {
                    for (word, edge) in words.iter_mut().zip(function.predecessors(block)) {
                        *word = format!("{}:{word}", block_name(edge.block));
                    }
                    words.sort();
                }
                _ => {}
            }
            if let Some(test) = op.predicate() {
                head += &format!(" {test}");
            }
            if let Some(access) = op.access() {
                words[0] = format!("[{}{:+}]", words[0], access.offset);
                head += if access.width == Width::Byte { "-byte" } else { "" };
            }
            if value == function.terminator(block) {
                words.extend(function.successors(block).iter().map(|edge| block_name(edge.block)));
            }
            let result = if has_name(&value) { format!("{} = ", name(value)) } else { String::new() };
            let _ = writeln!(text, "  {}", format!("{result}{head} {}", words.join(", ")).trim_end());
        }
    }
    text
}
