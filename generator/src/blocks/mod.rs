//! The hand-written blocks, and a user's replacements for them.

mod built_in;

use std::collections::{BTreeMap, BTreeSet};

use flitwise_network::config::choice_hint;

pub use self::built_in::BLOCK_FOLDERS;
use self::built_in::BUILT_IN;
use crate::{File, is_header, is_system_verilog, names, source};

const PREFIX: &str = "flitwise_";

/// A file among a user's blocks that no network could use.
#[derive(Debug, thiserror::Error)]
#[allow(missing_docs, reason = "the messages say it")]
pub enum BlockError {
    #[error("`{file}` replaces no block, and no other file there uses it; {hint}")]
    Unknown { file: String, hint: String },
    #[error("`{0}` and `{1}` replace the same block")]
    Twice(String, String),
}

/// A module, a package or a header. Names in its text have the prefix of `rtl/`.
#[derive(Clone)]
struct Block {
    text: String,
    /// The user's file that it comes from.
    file: Option<String>,
    /// Whether that file is more than a copy of ours.
    is_edited: bool,
}

/// The blocks of a network, each by its name without a prefix, and headers by their files' names.
pub struct Blocks {
    /// The network's name, which is the prefix of all that is generated.
    name: String,
    all: BTreeMap<String, Block>,
}

/// The blocks that a network uses.
pub(crate) struct Used {
    /// In an order in which tools can read them.
    pub files: Vec<File>,
    /// The user's files that differ from ours, used or not.
    pub edits: Vec<Edit>,
}

/// A file among a user's blocks that differs from ours.
#[derive(Clone, Debug)]
pub struct Edit {
    /// Its name in the user's folder.
    pub given: String,
    /// Its name in a design; none if that has no use for it.
    pub name: Option<String>,
}

fn built_in(block: &str) -> Option<&'static str> {
    BUILT_IN.iter().find(|known| known.0 == block).map(|known| known.1)
}

/// A module's name without the prefix of `rtl/`, or of the generated network `name`.
fn bare<'a>(module: &'a str, name: &str) -> &'a str {
    let generated = module.strip_prefix(name).and_then(|rest| rest.strip_prefix('_'));
    generated.or(module.strip_prefix(PREFIX)).unwrap_or(module)
}

/// The name by which other files know a user's file.
fn public_name(file: &File) -> &str {
    let declared = source::declarations(&file.text);
    match declared.first() {
        _ if is_header(&file.name) => &file.name,
        Some([_, first]) if declared.iter().all(|[_, name]| *name != file.module()) => first,
        _ => file.module(),
    }
}

/// The same files, with a header's ending for each `.v` or `.sv` that another includes. No tool must
/// read that one by itself too.
fn with_included_as_headers(files: &[File]) -> Vec<File> {
    let is_included = |file: &&File| {
        !is_header(&file.name)
            && files.iter().any(|other| source::includes(&other.text, &file.name))
    };
    let mut renamed = files.to_vec();
    for File { name, .. } in files.iter().filter(is_included) {
        for file in &mut renamed {
            file.text = file.text.replace(&format!("\"{name}\""), &format!("\"{name}h\""));
            if file.name == *name {
                file.name.push('h');
            }
        }
    }
    renamed
}

impl Blocks {
    /// Those of `rtl/`, for the network `name`.
    pub fn built_in(name: &str) -> Self {
        let block = |&(name, text): &(&str, &str)| {
            (name.to_owned(), Block { text: text.into(), file: None, is_edited: false })
        };
        Blocks { name: name.into(), all: BUILT_IN.iter().map(block).collect() }
    }

    /// The same with a user's files. Each is a block that was copied from `rtl/` or from the
    /// generated network, or else a module, a package or a header that such a block uses.
    pub fn replaced(name: &str, files: &[File]) -> Result<Self, BlockError> {
        let (mut given, built) = (BTreeMap::new(), with_included_as_headers(files));
        for (file, original) in built.iter().zip(files) {
            let public = public_name(file);
            let block = if is_header(public) { public } else { bare(public, name) };
            if let Some((_, other, _)) = given.insert(block, (public, &original.name, &file.text)) {
                return Err(BlockError::Twice(other.clone(), original.name.clone()));
            }
        }
        let canonical = |word: &str| {
            let block = bare(word, name);
            let is_given =
                given.get(block).is_some_and(|(public, ..)| block != word || *public == word);
            let is_ours = block != word && built_in(block).is_some();
            (is_given || is_ours).then(|| format!("{PREFIX}{block}"))
        };
        let mut blocks = Blocks::built_in(name);
        for (&block, &(_, file, text)) in &given {
            let text = source::replace_words(text, canonical);
            let is_edited = built_in(block).is_none_or(|ours| !source::is_same(ours, &text));
            blocks.all.insert(block.into(), Block { text, file: Some(file.clone()), is_edited });
        }

        let reachable = blocks.with_needs(BUILT_IN.iter().map(|known| known.0));
        let Some((block, &(public, file, _))) =
            given.iter().find(|(block, _)| !reachable.contains(block))
        else {
            return Ok(blocks);
        };
        let hint = match () {
            _ if is_header(public) => "include it, or move it away".into(),
            _ if names::is_templated(public, name) => "--rtl takes a whole generated folder".into(),
            _ => choice_hint(block, &Vec::from_iter(BUILT_IN.iter().map(|known| known.0))),
        };
        Err(BlockError::Unknown { file: file.clone(), hint })
    }

    fn file_name(&self, block: &str) -> String {
        match &self.all[block].file {
            _ if is_header(block) => block.into(),
            Some(file) if is_system_verilog(file) => format!("{}_{block}.sv", self.name),
            _ => format!("{}_{block}.v", self.name),
        }
    }

    /// The block that a word names after `prefix`.
    fn named(&self, word: &str, prefix: &str) -> Option<&str> {
        Some(self.all.get_key_value(word.strip_prefix(prefix)?)?.0)
    }

    /// Some blocks and all that they need, each after what it needs.
    fn with_needs<'a>(&'a self, blocks: impl IntoIterator<Item = &'a str>) -> Vec<&'a str> {
        let (mut seen, mut order) = (BTreeSet::new(), Vec::new());
        for block in blocks {
            self.visit(block, &mut seen, &mut order);
        }
        order
    }

    fn visit<'a>(&'a self, block: &'a str, seen: &mut BTreeSet<&'a str>, order: &mut Vec<&'a str>) {
        if !seen.insert(block) {
            return;
        }
        let text = &self.all[block].text;
        let modules = source::words(text).filter_map(|word| self.named(word, PREFIX));
        let names = self.all.keys().map(String::as_str);
        let headers = names.filter(|name| is_header(name) && source::names_file(text, name));
        for needed in modules.chain(headers) {
            self.visit(needed, seen, order);
        }
        order.push(block);
    }

    /// The blocks that `users` need, with the network's name as their prefix. Lint would take
    /// an unused one for a second top module.
    pub(crate) fn used_by(&self, users: &[File]) -> Used {
        let prefix = format!("{}_", self.name);
        let words = users.iter().flat_map(|file| source::words(&file.text));
        let mut used = self.with_needs(words.filter_map(|word| self.named(word, &prefix)));
        // A package is read before its users. The rest go by name.
        used.sort_by_cached_key(|&block| {
            let declared = source::declarations(&self.all[block].text);
            declared.iter().all(|[keyword, _]| *keyword != "package").then_some(block)
        });
        let renamed = |word: &str| self.named(word, PREFIX).map(|block| format!("{prefix}{block}"));
        let file = |block: &&str| File {
            name: self.file_name(block),
            text: source::replace_words(&self.all[*block].text, renamed),
        };
        let edit = |(name, block): (&String, &Block)| {
            let given = block.file.clone().filter(|_| block.is_edited)?;
            Some(Edit { given, name: used.contains(&&**name).then(|| self.file_name(name)) })
        };
        Used {
            files: used.iter().map(file).collect(),
            edits: self.all.iter().filter_map(edit).collect(),
        }
    }
}
