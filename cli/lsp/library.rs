//! Gives the embedded library a place on disk, since an editor can only jump to a file.

use super::document::Document;
use crate::files::replace::{Kind, replace};
use mu::{Source, Target};
use std::collections::{BTreeSet, HashMap};
use std::hash::{DefaultHasher, Hash, Hasher};
use std::io;
use std::path::{Path, PathBuf};
use std::rc::Rc;
use std::{env, fs};
use tempfile::TempDir;

/// The file that marks a folder as the library.
const LIST: &str = "linux.list";

pub struct Library {
    /// By the target's name, in the compiler's order.
    files: HashMap<&'static str, Vec<Rc<Document>>>,
    /// Holds them while the server runs, if the cache cannot.
    _temporary: Option<TempDir>,
}

impl Library {
    /// If no folder can be written, everything works but going to the library's files.
    pub fn unpack() -> Self {
        let cache = cache_folder().filter(|folder| write_all(folder).is_ok());
        let temporary =
            cache.is_none().then(|| TempDir::new().ok()).flatten().filter(|it| write_all(it.path()).is_ok());
        let folder = cache.or(temporary.as_ref().map(|it| it.path().to_owned())).unwrap_or_else(env::temp_dir);
        let document = |name, text| Document::new(folder.join(name), String::from_utf8_lossy(text).into_owned());
        let files_of = |target: Target| target.library().iter().map(|it| document(it.name, it.text).into()).collect();
        Library { files: Target::ALL.iter().map(|&it| (it.name(), files_of(it))).collect(), _temporary: temporary }
    }

    pub fn files(&self, target: Target) -> &[Rc<Document>] {
        &self.files[target.name()]
    }
}

fn all_files() -> impl Iterator<Item = &'static Source<'static>> {
    Target::ALL.iter().flat_map(|target| target.library())
}

/// The folder of the library that this file is in, be it the unpacked one or that of a checkout.
pub fn folder_around(path: &Path) -> Option<&Path> {
    let is_library = |folder: &&Path| folder.ends_with("std") && folder.join(LIST).is_file();
    path.ancestors().skip(1).find(is_library)
}

/// The folders that hold a target's files, in the library at `root`.
pub fn folders_in(root: &Path, target: Target) -> BTreeSet<PathBuf> {
    target.library().iter().filter_map(|file| Some(root.with_file_name(file.name).parent()?.to_owned())).collect()
}

/// The first target that has the files in this folder of the library at `root`.
pub fn target_of(root: &Path, folder: &Path) -> Target {
    Target::ALL.iter().copied().find(|&target| folders_in(root, target).contains(folder)).unwrap_or_default()
}

/// Each version of the library has its own.
fn cache_folder() -> Option<PathBuf> {
    let named = ["XDG_CACHE_HOME", "LOCALAPPDATA"].into_iter().filter_map(env::var_os).map(PathBuf::from);
    let cache = named.chain(env::home_dir().map(|home| home.join(".cache"))).find(|path| path.is_absolute())?;
    let mut hasher = DefaultHasher::new();
    all_files().for_each(|file| (file.name, file.text).hash(&mut hasher));
    Some(cache.join(format!("mu/library-{:016x}", hasher.finish())))
}

/// Another server may be doing the same, so each file appears whole.
fn write_all(folder: &Path) -> io::Result<()> {
    for file in all_files() {
        let path = folder.join(file.name);
        if !fs::read(&path).is_ok_and(|text| text == file.text) {
            fs::create_dir_all(path.parent().unwrap_or(folder))?;
            replace(&path, file.text, Kind::ReadOnlyCopy)?;
        }
    }
    replace(&folder.join("std").join(LIST), b"", Kind::ReadOnlyCopy)
}
