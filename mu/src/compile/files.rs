//! Sorts a program's files into Mu, SubX and objects, and reads what each kind declares.

use std::cell::OnceCell;

use subx::internal::Expansion;
use subx::internal::objects::is_object;
use subx::{Diagnostic, Source};

use crate::link::OwnSubx;
use crate::link::bridge::{self, Converted};
use crate::options::Settings;
use crate::program::{Input, Program};
use crate::syntax::language::Language;

/// Holds the texts that declarations borrow.
pub struct Files<'a> {
    sources: &'a [Source<'a>],
    /// Absent for an object.
    languages: Vec<Option<Language>>,
    expansion: Expansion<'a>,
    objects: OnceCell<Converted>,
}

impl<'a> Files<'a> {
    pub fn new(sources: &'a [Source<'a>], settings: &Settings, diagnostics: &mut Vec<Diagnostic>) -> Self {
        let language_of =
            |source: &Source| if settings.all_subx { Language::Subx } else { Language::of_file(source.name) };
        let languages: Vec<_> =
            sources.iter().map(|source| (!is_object(source.text)).then(|| language_of(source))).collect();
        let only_subx = |(source, &language): (&Source<'a>, _)| {
            if language == Some(Language::Subx) { *source } else { Source::new(source.name, "") }
        };
        let subx: Vec<_> = sources.iter().zip(&languages).map(only_subx).collect();
        let expansion = Expansion::of(&subx).map_err(|errors| diagnostics.extend(errors));
        let expansion = expansion.unwrap_or_else(|()| Expansion::none(&subx));
        Files { sources, languages, expansion, objects: OnceCell::new() }
    }

    pub fn declare(&self, settings: &Settings, diagnostics: &mut Vec<Diagnostic>) -> (Program<'_>, OwnSubx<'_>) {
        let (sources, target) = (self.sources, settings.options.target);
        let subx = (0..).zip(sources).filter(|&(file, _)| self.languages[file as usize] == Some(Language::Subx));
        let mut own = OwnSubx::new(subx.map(|(file, source)| (file, source.text)), &self.expansion);
        let needs_main = !settings.all_subx
            && !own.labels.contains(settings.entry_label().as_bytes())
            && !own.labels.contains(&b"main"[..]);
        let of_library = target.library().iter().map(|source| Some(Language::of_file(source.name)));
        let is_mu = self.languages.iter().copied().chain(of_library).map(|it| it == Some(Language::Mu)).collect();
        let input =
            Input { files: [sources, target.library()].concat(), is_mu, own_files: sources.len(), needs_main, target };
        let program = Program::declare(&input, diagnostics);
        if self.languages.contains(&None) {
            match bridge::convert(sources, &program, &own) {
                Ok(converted) => {
                    let Converted { text, bridged } = self.objects.get_or_init(|| converted);
                    own.objects = text;
                    own.scan(text);
                    own.labels.extend(bridged.iter().map(|&sig| program.function(sig).name));
                }
                Err(errors) => {
                    diagnostics.extend(errors);
                    // Nothing is known of what the objects define, so no `sig` is blamed.
                    own.labels.extend(program.functions.iter().filter(|it| !it.is_in_library).map(|it| it.name));
                }
            }
        }
        (program, own)
    }
}
