//! Paths as `file:` URIs, and back.

use lsp_types::Uri;
use std::path::{Path, PathBuf};

/// A URI of any other scheme, such as that of an unsaved buffer, stands for itself. That path is never absolute.
pub fn to_path(uri: &Uri) -> PathBuf {
    if !uri.scheme().is_some_and(|scheme| scheme.eq_lowercase("file")) {
        return uri.as_str().into();
    }
    let path = uri.path().as_estr().decode().into_string_lossy();
    // On Windows the drive comes after a slash: `/c:/folder`.
    path.strip_prefix('/').filter(|_| cfg!(windows)).unwrap_or(&path).into()
}

/// `path` is absolute.
pub fn from_path(path: &Path) -> Uri {
    let mut uri = String::from(if cfg!(windows) { "file:///" } else { "file://" });
    for &byte in path.as_os_str().as_encoded_bytes() {
        match char::from(byte) {
            std::path::MAIN_SEPARATOR => uri.push('/'),
            plain if plain.is_ascii_alphanumeric() || "-._~".contains(plain) => uri.push(plain),
            _ => uri += &format!("%{byte:02X}"),
        }
    }
    uri.parse().expect("all that could be wrong in a URI is escaped")
}
