//! Every row of the instruction table, in every addressing mode, judged by iced-x86.

use crate::code;
use iced_x86::{self as iced, FlowControl, Instruction, OpAccess, OpKind, Register, RflagsBits};
use std::panic::{AssertUnwindSafe, catch_unwind};
use subx::x86::decode::decode_in;
use subx::x86::{Access, Bank, Effects, Flags, Op, Operand, Packed, Place, ROWS, Row, Size, Width};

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
        let modes = Mode::all().into_iter().filter(|mode| rm.place.allows_mod(mode.mode));
        // The assembler treats every address alike, so one opcode of each sort tries them all.
        let stride = if matches!(row.opcode.number(), 0x01 | 0x81 | 0x8d | 0xd9 | 0x660f70) { 1 } else { 13 };
        let modes = modes.enumerate().filter(|(n, mode)| n % stride == 0 || mode.mode == 3).map(|(_, mode)| mode);
        // The two registers differ, since iced-x86 knows that the likes of `xor eax, eax` read nothing.
        modes
            .zip(0..)
            .map(|(mode, n): (_, u8)| Case { row, mode: Some(mode), reg: (mode.rm + 1 + n % 7) % 8 })
            .filter(|case| row.reg().is_none_or(|reg| reg.allows_register(case.reg)))
            .collect()
    }

    fn line(&self) -> String {
        let subop = self.row.subop.map(|subop| format!("{subop}/subop"));
        let reg = self.row.reg().map(|_| format!("{}/r32", self.reg));
        let [trailer, second] = [self.row.trailer(), self.row.second_trailer()].map(|trailer| {
            let kind = if trailer?.place == Place::Relative { "disp" } else { "imm" };
            Some(format!("-3/{kind}{}", 8 * trailer?.width.bytes()))
        });
        let absolute = self.row.is_absolute().then(|| "0x12345678/disp32".to_owned());
        let words =
            [Some(self.row.opcode.to_string()), trailer, second, absolute, self.mode.map(Mode::words), subop, reg];
        words.into_iter().flatten().collect::<Vec<_>>().join(" ") + "\n"
    }

    /// The register that an operand is, if it is one.
    fn register(&self, operand: &Operand) -> Option<Register> {
        let direct = self.mode.filter(|mode| mode.mode == 3).map(|mode| mode.rm);
        let number = match operand.place {
            place if place.is_rm() => direct?,
            place if place.is_reg() => self.reg,
            Place::Fixed(number) | Place::OtherFixed(_, number) => number,
            _ => return None,
        };
        let first = match (operand.place.bank()?, operand.width) {
            (Bank::General, Width::Bits8) => Register::AL,
            (Bank::General, Width::Bits16) => Register::AX,
            (Bank::General, _) => Register::EAX,
            (Bank::Xmm, _) => Register::XMM0,
            (Bank::Mmx, _) => Register::MM0,
            (Bank::X87, _) => Register::ST0,
            (Bank::Segment, _) => Register::ES,
            (Bank::Control, _) => Register::CR0,
            (Bank::Debug, _) => Register::DR0,
        };
        Some(first + u32::from(number))
    }

    fn memory(&self) -> Option<(Mode, &'static Operand)> {
        let mode = if self.row.is_absolute() { Some(Mode { mode: 0, rm: 5, sib: None }) } else { self.mode };
        mode.filter(|mode| mode.mode != 3).zip(self.row.memory())
    }
}

/// Assembles each case of each row, and passes it on with what iced-x86 decodes.
fn check_each(check: impl Fn(&Case, &Instruction, &str)) {
    let check_row = |row: &'static Row| {
        let cases = Case::all(row);
        let bytes = code(&cases.iter().map(Case::line).collect::<String>());
        let mut decoder = iced::Decoder::new(32, &bytes, iced::DecoderOptions::NONE);
        for case in &cases {
            let ours = decode_in(Size::Bits32, &bytes[decoder.position()..]).unwrap();
            let decoded = decoder.decode();
            assert!(!decoded.is_invalid(), "{}", case.line());
            assert!(std::ptr::eq(ours.row, row), "{}", case.line());
            check(case, &decoded, &case.line());
        }
        assert!(!decoder.can_decode(), "{} has bytes left over", row.opcode);
    };
    let wrong = ROWS.iter().filter(|row| catch_unwind(AssertUnwindSafe(|| check_row(row))).is_err());
    assert_eq!(wrong.count(), 0, "some rows are wrong");
}

fn mnemonic(decoded: &Instruction) -> String {
    let prefix = match decoded.mnemonic() {
        _ if !decoded.is_string_instruction() => "",
        _ if decoded.has_repne_prefix() => "repne ",
        _ if !decoded.has_rep_prefix() => "",
        _ if decoded.rflags_modified() != 0 => "repe ",
        _ => "rep ",
    };
    format!("{prefix}{:?}", decoded.mnemonic()).to_lowercase()
}

/// iced-x86 counts the memory at edi as the first operand of a masked store.
fn first_named(row: &Row) -> u32 {
    matches!(row.op, Op::Packed(Packed::StoreMasked, _)).into()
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
        assert_eq!(case.row.mnemonic(), mnemonic(decoded), "{line}");
        if decoded.is_string_instruction() || case.row.op == Op::Xlat {
            return assert_eq!(case.row.width.bytes(), decoded.memory_size().size(), "{line}");
        }
        if decoded.is_jmp_far() || decoded.is_call_far() {
            return assert_eq!(decoded.far_branch_selector(), -3i16 as u16, "{line}");
        }
        assert_eq!(case.row.operands().len() as u32 + first_named(case.row), decoded.op_count(), "{line}");
        for (operand, position) in case.row.operands().iter().zip(first_named(case.row)..) {
            let all_ones = u64::MAX >> (64 - 8 * operand.width.bytes().min(4));
            match (operand.place, case.register(operand)) {
                (_, Some(register)) => {
                    // For many a 16-bit operand, the manuals name the whole register.
                    let whole =
                        |register: Register| if register.is_gpr16() { register.full_register32() } else { register };
                    assert_eq!(whole(decoded.op_register(position)), whole(register), "{line}");
                }
                (Place::Imm, _) => assert_eq!(decoded.immediate(position), all_ones - 2, "{line}"),
                (Place::SignedImm, _) => assert_eq!(decoded.immediate(position) as i64, -3, "{line}"),
                (Place::One, _) => assert_eq!(decoded.immediate(position), 1, "{line}"),
                (Place::Relative, _) => {
                    assert_eq!(decoded.near_branch_target() as u16, decoded.next_ip16().wrapping_sub(3), "{line}")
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
                assert_eq!(decoded.memory_size().size(), operand.width.bytes(), "{line}");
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
            _ if register.is_st() => 0x1_0000 << register.number(),
            _ if register.is_mm() && row.op != Op::X87 => 0x100_0000 << register.number(),
            _ if register.is_gpr() => 1 << register.full_register32().number(),
            _ => 0u32,
        };
        let add = |(reads, writes): (u32, u32), (bit, (read, written)): (u32, (bool, bool))| {
            (reads | if read { bit } else { 0 }, writes | if written { bit } else { 0 })
        };

        let set = |general: u8, x87: u8| u32::from(general) | u32::from(x87) << 16;
        let mut stated = (set(row.implicit_reads, row.x87_reads), set(row.implicit_writes, row.x87_writes));
        let named = row.operands().iter().zip(first_named(row)..);
        for (operand, position) in named.filter(|(operand, _)| !operand.place.is_trailer()) {
            let mut access = (operand.access.reads(), operand.access.writes());
            // iced-x86 counts keeping the rest of an xmm register as a read, and a write that may not happen as none.
            let keeps_lanes = operand.width != Width::Bits128 && case.register(operand).is_some_and(Register::is_xmm);
            match info.op_access(position) {
                OpAccess::ReadWrite if keeps_lanes && operand.access == Access::Write => access.0 = true,
                OpAccess::CondWrite if operand.access == Access::ReadWrite => access.0 = false,
                _ => {}
            }
            assert_eq!(access, reads_and_writes(info.op_access(position)), "{line}");
            stated = add(stated, (case.register(operand).map_or(0, bit), access));
        }
        if let Some((mode, _)) = case.memory().filter(|_| row.opcode.without_prefixes() != [0x0f, 0x1f]) {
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
        // iced-x86 leaves out that a count can be larger than a narrow operand.
        let is_narrow_shift = matches!(row.op, Op::Shl | Op::Shr) && row.width != Width::Bits32;
        let carry = if is_narrow_shift && row.effects.has(Effects::COUNT_GUARDS_FLAGS) { F::CF } else { 0 };
        assert_eq!(row.flags_undefined, flags(decoded.rflags_undefined() | carry), "{line}");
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
        // Whether a program may read the performance counters is the kernel's choice.
        let is_privileged = decoded.is_privileged() || decoded.mnemonic() == iced::Mnemonic::Rdpmc;
        assert_eq!(is_privileged, row.effects.has(Effects::PRIVILEGED), "{line}");
        assert_eq!(-decoded.fpu_stack_increment_info().increment(), row.x87_pushes.into(), "{line}");
    });
}

#[test]
fn each_row_has_help_with_no_gaps() {
    for row in ROWS {
        for text in [row.name(), row.mnemonic(), row.help()] {
            assert!(!text.is_empty() && !text.contains(['{', '|']), "{}: {text}", row.opcode);
        }
    }
}

/// The instruction sets that the table is to hold all of.
fn is_in_scope(decoded: &Instruction) -> bool {
    use iced::CpuidFeature::*;
    #[rustfmt::skip]
    let sets = [
        INTEL8086, INTEL186, INTEL286, INTEL386, INTEL486, CMOV, CPUID, CX8, MSR, RDPMC, SEP, SMM, TSC, PAUSE, CLFSH,
        FXSR, FPU, FPU287, FPU387, MMX, SSE, SSE2,
    ];
    decoded.cpuid_features().iter().all(|feature| sets.contains(feature))
}

/// Each opcode with each middle field, on memory and on registers, after some prefixes.
fn all_opcodes() -> impl Iterator<Item = Vec<u8>> {
    let prefixes: [&[u8]; 8] = [&[], &[0x66], &[0xf2], &[0xf3], &[0xf3, 0x66], &[0xf0], &[0x67], &[0x65, 0x66, 0x67]];
    let stems = prefixes.into_iter().flat_map(|prefixes| [prefixes.to_vec(), [prefixes, &[0x0f]].concat()]);
    let opcodes = stems.flat_map(|stem| (0..=255).map(move |last| [&stem[..], &[last]].concat()));
    let opcodes = opcodes.filter(|opcode| opcode.ends_with(&[0x0f]) == opcode.ends_with(&[0x0f, 0x0f]));
    opcodes.flat_map(|opcode| {
        let step = if matches!(opcode[..], [0xd8..=0xdf] | [0x0f, 0xae]) { 1 } else { 9 };
        let modrms = (0..0xc0).step_by(25).chain([6]).chain((0xc0..=0xff).step_by(step));
        modrms.map(move |modrm| [&opcode[..], &[modrm, 0x25, 1, 2, 3, 4, 5, 6, 7, 8]].concat())
    })
}

#[test]
fn the_decoder_agrees_on_every_opcode_in_both_modes() {
    for (mode, bits) in [(Size::Bits32, 32), (Size::Bits16, 16)] {
        for bytes in all_opcodes() {
            let Ok(ours) = decode_in(mode, &bytes) else { continue };
            let theirs = iced::Decoder::new(bits, &bytes, iced::DecoderOptions::NONE).decode();
            assert_eq!((usize::from(ours.length), theirs.is_invalid()), (theirs.len(), false), "{bits}: {bytes:02x?}");
            if let Some(address) = ours.address() {
                let number = |register: Register| (register != Register::None).then(|| register.number() as u8);
                let registers = (number(theirs.memory_base()), number(theirs.memory_index()));
                assert_eq!((address.base, address.index), registers, "{bits}: {bytes:02x?}");
            }
        }
    }
}

#[test]
fn the_table_lacks_no_instruction() {
    let mut named: std::collections::BTreeMap<_, bool> = Default::default();
    for bytes in all_opcodes() {
        let theirs = iced::Decoder::new(32, &bytes, iced::DecoderOptions::NONE).decode();
        if !theirs.is_invalid() && is_in_scope(&theirs) {
            *named.entry(theirs.code()).or_default() |= decode_in(Size::Bits32, &bytes).is_ok();
        }
    }
    // Other spellings of instructions that the table has, and those that the manuals leave out or keep in reserve.
    let is_spare = |name: &String| {
        let starts = ["Sal", "Int1", "Ud0", "Ud1", "Ffreep", "Fstpnce", "Fneni", "Fndisi", "Fnsetpm", "Reservednop"];
        let ends = ["_82", "r1", "_DCD0", "_DCD8", "_DDC8", "_DED0", "_DFC8", "_DFD0", "_DFD8"];
        name.contains("fence_")
            || starts.iter().any(|start| name.starts_with(start))
            || ends.iter().any(|end| name.ends_with(end))
    };
    let missing = named.iter().filter(|(_, is_named)| !**is_named).map(|(code, _)| format!("{code:?}"));
    assert_eq!(missing.filter(|name| !is_spare(name)).collect::<Vec<_>>(), [""; 0]);
}

#[test]
fn the_rows_of_an_opcode_agree_on_what_the_assembler_asks_of_the_first() {
    for row in ROWS {
        let first = &subx::x86::rows_of(row.opcode.bytes())[0];
        let shape =
            |row: &Row| (row.operand_size, row.subop.is_some(), row.reg().is_some(), row.second_trailer().is_some());
        assert_eq!(shape(row), shape(first), "{}", row.opcode);
    }
}
