//! The record by which a damaged entry shows. A full disk or a power cut can truncate a file long
//! after it was renamed into place.

use std::{
    collections::BTreeMap,
    fs, io,
    path::{Path, PathBuf},
};

use serde::{Deserialize, Serialize};

use super::DONE;
use crate::{Error, IoContext, files};

#[derive(Serialize, Deserialize)]
struct Seal {
    /// Of the whole entry.
    bytes: u64,
    /// The hash of each product. Folders within the entry hold what nothing reads again.
    products: BTreeMap<String, String>,
}

fn path(home: &Path) -> PathBuf {
    home.join("seal.json")
}

pub(super) fn write(home: &Path) -> Result<(), Error> {
    let (done, mut products) = (home.join(DONE), BTreeMap::new());
    for name in files::list(&done)? {
        let product = done.join(&name);
        if product.is_file() {
            products.insert(name, files::hash(&product)?);
        }
    }
    let seal = Seal { bytes: measure(home), products };
    files::write(&path(home), serde_json::json!(seal).to_string())
}

pub(super) fn remove(home: &Path) -> Result<(), Error> {
    match fs::remove_file(path(home)) {
        Err(error) if error.kind() == io::ErrorKind::NotFound => Ok(()),
        outcome => outcome.doing("delete", &path(home)),
    }
}

/// Whether the entry was finished, and is still as it was then.
pub(super) fn is_whole(home: &Path) -> bool {
    let is_intact = |(name, hash): (&String, &String)| {
        files::hash(&home.join(DONE).join(name)).is_ok_and(|now| now == *hash)
    };
    files::read_json(&path(home)).is_ok_and(|seal: Seal| seal.products.iter().all(is_intact))
}

/// The size of an entry, finished or not.
pub(super) fn bytes(home: &Path) -> u64 {
    files::read_json(&path(home)).map_or_else(|_| measure(home), |seal: Seal| seal.bytes)
}

fn measure(folder: &Path) -> u64 {
    let size = |entry: fs::DirEntry| match entry.metadata() {
        Ok(metadata) if metadata.is_dir() => measure(&entry.path()),
        Ok(metadata) => metadata.len(),
        Err(_) => 0,
    };
    fs::read_dir(folder).into_iter().flatten().flatten().map(size).sum()
}
