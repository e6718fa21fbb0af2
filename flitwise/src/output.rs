//! A folder that a command fills, with the manifest that says which of its files are flitwise's.

use std::path::{Path, PathBuf};

use flitwise_generator::{File, MANIFEST, Manifest};
use flitwise_host::{
    files,
    folder::{self, Earlier},
};
use flitwise_network::{Network, config::keys::MAX_CONFIG_BYTES};

use crate::Error;

/// A file's name and contents.
pub(crate) type Entry<'a> = (&'a str, &'a [u8]);

pub(crate) fn entry(file: &File) -> Entry<'_> {
    (&file.name, file.text.as_bytes())
}

pub(crate) struct OutputFolder<'a> {
    pub path: &'a Path,
    pub force: bool,
    /// The files that the command read. None of them is replaced or deleted, now or by a later run.
    pub inputs: &'a [PathBuf],
    /// A file that must not stay as it is, even if no manifest lists it.
    pub outdated: Option<&'a str>,
}

impl OutputFolder<'_> {
    fn with_earlier<T>(
        &self,
        names: Vec<&str>,
        work: impl FnOnce(&Earlier) -> Result<T, flitwise_host::Error>,
    ) -> Result<T, Error> {
        // Without a manifest that can be read, no file in the folder counts as flitwise's own.
        let manifest = files::read_text(&self.path.join(MANIFEST), 4 * MAX_CONFIG_BYTES).ok();
        let manifest = manifest.and_then(|text| Manifest::parse(&text).ok());
        let listed = manifest.iter().flat_map(Manifest::file_names);
        let earlier = Earlier {
            names: listed
                .filter(|&name| Some(name) != self.outdated)
                .chain(self.outdated)
                .collect(),
            is_untouched: &|name, bytes| {
                manifest.iter().any(|record| record.vouches_for(name, bytes))
            },
        };
        let touched = names.iter().chain(&earlier.names).filter(|name| !name.contains('/'));
        let touched = touched.map(|name| self.path.join(name));
        for path in touched.filter(|path| path.exists()) {
            if self.inputs.iter().any(|input| files::is_same(input, &path)) {
                return Err(flitwise_host::Error::OutputIsInput(path).into());
            }
        }
        Ok(work(&earlier)?)
    }

    /// Fails as [`OutputFolder::fill`] would with `entries` and the files `to_come`. It also fails
    /// if the name of one of the `copies` of a user's files is taken, even by the same contents:
    /// that file would count as flitwise's from then on, and it cannot be generated again.
    pub fn check(
        &self,
        entries: &[Entry],
        to_come: &[&str],
        copies: &[String],
    ) -> Result<(), Error> {
        let (copies, entries): (Vec<Entry>, Vec<Entry>) =
            entries.iter().partition(|entry| copies.iter().any(|name| name == entry.0));
        let unknown = to_come.iter().copied().chain(copies.iter().map(|entry| entry.0));
        let unknown = Vec::from_iter(unknown.chain([MANIFEST]));
        let names = entries.iter().map(|entry| entry.0).chain(unknown.clone()).collect();
        self.with_earlier(names, |earlier| {
            folder::check(self.path, &entries, &unknown, earlier, self.force)
        })
    }

    /// Writes `entries` and their manifest, and gives the names of the earlier files that went.
    pub fn fill(
        &self,
        network: &Network,
        top: &str,
        entries: &[Entry],
    ) -> Result<Vec<String>, Error> {
        let manifest = Manifest::new(network, top, entries).text();
        let entries = [entries, &[(MANIFEST, manifest.as_bytes())]].concat();
        let names = entries.iter().map(|entry| entry.0).collect();
        self.with_earlier(names, |earlier| folder::fill(self.path, &entries, earlier, self.force))
    }
}

/// Writes a config. Without `force`, it replaces only a file that `is_own` knows.
pub(crate) fn write_config(
    path: &Path,
    text: &str,
    is_own: &dyn Fn(&[u8]) -> bool,
    force: bool,
) -> Result<(), Error> {
    let shown = path.display().to_string();
    let name = path.file_name().and_then(|name| name.to_str()).filter(|_| !shown.ends_with('/'));
    let name = name.ok_or_else(|| Error::Argument(format!("`{shown}` is no name for a file")))?;
    let parent = path.parent().filter(|parent| !parent.as_os_str().is_empty());
    let earlier = Earlier { names: Vec::new(), is_untouched: &|_, bytes| is_own(bytes) };
    folder::fill(parent.unwrap_or(Path::new(".")), &[(name, text.as_bytes())], &earlier, force)?;
    Ok(())
}
