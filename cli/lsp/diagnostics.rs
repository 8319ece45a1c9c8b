//! Checks the open files that a change may have affected. Each is judged by its own program.

use super::programs::{Program, Workspace};
use lsp_types::{DiagnosticRelatedInformation, DiagnosticSeverity, NumberOrString, PublishDiagnosticsParams};
use std::path::{Path, PathBuf};
use subx::{Diagnostic, Severity};

/// No editor makes use of more in one file.
const SHOWN_LIMIT: usize = 200;

pub fn after_changes(workspace: &Workspace, changed: &[PathBuf]) -> Vec<PublishDiagnosticsParams> {
    let snapshot = workspace.snapshot();
    let mut checked: Vec<(Program, Vec<Diagnostic>)> = Vec::new();
    let mut reports = Vec::new();
    for document in workspace.open_documents() {
        let program = snapshot.program_of(document);
        // A change can also take a file out of a program, by giving it a `main`.
        let is_near = |path: &Path| path.parent() == document.path.parent() || program.number_of(path).is_some();
        if !changed.iter().any(|path| is_near(path)) {
            continue;
        }
        let position = checked.iter().position(|(other, _)| other.is_same(&program)).unwrap_or_else(|| {
            let found = program.analyze().diagnose();
            checked.push((program, found));
            checked.len() - 1
        });
        let (program, found) = &checked[position];
        let file = program.number_of(&document.path);
        let own = found.iter().filter(|diagnostic| Some(diagnostic.span.file) == file).take(SHOWN_LIMIT);
        let own = own.map(|diagnostic| convert(program, diagnostic)).collect();
        reports.push(PublishDiagnosticsParams::new(document.uri.clone(), own, document.version));
    }
    reports
}

fn convert(program: &Program, diagnostic: &Diagnostic) -> lsp_types::Diagnostic {
    let notes = diagnostic.notes.iter().map(|note| DiagnosticRelatedInformation {
        location: program.location(note.span),
        message: note.message.clone(),
    });
    let is_error = diagnostic.severity == Severity::Error;
    lsp_types::Diagnostic {
        range: program.location(diagnostic.span).range,
        severity: Some(if is_error { DiagnosticSeverity::ERROR } else { DiagnosticSeverity::WARNING }),
        code: Some(NumberOrString::String(diagnostic.code.to_owned())),
        source: Some("mu".to_owned()),
        message: diagnostic.help.iter().fold(diagnostic.message.clone(), |text, help| format!("{text}\nhelp: {help}")),
        related_information: Some(notes.collect()),
        ..Default::default()
    }
}
