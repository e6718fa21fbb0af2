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
mod ties;
mod top;

use std::collections::HashMap;

use askama::Template;
pub use blocks::BlockError;
pub use companions::Companions;
use flitwise_network::{Network, RouterId};
pub use manifest::{FILE_LIST, MANIFEST, Manifest};
pub use route::{Signal, tied};

use crate::{
    address::Address,
    address_map::{AddressMap, Target},
    allocator::Allocator,
    blocks::Blocks,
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
        self.name.strip_suffix(".v").or(self.name.strip_suffix(".sv")).unwrap_or(&self.name)
    }

    /// The file `name`, from a template.
    pub fn from_template(name: String, template: &impl Template) -> Self {
        File { name, text: template.render().expect("the templates only print numbers and names") }
    }

    /// The file of one module, from a template.
    pub fn render(module: &str, template: &impl Template) -> Self {
        Self::from_template(format!("{module}.v"), template)
    }
}

/// Whether a file is one that others include, so that no tool is to be given it directly.
pub fn is_header(name: &str) -> bool {
    name.ends_with(".vh") || name.ends_with(".svh")
}

/// Whether a file is one that a tool is given.
pub fn is_source(name: &str) -> bool {
    name.ends_with(".v") || name.ends_with(".sv")
}

/// The synthesizable source of a design.
#[derive(Clone, Debug)]
pub struct Verilog {
    /// The top module.
    pub top: String,
    /// The files, one module in each.
    pub files: Vec<File>,
}

impl Verilog {
    /// Generates a whole network.
    pub fn generate(network: &Network) -> Self {
        Self::from_blocks(network, &Blocks::built_in())
    }

    /// The same with a user's files in place of the blocks of their names, and their headers.
    pub fn generate_with(network: &Network, files: Vec<File>) -> Result<Self, BlockError> {
        let (headers, modules): (Vec<_>, Vec<_>) =
            files.into_iter().partition(|file| is_header(&file.name));
        let mut design = Self::from_blocks(network, &Blocks::replaced(&modules, network.name())?);
        let block = |file: &File| blocks::bare(file.module(), network.name()).to_owned();
        if !design.files.iter().any(|used| modules.iter().any(|given| block(given) == block(used)))
        {
            return Err(BlockError::NoneUsed);
        }
        design.files.extend(headers);
        Ok(design)
    }

    fn from_blocks(network: &Network, blocks: &Blocks) -> Self {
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
        files.splice(0..0, blocks.used_by(&files, network.name()));
        Verilog { top: network.name().into(), files }
    }

    /// The same source under a new top module, which holds one router with its links as ports.
    /// There is none for a router that no packet visits.
    pub fn with_one_router(mut self, network: &Network, router: RouterId) -> Option<Self> {
        let top = Top::one_router(network, router)?;
        self.files.push(File::render(&top.module, &top));
        self.top = top.module;
        Some(self)
    }

    /// The names of the files that a tool is given.
    pub fn sources(&self) -> impl Iterator<Item = &str> {
        self.files.iter().map(|file| file.name.as_str()).filter(|name| is_source(name))
    }

    /// The Yosys commands that read the sources, each with `flags`.
    pub fn yosys_reads(&self, flags: &str) -> String {
        let sources = Vec::from_iter(self.sources());
        let is_system_verilog = |name: &str| name.ends_with(".sv");
        let command = |names: &[&str]| {
            let language = if is_system_verilog(names[0]) { "-sv " } else { "" };
            format!("read_verilog {flags}{language}{}\n", names.join(" "))
        };
        sources.chunk_by(|a, b| is_system_verilog(a) == is_system_verilog(b)).map(command).collect()
    }

    /// The same without the modules that the top module has no use for.
    pub fn pruned(self) -> Self {
        Verilog { files: self.used_by([self.top.as_str()]), ..self }
    }

    /// The files of some modules and of all that they instantiate, and the headers.
    pub fn used_by<'a>(&'a self, modules: impl IntoIterator<Item = &'a str>) -> Vec<File> {
        let mut unused: HashMap<_, _> =
            self.files.iter().map(|file| (file.module(), file)).collect();
        let mut wanted = Vec::from_iter(modules);
        while let Some(word) = wanted.pop() {
            wanted
                .extend(unused.remove(word).into_iter().flat_map(|file| blocks::words(&file.text)));
        }
        let is_kept = |file: &&File| !is_source(&file.name) || !unused.contains_key(file.module());
        self.files.iter().filter(is_kept).cloned().collect()
    }

    /// The same routers over the blocks of another network of the same name, edits included.
    pub fn with_blocks_of(mut self, other: &Verilog) -> Self {
        for file in
            other.files.iter().filter(|file| !names::is_templated(file.module(), &other.top))
        {
            self.files.retain(|own| own.name != file.name);
            self.files.push(file.clone());
        }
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
