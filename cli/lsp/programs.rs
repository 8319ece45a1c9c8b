//! Decides which files make a program, by the rule in `docs/editors.md`. An open file's text is the editor's.
//!
//! The others are read afresh for each question, so a change on disk is never missed.

use super::document::Document;
use super::library::{self, Library};
use super::protocol::{self, Location};
use crate::files::input::{SIZE_LIMIT, is_named_as_source};
use mu::internal::{Analysis, intended_target};
use std::cell::RefCell;
use std::collections::{BTreeMap, BTreeSet, HashMap};
use std::ffi::{OsStr, OsString};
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

    pub fn close(&mut self, uri: &str) {
        self.open.remove(&protocol::path_of(uri));
    }

    pub fn opened(&self, uri: &str) -> Option<&Rc<Document>> {
        self.open.get(&protocol::path_of(uri))
    }

    pub fn open_documents(&self) -> impl Iterator<Item = &Rc<Document>> {
        self.open.values()
    }

    pub fn snapshot(&self) -> Snapshot<'_> {
        Snapshot { workspace: self, folders: RefCell::default(), programs: RefCell::default() }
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
}

/// The sources in one folder, each list in order of name.
struct Folder {
    starts: Files,
    /// What all its programs have.
    shared: Files,
    /// For the stem of each start file, the `-test` files that are in its program only.
    tests: HashMap<OsString, Files>,
}

impl Folder {
    fn new(files: Files) -> Self {
        let (starts, others): (Files, Files) = files.into_iter().partition(|file| file.is_start());
        let mut tests: HashMap<_, _> = starts.iter().map(|start| (stem(start).to_owned(), Files::new())).collect();
        let mut shared = Files::new();
        for file in others {
            tested_by(&file).and_then(|name| tests.get_mut(name)).unwrap_or(&mut shared).push(file.clone());
        }
        Folder { starts, shared, tests }
    }

    /// The start files that a file goes with.
    fn starts_for(&self, file: &Rc<Document>) -> Files {
        if file.is_start() {
            return vec![file.clone()];
        }
        match self.starts.iter().find(|start| tested_by(file) == Some(stem(start))) {
            Some(tested) => vec![tested.clone()],
            None => self.starts.clone(),
        }
    }
}

/// A program's folder, and its start file if it has one.
type ProgramKey = (PathBuf, Option<PathBuf>);

/// The files as they are for one question. It reads each folder once, and makes each program once.
pub struct Snapshot<'w> {
    workspace: &'w Workspace,
    folders: RefCell<HashMap<PathBuf, Rc<Folder>>>,
    programs: RefCell<HashMap<ProgramKey, Rc<Program>>>,
}

impl Snapshot<'_> {
    pub fn document(&self, path: &Path) -> Option<Rc<Document>> {
        self.document_within(path, SIZE_LIMIT)
    }

    fn document_within(&self, path: &Path, room: u64) -> Option<Rc<Document>> {
        match self.workspace.open.get(path) {
            Some(open) => Some(open.clone()),
            None if path.is_absolute() => Document::read(path, room).map(Rc::new),
            None => None,
        }
    }

    /// The program by which a file is judged. The file is in it.
    pub fn program_of(&self, file: &Rc<Document>) -> Rc<Program> {
        let alone = || self.with_library(vec![file.clone()]);
        let Some(folder) = folder_of(file) else { return alone() };
        let program = match library::folder_around(&file.path) {
            Some(_) if tested_by(file).is_some() => return alone(),
            Some(library) => self.library_in(library, library::target_of(library, folder)),
            None => {
                let starts = self.folder(folder).starts_for(file);
                let main = starts.iter().find(|start| stem(start) == "main");
                self.program_in(folder, main.or(starts.first().filter(|_| starts.len() == 1)))
            }
        };
        if program.number_of(&file.path).is_some() { program } else { alone() }
    }

    /// Every program that a file is in, for the questions whose answers must be complete.
    pub fn programs_with(&self, file: &Rc<Document>) -> Vec<Rc<Program>> {
        let mut programs = vec![self.program_of(file)];
        let Some(folder) = folder_of(file).filter(|_| library::folder_around(&file.path).is_none()) else {
            return programs;
        };
        let mut starts = self.folder(folder).starts_for(file);
        if folder.ends_with(SHARED_FOLDER) && !file.is_start() {
            for beside in folder.parent().into_iter().flat_map(entries).filter(|other| other != folder) {
                starts.extend_from_slice(&self.folder(&beside).starts);
            }
        }
        for start in &starts {
            let Some(folder) = folder_of(start) else { continue };
            let program = self.program_in(folder, Some(start));
            if program.number_of(&file.path).is_some() && !Rc::ptr_eq(&program, &programs[0]) {
                programs.push(program);
            }
        }
        programs
    }

    fn program_in(&self, path: &Path, start: Option<&Rc<Document>>) -> Rc<Program> {
        self.remembered((path.to_owned(), start.map(|start| start.path.clone())), || {
            let folder = self.folder(path);
            let tests = start.and_then(|start| folder.tests.get(stem(start))).into_iter().flatten();
            let mut parts: Files = folder.shared.iter().chain(tests).cloned().collect();
            parts.sort_by(|left, right| left.path.as_os_str().cmp(right.path.as_os_str()));
            if !path.ends_with(SHARED_FOLDER) {
                parts.extend_from_slice(&self.folder(&path.with_file_name(SHARED_FOLDER)).shared);
            }
            self.with_library(start.cloned().into_iter().chain(parts).collect())
        })
    }

    fn with_library(&self, mut files: Files) -> Rc<Program> {
        let own_files = files.len();
        let target = intended_target(&files.iter().map(|file| file.source()).collect::<Vec<_>>());
        files.extend_from_slice(self.workspace.library.files(target));
        Rc::new(Program { files, own_files })
    }

    fn library_in(&self, root: &Path, target: mu::Target) -> Rc<Program> {
        self.remembered((root.join(target.name()), None), || {
            let files = library::folders_in(root, target).into_iter().flat_map(|folder| self.read_folder(&folder));
            Rc::new(Program { files: files.filter(|file| tested_by(file).is_none()).collect(), own_files: 0 })
        })
    }

    fn remembered(&self, key: ProgramKey, make: impl FnOnce() -> Rc<Program>) -> Rc<Program> {
        self.programs.borrow_mut().entry(key).or_insert_with(make).clone()
    }

    fn folder(&self, path: &Path) -> Rc<Folder> {
        let read = || Rc::new(Folder::new(self.read_folder(path)));
        self.folders.borrow_mut().entry(path.to_owned()).or_insert_with(read).clone()
    }

    /// In order of name, with those that are open but not yet saved, and no more than a build would read. A hidden
    /// file is an editor's backup or lock.
    fn read_folder(&self, folder: &Path) -> Files {
        let open = self.workspace.open.keys().filter(|path| path.parent() == Some(folder)).cloned();
        let is_hidden = |path: &Path| path.file_name().is_some_and(|name| name.as_encoded_bytes().starts_with(b"."));
        let paths: BTreeSet<_> =
            entries(folder).chain(open).filter(|it| is_named_as_source(it) && !is_hidden(it)).collect();
        let (mut files, mut room) = (Files::new(), SIZE_LIMIT);
        for path in &paths {
            if let Some(file) = self.document_within(path, room) {
                room = room.saturating_sub(file.text.len() as u64);
                files.push(file);
            }
        }
        files
    }
}

/// An unsaved buffer has none, and neither has a file that is not named as a source.
fn folder_of(file: &Document) -> Option<&Path> {
    file.path.parent().filter(|_| file.path.is_absolute() && is_named_as_source(&file.path))
}

fn entries(folder: &Path) -> impl Iterator<Item = PathBuf> + use<> {
    fs::read_dir(folder).into_iter().flatten().flatten().map(|entry| entry.path())
}

fn stem(file: &Document) -> &OsStr {
    file.path.file_stem().unwrap_or_default()
}

/// `NAME` for `NAME-test.mu`.
fn tested_by(file: &Document) -> Option<&OsStr> {
    stem(file).to_str()?.strip_suffix("-test").map(OsStr::new)
}
