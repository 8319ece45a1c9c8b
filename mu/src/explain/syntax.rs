//! Errors in the shape of a line.

use super::names::did_you_mean;
use super::{Refusal, problems, show};
use crate::syntax::literals::Malformed;
use crate::syntax::types::{Constructor, TypeError};
use crate::syntax::words::{Lines, net_braces, split_line};
use crate::syntax::{File, Word};

/// Characters that word processors and web pages put in place of plain ones: each with its name and the plain one's.
const ODD_CHARACTERS: [(&str, &str, &str); 7] = [
    ("\u{201c}\u{201d}\u{201e}", "a curly quote", "a straight `\"`"),
    ("\u{2018}\u{2019}", "a curly quote", "a straight `'`"),
    ("\u{a0}\u{202f}", "a no-break space", "a plain space"),
    ("\u{2002}\u{2003}\u{2009}\u{3000}", "a typographic space", "a plain space"),
    ("\u{200b}\u{2060}\u{feff}", "an invisible character", "a plain space"),
    ("\u{2010}\u{2011}\u{2013}\u{2014}\u{2212}", "a typographic dash", "a plain `-`"),
    ("\u{2190}", "an arrow character", "`<-`"),
];

impl<'a> File<'a> {
    /// If a refused line has a character that only looks right, that is the likely cause.
    #[cold]
    pub fn blame_odd_character(self, refusal: Refusal, words: &[Word<'a>]) -> Refusal {
        let suspects = words.iter().filter(|word| !word.is_ascii() && !matches!(word[0], b'"' | b'\''));
        for text in suspects.flat_map(|word| word.utf8_chunks()).map(|chunk| chunk.valid()) {
            for (offset, character) in text.char_indices() {
                let odd = ODD_CHARACTERS.iter().find(|(members, ..)| members.contains(character));
                if let Some((_, name, plain)) = odd.filter(|_| refusal.code().is_some()) {
                    let bytes = &text.as_bytes()[offset..offset + character.len_utf8()];
                    return self.refuse_with(&problems::ODD_CHARACTER, bytes, &[name.as_bytes(), plain.as_bytes()]);
                }
            }
        }
        refusal
    }

    #[cold]
    pub fn malformed_literal(self, (problem, word): Malformed) -> Refusal {
        let digits = word.strip_prefix(b"-").unwrap_or(word);
        let is_bare_hex = problem.code == problems::MALFORMED_NUMBER.code && is_hex(digits);
        let sign = show(&word[..word.len() - digits.len()]);
        self.refuse(problem, word)
            .help_if(is_bare_hex.then(|| format!("a hex number is written `{sign}0x{}`", show(digits))))
    }

    #[cold]
    pub fn malformed_type(self, error: TypeError, text: Word) -> Refusal {
        let mut words = Vec::new();
        split_line(text, &mut words);
        let constructors = ["addr", "handle", "array", "stream", "offset"].map(str::as_bytes);
        let help = match (error, &words[..]) {
            (TypeError::TooDeep, _) => return self.refuse(&problems::TYPE_TOO_DEEP, text),
            (_, [only]) if Constructor::named(only).is_some() => {
                Some(format!("a type of several words goes in parentheses, as in `({} int)`", show(only)))
            }
            (_, [_, inner @ .., _, _]) => {
                let mut misspelled = inner.iter().filter(|word| Constructor::named(word).is_none()).take(4);
                misspelled.find_map(|word| did_you_mean(word, constructors))
            }
            _ => None,
        };
        self.refuse(&problems::MALFORMED_TYPE, text).help_if(help)
    }

    /// `words` start where a binding should.
    #[cold]
    pub fn missing_colon(self, words: &[Word]) -> Refusal {
        let word = words[0];
        if let Some(arrow) = ["->", "<-"].iter().find(|arrow| word.windows(2).any(|pair| pair == arrow.as_bytes())) {
            return match word.len() {
                2 => self.refuse(&problems::UNEXPECTED_WORD, word),
                _ => self.refuse_with(&problems::MISSING_SPACE, word, &[arrow.as_bytes()]),
            };
        }
        let help = match word.iter().position(|&byte| byte == b':') {
            Some(colon) => {
                Some(format!("put a space after the colon: `{} {}`", show(&word[..=colon]), show(&word[colon + 1..])))
            }
            None if word == b"(" => {
                Some("parameters are not in parentheses: `fn add a: int, b: int -> _: int {`".to_owned())
            }
            None if crate::program::types::is_built_in(word) => {
                Some(format!("the name comes first, as in `x: {0}`, and an output is `_: {0}`", show(word)))
            }
            None => None,
        };
        self.refuse(&problems::MISSING_COLON, word).help_if(help)
    }

    #[cold]
    pub fn not_a_declaration(self, words: &[Word]) -> Refusal {
        let help = match words[0] {
            b"var" => {
                Some("Mu has no global variables: use a `const`, or declare it in `main` and pass its addr".into())
            }
            b"}" => Some("this brace closes nothing; remove it".into()),
            b"==" => Some("this looks like SubX, which goes in a file whose name ends in `.subx`".into()),
            b"def" | b"func" | b"function" => Some("a function starts with `fn`".into()),
            b"struct" | b"record" | b"class" => Some("a record starts with `type`".into()),
            [b'/', b'/' | b'*', ..] => Some("a comment starts with `#`".into()),
            word => did_you_mean(word, ["fn", "sig", "type", "const"].map(str::as_bytes)),
        };
        self.refuse(&problems::NOT_A_DECLARATION, words[0]).help_if(help)
    }

    /// Indentation usually shows which block lost its brace: the first one that is closed further left than it opened.
    #[cold]
    pub fn unclosed_body(self, header: &[Word<'a>], mut body: Lines<'a>) -> Refusal {
        let refusal = self.refuse(&problems::UNCLOSED_BODY, header[usize::from(header.len() > 2)]);
        let indentation = |word| self.text[..self.offset(word)].iter().rev().take_while(|&&byte| byte != b'\n').count();
        let (mut words, mut open) = (Vec::new(), Vec::new());
        while body.read(&mut words) {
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

pub fn is_hex(word: Word) -> bool {
    (1..=8).contains(&word.len()) && word.iter().all(u8::is_ascii_hexdigit)
}
