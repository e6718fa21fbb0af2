//! A file that a flag names. Its place is tried at once, and replaced only when it is whole.

use std::{
    fs::{self, File, Metadata},
    io::{self, Write},
    os::{fd::AsFd, unix::fs::MetadataExt},
    path::{Path, PathBuf},
};

use tempfile::NamedTempFile;

use crate::{Error, IoContext, draft::draft_in, files};

enum Sink {
    Draft(NamedTempFile),
    /// A pipe, a device, or the file that this process prints to: none of them is replaced.
    InPlace(File),
}

/// A report that is being written.
pub struct ReportFile {
    target: PathBuf,
    sink: Sink,
}

fn is_same(a: &Metadata, b: io::Result<Metadata>) -> bool {
    b.is_ok_and(|b| (a.dev(), a.ino()) == (b.dev(), b.ino()))
}

impl ReportFile {
    /// Prepares to write `path`, unless it is one of `inputs`.
    pub fn create(path: &Path, inputs: &[PathBuf]) -> Result<Self, Error> {
        if inputs.iter().any(|input| files::is_same(path, input)) {
            return Err(Error::OutputIsInput(path.into()));
        }
        Self::open(path, fs::metadata(path).ok()).doing("write", path)
    }

    /// Prepares the file of each flag that names one. No two may be the same.
    pub fn for_flags<const N: usize>(
        flags: [(&'static str, Option<&Path>); N],
        inputs: &[PathBuf],
    ) -> Result<[Option<Self>; N], Error> {
        let mut files = [const { None }; N];
        for (place, (flag, path)) in flags.into_iter().enumerate() {
            let Some(file) = path.map(|path| Self::create(path, inputs)).transpose()? else {
                continue;
            };
            let is_same = |other: &Option<Self>| {
                other.as_ref().is_some_and(|other| other.target == file.target)
            };
            if let Some((other, _)) = files.iter().position(is_same).map(|earlier| flags[earlier]) {
                return Err(Error::SameOutput(flag, other));
            }
            files[place] = Some(file);
        }
        Ok(files)
    }

    fn open(path: &Path, existing: Option<Metadata>) -> io::Result<Self> {
        let Some(existing) = existing else {
            let path = std::path::absolute(path)?;
            let (Some(folder), Some(name)) = (path.parent(), path.file_name()) else {
                return Err(io::ErrorKind::IsADirectory.into());
            };
            let folder = fs::canonicalize(folder)?;
            return Ok(ReportFile {
                target: folder.join(name),
                sink: Sink::Draft(draft_in(&folder)?),
            });
        };
        let in_place = |file| ReportFile { target: path.into(), sink: Sink::InPlace(file) };
        let streams =
            [io::stdout().as_fd().try_clone_to_owned(), io::stderr().as_fd().try_clone_to_owned()];
        let mut streams = streams.into_iter().flatten().map(File::from);
        if let Some(stream) = streams.find(|stream| is_same(&existing, stream.metadata())) {
            return Ok(in_place(stream));
        }
        // This also finds a folder, and a file that the user may not write.
        let file = File::options().write(true).open(path)?;
        if !existing.is_file() {
            return Ok(in_place(file));
        }
        let target = fs::canonicalize(path)?;
        let draft = draft_in(target.parent().unwrap_or(&target))?;
        draft.as_file().set_permissions(existing.permissions())?;
        Ok(ReportFile { target, sink: Sink::Draft(draft) })
    }

    /// Where the report ends up, spelt the same for any way to name it.
    pub fn target(&self) -> &Path {
        &self.target
    }

    /// Where another program is to write until [`ReportFile::finish`].
    pub fn path(&self) -> &Path {
        match &self.sink {
            Sink::Draft(draft) => draft.path(),
            Sink::InPlace(_) => &self.target,
        }
    }

    /// Deletes the earlier report, which would pass for this one if this one is never finished.
    pub fn withdraw_earlier(&self) -> Result<(), Error> {
        let is_file = matches!(self.sink, Sink::Draft(_)) && self.target.exists();
        if is_file { fs::remove_file(&self.target).doing("delete", &self.target) } else { Ok(()) }
    }

    /// Has `fill` write the report, and puts it in place.
    pub fn write(self, fill: impl FnOnce(&File) -> io::Result<()>) -> Result<(), Error> {
        let file = match &self.sink {
            Sink::Draft(draft) => draft.as_file(),
            Sink::InPlace(file) => file,
        };
        fill(file).doing("write", &self.target)?;
        self.finish()
    }

    /// The same for a report that is all at hand.
    pub fn write_text(self, text: &str) -> Result<(), Error> {
        self.write(|mut file| file.write_all(text.as_bytes()))
    }

    /// Puts the report in place.
    pub fn finish(self) -> Result<(), Error> {
        let Sink::Draft(draft) = self.sink else { return Ok(()) };
        draft.persist(&self.target).map(drop).map_err(|e| e.error).doing("write", &self.target)
    }
}
