//! Build results, kept by the hash of what they were built from.
//!
//! An entry is built under a lock in a folder of its own, and renamed when it is whole. So runs
//! that start at once build it once, and a run that is killed leaves nothing that is ever read.

use std::{
    env,
    fs::{self, File, TryLockError},
    path::{Path, PathBuf},
};

use crate::{Error, IoContext, Progress, files};

/// A finished entry.
pub struct Entry {
    /// Its folder.
    pub path: PathBuf,
    /// Whether it was there already.
    pub was_cached: bool,
}

/// The cache's folder: `$FLITWISE_CACHE`, or one in the user's cache folder.
pub fn root() -> Result<PathBuf, Error> {
    let named = env::var_os("FLITWISE_CACHE").filter(|name| !name.is_empty()).map(PathBuf::from);
    let root = named.or_else(|| Some(dirs::cache_dir()?.join("flitwise"))).ok_or(Error::NoCache)?;
    std::path::absolute(&root).doing("find the cache folder", &root)
}

/// The entry for `ingredients`. If it is missing, `build` is given an empty folder to make it in.
/// The folder of a failed build stays, with its logs, until the next try.
pub fn entry<E: From<Error>>(
    kind: &str,
    ingredients: &[&str],
    build: impl FnOnce(&Path) -> Result<(), E>,
) -> Result<Entry, E> {
    let mut hasher = blake3::Hasher::new();
    for ingredient in ingredients {
        hasher.update(blake3::hash(ingredient.as_bytes()).as_bytes());
    }
    let home = root()?.join(kind).join(&hasher.finalize().to_hex()[..32]);
    let path = home.join("done");
    if path.is_dir() {
        return Ok(Entry { path, was_cached: true });
    }

    fs::create_dir_all(&home).doing("create the cache folder", &home)?;
    let _lock = lock(&home.join("lock"))?;
    let was_cached = path.is_dir();
    if !was_cached {
        for name in files::list(&home)?.iter().filter(|name| name.starts_with("build-")) {
            // The tools of a killed run may still be writing there; then it goes another time.
            let _ = fs::remove_dir_all(home.join(name));
        }
        let work = tempfile::Builder::new().prefix("build-").tempdir_in(&home);
        let work = work.doing("write into the cache folder", &home)?.keep();
        build(&work)?;
        fs::rename(&work, &path).doing("write", &path)?;
    }
    Ok(Entry { path, was_cached })
}

fn lock(path: &Path) -> Result<File, Error> {
    let file = File::create(path).doing("write", path)?;
    match file.try_lock() {
        Ok(()) => Ok(()),
        Err(TryLockError::Error(error)) => Err(error),
        Err(TryLockError::WouldBlock) => {
            let _progress = Progress::step("waiting for another run of the same build");
            file.lock()
        }
    }
    .doing("lock", path)?;
    Ok(file)
}
