//! The SSE2 instructions on whole xmm registers. Each is a row of the x86 table, which says all there is to say of it.

use std::sync::LazyLock;

use rustc_hash::FxHashMap;
use subx::x86::{self, Bank, Operand, Place, ROWS, Row};

use super::Class::{self, Int, Vector};

/// The size of a vector in bytes.
pub const VECTOR: u32 = 16;

/// The position of its row.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct VectorOp(u16);

impl VectorOp {
    pub fn all() -> impl Iterator<Item = Self> {
        (0..ROWS.len() as u16).map(VectorOp).filter(|op| is_on_vectors(op.row()))
    }

    pub fn find(operation: x86::Op, inputs: &[Class]) -> Self {
        static BY_OPERATION: LazyLock<FxHashMap<(x86::Op, &[Class]), VectorOp>> =
            LazyLock::new(|| VectorOp::all().map(|op| ((op.row().op, op.inputs()), op)).collect());
        *BY_OPERATION.get(&(operation, inputs)).expect("SSE2 has the instruction")
    }

    pub fn row(self) -> &'static Row {
        &ROWS[usize::from(self.0)]
    }

    /// An immediate is an int.
    pub fn inputs(self) -> &'static [Class] {
        let mut read = self.row().operands().iter().filter(|operand| operand.access.reads()).map(class_of);
        match (read.next(), read.next(), read.next()) {
            (Some(Vector), None, _) => &[Vector],
            (Some(Vector), Some(Vector), None) => &[Vector, Vector],
            (Some(Vector), Some(Vector), Some(_)) => &[Vector, Vector, Int],
            (Some(Vector), Some(_), _) => &[Vector, Int],
            _ => &[Int],
        }
    }

    pub fn output(self) -> Class {
        class_of(&self.row().operands()[0])
    }

    /// Whether its output takes the place of its first input.
    pub fn works_in_place(self) -> bool {
        self.row().operands()[0].access.reads()
    }

    /// Intel's name, and a letter for the class of each input: `psrld.vi`.
    pub fn name(self) -> String {
        let letters: String = self.inputs().iter().map(|&class| if class == Vector { 'v' } else { 'i' }).collect();
        format!("{}.{letters}", self.row().mnemonic())
    }
}

fn class_of(operand: &Operand) -> Class {
    if operand.place.bank() == Some(Bank::Xmm) { Vector } else { Int }
}

/// Whether a row copies a word to or from a vector, or works on whole vectors alone.
fn is_on_vectors(row: &Row) -> bool {
    let is_whole = |operand: &Operand| class_of(operand) == Vector && operand.width == x86::Width::Bits128;
    match row.operands() {
        [to, from] if row.op == x86::Op::Movd => {
            matches!((to.place, from.place), (Place::FloatReg, Place::Rm) | (Place::Rm, Place::FloatReg))
        }
        [first, rest @ ..] => is_whole(first) && rest.iter().all(|it| is_whole(it) || it.place == Place::Imm),
        [] => false,
    }
}
