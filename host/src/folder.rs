//! Fills a user's folder without losing a file, and without leaving half a result.

use std::{
    collections::HashSet,
    fs,
    io::{self, Write},
    path::Path,
};

use crate::{Error, IoContext, draft::draft_in, files};

/// What an earlier run left in a folder.
pub struct Earlier<'a> {
    /// The files that it wrote. Those that are not written again are deleted.
    pub names: Vec<&'a str>,
    /// Whether a file, given its name and contents, is still as that run wrote it.
    pub is_untouched: &'a dyn Fn(&str, &[u8]) -> bool,
}

/// Writes `files`, as pairs of name and text, and returns the names of the files deleted.
/// Without `force` it writes nothing if that would lose a file that is not flitwise's own.
pub fn fill(
    folder: &Path,
    files: &[(&str, &str)],
    earlier: &Earlier,
    force: bool,
) -> Result<Vec<String>, Error> {
    let present = if folder.is_dir() { files::list(folder)? } else { Vec::new() };
    let is_present = |name: &str| present.binary_search_by(|p| p.as_str().cmp(name)).is_ok();
    let written: HashSet<_> = files.iter().map(|file| file.0).collect();
    let stale = earlier.names.iter().filter(|name| !written.contains(*name) && is_present(name));
    let stale: Vec<&str> = stale.copied().collect();

    let mut changed = Vec::new();
    let mut foreign = Vec::new();
    let wanted = files.iter().map(|&(name, text)| (name, Some(text)));
    for (name, text) in wanted.chain(stale.iter().map(|&name| (name, None))) {
        let path = folder.join(name);
        if is_present(name) {
            let bytes = fs::read(&path).doing("replace", &path)?;
            if text.map(str::as_bytes) == Some(&bytes) {
                continue;
            } else if path.is_symlink() || !(earlier.is_untouched)(name, &bytes) {
                foreign.push(name.to_owned());
            }
        }
        changed.extend(text.map(|text| (path, text)));
    }
    if !foreign.is_empty() && !force {
        return Err(Error::Foreign { folder: folder.into(), names: foreign });
    }

    let is_new = |path: &&Path| !path.as_os_str().is_empty() && !path.exists();
    let new_folders: Vec<_> = folder.ancestors().take_while(is_new).collect();
    let draft = |text: &str| -> io::Result<_> {
        let mut draft = draft_in(folder)?;
        draft.as_file_mut().write_all(text.as_bytes())?;
        Ok(draft.into_temp_path())
    };
    let drafts = fs::create_dir_all(folder)
        .and_then(|()| changed.iter().map(|(_, text)| draft(text)).collect::<io::Result<Vec<_>>>())
        .inspect_err(|_| new_folders.iter().for_each(|path| drop(fs::remove_dir(path))))
        .doing("write into the folder", folder)?;
    for path in stale.iter().map(|name| folder.join(name)) {
        fs::remove_file(&path).doing("delete", &path)?;
    }
    for (draft, (path, _)) in drafts.into_iter().zip(&changed) {
        draft.persist(path).map_err(|error| error.error).doing("write", path)?;
    }
    Ok(stale.into_iter().map(String::from).collect())
}
