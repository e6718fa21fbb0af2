//! Fills a user's folder without losing a file, and without leaving half a result.

use std::{
    collections::HashSet,
    fs,
    io::{self, Write},
    os::unix::fs::OpenOptionsExt,
    path::{Path, PathBuf},
};

use crate::{Error, IoContext, draft::draft_in, files, interrupt::unfinished};

/// What an earlier run left in a folder.
pub struct Earlier<'a> {
    /// The files that it wrote. Those that are not written again are deleted.
    pub names: Vec<&'a str>,
    /// Whether a file, given its name and contents, is still as that run wrote it.
    pub is_untouched: &'a dyn Fn(&str, &[u8]) -> bool,
}

/// What filling a folder comes to.
struct Plan<'a> {
    changed: Vec<(PathBuf, &'a [u8])>,
    stale: Vec<&'a str>,
}

/// `files` are pairs of name and contents; `None` stands for contents that are not known yet.
fn plan<'a>(
    folder: &Path,
    files: impl Iterator<Item = (&'a str, Option<&'a [u8]>)> + Clone,
    earlier: &Earlier<'a>,
    force: bool,
) -> Result<Plan<'a>, Error> {
    let present = if folder.exists() { files::list(folder)? } else { Vec::new() };
    let is_present = |name: &str| present.binary_search_by(|p| p.as_str().cmp(name)).is_ok();
    let written: HashSet<_> = files.clone().map(|file| file.0).collect();
    let stale = earlier.names.iter().filter(|name| !written.contains(*name) && is_present(name));
    let stale: Vec<&str> = stale.copied().collect();

    let mut changed = Vec::new();
    let mut foreign = Vec::new();
    for (name, contents) in files.chain(stale.iter().map(|&name| (name, None))) {
        let path = folder.join(name);
        if is_present(name) {
            let bytes = fs::read(&path).doing("replace", &path)?;
            if contents == Some(&bytes) {
                continue;
            } else if path.is_symlink() || !(earlier.is_untouched)(name, &bytes) {
                foreign.push(name.to_owned());
            }
        }
        changed.extend(contents.map(|contents| (path, contents)));
    }
    if !foreign.is_empty() && !force {
        return Err(Error::Foreign { folder: folder.into(), names: foreign });
    }
    Ok(Plan { changed, stale })
}

/// Fails as [`fill`] would, given `files` and the files `to_come`, but writes nothing.
pub fn check<'a>(
    folder: &Path,
    files: &[(&'a str, &'a [u8])],
    to_come: &[&'a str],
    earlier: &Earlier<'a>,
    force: bool,
) -> Result<(), Error> {
    let known = files.iter().map(|&(name, contents)| (name, Some(contents)));
    plan(folder, known.chain(to_come.iter().map(|&name| (name, None))), earlier, force)?;
    let nearest = folder.ancestors().find(|up| up.exists()).unwrap_or(Path::new("."));
    draft_in(nearest).map(drop).doing("write into the folder", folder)
}

/// Writes `files`, as pairs of name and contents, and returns the names of the files deleted.
/// Without `force` it writes nothing if that would lose a file that is not flitwise's own.
pub fn fill<'a>(
    folder: &Path,
    files: &[(&'a str, &'a [u8])],
    earlier: &Earlier<'a>,
    force: bool,
) -> Result<Vec<String>, Error> {
    let files = files.iter().map(|&(name, contents)| (name, Some(contents)));
    let Plan { changed, stale } = plan(folder, files, earlier, force)?;
    let is_new = |path: &&Path| !path.as_os_str().is_empty() && !path.exists();
    let new_folders: Vec<_> = folder.ancestors().take_while(is_new).collect();
    let draft = |contents: &[u8]| -> io::Result<_> {
        let mut draft = draft_in(folder)?;
        draft.as_file_mut().write_all(contents)?;
        Ok(draft.into_temp_path())
    };
    let drafts = fs::create_dir_all(folder)
        .and_then(|()| changed.iter().map(|file| draft(file.1)).collect::<io::Result<Vec<_>>>())
        .inspect_err(|_| new_folders.iter().for_each(|path| drop(fs::remove_dir(path))))
        .doing("write into the folder", folder)?;
    // An interrupt waits for this, or it would leave new files under the old manifest.
    let _uninterrupted = unfinished();
    for path in stale.iter().map(|name| folder.join(name)) {
        fs::remove_file(&path).doing("delete", &path)?;
    }
    for (draft, (path, _)) in drafts.into_iter().zip(&changed) {
        draft.persist(path).map_err(|error| error.error).doing("write", path)?;
    }
    Ok(stale.into_iter().map(String::from).collect())
}

/// Refuses a place for [`create`] that is taken, or cannot be written.
pub fn check_new(folder: &Path) -> Result<(), Error> {
    if folder.exists() && !files::list(folder)?.is_empty() {
        return Err(Error::NotEmpty(folder.into()));
    }
    check(folder, &[], &[], &Earlier { names: Vec::new(), is_untouched: &|_, _| false }, false)
}

/// Fills a folder that is new or empty. A file's name may start with a folder of its own.
pub fn create(folder: &Path, files: &[(String, Vec<u8>)]) -> Result<(), Error> {
    check_new(folder)?;
    let _uninterrupted = unfinished();
    files.iter().try_for_each(|(name, contents)| {
        let path = folder.join(name);
        fs::create_dir_all(path.parent().unwrap_or(folder))
            .doing("write into the folder", folder)?;
        let mode = if contents.starts_with(b"#!") { 0o777 } else { 0o666 };
        let file = fs::File::options().write(true).create_new(true).mode(mode).open(&path);
        file.and_then(|mut file| file.write_all(contents)).doing("write", &path)
    })
}
