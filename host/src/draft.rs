//! Hidden files that become the real ones when they are whole, and are otherwise deleted.

use std::{
    fs::{self, File},
    io,
    path::{Path, PathBuf},
    sync::{Mutex, PoisonError},
    thread,
};

use signal_hook::{
    consts::{SIGINT, SIGTERM},
    iterator::Signals,
    low_level::emulate_default_handler,
};
use tempfile::NamedTempFile;

/// Every draft that was made. The name of one that was moved into place no longer exists.
static DRAFTS: Mutex<Vec<PathBuf>> = Mutex::new(Vec::new());

pub(crate) fn draft_in(folder: &Path) -> io::Result<NamedTempFile> {
    let mut drafts = DRAFTS.lock().unwrap_or_else(PoisonError::into_inner);
    // Unlike `tempfile_in`, this gives the usual permissions, and errors that do not name the draft.
    let draft = tempfile::Builder::new()
        .prefix(".flitwise-")
        .make_in(folder, |path| File::create_new(path))?;
    drafts.push(draft.path().into());
    Ok(draft)
}

/// Has Ctrl-C, and a request to terminate, delete the drafts before they end the process.
pub fn delete_drafts_on_interrupt() {
    // Without a handler the signals still end the process, so a failure here loses nothing.
    let Ok(mut signals) = Signals::new([SIGINT, SIGTERM]) else { return };
    thread::spawn(move || {
        for signal in &mut signals {
            let drafts = DRAFTS.lock().unwrap_or_else(PoisonError::into_inner);
            drafts.iter().for_each(|path| drop(fs::remove_file(path)));
            let _ = emulate_default_handler(signal);
        }
    });
}
