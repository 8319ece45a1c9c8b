//! The Mu compiler.
