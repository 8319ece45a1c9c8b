//! A checked function body: what the checker makes, and both ways through the compiler start from.
//!
//! Names, types and constants are resolved, and nothing in it can be refused any more. Statements that follow an
//! unconditional jump are left out, with the blocks and variables they declare. Elements, paths through handles and
//! `print` have become several plain statements, which pass addrs in *temporaries*.

use std::ops::Range;

pub use crate::program::FunctionId;
use crate::program::primitives::{Condition, Form};
pub use crate::program::storage::Contents;
use crate::program::tables::TableId;
use crate::program::types::Type;
use crate::syntax::register::Register;

/// A position in [`Body::variables`].
pub type VariableId = u32;
/// A position in [`Body::blocks`].
pub type BlockId = u32;
/// A position in [`Body::statements`].
pub type Position = u32;

#[derive(Clone, Debug, Default)]
pub struct Body<'a> {
    /// The parameters, then the locals in order of declaration.
    pub variables: Vec<Variable<'a>>,
    /// In order of opening. The first is the function's own.
    pub blocks: Vec<Block>,
    /// The first opens block 0, on the header's line, and the last closes it.
    pub statements: Vec<Statement<'a>>,
    pub operands: Vec<Operand>,
    /// The bytes of the string literals, escapes decoded.
    pub strings: Vec<u8>,
}

impl Body<'_> {
    pub fn clear(&mut self) {
        self.variables.clear();
        self.blocks.clear();
        self.statements.clear();
        self.operands.clear();
        self.strings.clear();
    }

    pub fn variable(&self, id: VariableId) -> &Variable<'_> {
        &self.variables[id as usize]
    }

    pub fn callees(&self) -> impl Iterator<Item = FunctionId> {
        self.statements.iter().filter_map(|statement| match statement.action {
            Action::Call(callee) => Some(callee),
            _ => None,
        })
    }

    pub fn outputs(&self, statement: &Statement) -> &[Operand] {
        &self.operands[statement.outputs.start as usize..statement.outputs.end as usize]
    }

    pub fn inouts(&self, statement: &Statement) -> &[Operand] {
        &self.operands[statement.inouts.start as usize..statement.inouts.end as usize]
    }
}

#[derive(Clone, Copy, Debug)]
pub struct Block {
    /// The enclosing block. Block 0 names itself.
    pub parent: BlockId,
    pub open: Position,
    pub close: Position,
}

#[derive(Clone, Debug)]
pub struct Variable<'a> {
    /// Empty for a temporary.
    pub name: &'a [u8],
    /// The type as written.
    pub type_text: &'a [u8],
    pub ty: Type,
    pub home: Home,
    /// In bytes, with an array's or stream's header, and not rounded up. Four for anything in a register.
    pub size: u32,
    /// Its scope ends where this block closes.
    pub block: BlockId,
    /// The statement that declares it, as an output or by [`Action::Declare`]. Zero for a parameter.
    pub declared_at: Position,
}

impl Variable<'_> {
    pub fn is_float(&self) -> bool {
        self.ty == Type::FLOAT
    }

    pub fn is_temporary(&self) -> bool {
        self.name.is_empty()
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Home {
    /// At this distance above the first parameter.
    Parameter(u32),
    Stack(Contents),
    /// `hides` is the variable that held the register until this declaration. It has its value back once this one's
    /// block is left, and an initializer that reads its output (`var x/eax: int <- add 2`) starts from it.
    Named {
        register: Register,
        hides: Option<VariableId>,
    },
    /// The compiler picks the register.
    Automatic,
}

#[derive(Clone, Debug)]
pub struct Statement<'a> {
    pub action: Action,
    pub line: u32,
    /// The source line from its first word to the end of its last, so without the comment. Where a line becomes
    /// several statements, as `break-if a < b` does, it is empty in all but the first.
    pub text: &'a [u8],
    /// A range of [`Body::operands`], each a [`Place::Register`].
    pub outputs: Range<u32>,
    /// A range of [`Body::operands`].
    pub inouts: Range<u32>,
}

#[derive(Clone, Copy, Debug)]
pub enum Action {
    Open(BlockId),
    Close(BlockId),
    /// Initializes a stack variable.
    Declare(VariableId),
    /// `size` is the size in bytes of the element or object, for the operations that work on one. For those that
    /// allocate, it may have the leaf bit.
    Primitive {
        form: &'static Form,
        size: u32,
    },
    /// The inouts are the arguments. There is an output for every result, or for none.
    Call(FunctionId),
    /// The inouts are the results, all read before any is delivered.
    Return,
    /// Goes to the end of an enclosing block. With no condition it always does.
    Break(BlockId, Option<&'static Condition>),
    /// Goes to the start of an enclosing block.
    Loop(BlockId, Option<&'static Condition>),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Operand {
    pub place: Place,
    /// The bytes of memory that it covers, and four for anything else. With one byte (through an `(addr byte)`),
    /// reading extends with zeros and writing stores the low byte. Only an argument of a call, or something that is
    /// not read whole, has a size other than one or four.
    pub size: u32,
    /// Whether its type is float.
    pub is_float: bool,
    /// Whether it is a whole record, whose words may then be made of bytes.
    pub is_record: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Place {
    /// A number, or the bits of a float.
    Literal(u32),
    /// The address of a static, writable array that starts with this range of [`Body::strings`]. Each has its own.
    Text { start: u32, end: u32 },
    /// The address of a table.
    Table(TableId),
    /// A named or automatic register variable.
    Register(VariableId),
    /// Memory at this offset in a parameter or stack variable.
    Frame(VariableId, u32),
    /// Memory at this offset from the addr in a variable, which may have any home.
    Indirect(VariableId, u32),
}

impl Place {
    pub fn variable(self) -> Option<VariableId> {
        match self {
            Place::Literal(_) | Place::Text { .. } | Place::Table(_) => None,
            Place::Register(variable) | Place::Frame(variable, _) | Place::Indirect(variable, _) => Some(variable),
        }
    }
}
