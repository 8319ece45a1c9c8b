//! Gives registers to automatic variables by linear scan, around the variables that name theirs.
//!
//! A variable keeps one register for its whole life. When none is free, the least used of the candidates lives in the
//! frame instead.

use super::liveness::{Liveness, Moment, writing};
use crate::check::body::{Body, Home};
use crate::syntax::register::Register;

/// For a variable that outlives a call or a division, which take their results in the first registers.
const LAST_TO_FIRST: [Register; 6] =
    [Register::EDI, Register::ESI, Register::EBX, Register::EDX, Register::ECX, Register::EAX];

const NEVER: Moment = Moment::MAX;

#[derive(Clone, Copy)]
struct Occupancy {
    /// The automatic variable that took the register last.
    tenant: Option<usize>,
    named_until: Moment,
    next_named: Moment,
}

#[derive(Default)]
pub struct Allocation {
    /// By variable; none for one in memory.
    pub registers: Vec<Option<Register>>,
    /// For each named variable, when the next one in its register is declared.
    successors: Vec<Moment>,
}

impl Allocation {
    pub fn allocate(&mut self, body: &Body, liveness: &Liveness) {
        let mut occupancy = self.place_named(body);
        let mut clobbers = liveness.clobbers.as_slice();
        for (id, variable) in body.variables.iter().enumerate() {
            let end = liveness.lifetimes[id].end;
            match variable.home {
                Home::Named { register, .. } => {
                    let occupancy = &mut occupancy[register.index()];
                    occupancy.named_until = occupancy.named_until.max(end);
                    occupancy.next_named = self.successors[id];
                }
                Home::Automatic => {
                    while clobbers.first().is_some_and(|&position| position <= variable.declared_at) {
                        clobbers = &clobbers[1..];
                    }
                    let candidates: &[Register] = match clobbers.first() {
                        _ if variable.is_float() => &Register::FLOAT,
                        Some(&position) if writing(position) < end => &LAST_TO_FIRST,
                        _ => &Register::GENERAL,
                    };
                    self.place_automatic(id, writing(variable.declared_at), candidates, &mut occupancy, liveness);
                }
                Home::Parameter(_) | Home::Stack(_) => {}
            }
        }
    }

    fn place_named(&mut self, body: &Body) -> [Occupancy; Register::COUNT] {
        let mut occupancy = [Occupancy { tenant: None, named_until: 0, next_named: NEVER }; Register::COUNT];
        self.registers.clear();
        self.registers.resize(body.variables.len(), None);
        self.successors.resize(body.variables.len(), NEVER);
        for (id, variable) in body.variables.iter().enumerate().rev() {
            if let Home::Named { register, .. } = variable.home {
                self.registers[id] = Some(register);
                self.successors[id] = occupancy[register.index()].next_named;
                occupancy[register.index()].next_named = writing(variable.declared_at);
            }
        }
        occupancy
    }

    fn place_automatic(
        &mut self,
        id: usize,
        start: Moment,
        candidates: &[Register],
        occupancy: &mut [Occupancy],
        liveness: &Liveness,
    ) {
        let lifetime = liveness.lifetimes[id];
        let (mut choice, mut evicted, mut lightest) = (None, None, lifetime.weight);
        for &register in candidates {
            let Occupancy { tenant, named_until, next_named } = occupancy[register.index()];
            let takes_system_result = register == Register::EAX && liveness.makes_system_call;
            if named_until >= start || next_named <= lifetime.end || takes_system_result {
                continue;
            }
            let Some(rival) = tenant.filter(|&tenant| liveness.lifetimes[tenant].end >= start) else {
                (choice, evicted) = (Some(register), None);
                break;
            };
            if liveness.lifetimes[rival].weight < lightest {
                (choice, evicted, lightest) = (Some(register), Some(rival), liveness.lifetimes[rival].weight);
            }
        }
        if let Some(rival) = evicted {
            self.registers[rival] = None;
        }
        if let Some(register) = choice {
            self.registers[id] = choice;
            occupancy[register.index()].tenant = Some(id);
        }
    }
}
