//! Ways to watch the optimizer at work. None changes the code that it makes.

#[derive(Clone, Debug, Default)]
pub struct Inspection {
    /// Give the intermediate form after the last run of this pass, instead of SubX.
    pub dump_after: Option<String>,
    /// Run the verifier after every pass, and the checker after register allocation. They panic at a fault.
    pub verify_passes: bool,
}
