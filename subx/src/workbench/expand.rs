//! Rewrites a valid program as bare SubX: no sigils, calls, blocks, strings, macros or generated code.
//!
//! Lines without sugar are copied as they are, and other lines keep their comments and their remaining words.

use crate::assemble::Fragment;
use crate::link::{GENERATED, Program, Strings};
use crate::preprocess::Expansion;
use crate::syntax::field::{Field, Value, looks_like_directive};
use crate::syntax::instruction::Instruction;
use crate::syntax::sigil::Address;
use crate::syntax::word::{Kind, Word, Words, signed_hex};
use crate::syntax::{self, CODE, Constants, Parsed, Parser, Statement, string};
use crate::x86::notation::{hex_bytes, opcode_words};
use crate::x86::{EBP, NO_INDEX, Op, REGISTERS, Sib};

struct Expander<'a> {
    parser: Parser<'a>,
    out: Vec<u8>,
    /// For each segment, where its first header ends in `out`.
    starts: Vec<usize>,
    /// What generated labels start with. No label of the program does.
    prefix: String,
    /// The position of the current segment in `segments`.
    segment: usize,
    segments: Vec<&'a [u8]>,
    /// For each segment, the definitions of the literals that occur in it.
    literals: Vec<Vec<u8>>,
    literal_count: usize,
    /// What a line of those starts with.
    data_keyword: &'static str,
    open_blocks: Vec<usize>,
    block_count: usize,
}

pub fn expand(program: &Program, expansion: &Expansion, constants: &Constants) -> Parsed<Vec<u8>> {
    let segments: Vec<_> = program.layout.segments.iter().map(|segment| &segment.name[..]).collect();
    let mut expander = Expander {
        parser: Parser::new(constants),
        out: Vec::new(),
        starts: Vec::new(),
        prefix: unused_prefix(program),
        segment: 0,
        literals: vec![Vec::new(); segments.len()],
        segments,
        literal_count: 0,
        data_keyword: if program.layout.segment(syntax::DATA).is_some() { "" } else { "bytes " },
        open_blocks: Vec::new(),
        block_count: 0,
    };
    for text in expansion.texts() {
        syntax::lines(text, 0).try_for_each(|line| expander.line(line))?;
    }
    let Expander { mut out, literals, literal_count, starts, segments, .. } = expander;
    if let Some((_, written)) = program.fragments.split_last().filter(|(last, _)| last.file == GENERATED) {
        out.extend_from_slice(b"\n== code\n");
        out.extend(crate::link::run_tests(written, &program.layout).unwrap_or_default());
    }
    match program.layout.strings {
        Strings::After(segment) if literal_count > 0 => {
            out.extend([b"\n== ", segments[segment], b"\n", &literals.concat()].concat())
        }
        Strings::Before(segment) => drop(out.splice(starts[segment]..starts[segment], literals.concat())),
        _ => {}
    }
    Ok(out)
}

/// `$` and more underscores than any label has there.
fn unused_prefix(program: &Program) -> String {
    let names = program.fragments.iter().flat_map(Fragment::label_names);
    let underscores =
        names.filter_map(|name| Some(name.strip_prefix(b"$")?.iter().take_while(|&&byte| byte == b'_').count()));
    format!("${}", "_".repeat(underscores.max().unwrap_or(0) + 1))
}

impl<'a> Expander<'a> {
    fn put(&mut self, text: impl AsRef<[u8]>) {
        self.out.extend_from_slice(text.as_ref());
    }

    fn line(&mut self, line: Word<'a>) -> Parsed<()> {
        let line = line.part(0..line.text.trim_ascii_end().len());
        let indent = &line.text[..line.text.len() - line.text.trim_ascii_start().len()];
        match self.parser.statement(line, self.segments.get(self.segment) == Some(&CODE))? {
            Statement::Bits(_, mode) => {
                self.parser.mode = mode;
                self.put(line.text);
            }
            Statement::Header(header) => {
                self.segment = self.segments.iter().position(|known| *known == header.name.text).unwrap_or(0);
                self.put(line.text);
                if self.segment == self.starts.len() {
                    self.starts.push(self.out.len() + 1);
                }
            }
            Statement::Open(brace) => {
                self.block_count += 1;
                self.open_blocks.push(self.block_count);
                self.block_label(line, brace, "loop");
            }
            Statement::Close(brace) => {
                self.block_label(line, brace, "break");
                self.open_blocks.pop();
            }
            Statement::Call(words) => {
                let mut instructions = Vec::new();
                self.parser.call(words, &mut instructions)?;
                self.put([indent, b"# ", words.0.text].concat());
                for instruction in &instructions {
                    self.put([b"\n", indent].concat());
                    self.instruction_of_call(instruction)?;
                }
            }
            Statement::Data(words) | Statement::Bytes(words) | Statement::Instruction(_, words) => {
                self.words(line, words)?
            }
            _ => self.put(line.text),
        }
        self.put("\n");
        Ok(())
    }

    fn block_edge(&self, edge: &str) -> String {
        format!("{}{edge}-{}", self.prefix, self.open_blocks.last().unwrap_or(&0))
    }

    fn block_label(&mut self, line: Word, brace: Word, edge: &str) {
        let (before, after) = line.text.split_at((brace.start - line.start) as usize);
        let gap = if after.get(1) == Some(&b'#') { ": " } else { ":" };
        self.put([before, self.block_edge(edge).as_bytes(), gap.as_bytes(), &after[1..]].concat());
    }

    /// Copies a line, replacing the sugar among `words`.
    fn words(&mut self, line: Word, words: Words<'a>) -> Parsed<()> {
        let mut rest = line;
        for word in words {
            let datum = word.datum();
            let is_sigil = matches!(datum.text, [b'%' | b'*', ..]);
            if is_sigil || matches!(datum.text, [b'"', ..] | b"loop" | b"break") {
                let (before, replaced) = ((word.start - rest.start) as usize, if is_sigil { word } else { datum });
                self.put(&rest.text[..before]);
                rest = rest.after(before + replaced.text.len());
                if is_sigil {
                    let address = self.parser.sigil(word)?;
                    self.address(&address)?
                } else {
                    self.value(&self.parser.field(datum, Kind::Imm32)?)?
                }
            }
        }
        self.put(rest.text);
        Ok(())
    }

    fn instruction_of_call(&mut self, instruction: &Instruction) -> Parsed<()> {
        let row = instruction.row;
        self.put(opcode_words(row));
        if row.op == Op::Movss {
            self.put(format!(" {}/x32", instruction.reg));
        }
        if let Some(address) = &instruction.address {
            self.put(" ");
            self.address(address)?;
        }
        instruction.trailer.iter().try_for_each(|field| self.field(field))
    }

    fn address(&mut self, address: &Address) -> Parsed<()> {
        let register = |number: u8| REGISTERS[number as usize];
        let Address { mode, rm, .. } = *address;
        self.put(match (address.class, address.sib) {
            (Some(class), _) => format!("3/mod/direct {rm}/rm32/{}", class.names()[rm as usize]),
            (_, Some(Sib { base, index, scale })) => {
                let index_name = if index == NO_INDEX { "none" } else { register(index) };
                let base_name = if (mode, base) == (0, EBP) { "none" } else { register(base) };
                format!("{mode}/mod 4/rm32/sib {base}/base/{base_name} {index}/index/{index_name} {scale}/scale")
            }
            _ if (mode, rm) == (0, EBP) => "0/mod 5/rm32/absolute".into(),
            _ => format!("{mode}/mod {rm}/rm32/{}", register(rm)),
        });
        address.displacement.iter().try_for_each(|field| self.field(field))
    }

    fn field(&mut self, field: &Field) -> Parsed<()> {
        self.put(" ");
        self.value(field)?;
        self.put(format!("/{}", field.kind));
        Ok(())
    }

    fn value(&mut self, field: &Field) -> Parsed<()> {
        match field.value {
            Value::Number(number) => self.put(signed_hex((number as i32).into())),
            Value::Name(0) => self.put(field.datum.text),
            Value::Name(offset) => {
                self.put([b"[", field.datum.text, b" + ", signed_hex((offset as i32).into()).as_bytes(), b"]"].concat())
            }
            Value::Loop => self.put(self.block_edge("loop")),
            Value::Break => self.put(self.block_edge("break")),
            Value::String => {
                let label = self.define_literal(field.datum)?;
                self.put(label);
            }
        }
        Ok(())
    }

    /// Returns the literal's label.
    fn define_literal(&mut self, literal: Word) -> Parsed<String> {
        self.literal_count += 1;
        let label = format!("{}string-{}", self.prefix, self.literal_count);
        let mut bytes = Vec::new();
        string::decode(literal, |run| bytes.extend_from_slice(run))?;
        let (definition, keyword) = (&mut self.literals[self.segment], self.data_keyword);
        definition.extend([label.as_bytes(), b":  # ", literal.text].concat());
        definition.extend(format!("\n  {keyword}{}/imm32/size\n", signed_hex(bytes.len() as i64)).bytes());
        for run in bytes.chunks(16) {
            let keyword = if looks_like_directive(run[0]) { "bytes " } else { keyword };
            definition.extend(format!("  {keyword}{}\n", hex_bytes(run)).bytes());
        }
        Ok(label)
    }
}
