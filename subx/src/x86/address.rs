//! How the ModR/M and SIB bytes spell an address, whatever the instruction.

/// As mod, it makes rm a register.
pub const DIRECT: u8 = 3;
/// As rm, unless mod is 3, it calls for a SIB byte.
pub const ESP: u8 = 4;
/// As rm or as a base, with mod 0, it calls for a disp32 in place of a register.
pub const EBP: u8 = 5;
/// As an index, esp's number means none.
pub const NO_INDEX: u8 = ESP;

/// The fields of a SIB byte: the address is base + index<<scale.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Sib {
    pub scale: u8,
    pub index: u8,
    pub base: u8,
}

impl Sib {
    pub const fn of_base(base: u8) -> Sib {
        Sib { scale: 0, index: NO_INDEX, base }
    }
}

/// Whether a SIB byte follows a ModR/M byte with these fields.
pub const fn has_sib(mode: u8, rm: u8) -> bool {
    mode != DIRECT && rm == ESP
}

/// How many bytes of displacement an address has. `base` is the SIB byte's if there is one, and otherwise rm.
pub const fn displacement_size(mode: u8, base: u8) -> u8 {
    match (mode, base) {
        (1, _) => 1,
        (2, _) | (0, EBP) => 4,
        _ => 0,
    }
}

/// The base and the index of each rm in a 16-bit address, which has no SIB byte: bx+si, bx+di, bp+si, and so on.
pub const ADDRESSES_16: [(u8, Option<u8>); 8] =
    [(3, Some(6)), (3, Some(7)), (5, Some(6)), (5, Some(7)), (6, None), (7, None), (5, None), (3, None)];
/// As the rm of a 16-bit address, with mod 0, it calls for a disp16 in place of bp.
pub const ABSOLUTE_16: u8 = 6;

pub const fn displacement_size_16(mode: u8, rm: u8) -> u8 {
    match (mode, rm) {
        (1, _) => 1,
        (2, _) | (0, ABSOLUTE_16) => 2,
        _ => 0,
    }
}
