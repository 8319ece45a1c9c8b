//! The protocol's numbers for kinds of name, from which an editor picks an icon.

use super::protocol::Capabilities;
use mu::internal::Kind;

/// Every client knows those up to 18.
pub enum CompletionKind {
    Function = 3,
    Field = 5,
    Variable = 6,
    Class = 7,
    Value = 12,
    Keyword = 14,
    Reference = 18,
    Constant = 21,
    Struct = 22,
    Operator = 24,
}

pub fn completion_kind(kind: Kind, client: &Capabilities) -> CompletionKind {
    match kind {
        Kind::Function | Kind::Label => CompletionKind::Function,
        Kind::Record | Kind::Type if client.any_completion_kind => CompletionKind::Struct,
        Kind::Record | Kind::Type => CompletionKind::Class,
        Kind::Field => CompletionKind::Field,
        Kind::Constant if client.any_completion_kind => CompletionKind::Constant,
        Kind::Constant => CompletionKind::Value,
        Kind::Variable | Kind::Register => CompletionKind::Variable,
        Kind::Block => CompletionKind::Reference,
        Kind::Operation if client.any_completion_kind => CompletionKind::Operator,
        Kind::Keyword | Kind::Operation => CompletionKind::Keyword,
    }
}

/// Every client knows those up to 18.
pub enum SymbolKind {
    Namespace = 3,
    Class = 5,
    Field = 8,
    Function = 12,
    Variable = 13,
    Constant = 14,
    Key = 20,
    Struct = 23,
}

pub fn symbol_kind(kind: Kind, client: &Capabilities) -> SymbolKind {
    match kind {
        Kind::Function | Kind::Label | Kind::Operation => SymbolKind::Function,
        Kind::Record | Kind::Type if client.any_symbol_kind => SymbolKind::Struct,
        Kind::Record | Kind::Type => SymbolKind::Class,
        Kind::Field => SymbolKind::Field,
        Kind::Constant => SymbolKind::Constant,
        Kind::Variable | Kind::Register => SymbolKind::Variable,
        Kind::Block | Kind::Keyword if client.any_symbol_kind => SymbolKind::Key,
        Kind::Block | Kind::Keyword => SymbolKind::Namespace,
    }
}
