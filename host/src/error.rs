//! What can go wrong with files and tools.

use std::{
    io,
    path::{Path, PathBuf},
};

/// A fault of the input or the set-up.
#[derive(Debug, thiserror::Error)]
#[allow(missing_docs, reason = "the messages say it")]
pub enum Error {
    #[error("cannot {action} `{}`: {source}", path.display())]
    Io { action: &'static str, path: PathBuf, source: io::Error },

    #[error("`{}` is past the limit of {} MiB", path.display(), limit >> 20)]
    TooLarge { path: PathBuf, limit: u64 },

    #[error("`{}` is also an input, so it is not replaced", .0.display())]
    OutputIsInput(PathBuf),

    #[error("{0} and {1} name the same file")]
    SameOutput(&'static str, &'static str),

    #[error(
        "nothing was written, since `{}` has files that flitwise did not write, or that were \
         edited since: {}\nhelp: move them away, or pass --force to lose them",
        folder.display(), names.join(", ")
    )]
    Foreign { folder: PathBuf, names: Vec<String> },

    #[error("{name} was not found\nhelp: install it with\n  {}", install.join("\n  "))]
    MissingTool { name: &'static str, install: Vec<String> },

    #[error(
        "{name} is installed, but cannot be used:\n{}\nhelp: repair it, or install another with\n  {}",
        reasons.join("\n"), install.join("\n  ")
    )]
    UnusableTool { name: &'static str, reasons: Vec<String>, install: Vec<String> },

    #[error("{name} failed ({status}):\n{excerpt}\nhelp: the whole log is `{}`", log.display())]
    ToolFailed { name: &'static str, status: String, excerpt: String, log: PathBuf },

    #[error("`{}` is not empty, and nothing in it is replaced\nhelp: name a new folder", .0.display())]
    NotEmpty(PathBuf),

    #[error("another run is still writing `{}`", .0.display())]
    InUse(PathBuf),

    #[error("this user has no cache folder\nhelp: name one in FLITWISE_CACHE")]
    NoCache,

    #[error("FLITWISE_CACHE_GIB must be a number from 0 up, such as 10, and not `{0}`")]
    CacheLimit(String),
}

/// Names the file in an I/O error.
pub trait IoContext<T> {
    /// Gives an error that reads "cannot `action` `path`", and the cause.
    fn doing(self, action: &'static str, path: &Path) -> Result<T, Error>;
}

impl<T> IoContext<T> for io::Result<T> {
    fn doing(self, action: &'static str, path: &Path) -> Result<T, Error> {
        self.map_err(|source| Error::Io { action, path: path.into(), source })
    }
}
