//! Finds the macros, and writes each source again with their uses expanded.
//!
//! A definition and a use stay in the text as comments, so each line of a source is still one line. The lines that a
//! use stands for follow it.

use super::origins::Origins;
use super::{MOST_ERRORS, defined_twice, in_file, span_in};
use crate::syntax::word::{Word, Words};
use crate::syntax::{self, Parsed, directive};
use crate::{Diagnostic, Source, Span};
use rustc_hash::{FxHashMap, FxHashSet};
use std::borrow::Cow;
use std::ops::Range;

/// Macros that use each other can double the text at each step.
const MOST_EXPANDED_BYTES: usize = 64 << 20;
const MOST_USES: usize = 1_000_000;
const DEEPEST_USE: usize = 64;
const COMMENT_SIGN: &[u8] = b"# ";

/// A program's sources with no macros left in them.
pub struct Expansion<'a> {
    files: Vec<File<'a>>,
    /// Each with where it is in the expanded text.
    macro_names: Vec<(&'a [u8], Span)>,
    origins: Origins,
}

struct File<'a> {
    text: Cow<'a, [u8]>,
    /// The runs of lines that macros made.
    added: Vec<Range<u32>>,
}

impl<'a> Expansion<'a> {
    /// The sources as they are.
    pub fn none(sources: &[Source<'a>]) -> Self {
        let files = sources.iter().map(|source| File { text: source.text.into(), added: Vec::new() }).collect();
        Expansion { files, macro_names: Vec::new(), origins: Origins::default() }
    }

    pub fn of(sources: &[Source<'a>]) -> Result<Self, Vec<Diagnostic>> {
        let macros_in = |source: &Source<'a>| syntax::lines_starting_with(whole(source), directive::MACRO);
        if sources.iter().flat_map(macros_in).next().is_none() {
            return Ok(Expansion::none(sources));
        }
        let macros = Macros::find(sources).map_err(|error| vec![*error])?;
        let mut expander = Expander {
            macros: &macros,
            out: Expansion::none(&[]),
            text: Vec::new(),
            in_use: Vec::new(),
            use_count: 0,
            added_bytes: 0,
            errors: Vec::new(),
        };
        for (file, source) in sources.iter().enumerate() {
            expander.file(file, whole(source));
        }
        if expander.errors.is_empty() { Ok(expander.out) } else { Err(expander.errors) }
    }

    pub fn texts(&self) -> impl Iterator<Item = &[u8]> {
        self.files.iter().map(|file| &*file.text)
    }

    /// The runs of a file's lines that no source has, in order.
    pub fn added_lines(&self, file: usize) -> &[Range<u32>] {
        &self.files[file].added
    }

    pub fn macro_names(&self) -> impl Iterator<Item = (&[u8], Span)> {
        self.macro_names.iter().copied()
    }

    /// Takes diagnostics about the expanded text back to the sources.
    pub fn trace_back(&self, diagnostics: &mut [Diagnostic]) {
        diagnostics.iter_mut().for_each(|diagnostic| self.origins.trace_back(diagnostic));
    }
}

fn whole<'a>(source: &Source<'a>) -> Word<'a> {
    Word { text: source.text, start: 0 }
}

struct Macro<'a> {
    file: usize,
    name: Word<'a>,
    /// The position of each, by its name.
    parameters: FxHashMap<&'a [u8], usize>,
    /// Without blank lines and comments.
    lines: Vec<Word<'a>>,
    /// The `$` labels that it defines.
    own_labels: FxHashSet<&'a [u8]>,
    /// Where its last line starts.
    last_line: u32,
}

#[derive(Default)]
struct Macros<'a> {
    by_name: FxHashMap<&'a [u8], Macro<'a>>,
}

/// How a line changes the number of open blocks.
fn depth_change(line: Word) -> isize {
    match Words(line).peek() {
        Some(b'{') => 1,
        Some(b'}') => -1,
        _ => 0,
    }
}

/// The keyword and the rest of a line that starts a macro.
fn definition(line: Word) -> Option<(Word, Words)> {
    let mut words = Words(line);
    words.next_if(|first| first.text == directive::MACRO.as_bytes()).map(|keyword| (keyword, words))
}

fn misplaced(keyword: Word) -> Box<Diagnostic> {
    let error = keyword.error("misplaced-macro", "a macro cannot be defined inside a block or another macro");
    error.with_help("move it out, or close what is open with a `}` on a line of its own").into()
}

impl<'a> Macros<'a> {
    /// Stops at the first error, since after it no line is known to be inside or outside a macro.
    fn find(sources: &[Source<'a>]) -> Parsed<Self> {
        let (mut macros, mut open_blocks) = (Macros::default(), 0);
        for (file, source) in sources.iter().enumerate() {
            let mut lines = syntax::lines(source.text, 0);
            while let Some(line) = lines.next() {
                open_blocks = (open_blocks + depth_change(line)).max(0);
                let Some((keyword, rest)) = definition(line) else { continue };
                let new = if open_blocks > 0 {
                    Err(misplaced(keyword))
                } else {
                    Macro::read(file, keyword, rest, &mut lines)
                };
                let new = new.map_err(|error| in_file(file, *error))?;
                let name = new.name;
                if let Some(first) = macros.by_name.insert(name.text, new) {
                    return Err(defined_twice(name, span_in(file, name), span_in(first.file, first.name)).into());
                }
            }
        }
        Ok(macros)
    }

    /// The macro that a line uses, and the words after its name.
    fn used_by<'l>(&self, line: Word<'l>) -> Option<(&Macro<'a>, Words<'l>)> {
        let mut words = Words(line);
        words.peek().filter(|&initial| initial == b'(')?;
        words.0 = words.0.after(1);
        Some((self.by_name.get(words.next_in_call()?.text)?, words))
    }
}

impl<'a> Macro<'a> {
    /// Takes its lines from `lines`.
    fn read(file: usize, keyword: Word, rest: Words<'a>, lines: impl Iterator<Item = Word<'a>>) -> Parsed<Self> {
        let (name, names) = directive::macro_header(keyword, rest)?;
        let mut parameters = FxHashMap::default();
        for (position, parameter) in names.into_iter().enumerate() {
            if parameters.insert(parameter.text, position).is_some() {
                return Err(parameter.error("duplicate-name", format!("`{parameter}` is a parameter twice")).into());
            }
        }
        let (mut body, mut own_labels, mut depth) = (Vec::new(), FxHashSet::default(), 1);
        for line in lines {
            let mut words = Words(line);
            if words.peek().is_none() {
                continue;
            }
            depth += depth_change(line);
            if depth == 0 {
                syntax::end_of_line(Words(words.0.after(1)), "a brace")?;
                return Ok(Macro { file, name, parameters, lines: body, own_labels, last_line: line.start });
            }
            if let Some((keyword, _)) = definition(line) {
                return Err(misplaced(keyword));
            }
            own_labels
                .extend(words.next().and_then(|first| first.text.strip_suffix(b":")).filter(|it| it.starts_with(b"$")));
            body.push(line);
        }
        let error = name.error("unclosed-macro", "this macro is not closed in its file");
        Err(error.with_help("it, or a block inside it, needs a `}` on a line of its own").into())
    }

    /// `words` follow its name in a use.
    fn arguments<'l>(&self, mut words: Words<'l>) -> Result<Vec<&'l [u8]>, (&'static str, String)> {
        let mut arguments = Vec::new();
        loop {
            match words.next_in_call().map(|word| word.text) {
                None => return Err(("unclosed-call", "this use of a macro has no closing parenthesis".into())),
                Some([]) => break,
                Some([b'(', ..]) => return Err(("nested-call", "a call or a macro cannot be an argument".into())),
                Some(argument) => arguments.push(argument),
            }
        }
        let (name, wanted, given) = (self.name, self.parameters.len(), arguments.len());
        if Words(words.0.after(1)).next().is_some() {
            Err(("trailing-text", "only a comment can follow the use of a macro".into()))
        } else if wanted != given {
            let plural = if wanted == 1 { "" } else { "s" };
            Err(("wrong-argument-count", format!("`{name}` takes {wanted} argument{plural}, but this gives {given}")))
        } else {
            Ok(arguments)
        }
    }
}

struct Expander<'a, 'm> {
    macros: &'m Macros<'a>,
    out: Expansion<'a>,
    /// Of the current file.
    text: Vec<u8>,
    /// The macros that are being expanded, outermost first.
    in_use: Vec<&'m Macro<'a>>,
    use_count: usize,
    added_bytes: usize,
    errors: Vec<Diagnostic>,
}

impl<'a, 'm> Expander<'a, 'm> {
    fn file(&mut self, file: usize, all: Word<'a>) {
        self.out.origins.start_file();
        let (mut added, mut copied, mut last_line_of_macro) = (Vec::new(), 0, None);
        for line in syntax::lines(all.text, 0) {
            let defined = definition(line).and_then(|(_, mut rest)| self.macros.by_name.get(rest.next()?.text));
            last_line_of_macro =
                defined.map(|it| it.last_line).or(last_line_of_macro).filter(|&last| line.start <= last);
            let used = self.macros.used_by(line).filter(|_| last_line_of_macro.is_none());
            if used.is_none() && last_line_of_macro.is_none() {
                continue;
            }
            self.copy(file, all.part(copied..line.start as usize), None);
            self.text.extend(COMMENT_SIGN);
            if let Some(Macro { name, .. }) = defined {
                let start = self.text.len() as u32 + (name.start - line.start);
                self.out.macro_names.push((name.text, span_in(file, Word { start, ..*name })));
            }
            self.copy(file, line, None);
            self.text.push(b'\n');
            copied = all.text.len().min(line.span().end as usize + 1);
            if let Some((used, arguments)) = used.filter(|_| self.may_go_on()) {
                let start = self.text.len() as u32;
                if let Err(error) = self.expand(used, arguments, span_in(file, trimmed(line)), None) {
                    self.errors.push(*error);
                    self.in_use.clear();
                }
                added.push(start..self.text.len() as u32);
            }
        }
        self.copy(file, all.after(copied), None);
        self.out.files.push(File { text: std::mem::take(&mut self.text).into(), added });
    }

    fn may_go_on(&self) -> bool {
        self.errors.len() < MOST_ERRORS && self.errors.last().is_none_or(|last| last.code != "expansion-too-large")
    }

    fn copy(&mut self, file: usize, source: Word, macro_use: Option<usize>) {
        self.put(source.text, span_in(file, source), macro_use);
    }

    fn put(&mut self, text: &[u8], source: Span, macro_use: Option<usize>) {
        self.out.origins.add_piece(self.text.len(), source, macro_use);
        self.text.extend_from_slice(text);
    }

    /// Writes the lines that the use at `line` stands for. `outer` is the use that this line comes from.
    fn expand(&mut self, used: &'m Macro<'a>, words: Words, line: Span, outer: Option<usize>) -> Parsed<()> {
        let refuse = |origins: &Origins, (code, message): (&'static str, String)| {
            let error = origins.with_uses(Diagnostic::error(code, line, message), outer);
            Box::new(error.with_note(span_in(used.file, used.name), "the macro is defined here"))
        };
        let arguments = self.check_nesting(used).and_then(|()| used.arguments(words));
        let arguments = arguments.map_err(|fault| refuse(&self.out.origins, fault))?;
        let macro_use = self.out.origins.add_use(line, outer);
        self.use_count += 1;
        let suffix = format!("~{}", self.use_count);
        self.in_use.push(used);
        for &body_line in &used.lines {
            let start = self.text.len();
            // Room for a comment sign, in case the line turns out to use another macro.
            self.put(b" ", span_in(used.file, body_line.part(0..0)), Some(macro_use));
            self.substitute(used, body_line, &arguments, &suffix, macro_use);
            if self.added_bytes > MOST_EXPANDED_BYTES {
                let message = format!("macros stand for more than {} MiB of text", MOST_EXPANDED_BYTES >> 20);
                return Err(refuse(&self.out.origins, ("expansion-too-large", message)));
            }
            let written = Word { text: &self.text[start..self.text.len() - 1], start: 0 };
            if let Some((inner, words)) = self.macros.used_by(written) {
                let words = words.0.text.to_vec();
                self.text[start] = COMMENT_SIGN[0];
                let line = span_in(used.file, trimmed(body_line));
                self.expand(inner, Words(Word { text: &words, start: 0 }), line, Some(macro_use))?;
            }
        }
        self.in_use.pop();
        Ok(())
    }

    fn check_nesting(&self, used: &Macro) -> Result<(), (&'static str, String)> {
        if self.in_use.iter().any(|outer| std::ptr::eq(*outer, used)) {
            Err(("recursive-macro", format!("`{}` uses itself, so it would never end", used.name)))
        } else if self.in_use.len() == DEEPEST_USE {
            Err(("recursive-macro", format!("macros use one another at most {DEEPEST_USE} deep")))
        } else if self.use_count == MOST_USES {
            Err(("expansion-too-large", "macros are used more than a million times".into()))
        } else {
            Ok(())
        }
    }

    /// Writes a line of a macro, with arguments for its parameters and `suffix` after its own labels.
    fn substitute(&mut self, used: &Macro, line: Word, arguments: &[&[u8]], suffix: &str, macro_use: usize) {
        let mut rest = line;
        self.added_bytes += line.text.len() + 1;
        syntax::each_name_in_line(line, &mut |name| {
            let replacement = match used.parameters.get(name.text) {
                Some(&position) => Cow::Borrowed(arguments[position]),
                None if used.own_labels.contains(name.text) => [name.text, suffix.as_bytes()].concat().into(),
                None => return,
            };
            self.added_bytes += replacement.len();
            if self.added_bytes <= MOST_EXPANDED_BYTES {
                let before = (name.start - rest.start) as usize;
                self.copy(used.file, rest.part(0..before), Some(macro_use));
                self.put(&replacement, span_in(used.file, name), Some(macro_use));
                rest = rest.after(before + name.text.len());
            }
        });
        self.copy(used.file, rest, Some(macro_use));
        self.text.push(b'\n');
    }
}

/// A line without its indentation, and the blanks at its end.
fn trimmed(line: Word) -> Word {
    line.after(syntax::scan::blank_length(line.text)).trim_end()
}
