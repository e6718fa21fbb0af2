//! A user's table, ready to be read.

use std::{io::BufRead, path::Path};

use flitwise_formats::Table;
use flitwise_host::{files, note};

use crate::Error;

/// Opens a table of any length, whose notes go to the user.
pub(crate) fn open_table(path: &Path) -> Result<Table<'static, impl BufRead + use<>>, Error> {
    Ok(Table::open(&path.to_string_lossy(), files::open_text(path)?, &note)?)
}
