//! Reading files, and writing those of flitwise's own.

use std::{
    fs::{self, File},
    io::{BufRead, BufReader, Read, Seek, SeekFrom},
    os::unix::fs::MetadataExt,
    path::Path,
};

use encoding_rs_io::DecodeReaderBytesBuilder;
use serde::de::DeserializeOwned;

use crate::{Error, IoContext};

/// Bytes as UTF-8, or as their byte-order mark says.
fn decoded(bytes: impl Read) -> impl Read {
    let mut builder = DecodeReaderBytesBuilder::new();
    builder.encoding(Some(encoding_rs::UTF_8)).bom_override(true).build(bytes)
}

/// Opens a text file of any length.
pub fn open_text(path: &Path) -> Result<impl BufRead + use<>, Error> {
    Ok(BufReader::new(decoded(File::open(path).doing("read", path)?)))
}

/// Reads a text file of at most `limit` bytes.
pub fn read_text(path: &Path, limit: u64) -> Result<String, Error> {
    let file = File::open(path).doing("read", path)?;
    let mut bytes = Vec::new();
    let is_too_large = file.metadata().doing("read", path)?.len() > limit
        || file.take(limit + 1).read_to_end(&mut bytes).doing("read", path)? as u64 > limit;
    if is_too_large {
        return Err(Error::TooLarge { path: path.into(), limit });
    }
    std::io::read_to_string(decoded(&bytes[..])).doing("read", path)
}

/// Reads text that a tool wrote, which no limit on a user's input applies to.
pub fn read_output(path: &Path) -> Result<String, Error> {
    read_text(path, u32::MAX.into())
}

/// Reads the last `bytes` of a log that a tool may still be writing.
pub fn read_end(path: &Path, bytes: u64) -> Result<String, Error> {
    let read = |mut file: File| {
        file.seek(SeekFrom::Start(file.metadata()?.len().saturating_sub(bytes)))?;
        std::io::read_to_string(decoded(file))
    };
    File::open(path).and_then(read).doing("read", path)
}

/// Reads a file that a tool wrote.
pub fn read(path: &Path) -> Result<Vec<u8>, Error> {
    fs::read(path).doing("read", path)
}

/// Reads JSON that a tool, or flitwise itself, wrote.
pub fn read_json<T: DeserializeOwned>(path: &Path) -> Result<T, Error> {
    serde_json::from_slice(&read(path)?).map_err(Into::into).doing("read", path)
}

/// The hash of a file of any length.
pub fn hash(path: &Path) -> Result<String, Error> {
    let hash = |file| Ok(blake3::Hasher::new().update_reader(file)?.finalize());
    Ok(File::open(path).and_then(hash).doing("read", path)?.to_hex().to_string())
}

/// Whether two paths lead to one file.
pub fn is_same(a: &Path, b: &Path) -> bool {
    let identity = |path: &Path| fs::metadata(path).ok().map(|file| (file.dev(), file.ino()));
    identity(a).is_some_and(|a| Some(a) == identity(b))
}

/// The names in a folder, sorted.
pub fn list(folder: &Path) -> Result<Vec<String>, Error> {
    let names = fs::read_dir(folder).and_then(|entries| {
        entries.map(|entry| Ok(entry?.file_name().to_string_lossy().into_owned())).collect()
    });
    let mut names: Vec<String> = names.doing("list", folder)?;
    names.sort();
    Ok(names)
}

/// Writes a file in a folder of flitwise's own.
pub fn write(path: &Path, contents: impl AsRef<[u8]>) -> Result<(), Error> {
    fs::write(path, contents).doing("write", path)
}
