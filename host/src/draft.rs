//! Hidden files that become the real ones when they are whole, and are otherwise deleted.

use std::{fs::File, io, path::Path};

use tempfile::NamedTempFile;

use crate::interrupt::unfinished;

pub(crate) fn draft_in(folder: &Path) -> io::Result<NamedTempFile> {
    let mut unfinished = unfinished();
    // Unlike `tempfile_in`, this gives the usual permissions, and errors that do not name the draft.
    let draft = tempfile::Builder::new()
        .prefix(".flitwise-")
        .make_in(folder, |path| File::create_new(path))?;
    unfinished.drafts.push(draft.path().into());
    Ok(draft)
}
