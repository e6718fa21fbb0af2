//! Reading and replacing single files.

use std::{
    fs::{self, File},
    io::{self, Read},
    os::unix::fs::MetadataExt,
    path::{Path, PathBuf},
};

use tempfile::NamedTempFile;

use crate::{Error, IoContext};

/// Reads a text file of at most `limit` bytes, as UTF-8 or as its byte-order mark says.
pub fn read_text(path: &Path, limit: u64) -> Result<String, Error> {
    let file = File::open(path).doing("read", path)?;
    let mut bytes = Vec::new();
    let is_too_large = file.metadata().doing("read", path)?.len() > limit
        || file.take(limit + 1).read_to_end(&mut bytes).doing("read", path)? as u64 > limit;
    if is_too_large {
        return Err(Error::TooLarge { path: path.into(), limit });
    }
    Ok(encoding_rs::UTF_8.decode(&bytes).0.into_owned())
}

/// The names in a folder, sorted.
pub fn list(folder: &Path) -> Result<Vec<String>, Error> {
    let names = fs::read_dir(folder).and_then(|entries| {
        entries.map(|entry| Ok(entry?.file_name().to_string_lossy().into_owned())).collect()
    });
    let mut names: Vec<String> = names.doing("list", folder)?;
    names.sort();
    Ok(names)
}

/// Writes a file in a folder of flitwise's own.
pub fn write(path: &Path, contents: impl AsRef<[u8]>) -> Result<(), Error> {
    fs::write(path, contents).doing("write", path)
}

/// A hidden file that is deleted unless it is moved into place.
pub(crate) fn draft_in(folder: &Path) -> io::Result<NamedTempFile> {
    // Unlike `tempfile_in`, this gives the usual permissions, and errors that do not name the draft.
    tempfile::Builder::new().prefix(".flitwise-").make_in(folder, |path| File::create_new(path))
}

/// A report that a flag names. Its place is tried at once, and replaced only when it is whole.
pub struct ReportFile {
    target: PathBuf,
    /// None for a pipe or a device, which is written in place.
    draft: Option<NamedTempFile>,
}

impl ReportFile {
    /// Prepares to write `path`, unless it is one of `inputs`.
    pub fn create(path: &Path, inputs: &[PathBuf]) -> Result<Self, Error> {
        let existing = fs::metadata(path).ok();
        if let Some(existing) = &existing {
            let is_same = |input: fs::Metadata| {
                (input.dev(), input.ino()) == (existing.dev(), existing.ino())
            };
            if inputs.iter().any(|input| fs::metadata(input).is_ok_and(is_same)) {
                return Err(Error::OutputIsInput(path.into()));
            } else if existing.is_dir() {
                return Err(io::ErrorKind::IsADirectory.into()).doing("write", path);
            } else if !existing.is_file() {
                return Ok(ReportFile { target: path.into(), draft: None });
            }
        }
        let target = match existing {
            Some(_) => fs::canonicalize(path),
            None => std::path::absolute(path),
        };
        let target = target.doing("write", path)?;
        let draft = draft_in(target.parent().unwrap_or(&target)).doing("write", path)?;
        Ok(ReportFile { target, draft: Some(draft) })
    }

    /// Where to write until [`ReportFile::finish`].
    pub fn path(&self) -> &Path {
        self.draft.as_ref().map_or(&self.target, |draft| draft.path())
    }

    /// Has `fill` write the report, and puts it in place.
    pub fn write(self, fill: impl FnOnce(File) -> io::Result<()>) -> Result<(), Error> {
        File::create(self.path()).and_then(fill).doing("write", &self.target)?;
        self.finish()
    }

    /// Puts the report in place.
    pub fn finish(self) -> Result<(), Error> {
        let Some(draft) = self.draft else { return Ok(()) };
        draft.persist(&self.target).map(drop).map_err(|e| e.error).doing("write", &self.target)
    }
}
