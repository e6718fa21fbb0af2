//! Keeps the cache within its limit, by evicting the entries that have gone unused for longest.

use std::{
    env, fs,
    path::{Path, PathBuf},
    time::SystemTime,
};

use serde::Serialize;

use super::{BUILD_LOCK, NAME_DIGITS, USE_LOCK, open_lock, root, seal};
use crate::{Error, IoContext};

const DEFAULT_LIMIT_GIB: f64 = 10.0;

/// How full the cache is.
#[derive(Clone, Debug, Serialize)]
pub struct Usage {
    /// Its folder.
    pub folder: PathBuf,
    /// The builds in it.
    pub entries: usize,
    /// Their size.
    pub bytes: u64,
    /// The size that it is kept to.
    pub limit_bytes: u64,
}

struct Stored {
    home: PathBuf,
    bytes: u64,
    last_used: SystemTime,
}

pub(super) fn limit() -> Result<u64, Error> {
    let gib = match env::var_os("FLITWISE_CACHE_GIB").filter(|text| !text.is_empty()) {
        None => DEFAULT_LIMIT_GIB,
        Some(text) => {
            let text = text.to_string_lossy();
            let number = text.trim().parse().ok().filter(|gib| *gib >= 0.0);
            number.ok_or_else(|| Error::CacheLimit(text.into()))?
        }
    };
    Ok((gib * f64::from(1 << 30)) as u64)
}

/// The entries under `root`. A user may keep other things there, and those are never touched.
fn stored(root: &Path) -> Vec<Stored> {
    let inside = |folder: &Path| fs::read_dir(folder).into_iter().flatten().flatten();
    let entry = |home: PathBuf| {
        let name = home.file_name()?.to_str()?;
        let is_hash = name.len() == NAME_DIGITS && name.chars().all(|c| c.is_ascii_hexdigit());
        let lock = [USE_LOCK, BUILD_LOCK].iter().find_map(|lock| home.join(lock).metadata().ok());
        let last_used = lock.filter(|_| is_hash)?.modified().ok()?;
        Some(Stored { bytes: seal::bytes(&home), last_used, home })
    };
    let homes = inside(root).flat_map(|kind| inside(&kind.path()));
    homes.filter_map(|home| entry(home.path())).collect()
}

/// Deletes an entry unless some run is using it, and says whether it did.
fn evict(home: &Path) -> Result<bool, Error> {
    let Ok(lock) = open_lock(&home.join(USE_LOCK)) else { return Ok(false) };
    if lock.try_lock().is_err() {
        return Ok(false);
    }
    // It leaves its place in one step, so that a run which wants it starts from nothing.
    let kind = home.parent().unwrap_or(home);
    let bin = tempfile::tempdir_in(kind).doing("write into the cache folder", kind)?;
    Ok(fs::rename(home, bin.path().join("evicted")).is_ok())
}

pub(super) fn trim(limit: u64) -> Result<(), Error> {
    let mut entries = stored(&root()?);
    entries.sort_by_key(|entry| entry.last_used);
    let mut bytes: u64 = entries.iter().map(|entry| entry.bytes).sum();
    for entry in entries {
        if bytes > limit && evict(&entry.home)? {
            bytes -= entry.bytes;
        }
    }
    Ok(())
}

/// Deletes every entry that no run is using.
pub fn clear() -> Result<(), Error> {
    for entry in &stored(&root()?) {
        evict(&entry.home).map(drop)?;
    }
    Ok(())
}

/// How full the cache is now.
pub fn usage() -> Result<Usage, Error> {
    let folder = root()?;
    let entries = stored(&folder);
    let bytes = entries.iter().map(|entry| entry.bytes).sum();
    Ok(Usage { folder, entries: entries.len(), bytes, limit_bytes: limit()? })
}
