//! Gives an executable that is in memory a path, so that another process can run it.

use crate::system::signals;
use anyhow::{Context, Result};
use std::fs::File;
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use tempfile::TempPath;

pub enum Image {
    /// Reached through a descriptor that children inherit. No interrupt can leave it behind.
    Nameless { path: PathBuf, _file: File },
    /// Where there is no /proc.
    Temporary(TempPath),
}

impl Image {
    pub fn new(executable: &[u8]) -> Result<Image> {
        signals::survive_file_size_limit();
        let image = Image::nameless(executable).or_else(|_| Image::temporary(executable));
        image.context("cannot make a temporary file for the program")
    }

    pub fn path(&self) -> &Path {
        match self {
            Image::Nameless { path, .. } => path,
            Image::Temporary(path) => path,
        }
    }

    #[cfg(target_os = "linux")]
    fn nameless(executable: &[u8]) -> io::Result<Image> {
        use rustix::fs::{MemfdFlags, memfd_create};
        use rustix::io::{FdFlags, fcntl_dupfd_cloexec, fcntl_setfd};
        use rustix::process::{Resource, getrlimit};
        use std::os::fd::AsRawFd;
        // The program must still get the usual low numbers for its own files.
        const HIGH_DESCRIPTOR: u64 = 60;
        let highest = getrlimit(Resource::Nofile).current.map_or(u64::MAX, |limit| limit.saturating_sub(1));
        let mut file = File::from(memfd_create("program", MemfdFlags::CLOEXEC)?);
        file.write_all(executable)?;
        let inherited = fcntl_dupfd_cloexec(&file, HIGH_DESCRIPTOR.min(highest) as i32)?;
        fcntl_setfd(&inherited, FdFlags::empty())?;
        let path = PathBuf::from(format!("/proc/self/fd/{}", inherited.as_raw_fd()));
        path.metadata()?;
        Ok(Image::Nameless { path, _file: inherited.into() })
    }

    #[cfg(not(target_os = "linux"))]
    fn nameless(_executable: &[u8]) -> io::Result<Image> {
        Err(io::ErrorKind::Unsupported.into())
    }

    fn temporary(executable: &[u8]) -> io::Result<Image> {
        let mut builder = tempfile::Builder::new();
        #[cfg(unix)]
        builder.permissions(std::os::unix::fs::PermissionsExt::from_mode(0o700));
        let mut file = builder.tempfile()?;
        file.write_all(executable)?;
        Ok(Image::Temporary(file.into_temp_path()))
    }
}
