//! Checks the open files that a change may have affected. Each is judged by its own program.

use super::programs::{Program, Workspace};
use super::protocol::Capabilities;
use serde_json::{Value, json};
use std::collections::{BTreeSet, HashMap, HashSet};
use std::path::PathBuf;
use std::rc::Rc;
use subx::{Diagnostic, Note};

/// No editor makes use of more in one file.
const SHOWN_LIMIT: usize = 200;

const ERROR: u8 = 1;
const WARNING: u8 = 2;

/// The parameters of a `publishDiagnostics` for each such file.
pub fn after_changes(workspace: &Workspace, client: &Capabilities, changed: &BTreeSet<PathBuf>) -> Vec<Value> {
    let snapshot = workspace.snapshot();
    let changed_folders: HashSet<_> = changed.iter().map(|path| path.parent()).collect();
    let mut checked: HashMap<*const Program, (Rc<Program>, Vec<Diagnostic>)> = HashMap::new();
    let mut reports = Vec::new();
    for document in workspace.open_documents() {
        let program = snapshot.program_of(document);
        // A change can also take a file out of a program, by giving it a `main`.
        let is_affected = changed_folders.contains(&document.path.parent())
            || program.files.iter().any(|file| changed.contains(&file.path));
        if !is_affected {
            continue;
        }
        let (_, found) =
            checked.entry(Rc::as_ptr(&program)).or_insert_with(|| (program.clone(), program.analyze().diagnose()));
        let file = program.number_of(&document.path);
        let own = found.iter().filter(|diagnostic| Some(diagnostic.span.file) == file).take(SHOWN_LIMIT);
        let own: Vec<_> = own.map(|diagnostic| convert(&program, client, diagnostic)).collect();
        reports.push(json!({"uri": document.uri, "version": document.version, "diagnostics": own}));
    }
    reports
}

fn convert(program: &Program, client: &Capabilities, diagnostic: &Diagnostic) -> Value {
    let mut converted = json!({
        "range": program.location(diagnostic.span).range,
        "severity": if diagnostic.is_error() { ERROR } else { WARNING },
        "code": diagnostic.code,
        "source": "mu",
    });
    let mut message = diagnostic.message.clone();
    if client.related_information {
        let related = |note: &Note| json!({"location": program.location(note.span), "message": note.message});
        converted["relatedInformation"] = diagnostic.notes.iter().map(related).collect();
    } else {
        for note in &diagnostic.notes {
            let file = &program.files[note.span.file as usize];
            let line = file.position(note.span.start).line + 1;
            message += &format!("\nnote: {} ({}:{line})", note.message, file.source().name);
        }
    }
    if let Some(help) = &diagnostic.help {
        message += &format!("\nhelp: {help}");
    }
    converted["message"] = message.into();
    converted
}
