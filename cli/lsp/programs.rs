//! Decides which files make a program, by the rule in `docs/editors.md`. An open file's text is the editor's.
//!
//! The others are read afresh for each question, so a change on disk is never missed.

use super::document::Document;
use super::library::{self, Library};
use super::uri;
use crate::files::input::is_named_as_source;
use lsp_types::{Location, Uri};
use mu::internal::Analysis;
use std::cell::RefCell;
use std::collections::{BTreeMap, BTreeSet, HashMap};
use std::fs;
use std::path::{Path, PathBuf};
use std::rc::Rc;
use subx::Span;

/// A folder of this name holds what the programs in the folders beside it share.
const SHARED_FOLDER: &str = "common";

type Files = Vec<Rc<Document>>;

pub struct Workspace {
    open: BTreeMap<PathBuf, Rc<Document>>,
    library: Library,
}

impl Workspace {
    pub fn new() -> Self {
        Workspace { open: BTreeMap::new(), library: Library::unpack() }
    }

    /// Returns the document's path.
    pub fn open(&mut self, document: Document) -> PathBuf {
        let path = document.path.clone();
        self.open.insert(path.clone(), document.into());
        path
    }

    pub fn close(&mut self, uri: &Uri) {
        self.open.remove(&uri::to_path(uri));
    }

    pub fn opened(&self, uri: &Uri) -> Option<&Rc<Document>> {
        self.open.get(&uri::to_path(uri))
    }

    pub fn open_documents(&self) -> impl Iterator<Item = &Rc<Document>> {
        self.open.values()
    }

    pub fn snapshot(&self) -> Snapshot<'_> {
        Snapshot { workspace: self, folders: RefCell::default() }
    }
}

pub struct Program {
    /// Its own, and then the library's. Spans count in this list.
    pub files: Files,
    own_files: usize,
}

impl Program {
    pub fn analyze(&self) -> Analysis<'_> {
        Analysis::new(self.files.iter().map(|file| file.source()).collect(), self.own_files)
    }

    pub fn number_of(&self, path: &Path) -> Option<u32> {
        self.files.iter().position(|file| file.path == path).map(|number| number as u32)
    }

    pub fn location(&self, span: Span) -> Location {
        self.files[span.file as usize].location(span)
    }

    pub fn is_own(&self, file: u32) -> bool {
        (file as usize) < self.own_files
    }

    pub fn is_same(&self, other: &Program) -> bool {
        self.files.iter().map(|file| &file.path).eq(other.files.iter().map(|file| &file.path))
    }
}

/// The files as they are for one question. It reads each folder once.
pub struct Snapshot<'w> {
    workspace: &'w Workspace,
    folders: RefCell<HashMap<PathBuf, Files>>,
}

impl Snapshot<'_> {
    pub fn document(&self, path: &Path) -> Option<Rc<Document>> {
        self.workspace
            .open
            .get(path)
            .cloned()
            .or_else(|| Document::read(path).filter(|_| path.is_absolute()).map(Rc::new))
    }

    /// The program by which a file is judged. The file is in it.
    pub fn program_of(&self, file: &Rc<Document>) -> Program {
        let Some(folder) = folder_of(file) else { return self.program(vec![file.clone()]) };
        let program = match library::folder_around(&file.path) {
            Some(_) if tested_by(file).is_some() => self.program(vec![file.clone()]),
            Some(library) => self.library_in(library),
            None => {
                let starts = self.starts_for(file, folder);
                let main = starts.iter().find(|start| start.path.file_stem().is_some_and(|stem| stem == "main"));
                self.program_in(folder, main.or(starts.first().filter(|_| starts.len() == 1)))
            }
        };
        if program.number_of(&file.path).is_some() { program } else { self.program(vec![file.clone()]) }
    }

    /// Every program that a file is in, for the questions whose answers must be complete.
    pub fn programs_with(&self, file: &Rc<Document>) -> Vec<Program> {
        let mut programs = vec![self.program_of(file)];
        let Some(folder) = folder_of(file).filter(|_| library::folder_around(&file.path).is_none()) else {
            return programs;
        };
        let mut starts = self.starts_for(file, folder);
        if folder.ends_with(SHARED_FOLDER) && !file.is_start() {
            let beside = folder.parent().into_iter().flat_map(entries).filter(|other| other != folder);
            starts.extend(beside.flat_map(|other| self.files_in(&other)).filter(|file| file.is_start()));
        }
        let others = starts.iter().filter_map(|start| Some(self.program_in(folder_of(start)?, Some(start))));
        let others: Vec<_> =
            others.filter(|it| it.number_of(&file.path).is_some() && !it.is_same(&programs[0])).collect();
        programs.extend(others);
        programs
    }

    /// The start files in its folder that a file goes with.
    fn starts_for(&self, file: &Rc<Document>, folder: &Path) -> Files {
        if file.is_start() {
            return vec![file.clone()];
        }
        let starts: Files = self.files_in(folder).into_iter().filter(|file| file.is_start()).collect();
        starts.iter().find(|start| is_test_of(file, start)).map(|start| vec![start.clone()]).unwrap_or(starts)
    }

    fn program_in(&self, folder: &Path, start: Option<&Rc<Document>>) -> Program {
        let mut files = self.files_in(folder);
        if !folder.ends_with(SHARED_FOLDER) {
            files.extend(self.files_in(&folder.with_file_name(SHARED_FOLDER)));
        }
        let (starts, parts): (Files, Files) = files.into_iter().partition(|file| file.is_start());
        let belongs = |part: &Rc<Document>| {
            start.is_some_and(|start| is_test_of(part, start)) || !starts.iter().any(|other| is_test_of(part, other))
        };
        self.program(start.cloned().into_iter().chain(parts.into_iter().filter(belongs)).collect())
    }

    fn program(&self, mut files: Files) -> Program {
        let own_files = files.len();
        files.extend(self.workspace.library.files.iter().cloned());
        Program { files, own_files }
    }

    fn library_in(&self, folder: &Path) -> Program {
        let files =
            [folder, &folder.join("core")].into_iter().flat_map(|folder| self.files_in(folder)).collect::<Files>();
        Program { files: files.into_iter().filter(|file| tested_by(file).is_none()).collect(), own_files: 0 }
    }

    /// In order of name, with those that are open but not yet saved. A hidden file is an editor's backup or lock.
    fn files_in(&self, folder: &Path) -> Files {
        let read = || {
            let open = self.workspace.open.keys().filter(|path| path.parent() == Some(folder)).cloned();
            let is_hidden =
                |path: &Path| path.file_name().is_some_and(|name| name.as_encoded_bytes().starts_with(b"."));
            let paths: BTreeSet<_> =
                entries(folder).chain(open).filter(|it| is_named_as_source(it) && !is_hidden(it)).collect();
            paths.iter().filter_map(|path| self.document(path)).collect()
        };
        self.folders.borrow_mut().entry(folder.to_owned()).or_insert_with(read).clone()
    }
}

/// An unsaved buffer has none, and neither has a file that is not named as a source.
fn folder_of(file: &Document) -> Option<&Path> {
    file.path.parent().filter(|_| file.path.is_absolute() && is_named_as_source(&file.path))
}

fn entries(folder: &Path) -> impl Iterator<Item = PathBuf> + use<> {
    fs::read_dir(folder).into_iter().flatten().flatten().map(|entry| entry.path())
}

/// `NAME` for `NAME-test.mu`.
fn tested_by(file: &Document) -> Option<&str> {
    file.path.file_stem()?.to_str()?.strip_suffix("-test")
}

fn is_test_of(test: &Document, code: &Document) -> bool {
    tested_by(test).is_some_and(|name| code.path.file_stem().is_some_and(|stem| stem == name))
}
