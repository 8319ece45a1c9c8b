//! Writes the rows of the primitives table the way that errors and the manual show them.

use crate::program::primitives::{Class, Form, Shape};

/// The forms of one primitive, as in `reg <- add reg|mem|number`. Rows that differ only in their last inout are joined.
pub fn describe(forms: &[&Form]) -> Vec<String> {
    let mut rows: Vec<(String, Vec<&str>)> = Vec::new();
    for form in forms {
        let mut inouts = inouts(form);
        let last = inouts.pop();
        let output = form.output.map_or("", |output| match output.class {
            Class::General => "reg <- ",
            Class::Pair => "low, high <- ",
            Class::Xmm => "xmm <- ",
        });
        let start = inouts.iter().fold(format!("{output}{} ", form.name), |text, inout| text + inout + ", ");
        match rows.iter_mut().find(|(known, choices)| *known == start && choices.is_empty() == last.is_none()) {
            Some((_, choices)) => choices.extend(last.filter(|last| !choices.contains(last))),
            None => rows.push((start, last.into_iter().collect())),
        }
    }
    rows.into_iter().map(|(start, choices)| (start + &choices.join("|")).trim_end().to_owned()).collect()
}

fn inouts(form: &Form) -> Vec<&'static str> {
    match form.inout_names {
        [] => form.inouts.iter().map(|&(shape, _)| shape_name(shape)).collect(),
        names => names.to_vec(),
    }
}

fn shape_name(shape: Shape) -> &'static str {
    match shape {
        Shape::Int => "reg|mem",
        Shape::Float => "xmm|float-mem|float",
        Shape::IntInMemory | Shape::IntTarget | Shape::Object => "mem",
        Shape::FloatInMemory => "float-mem|float",
        Shape::FloatTarget => "float-mem",
        Shape::Number => "number",
        Shape::Text => "string",
        Shape::Word => "reg|mem|number|string",
    }
}
