//! Files of lines that are added as work finishes, so that a kill loses only the work under way.

use std::{
    fs::{File, TryLockError},
    io::{self, BufRead, BufReader, Write},
    os::unix::fs::FileExt,
    path::{Path, PathBuf},
};

use crate::{Error, IoContext, ReportFile};

/// A journal that this process alone may add to.
pub struct Journal {
    file: File,
    path: PathBuf,
}

impl Journal {
    /// Opens or creates a journal, and drops a line that a kill left unfinished.
    pub fn open(path: &Path) -> Result<Self, Error> {
        let file = File::options().read(true).append(true).create(true).open(path);
        let file = file.doing("write", path)?;
        // A cluster's file system may have no locks, and that is no reason to refuse it.
        if let Err(TryLockError::WouldBlock) = file.try_lock() {
            return Err(Error::InUse(path.into()));
        }
        let trim = || {
            let (mut end, mut byte) = (file.metadata()?.len(), [0]);
            while end > 0 && file.read_exact_at(&mut byte, end - 1).map(|()| byte != *b"\n")? {
                end -= 1;
            }
            file.set_len(end)
        };
        trim().doing("write", path)?;
        Ok(Journal { file, path: path.into() })
    }

    /// Adds a line.
    pub fn add(&mut self, line: &str) -> Result<(), Error> {
        self.file.write_all(format!("{line}\n").as_bytes()).doing("write", &self.path)
    }
}

/// The lines of a journal, one at a time. The last may be unfinished.
pub fn lines(path: &Path) -> Result<impl Iterator<Item = Result<Vec<u8>, Error>>, Error> {
    let file = BufReader::new(File::open(path).doing("read", path)?);
    Ok(file.split(b'\n').map(move |line: io::Result<_>| line.doing("read", path)))
}

/// Drops some lines of a journal that nobody adds to.
pub fn retain(path: &Path, keeps: impl Fn(&[u8]) -> bool) -> Result<(), Error> {
    let all = BufReader::new(File::open(path).doing("read", path)?).split(b'\n');
    ReportFile::create(path, &[])?.write(|mut file| {
        let mut kept = all.filter(|line| line.as_ref().map_or(true, |line| keeps(line)));
        kept.try_for_each(|line| file.write_all(&[&line?[..], b"\n"].concat()))
    })
}
