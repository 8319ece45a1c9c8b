//! Every row of the instruction table, in every addressing mode, judged by iced-x86.

use crate::code;
use iced_x86::{self as iced, FlowControl, Instruction, OpAccess, OpKind, Register, RflagsBits};
use subx::x86::{self, Access, Effects, Flags, Op, Operand, Place, ROWS, Row, Width};

const GENERAL: [Register; 8] = [
    Register::EAX,
    Register::ECX,
    Register::EDX,
    Register::EBX,
    Register::ESP,
    Register::EBP,
    Register::ESI,
    Register::EDI,
];

/// The fields of an addressing mode. `sib` is base, index and scale.
#[derive(Clone, Copy, Debug)]
struct Mode {
    mode: u8,
    rm: u8,
    sib: Option<(u8, u8, u8)>,
}

impl Mode {
    /// Each mod and rm32. With a SIB byte, each base and index, while the scale takes turns.
    fn all() -> Vec<Mode> {
        let pairs = || (0..8).flat_map(|first| (0..8).map(move |second| (first, second)));
        let modes = pairs().filter(|(mode, _)| *mode < 4).flat_map(|(mode, rm)| match (mode, rm) {
            (0..3, 4) => {
                pairs().map(|(base, index)| Mode { mode, rm, sib: Some((base, index, (base + index) % 4)) }).collect()
            }
            _ => vec![Mode { mode, rm, sib: None }],
        });
        modes.collect()
    }

    fn base(self) -> Option<u8> {
        Some(self.sib.map_or(self.rm, |(base, ..)| base)).filter(|&base| (self.mode, base) != (0, 5))
    }

    fn index(self) -> Option<u8> {
        self.sib.map(|(_, index, _)| index).filter(|&index| index != 4)
    }

    fn displacement(self) -> (&'static str, i32) {
        match (self.mode, self.base()) {
            (1, _) => ("-0x12/disp8", -0x12),
            (2, _) | (0, None) => ("0x12345678/disp32", 0x1234_5678),
            _ => ("", 0),
        }
    }

    fn words(self) -> String {
        let sib = self.sib.map(|(base, index, scale)| format!("{base}/base {index}/index {scale}/scale"));
        format!("{}/mod {}/rm32 {} {}", self.mode, self.rm, sib.unwrap_or_default(), self.displacement().0)
    }
}

struct Case {
    row: &'static Row,
    mode: Option<Mode>,
    reg: u8,
}

impl Case {
    fn all(row: &'static Row) -> Vec<Case> {
        let Some(rm) = row.rm() else { return vec![Case { row, mode: None, reg: 0 }] };
        let modes = Mode::all().into_iter().filter(|mode| mode.mode != 3 || rm.place != Place::Memory);
        // The two registers differ, since iced-x86 knows that the likes of `xor eax, eax` read nothing.
        modes
            .zip(0..)
            .map(|(mode, n): (_, u8)| Case { row, mode: Some(mode), reg: (mode.rm + 1 + n % 7) % 8 })
            .collect()
    }

    fn line(&self) -> String {
        let subop = self.row.subop.map(|subop| format!("{subop}/subop"));
        let reg = self.row.reg().map(|_| format!("{}/r32", self.reg));
        let trailer = self.row.trailer().map(|trailer| {
            let kind = if trailer.place == Place::Relative { "disp" } else { "imm" };
            format!("-3/{kind}{}", 8 * trailer.width as u8)
        });
        let words = [Some(self.row.opcode.to_string()), trailer, self.mode.map(Mode::words), subop, reg];
        words.into_iter().flatten().collect::<Vec<_>>().join(" ") + "\n"
    }

    /// The register that an operand is, if it is one.
    fn register(&self, operand: &Operand) -> Option<Register> {
        let direct = self.mode.filter(|mode| mode.mode == 3).map(|mode| mode.rm);
        let number = match operand.place {
            Place::Rm | Place::FloatRm => direct?,
            Place::Reg | Place::FloatReg => self.reg,
            Place::Fixed(number) => number,
            _ => return None,
        };
        let first = match (operand.place, operand.width) {
            (Place::FloatRm | Place::FloatReg, _) => Register::XMM0,
            (_, Width::Bits8) => Register::AL,
            (_, Width::Bits16) => Register::AX,
            _ => Register::EAX,
        };
        Some(first + u32::from(number))
    }

    fn memory(&self) -> Option<(Mode, &'static Operand)> {
        self.mode.filter(|mode| mode.mode != 3).zip(self.row.rm())
    }
}

/// Assembles each case of each row, and passes it on with what iced-x86 decodes.
fn check_each(check: impl Fn(&Case, &Instruction, &str)) {
    for row in ROWS {
        let cases = Case::all(row);
        let bytes = code(&cases.iter().map(Case::line).collect::<String>());
        let mut decoder = iced::Decoder::new(32, &bytes, iced::DecoderOptions::NONE);
        for case in &cases {
            let start = decoder.position();
            let decoded = decoder.decode();
            assert!(!decoded.is_invalid(), "{}", case.line());
            assert!(std::ptr::eq(x86::identify(&bytes[start..]).unwrap(), row), "{}", case.line());
            check(case, &decoded, &case.line());
        }
        assert!(!decoder.can_decode(), "{} has bytes left over", row.opcode);
    }
}

fn reads_and_writes(access: OpAccess) -> (bool, bool) {
    match access {
        OpAccess::Read | OpAccess::CondRead => (true, false),
        OpAccess::Write | OpAccess::CondWrite => (false, true),
        OpAccess::ReadWrite | OpAccess::ReadCondWrite => (true, true),
        _ => (false, false),
    }
}

#[test]
fn each_row_decodes_to_its_mnemonic_and_operands() {
    check_each(|case, decoded, line| {
        let prefix = if decoded.has_rep_prefix() { "rep " } else { "" };
        assert_eq!(case.row.mnemonic(), format!("{prefix}{:?}", decoded.mnemonic()).to_lowercase(), "{line}");
        if decoded.is_string_instruction() {
            return assert_eq!(case.row.width as usize, decoded.memory_size().size(), "{line}");
        }
        assert_eq!(case.row.operands().len(), decoded.op_count() as usize, "{line}");
        for (operand, position) in case.row.operands().iter().zip(0..) {
            let all_ones = u64::MAX >> (64 - 8 * (operand.width as u32).min(4));
            match (operand.place, case.register(operand)) {
                (_, Some(register)) => {
                    // For a 16-bit source, the manuals name the whole register.
                    let whole =
                        |register: Register| if register.is_gpr16() { register.full_register32() } else { register };
                    assert_eq!(whole(decoded.op_register(position)), whole(register), "{line}");
                }
                (Place::Imm, _) => assert_eq!(decoded.immediate(position), all_ones - 2, "{line}"),
                (Place::SignedImm, _) => assert_eq!(decoded.immediate(position) as i64, -3, "{line}"),
                (Place::One, _) => assert_eq!(decoded.immediate(position), 1, "{line}"),
                (Place::Relative, _) => {
                    assert_eq!(decoded.near_branch32(), decoded.next_ip32().wrapping_sub(3), "{line}")
                }
                _ => assert_eq!(decoded.op_kind(position), OpKind::Memory, "{line}"),
            }
        }
        if let Some((mode, operand)) = case.memory() {
            let register = |number: Option<u8>| number.map_or(Register::None, |number| GENERAL[number as usize]);
            assert_eq!(
                (decoded.memory_base(), decoded.memory_index()),
                (register(mode.base()), register(mode.index())),
                "{line}"
            );
            assert_eq!(decoded.memory_index_scale(), 1 << mode.sib.map_or(0, |(.., scale)| scale), "{line}");
            assert_eq!(decoded.memory_displacement32() as i32, mode.displacement().1, "{line}");
            if operand.access != Access::None {
                assert_eq!(decoded.memory_size().size(), operand.width as usize, "{line}");
            }
        }
    });
}

#[test]
fn each_row_states_its_registers_and_memory() {
    let factory = std::cell::RefCell::new(iced::InstructionInfoFactory::new());
    check_each(|case, decoded, line| {
        let (row, mut factory) = (case.row, factory.borrow_mut());
        if row.op == Op::Int {
            return; // The row states what Linux does, of which a decoder knows nothing.
        }
        let info = factory.info(decoded);
        let bit = |register: Register| match register {
            _ if register.is_xmm() => 0x100 << register.number(),
            _ if register.is_gpr() => 1 << register.full_register32().number(),
            _ => 0u16,
        };
        let add = |(reads, writes): (u16, u16), (bit, (read, written)): (u16, (bool, bool))| {
            (reads | if read { bit } else { 0 }, writes | if written { bit } else { 0 })
        };

        let mut stated = (row.implicit_reads.into(), row.implicit_writes.into());
        for (operand, position) in row.operands().iter().zip(0..) {
            let mut access = (operand.access.reads(), operand.access.writes());
            // iced-x86 counts keeping the rest of an xmm register as a read, and a write that may not happen as none.
            let keeps_lanes = operand.width == Width::Bits32 && case.register(operand).is_some_and(Register::is_xmm);
            match info.op_access(position) {
                OpAccess::ReadWrite if keeps_lanes && operand.access == Access::Write => access.0 = true,
                OpAccess::CondWrite if operand.access == Access::ReadWrite => access.0 = false,
                _ => {}
            }
            assert_eq!(access, reads_and_writes(info.op_access(position)), "{line}");
            stated = add(stated, (case.register(operand).map_or(0, bit), access));
        }
        if let Some((mode, _)) = case.memory().filter(|_| row.op != Op::Nop) {
            stated.0 |= [mode.base(), mode.index()].into_iter().flatten().fold(0, |bits, number| bits | 1 << number);
        }
        let used = info.used_registers().iter().map(|used| (bit(used.register()), reads_and_writes(used.access())));
        assert_eq!(stated, used.fold((0, 0), add), "{line}");

        let stated = match case.memory() {
            Some(_) => (row.may_load(), row.may_store()),
            None => (row.effects.has(Effects::LOADS), row.effects.has(Effects::STORES)),
        };
        let (loads, stores) =
            info.used_memory().iter().map(|used| (1, reads_and_writes(used.access()))).fold((0, 0), add);
        assert_eq!(stated, (loads == 1, stores == 1), "{line}");
    });
}

#[test]
fn each_row_states_its_flags_and_where_control_goes() {
    use RflagsBits as F;
    let initials = [
        (F::OF, "o"),
        (F::DF, "d"),
        (F::IF, "i"),
        (F::SF, "s"),
        (F::ZF, "z"),
        (F::AF, "a"),
        (F::PF, "p"),
        (F::CF, "c"),
    ];
    let flags =
        |bits: u32| Flags::named(&initials.map(|(bit, initial)| if bits & bit != 0 { initial } else { "" }).concat());
    // iced-x86 does not track the trap flag.
    let tracked = |flags: Flags| Flags(flags.0 & !Flags::named("t").0);
    check_each(|Case { row, .. }, decoded, line| {
        assert_eq!(tracked(row.flags_read), flags(decoded.rflags_read()), "{line}");
        assert_eq!(tracked(row.flags_written), flags(decoded.rflags_modified()), "{line}");
        assert_eq!(row.flags_undefined, flags(decoded.rflags_undefined()), "{line}");
        let (branches, ends) = match decoded.flow_control() {
            FlowControl::UnconditionalBranch | FlowControl::IndirectBranch | FlowControl::Return => (true, true),
            FlowControl::ConditionalBranch | FlowControl::Call | FlowControl::IndirectCall => (true, false),
            FlowControl::Exception => (false, true),
            _ => (false, row.op == Op::Hlt),
        };
        assert_eq!(
            (row.effects.has(Effects::BRANCH), row.effects.has(Effects::TERMINATOR)),
            (branches, ends),
            "{line}"
        );
        assert!(!decoded.is_privileged() || row.effects.has(Effects::SIDE_EFFECTS), "{line}");
    });
}

#[test]
fn each_row_has_help_with_no_gaps() {
    for row in ROWS {
        for text in [row.name(), row.mnemonic(), row.help()] {
            assert!(!text.is_empty() && !text.contains('{'), "{}: {text}", row.opcode);
        }
    }
}
