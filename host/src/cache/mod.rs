//! Build results, kept by the hash of what they were built from.
//!
//! An entry is built under a lock in a folder of its own, and renamed when it is whole. So runs
//! that start at once build it once, and a run that is killed leaves nothing that is ever read.
//! An entry that was damaged since is built again.

mod seal;
mod size;

use std::{
    env,
    fs::{self, File, TryLockError},
    io,
    os::unix::fs::MetadataExt,
    path::{Path, PathBuf},
    sync::Arc,
};

pub use self::size::{Usage, clear, usage};
use crate::{Error, IoContext, Progress, files};

/// The hex digits of the hash that names an entry's folder.
const NAME_DIGITS: usize = 32;
/// In that folder: the finished build,
const DONE: &str = "done";
/// the lock of whoever builds it,
const BUILD_LOCK: &str = "lock";
/// and the lock that all its users share, which keeps it from being evicted.
const USE_LOCK: &str = "in-use";

/// A finished entry. It stays in the cache while this lives.
#[derive(Clone, Debug)]
pub struct Entry {
    /// Its folder.
    pub path: PathBuf,
    /// Whether it was there already.
    pub was_cached: bool,
    _in_use: Arc<File>,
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
    let limit = size::limit()?;
    let home = root()?.join(kind).join(&hasher.finalize().to_hex()[..NAME_DIGITS]);
    let in_use = start_using(&home).doing("write into the cache folder", &home)?;
    let entry = Entry { path: home.join(DONE), was_cached: true, _in_use: Arc::new(in_use) };
    if seal::is_whole(&home) {
        return Ok(entry);
    }

    let building = lock(&home.join(BUILD_LOCK))?;
    if seal::is_whole(&home) {
        return Ok(entry);
    }
    seal::remove(&home)?;
    for name in files::list(&home)? {
        if name == DONE || name.starts_with("build-") {
            // The tools of a killed run may still be writing there; then it goes another time.
            let _ = fs::remove_dir_all(home.join(name));
        }
    }
    let work = tempfile::Builder::new().prefix("build-").tempdir_in(&home);
    let work = work.doing("write into the cache folder", &home)?.keep();
    build(&work)?;
    fs::rename(&work, &entry.path).doing("write", &entry.path)?;
    seal::write(&home)?;
    drop(building);
    size::trim(limit)?;
    Ok(Entry { was_cached: false, ..entry })
}

/// Takes the shared lock of an entry. The lock's date is that of the entry's last use.
fn start_using(home: &Path) -> io::Result<File> {
    loop {
        fs::create_dir_all(home)?;
        // Another run may evict the entry at any moment before the lock is held.
        let file = match open_lock(&home.join(USE_LOCK)) {
            Err(error) if error.kind() == io::ErrorKind::NotFound => continue,
            opened => opened?,
        };
        file.lock_shared()?;
        let held = file.metadata()?.ino();
        if home.join(USE_LOCK).metadata().is_ok_and(|there| there.ino() == held) {
            return Ok(file);
        }
    }
}

/// Opens a lock, and gives it the date of now.
fn open_lock(path: &Path) -> io::Result<File> {
    File::options().read(true).write(true).create(true).truncate(true).open(path)
}

fn lock(path: &Path) -> Result<File, Error> {
    let file = open_lock(path).doing("write", path)?;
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
