//! Errors in the shape of a line.

use subx::internal::lookalike;

use crate::problem::{Refusal, did_you_mean, kinds, show};
use crate::syntax::bindings::Binding;
use crate::syntax::literals::Malformed;
use crate::syntax::statements::stray_punctuation;
use crate::syntax::types::{Constructor, TypeError, is_built_in};
use crate::syntax::words::{Lines, is_brace, net_braces, split_line};
use crate::syntax::{File, Word, is_name};

fn is_quoted(word: Word) -> bool {
    matches!(word[0], b'"' | b'\'')
}

/// The first odd character outside quotes, with its name and its fix.
fn odd_character<'a>(words: &[Word<'a>]) -> Option<(Word<'a>, String, &'static str)> {
    let mut unquoted = words.iter().filter(|word| !is_quoted(word));
    unquoted.find_map(|word| lookalike(word).map(|found| (&word[found.range], found.name, found.fix)))
}

/// What Mu has in place of a word that starts a declaration in other languages.
fn foreign_declaration(keyword: Word) -> Option<&'static str> {
    Some(match keyword {
        b"var" | b"let" => "Mu has no global variables: use a `const`, or declare it in `main` and pass its addr",
        b"def" | b"func" | b"function" | b"void" | b"int" => {
            "a function starts with `fn`, as in `fn double n: int -> _: int {`"
        }
        b"struct" | b"record" | b"class" => "a record starts with `type`",
        b"import" | b"include" | b"use" => {
            "the library is always there, and a program's files are named on the command line"
        }
        _ => return None,
    })
}

impl<'a> File<'a> {
    /// If a refused line has a character that only looks right, or another language's punctuation, that is the cause.
    #[cold]
    pub fn blame_odd_character(self, refusal: Refusal, words: &[Word<'a>]) -> Refusal {
        if !refusal.has_error() {
            return refusal;
        }
        let unquoted = || words.iter().filter(|word| !is_quoted(word));
        let last = words[words.len() - 1];
        if let Some(comment) = unquoted().find(|word| matches!(word, [b'/', b'/' | b'*', ..])) {
            self.refuse(&kinds::FOREIGN_COMMENT, &comment[..2])
        } else if let Some((character, name, fix)) = odd_character(words) {
            self.refuse_with(&kinds::ODD_CHARACTER, character, &[name.as_bytes(), fix.as_bytes()])
        } else if last.ends_with(b";") && refusal.is_within(self.span(last)) && !refusal.is(&kinds::UNCLOSED_STRING) {
            self.refuse(&kinds::SEMICOLON, &last[last.len() - 1..])
        } else if let Some(word) = misused_bracket(words).filter(|word| refusal.is_within(self.span(word))) {
            self.refuse(&kinds::BRACKETS, word)
        } else if let Some(word) = unquoted().find(|word| has_open_bracket(word)) {
            self.refuse(&kinds::MALFORMED_POSITION, word)
        } else {
            refusal
        }
    }

    /// Where a refused statement's punctuation is wrong, that is the cause, whichever rule noticed first.
    #[cold]
    pub fn blame_punctuation(self, refusal: Refusal, words: &[Word<'a>]) -> Refusal {
        if !refusal.has_error() && !words.iter().any(|word| is_brace(word)) {
            return refusal;
        }
        if let Some(stray) = stray_punctuation(self, words) {
            return stray;
        }
        let is_joined = |word: &&Word| word.len() > 2 && word[0] != b'"' && word.windows(2).any(|pair| pair == b"<-");
        if let Some(word) = words.iter().find(is_joined) {
            return self.refuse_with(&kinds::MISSING_SPACE, word, &[b"<-"]);
        }
        match *words {
            [label @ [.., b':']] => self.refuse(&kinds::MISSING_BRACE, label),
            [name @ [.., b':'], ..] => self.refuse(&kinds::MISSING_VAR, name),
            [keyword, name @ [.., b':'], _, ..] if keyword != b"var" => self.refuse(&kinds::MISSING_VAR, name),
            [word @ [.., b'{']] => self.refuse_with(&kinds::MISSING_SPACE, word, &[b"{"]),
            _ => refusal,
        }
    }

    /// `brace` is among the words of a statement.
    #[cold]
    pub fn misplaced_brace(self, brace: Word, words: &[Word]) -> Refusal {
        let keyword = if let [b"}", second, ..] = words { second } else { words[0] };
        if let Some(foreign) = self.foreign_keyword(keyword) {
            return foreign;
        }
        let help = match *words {
            [name, b"{"] if !is_brace(name) => Some(format!("a block's name ends in a colon: `{}: {{`", show(name))),
            _ => None,
        };
        self.refuse(&kinds::MISPLACED_BRACE, brace).help_if(help)
    }

    pub fn foreign_keyword(self, word: Word) -> Option<Refusal> {
        let instead = match word {
            b"if" => "write a block that starts with the opposite test, as in `break-if a >= b`",
            b"else" | b"elif" => {
                "write a second block, and end the first with a `break` out of a named block around both"
            }
            b"while" | b"for" => "write a block that starts with `break-if a >= b` and ends with `loop`",
            b"continue" => "`loop` goes back to the start of the block",
            b"let" => "a declaration starts with `var`, as in `var n: int <- copy 0`",
            _ => return None,
        };
        Some(self.refuse_with(&kinds::FOREIGN_KEYWORD, word, &[instead.as_bytes()]))
    }

    /// In a `var`, a word that is no binding follows one.
    #[cold]
    pub fn missing_arrow(self, binding: Binding, word: Word) -> Refusal {
        let help = match word {
            b")" => "it closes no parenthesis",
            _ if Constructor::named(binding.type_text).is_some() => {
                "a type of several words goes in parentheses, as in `(addr array byte)`"
            }
            _ => "a first value is given as in `var n: int <- copy 0`",
        };
        self.refuse(&kinds::UNEXPECTED_WORD, word).help(help)
    }

    /// Whether a stray line is a mistake of its own, though it follows another.
    #[cold]
    pub fn starts_foreign_declaration(self, words: &[Word]) -> bool {
        self.text[..self.offset(words[0])].ends_with(b"\n") && foreign_declaration(words[0]).is_some()
    }

    #[cold]
    pub fn malformed_literal(self, (problem, word): Malformed) -> Refusal {
        let digits = word.strip_prefix(b"-").unwrap_or(word);
        let is_bare_hex = problem.code == kinds::MALFORMED_NUMBER.code && is_hex(digits);
        let sign = show(&word[..word.len() - digits.len()]);
        self.refuse(problem, word)
            .help_if(is_bare_hex.then(|| format!("a hex number is written `{sign}0x{}`", show(digits))))
    }

    #[cold]
    pub fn malformed_type(self, error: TypeError, text: Word) -> Refusal {
        let mut words = Vec::new();
        split_line(text, &mut words);
        let constructors = Constructor::NAMED.map(|constructor| constructor.name().as_bytes());
        let help = match (error, &words[..]) {
            (TypeError::TooDeep, _) => return self.refuse(&kinds::TYPE_TOO_DEEP, text),
            (_, [only]) if Constructor::named(only).is_some() => {
                Some(format!("a type of several words goes in parentheses, as in `({} int)`", show(only)))
            }
            (_, [_, inner @ .., _, _]) => {
                let mut misspelled = inner.iter().filter(|word| Constructor::named(word).is_none()).take(4);
                misspelled.find_map(|word| did_you_mean(word, constructors))
            }
            _ => None,
        };
        self.refuse(&kinds::MALFORMED_TYPE, text).help_if(help)
    }

    /// `words` start where a binding should.
    #[cold]
    pub fn missing_colon(self, words: &[Word]) -> Refusal {
        let word = words[0];
        if let Some(arrow) = ["->", "<-"].iter().find(|arrow| word.windows(2).any(|pair| pair == arrow.as_bytes())) {
            return match word.len() {
                2 => self.refuse(&kinds::UNEXPECTED_WORD, word),
                _ => self.refuse_with(&kinds::MISSING_SPACE, word, &[arrow.as_bytes()]),
            };
        }
        let help = match word.iter().position(|&byte| byte == b':') {
            Some(colon) => {
                Some(format!("put a space after the colon: `{} {}`", show(&word[..=colon]), show(&word[colon + 1..])))
            }
            None if word == b"(" => {
                Some("parameters are not in parentheses: `fn add a: int, b: int -> _: int {`".to_owned())
            }
            None if is_built_in(word) => {
                Some(format!("the name comes first, as in `x: {0}`, and an output is `_: {0}`", show(word)))
            }
            None => None,
        };
        self.refuse(&kinds::MISSING_COLON, word).help_if(help)
    }

    /// `last` ends a header.
    #[cold]
    pub fn missing_brace(self, last: Word) -> Refusal {
        match last {
            [.., b'{'] => self.refuse_with(&kinds::MISSING_SPACE, last, &[b"{"]),
            _ => self.refuse(&kinds::MISSING_BRACE, last),
        }
    }

    /// `word` is the whole of what starts a binding.
    #[cold]
    pub fn invalid_binding_name(self, name: Word, word: Word) -> Refusal {
        match name {
            [] => self.refuse(&kinds::INVALID_NAME, word),
            [b'-', b'>', ..] => self.refuse_with(&kinds::MISSING_SPACE, word, &[b"->"]),
            _ => self.refuse(&kinds::INVALID_NAME, name),
        }
    }

    #[cold]
    pub fn not_a_declaration(self, words: &[Word]) -> Refusal {
        let help = match words[0] {
            b"}" => Some("this brace closes nothing; remove it".into()),
            b"==" => Some("this looks like SubX, which goes in a file whose name ends in `.subx`".into()),
            word => (foreign_declaration(word).map(str::to_owned))
                .or_else(|| did_you_mean(word, ["fn", "sig", "type", "const"].map(str::as_bytes))),
        };
        self.refuse(&kinds::NOT_A_DECLARATION, words[0]).help_if(help)
    }

    /// Indentation usually shows which block lost its brace: the first one that is closed further left than it opened.
    #[cold]
    pub fn unclosed_body(self, header: &[Word<'a>], mut body: Lines<'a>) -> Refusal {
        let refusal = self.refuse(&kinds::UNCLOSED_BODY, header[usize::from(header.len() > 2)]);
        let indentation = |word| self.text[..self.offset(word)].iter().rev().take_while(|&&byte| byte != b'\n').count();
        let (mut words, mut open) = (Vec::new(), Vec::new());
        while body.read(&mut words) {
            if words[0].contains(&b'}')
                && let Some((character, name, fix)) = odd_character(&words[..1])
            {
                let cause = format!("this is {name}, so the brace beside it does not count");
                return refusal.note(self.span(character), cause).help(fix);
            }
            match net_braces(&words) {
                0 => (),
                1.. => open.push((words[words.len() - 1], indentation(words[0]))),
                _ => {
                    if let Some((brace, _)) = open.pop().filter(|&(_, depth)| depth > indentation(words[0])) {
                        return refusal.note(self.span(brace), "going by the indentation, this block is not closed");
                    }
                }
            }
        }
        refusal
    }
}

/// Whether it is the start of something like `items[i + 1]`.
pub fn has_open_bracket(word: Word) -> bool {
    is_name(word) && !matches!(word[0], b'[' | b'\'') && word.contains(&b'[') && !word.contains(&b']')
}

/// The first word with a bracket that picks no element: one that starts with it, or that is part of a declaration.
fn misused_bracket<'a>(words: &[Word<'a>]) -> Option<Word<'a>> {
    let declares = matches!(words[0], b"var" | b"const" | b"fn" | b"sig" | [.., b':']);
    let declaration = words.iter().take_while(|&&word| declares && word != b"<-");
    declaration.filter(|word| word.contains(&b'[')).chain(words.iter().filter(|word| word[0] == b'[')).next().copied()
}

pub fn is_hex(word: Word) -> bool {
    (1..=8).contains(&word.len()) && word.iter().all(u8::is_ascii_hexdigit)
}
