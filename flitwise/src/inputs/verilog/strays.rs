//! Finds the Verilog in a folder that flitwise did not write.

use std::{
    collections::HashSet,
    path::{Path, PathBuf},
};

use flitwise_generator::{is_header, is_source};
use flitwise_host::files;
use flitwise_report::Saved;

use super::folder::read_manifest;
use crate::Error;

/// The names in a folder, without the hidden ones that editors and file managers leave.
pub(super) fn visible(folder: &Path) -> Result<impl Iterator<Item = String>, Error> {
    Ok(files::list(folder)?.into_iter().filter(|name| !name.starts_with('.')))
}

pub(super) fn is_verilog(name: &str) -> bool {
    is_source(name) || is_header(name)
}

/// The Verilog files at any depth, but for saved failures and those that are as they were generated.
pub(super) fn strays(top: &Path) -> Result<Vec<PathBuf>, Error> {
    let (mut found, mut folders, mut seen) = (Vec::new(), vec![top.to_owned()], HashSet::new());
    while let Some(folder) = folders.pop() {
        // Links may lead in a circle.
        if !seen.insert(folder.canonicalize().ok()) {
            continue;
        }
        let manifest = read_manifest(&folder, &mut Vec::new()).ok();
        for name in visible(&folder)? {
            let path = folder.join(&name);
            let is_generated = || {
                let bytes = files::read(&path).ok();
                manifest
                    .as_ref()
                    .zip(bytes)
                    .is_some_and(|(manifest, bytes)| manifest.vouches_for(&name, &bytes))
            };
            if path.is_dir() {
                if !path.join(Saved::SCRIPT).exists() {
                    folders.push(path);
                }
            } else if is_verilog(&name) && !is_generated() {
                found.push(path);
            }
        }
    }
    Ok(found)
}
