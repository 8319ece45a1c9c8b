//! Runs every row of the instruction table on random operands, in the emulator and on the processor, and compares
//! registers, memory, defined flags and faults. On a host that is not x86, qemu-i386 stands in for the processor.
//!
//! `SEED=7 TRIALS=1000 cargo test --test e2e processor` tries other operands, and more for each row.

use crate::support::{Scratch, check_each, has_tool, runs_natively};
use anyhow::{Context, Result, ensure};
use fastrand::Rng;
use std::fmt::Write;
use subx::x86::{self, Bank, Effects, Flags, Float, Op, Place, REGISTERS, ROWS, Row, Width};

const ROWS_PER_PROGRAM: usize = 24;

/// The harness, which loads a state before each trial and writes it out afterwards. It names the fields below.
const HARNESS: &str = include_str!("processor.subx");

/// Where the harness has its label `landed`.
const LANDING: u32 = 0x0900_0074;

/// The state is at this address, so that its sandbox lies across a page boundary.
const STATE: u32 = 0x2000_0f00;

// The state's fields, in words. The registers are as `pop-all` takes them, with esp apart.
const FLAGS: usize = 0;
const EAX: usize = 8;
const ESP: usize = 9;
const OUTCOME: [&str; 5] = ["jumped", "signal", "signal's code", "fault address", "eip of the fault"];
const SIGNAL: usize = 11;
const XMM: usize = 16;
const SANDBOX: usize = 48;
const MMX: usize = 96;
const WORDS: usize = 112;

const SANDBOX_MIDDLE: u32 = STATE + 0x110;
const USER_CODE: u32 = 0x23;
const USER_DATA: u32 = 0x2b;
const CHANGEABLE_FLAGS: u32 = Flags::named("odszapc").0 as u32;

/// Intel's bound on the relative error of rcpss and rsqrtss.
const APPROXIMATION: f32 = 1.5 / 4096.0;

struct Trial {
    row: &'static Row,
    code: Vec<u8>,
    state: [u32; WORDS],
}

/// Whether the emulator is meant to give the processor's results, whatever the operands.
fn is_comparable(row: &Row) -> bool {
    let sets_segment = row.operands().first().is_some_and(|it| it.place.bank() == Some(Bank::Segment));
    match row.op {
        // Linux may allow `rdpmc`, and `rsm` is a bad opcode rather than a forbidden one.
        Op::System => row.effects.has(Effects::PRIVILEGED) && !["rdpmc", "rsm"].contains(&&*row.mnemonic()),
        Op::X87 | Op::Fxsave | Op::Fxrstor | Op::Sysenter | Op::Cpuid | Op::Rdtsc | Op::Ldmxcsr | Op::Stmxcsr => false,
        // The case segments.subx has these, which need selectors. Processors differ in what a push of one stores.
        Op::LoadFar(_) | Op::JmpFar | Op::CallFar | Op::RetFar | Op::Iret => false,
        Op::Mov | Op::Pop | Op::Push => !sets_segment,
        // Intel leaves the result undefined, for a long shift at least.
        Op::Bswap | Op::Shld | Op::Shrd => !row.is_16_bit_form(),
        _ => true,
    }
}

fn register(number: u8) -> usize {
    if number == 4 { ESP } else { EAX - usize::from(number) }
}

/// A number that is likely to sit on an edge, as an integer or as a float.
fn awkward(random: &mut Rng) -> u32 {
    let floats = [0.0, 0.5, 1.0, 1.5, 2.5, 2147483648.0, f32::MAX, f32::MIN_POSITIVE, f32::INFINITY, f32::NAN];
    let sign = u32::from(random.bool()) << 31;
    match random.u8(..8) {
        0 => random.i32(-2..=2) as u32,
        1 => (1u32 << random.u8(..32)).wrapping_add(random.i32(-1..=1) as u32),
        2 => random.u32(..40),
        3 => u32::from_le_bytes([(); 4].map(|()| random.choice([0, 1, 0x7f, 0x80, 0xff]).unwrap())),
        4 => {
            (random.choice(floats).unwrap().to_bits() | sign).wrapping_add(random.choice([0, 0, 1, u32::MAX]).unwrap())
        }
        5 => (random.f32() * 1000.0).to_bits() | sign,
        _ => random.u32(..),
    }
}

impl Trial {
    fn random(row: &'static Row, random: &mut Rng) -> Trial {
        std::iter::repeat_with(|| Trial::attempt(row, random)).flatten().next().unwrap()
    }

    /// Gives none when the random choices would reach memory outside the sandbox.
    fn attempt(row: &'static Row, random: &mut Rng) -> Option<Trial> {
        let mut trial = Trial { row, code: row.opcode.bytes().into(), state: [(); WORDS].map(|()| awkward(random)) };
        trial.state[FLAGS] = random.u32(..) & CHANGEABLE_FLAGS;
        trial.state[ESP + 1..XMM].fill(0);

        let uses_memory = row.op != Op::Int && (row.effects.has(Effects::LOADS) || row.effects.has(Effects::STORES));
        let stepped = if matches!(row.op, Op::Packed(..)) {
            row.implicit_reads
        } else {
            row.implicit_reads & row.implicit_writes
        };
        let is_pointer = |number: &u8| uses_memory && stepped >> number & 1 != 0;
        let pointers: Vec<_> = (4..8).filter(is_pointer).map(register).collect();
        for &pointer in &pointers {
            trial.state[pointer] = SANDBOX_MIDDLE.wrapping_add_signed(random.i32(-12..12));
        }
        match row.op {
            Op::RepMovs | Op::RepStos | Op::RepLods | Op::RepCmps(_) | Op::RepScas(_) => {
                trial.state[register(1)] = random.u32(..12);
            }
            Op::Xlat => {
                trial.state[register(3)] = SANDBOX_MIDDLE.wrapping_sub(trial.state[EAX] & 0xff) + random.u32(..20);
            }
            Op::Lar | Op::Lsl | Op::Verr | Op::Verw => {
                let selector = random.choice([0, USER_CODE, USER_DATA, USER_DATA - 1, 0xfff8])?;
                trial.state[1..=ESP].fill(selector);
                trial.state[SANDBOX..MMX].fill(selector * 0x10001);
            }
            // A position in a register reaches other words.
            Op::Bt | Op::Bts | Op::Btr | Op::Btc if row.reg().is_some() => {
                for value in &mut trial.state[1..=ESP] {
                    *value = random.i32(-99..99) as u32;
                }
            }
            Op::Div if random.bool() => trial.state[register(2)] = 0,
            Op::Idiv if random.bool() => trial.state[register(2)] = (trial.state[EAX] as i32 >> 31) as u32,
            Op::Popf => trial.store(trial.state[ESP], random.u32(..) & (CHANGEABLE_FLAGS | 1 << 21)),
            Op::Ret => trial.store(trial.state[ESP], LANDING),
            _ => {}
        }

        let before = trial.state;
        if row.rm().is_some() {
            trial.add_addressing_mode(random)?;
        }
        if row.is_absolute() {
            trial.code.extend(SANDBOX_MIDDLE.wrapping_add_signed(random.i32(-20..20)).to_le_bytes());
        }
        if let Some(trailer) = row.trailer() {
            let over_the_next_jump = 5;
            let value = if trailer.place == Place::Relative { over_the_next_jump } else { awkward(random) };
            if row.op == Op::Int && value as u8 == 0x80 {
                return None;
            }
            let value = if row.op == Op::Enter { value % 16 } else { value };
            trial.code.extend(&value.to_le_bytes()[..trailer.width as usize]);
        }
        if row.op == Op::Enter {
            trial.code.push(random.u8(..4));
        }
        let reads_another_word = matches!(row.op, Op::Bt | Op::Bts | Op::Btr | Op::Btc | Op::Lar | Op::Lsl);
        let instruction = x86::decode::decode(&trial.code).ok()?;
        let source = instruction.modrm.filter(|_| reads_another_word && row.reg().is_some()).map(|it| register(it.reg));
        if instruction.row.op != row.op || source.is_some_and(|source| trial.state[source] != before[source]) {
            return None;
        }
        pointers.iter().all(|&pointer| trial.state[pointer] == before[pointer]).then_some(trial)
    }

    /// Picks ModR/M and SIB at random, and then sets a register or the displacement to reach a chosen address.
    fn add_addressing_mode(&mut self, random: &mut Rng) -> Option<()> {
        let operand = self.row.rm()?;
        let mode = Some(random.u8(..5).min(3)).filter(|&mode| operand.place.allows_mod(mode))?;
        let (middle, rm) = (self.row.subop.unwrap_or(random.u8(..8)), random.choice([0, 1, 2, 3, 4, 4, 4, 5, 6, 7])?);
        self.code.push(mode << 6 | middle << 3 | rm);
        let is_branch = self.row.effects.has(Effects::BRANCH);
        if mode == 3 {
            if is_branch {
                self.state[register(rm)] = LANDING;
            }
            return Some(());
        }

        let (mut base, mut index, mut scaled_index) = (rm, 4, 0);
        if x86::has_sib(mode, rm) {
            let scale = random.u8(..4);
            (base, index) = (random.u8(..8), random.u8(..8));
            scaled_index = if index == 4 { 0 } else { self.state[register(index)] << scale };
            self.code.push(scale << 6 | index << 3 | base);
        }
        let (unmapped, read_only) = (0x10, LANDING);
        let mut target = match random.u8(..12) {
            0 => unmapped,
            1 if !is_branch && !matches!(self.row.op, Op::Arpl | Op::Bt | Op::Lar | Op::Lsl) => read_only,
            _ => SANDBOX_MIDDLE.wrapping_add_signed(random.i32(-20..20)),
        };
        if operand.width == Width::Bits128 && random.bool() {
            target &= !15;
        }
        if is_branch && target != unmapped {
            self.store(target, LANDING);
        }

        let rest = target.wrapping_sub(scaled_index);
        match x86::displacement_size(mode, base) {
            4 if mode == 0 => self.code.extend(rest.to_le_bytes()),
            4 => self.code.extend(rest.wrapping_sub(self.state[register(base)]).to_le_bytes()),
            _ if base == index && index != 4 => return None,
            size => {
                let displacement = if size == 1 { random.i8(..) } else { 0 };
                self.code.extend(&displacement.to_le_bytes()[..size.into()]);
                self.state[register(base)] = rest.wrapping_sub(displacement as u32);
            }
        }
        Some(())
    }

    fn store(&mut self, address: u32, value: u32) {
        let mut bytes = self.state.map(u32::to_le_bytes);
        bytes.as_flattened_mut()[(address - STATE) as usize..][..4].copy_from_slice(&value.to_le_bytes());
        self.state = bytes.map(u32::from_le_bytes);
    }

    fn check(&self, expected: &[u32], actual: &[u32], against_processor: bool) -> Result<()> {
        for (position, (&expected_word, &actual_word)) in expected.iter().zip(actual).enumerate() {
            let (wanted, found) = (f32::from_bits(expected_word), f32::from_bits(actual_word));
            let is_float = (XMM..SANDBOX).contains(&position);
            let is_estimate = matches!(
                self.row.op,
                Op::Rcpss | Op::Rsqrtss | Op::Float(Float::Reciprocal | Float::InverseSquareRoot, _)
            );
            let may_differ = match self.row.op {
                _ if position == FLAGS => (expected_word ^ actual_word) & !u32::from(self.row.flags_undefined.0) == 0,
                // Each processor has its own point at which a tiny result becomes zero.
                _ if is_estimate && is_float && wanted.is_finite() && found.is_finite() => {
                    (wanted - found).abs() <= found.abs() * APPROXIMATION
                        || wanted.abs().max(found.abs()) < 2.0 * f32::MIN_POSITIVE
                }
                // qemu has its own choice among NaNs, its own details of signals, and no rules for subnormal estimates.
                _ if is_estimate && is_float => !against_processor,
                _ if is_float => !against_processor && wanted.is_nan() && found.is_nan(),
                _ => !against_processor && (SIGNAL + 1..XMM).contains(&position),
            };
            ensure!(
                expected_word == actual_word || may_differ,
                "{} {:02x?}: {} is {actual_word:#x}, not {expected_word:#x}\n  from the state {:x?}",
                self.row.mnemonic(),
                self.code,
                field_name(position),
                self.state
            );
        }
        Ok(())
    }
}

fn field_name(position: usize) -> String {
    match position {
        FLAGS => "eflags".into(),
        1..=EAX => REGISTERS[EAX - position].into(),
        ESP => "esp".into(),
        _ if position < XMM => OUTCOME[position - ESP - 1].into(),
        XMM..SANDBOX => format!("lane {} of xmm{}", position % 4, (position - XMM) / 4),
        MMX.. => format!("half {} of mm{}", position % 2, (position - MMX) / 2),
        _ => format!("the word at {:#x}", STATE + 4 * position as u32),
    }
}

fn program(trials: &[Trial]) -> String {
    let (mut code, mut data) = (String::from("== code\ntrials:\n"), String::from("== data\nStates:\n"));
    for (number, trial) in trials.iter().enumerate() {
        let bytes: String = trial.code.iter().map(|byte| format!(" {byte:02x}")).collect();
        writeln!(code, "(load-state $after-{number})").unwrap();
        writeln!(code, "bc/copy-to-esp {STATE:#x}/imm32\n9d/pop-flags\n61/pop-all\n5c/pop-to-esp\nbytes{bytes}")
            .unwrap();
        writeln!(code, "e9/jump save-state/disp32\ne9/jump landed/disp32\n$after-{number}:").unwrap();
        trial.state.iter().for_each(|word| write!(data, " {word:#x}/imm32").unwrap());
        data.push('\n');
    }
    format!("{HARNESS}{code}e9/jump finish/disp32\n{data}")
}

fn final_states(scratch: &Scratch, via: &str, count: usize) -> Result<Vec<u32>> {
    let output = scratch.subx(&["run", "trials", "--via", via]).output()?;
    ensure!(output.status.success(), "{via}: {}: {}", output.status, String::from_utf8_lossy(&output.stderr));
    ensure!(output.stdout.len() == count * WORDS * 4, "{via} did not finish every trial");
    Ok(output.stdout.chunks(4).map(|word| u32::from_le_bytes(word.try_into().unwrap())).collect())
}

#[test]
fn the_emulator_agrees_on_every_row() {
    let against_processor = cfg!(any(target_arch = "x86", target_arch = "x86_64")) && runs_natively();
    if !against_processor && !has_tool("qemu-i386") {
        return;
    }
    let setting = |name, default| std::env::var(name).map_or(default, |value| value.parse().unwrap());
    let (seed, trials_per_row) = (setting("SEED", 1), setting("TRIALS", 40));
    let rows: Vec<&Row> = ROWS.iter().filter(|row| is_comparable(row)).collect();
    let batches: Vec<_> = rows.chunks(ROWS_PER_PROGRAM).zip(seed << 8..).collect();
    check_each(&batches, |&(rows, seed)| {
        let mut random = Rng::with_seed(seed as u64);
        let rows = rows.iter().flat_map(|row| std::iter::repeat_n(*row, trials_per_row));
        let trials: Vec<_> = rows.map(|row| Trial::random(row, &mut random)).collect();
        let scratch = Scratch::with("trials.subx", program(&trials));
        scratch.subx(&["build", "--strip", "trials.subx"]).assert().success();

        let batch =
            || trials.iter().step_by(trials_per_row).map(|trial| trial.row.mnemonic() + " ").collect::<String>();
        let expected = final_states(&scratch, if against_processor { "native" } else { "qemu" }, trials.len());
        let expected = expected.with_context(batch)?;
        let actual = final_states(&scratch, "emulator", trials.len())?;
        let mut results = trials.iter().zip(expected.chunks(WORDS).zip(actual.chunks(WORDS)));
        results.try_for_each(|(trial, (expected, actual))| trial.check(expected, actual, against_processor))
    });
}
