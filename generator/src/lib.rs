//! From a [`Network`] to Verilog files in memory: templates that loop and instantiate, over the
//! hand-written blocks of `rtl/`.

mod address;
mod address_map;
mod admission;
mod allocator;
mod blocks;
mod claims;
mod companions;
mod deflecting;
mod filters;
mod literal;
mod manifest;
pub mod names;
mod ports;
mod reach;
mod recovery;
mod route;
mod router;
mod shell;
pub mod source;
mod ties;
mod top;

use std::collections::HashMap;

use askama::Template;
pub use blocks::{BLOCK_FOLDERS, BlockError, Blocks, Edit};
pub use companions::Companions;
use flitwise_network::{Network, RouterId};
pub use manifest::{FILE_LIST, MANIFEST, Manifest};
pub use route::{Signal, tied};

use crate::{
    address::Address,
    address_map::{AddressMap, Target},
    allocator::Allocator,
    claims::Claims,
    deflecting::Deflecting,
    route::Route,
    router::Router,
    shell::Shell,
    top::Top,
};

/// A text file.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct File {
    /// Its path, relative to the design's folder.
    pub name: String,
    /// Its contents.
    pub text: String,
}

impl File {
    /// The module that it is named for.
    pub fn module(&self) -> &str {
        self.name
            .rsplit_once('.')
            .filter(|_| is_source(&self.name))
            .map_or(&self.name, |parts| parts.0)
    }

    /// The file `name`, from a template.
    pub fn from_template(name: String, template: &impl Template) -> Self {
        File { name, text: template.render().expect("the templates only print numbers and names") }
    }

    /// The file of one module, from a template. The directives that every block of `rtl/` has are
    /// put round it, below its first comment.
    pub fn render(module: &str, template: &impl Template) -> Self {
        let File { name, text } = Self::from_template(format!("{module}.v"), template);
        let comments = text.split_inclusive('\n').take_while(|line| line.starts_with("//"));
        let (comment, code) = text.split_at(comments.map(str::len).sum());
        Self::from_template(name, &Frame { comment, code: code.trim_end() })
    }
}

#[derive(Template)]
#[template(path = "frame.v")]
struct Frame<'a> {
    comment: &'a str,
    code: &'a str,
}

fn has_ending(name: &str, endings: &[&str]) -> bool {
    let ending = name.rsplit_once('.').map_or("", |parts| parts.1);
    endings.iter().any(|known| known.eq_ignore_ascii_case(ending))
}

/// Whether a file is one that others include, so that no tool is to be given it directly.
pub fn is_header(name: &str) -> bool {
    has_ending(name, &["vh", "svh"])
}

/// Whether a file is one that a tool is given.
pub fn is_source(name: &str) -> bool {
    has_ending(name, &["v", "sv"])
}

/// Whether a tool must be told that it is SystemVerilog.
pub fn is_system_verilog(name: &str) -> bool {
    has_ending(name, &["sv"])
}

/// The synthesizable source of a design.
#[derive(Clone, Debug)]
pub struct Verilog {
    /// The top module.
    pub top: String,
    /// The files, one module in each.
    pub files: Vec<File>,
    /// What became of a user's blocks.
    pub edits: Vec<Edit>,
}

impl Verilog {
    /// Some files under a top module.
    pub fn new(top: String, files: Vec<File>) -> Self {
        Verilog { top, files, edits: Vec::new() }
    }

    /// Generates a whole network.
    pub fn generate(network: &Network) -> Self {
        Self::generate_with(network, &Blocks::built_in(network.name()))
    }

    /// The same over other blocks.
    pub fn generate_with(network: &Network, blocks: &Blocks) -> Self {
        let address = Address::new(network);
        let mut files = vec![File::render(&format!("{}_address", network.name()), &address)];
        for (number, shape) in network.shapes().iter().enumerate() {
            let module = names::router_module(network, number);
            let route = Route::new(network, shape, &module);
            let router = Router::new(network, shape, &module, &address);
            files.push(File::render(&format!("{module}_route"), &route));
            if network.mechanisms().deflects() {
                files.push(File::render(&module, &Deflecting::new(network, shape, router)));
                continue;
            }
            let allocator = format!("{module}_allocator");
            files.push(match network.mechanisms().claims_vcs() {
                true => File::render(&allocator, &Claims::new(network, shape, &module)),
                false => File::render(&allocator, &Allocator::new(network, shape, &module)),
            });
            files.push(File::render(&module, &router));
        }
        files.push(File::render(&names::fabric(network), &Top::whole(network, &address)));
        if network.bridges().any(|(_, bridge)| !bridge.is_target()) {
            let map = AddressMap { network, targets: Target::all(network) };
            files.push(File::render(&format!("{}_address_map", network.name()), &map));
        }
        files.extend(
            names::has_shell(network).then(|| File::render(network.name(), &Shell::new(network))),
        );
        let used = blocks.used_by(&files);
        files.splice(0..0, used.files);
        Verilog { top: network.name().into(), files, edits: used.edits }
    }

    /// The same source under a new top module, which holds one router with its links as ports.
    /// There is none for a router that no packet visits.
    pub fn with_one_router(mut self, network: &Network, router: RouterId) -> Option<Self> {
        let top = Top::one_router(network, router)?;
        self.files.push(File::render(&top.module, &top));
        self.top = top.module;
        Some(self)
    }

    /// Whether a file of it comes from a user's blocks, and differs from ours.
    pub fn is_edited(&self, name: &str) -> bool {
        self.edits.iter().any(|edit| edit.name.as_deref() == Some(name))
    }

    /// Whether any file of it does.
    pub fn uses_edits(&self) -> bool {
        self.edits.iter().any(|edit| edit.name.is_some())
    }

    /// The names of the files that a tool is given.
    pub fn sources(&self) -> impl Iterator<Item = &str> {
        self.files.iter().map(|file| file.name.as_str()).filter(|name| is_source(name))
    }

    /// The Yosys commands that read the sources, each with `flags`.
    pub fn yosys_reads(&self, flags: &str) -> String {
        let sources = Vec::from_iter(self.sources());
        let command = |names: &[&str]| {
            let language = if is_system_verilog(names[0]) { "-sv " } else { "" };
            format!("read_verilog {flags}{language}{}\n", names.join(" "))
        };
        sources.chunk_by(|a, b| is_system_verilog(a) == is_system_verilog(b)).map(command).collect()
    }

    /// The same without the modules that the top module has no use for.
    pub fn pruned(mut self) -> Self {
        self.files = self.used_by([self.top.as_str()]);
        for edit in &mut self.edits {
            edit.name.take_if(|name| self.files.iter().all(|file| file.name != *name));
        }
        self
    }

    /// The files of some modules and of all that they instantiate, and the headers.
    pub fn used_by<'a>(&'a self, modules: impl IntoIterator<Item = &'a str>) -> Vec<File> {
        let mut unused: HashMap<_, _> =
            self.files.iter().map(|file| (file.module(), file)).collect();
        let headers = self.files.iter().filter(|file| is_header(&file.name));
        let mut wanted = Vec::from_iter(modules);
        wanted.extend(headers.flat_map(|file| source::words(&file.text)));
        while let Some(word) = wanted.pop() {
            wanted
                .extend(unused.remove(word).into_iter().flat_map(|file| source::words(&file.text)));
        }
        let is_kept = |file: &&File| !is_source(&file.name) || !unused.contains_key(file.module());
        self.files.iter().filter(is_kept).cloned().collect()
    }

    /// The same routers over the blocks of another network of the same name, edits included.
    pub fn with_blocks_of(mut self, other: &Verilog) -> Self {
        let is_block = |file: &&File| !names::is_templated(file.module(), &other.top);
        let blocks = Vec::from_iter(other.files.iter().filter(is_block).cloned());
        self.files.retain(|own| blocks.iter().all(|block| block.module() != own.module()));
        self.files.splice(0..0, blocks);
        self
    }

    /// The list of the files that a tool is given.
    pub fn file_list(&self) -> File {
        File {
            name: FILE_LIST.into(),
            text: self.sources().map(|name| format!("{name}\n")).collect(),
        }
    }

    /// A hash of the files' names and contents.
    pub fn hash(&self) -> String {
        let hashes = self.files.iter().map(|file| hash(&file.name) + &hash(&file.text));
        hash(hashes.collect::<String>())
    }
}

/// The hash by which flitwise knows a file again.
pub fn hash(bytes: impl AsRef<[u8]>) -> String {
    blake3::hash(bytes.as_ref()).to_hex()[..32].into()
}
