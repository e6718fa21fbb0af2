//! What a user should know of an input that was accepted: a key with no effect, a column that is
//! not read, a check that was narrowed.

use std::{
    io::{Write, stderr},
    sync::{Mutex, PoisonError},
};

static NOTES: Mutex<Vec<String>> = Mutex::new(Vec::new());

/// Prints a note on standard error, unless this process has printed it before.
pub fn note(text: impl Into<String>) {
    let (text, mut notes) = (text.into(), NOTES.lock().unwrap_or_else(PoisonError::into_inner));
    if !notes.contains(&text) {
        let _ = writeln!(stderr(), "note: {text}");
        notes.push(text);
    }
}

/// The notes so far.
pub fn notes() -> Vec<String> {
    NOTES.lock().unwrap_or_else(PoisonError::into_inner).clone()
}
