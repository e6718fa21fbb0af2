//! The generated folder of `--rtl`, as it stands.

use std::{
    collections::{HashSet, VecDeque},
    path::{Path, PathBuf},
};

use flitwise_cosim::Check;
use flitwise_generator::{FILE_LIST, File, MANIFEST, Manifest, Verilog, is_header, is_source};
use flitwise_host::{files, note};
use flitwise_network::{Network, Revision};

use super::{read, strays::strays, tool_safe_name};
use crate::Error;

pub(crate) struct Folder {
    path: PathBuf,
    manifest: Manifest,
    design: Verilog,
}

fn refuse(folder: &Path, cause: String) -> Error {
    Error::Argument(format!("--rtl {}: {cause}", folder.display()))
}

pub(super) fn read_manifest(folder: &Path, inputs: &mut Vec<PathBuf>) -> Result<Manifest, Error> {
    let manifest =
        Manifest::parse(&read(folder, MANIFEST.into(), inputs)?.text).map_err(|error| {
            refuse(folder, format!("{MANIFEST} is not one that `generate` wrote: {error}"))
        })?;
    match manifest.is_newer() {
        true => Err(refuse(folder, format!("{MANIFEST} needs a newer flitwise"))),
        false => Ok(manifest),
    }
}

impl Folder {
    /// The paths of the files that are read are added to `inputs`.
    pub fn read(folder: &Path, inputs: &mut Vec<PathBuf>) -> Result<Self, Error> {
        let manifest = read_manifest(folder, inputs)?;
        let list = read(folder, FILE_LIST.into(), inputs)?.text;
        let is_path =
            |line: &&str| !line.is_empty() && !line.starts_with("//") && !line.starts_with('#');
        let listed = list.lines().map(str::trim).filter(is_path).map(String::from);
        let mut wanted = VecDeque::from_iter(listed.filter(|path| !is_header(path)));
        let mut headers = files::list(folder)?;
        headers.retain(|name| is_header(name));
        let mut design = Verilog::new(manifest.top().into(), Vec::new());
        let mut taken = HashSet::new();
        while let Some(path) = wanted.pop_front() {
            let mut file = read(folder, path, inputs)?;
            // The generated header is there for users' logic, and is no part of the network.
            wanted.extend(headers.extract_if(.., |header| file.text.contains(&*header)));
            file.name = tool_safe_name(&file.name);
            if !is_header(&file.name) && !is_source(&file.name) {
                file.name += ".v";
            }
            while !taken.insert(file.name.clone()) {
                file.name.insert(0, '_');
            }
            design.files.push(file);
        }
        let folder = Folder { path: folder.into(), manifest, design };
        folder.note_unlisted(inputs)?;
        Ok(folder)
    }

    /// Names the Verilog files that are new or edited, and are none of those that were `read`.
    fn note_unlisted(&self, read: &[PathBuf]) -> Result<(), Error> {
        let mut unlisted = strays(&self.path)?;
        unlisted.retain(|path| !read.iter().any(|listed| files::is_same(listed, path)));
        let name =
            |path: &PathBuf| path.strip_prefix(&self.path).unwrap_or(path).display().to_string();
        let unlisted = Vec::from_iter(unlisted.iter().map(name));
        if !unlisted.is_empty() {
            let (folder, names) = (self.path.display(), unlisted.join("`, `"));
            note(format!(
                "--rtl {folder}: these files are not in {FILE_LIST}, and so no part of the network: `{names}`"
            ));
        }
        Ok(())
    }

    pub fn design(&self, network: &Network) -> Result<Verilog, Error> {
        let differences = self.manifest.differences(network);
        let cause = if !differences.is_empty() {
            format!("the config disagrees with its {MANIFEST}:\n  {}", differences.join("\n  "))
        } else if self.manifest.top() != network.name() {
            "it holds one router, and this command needs the network".into()
        } else {
            return Ok(self.design.clone());
        };
        Err(refuse(&self.path, cause))
    }

    /// There is one model, of today's hardware. It is compared with what the folder has in common with that.
    pub fn possible_check(&self, wanted: Check, network: &Network) -> Check {
        let (revision, oldest, current) =
            (self.manifest.revision(), Revision::oldest_for(network), Revision::CURRENT);
        let (check, what, how) = match wanted {
            Check::Links | Check::Ports
                if !(oldest.timing..=current.timing).contains(&revision.timing) =>
            {
                (Check::Promises, "timing", "by its promises alone")
            }
            Check::Links if !(oldest.links..=current.links).contains(&revision.links) => {
                (Check::Ports, "links", "at its ports")
            }
            _ => return wanted,
        };
        note(format!(
            "--rtl {}: this flitwise's model no longer has the folder's {what}, so it is checked {how}",
            self.path.display()
        ));
        check
    }

    /// The files of a folder that means the same.
    pub fn copy(&self) -> Vec<File> {
        let manifest = File { name: MANIFEST.into(), text: self.manifest.text() };
        [&self.design.files[..], &[self.design.file_list(), manifest]].concat()
    }
}
