//! A whole design: which modules a network has, and what is done with their files.

use std::collections::HashMap;

use askama::Template;
use flitwise_network::{Network, RouterId};

use crate::{
    Blocks, Edit, File, Module,
    fabric::Fabric,
    hash,
    interface::{AddressMap, Top},
    is_header, is_source, is_system_verilog, names,
    router::{Address, Allocator, Deflecting, RouteUnit, Router},
    source,
    verilog::{Instances, name},
};

/// The list of synthesizable files, one a line.
pub const FILE_LIST: &str = "files.f";

/// The synthesizable source of a design.
#[derive(Clone, Debug)]
pub struct Verilog {
    /// The top module.
    pub top: String,
    /// The files, one module in each.
    pub files: Vec<File>,
    /// The generated modules among them. A folder that was read has none.
    pub modules: Vec<Module>,
    /// What became of a user's blocks.
    pub edits: Vec<Edit>,
}

impl Verilog {
    /// Some files under a top module.
    pub fn new(top: String, files: Vec<File>) -> Self {
        Verilog { top, files, modules: Vec::new(), edits: Vec::new() }
    }

    /// Generates a whole network.
    pub fn generate(network: &Network) -> Self {
        Self::generate_with(network, &Blocks::built_in(network.name()))
    }

    /// The same over other blocks.
    pub fn generate_with(network: &Network, blocks: &Blocks) -> Self {
        let (prefix, plane) = (network.name(), network.plane());
        let mut design = Verilog::new(prefix.into(), Vec::new());
        let address = Address::new(prefix, plane);
        design.add(name!(prefix, "address"), None, prefix, |_| &address);
        for (number, module) in names::router_modules(prefix, plane).iter().enumerate() {
            let (variant, place) = (&plane.variants[number], Some(number));
            design.add(name!(module, "route"), place, prefix, |_| {
                RouteUnit::new(plane, variant, module)
            });
            if plane.family.deflects() {
                design.add(module.clone(), place, prefix, |parts| {
                    Deflecting::new(plane, variant, module, &address, parts)
                });
            } else {
                design.add(name!(module, "allocator"), place, prefix, |parts| {
                    Allocator::new(plane, variant, module, parts)
                });
                design.add(module.clone(), place, prefix, |parts| {
                    Router::new(plane, variant, module, &address, parts)
                });
            }
        }
        design.add(names::fabric(network), None, prefix, |parts| {
            Fabric::whole(network, &address, parts)
        });
        if network.bridges().any(|(_, bridge)| !bridge.is_target()) {
            design.add(name!(prefix, "address_map"), None, prefix, |_| AddressMap::new(network));
        }
        if names::has_interfaces(network) {
            design.add(prefix.into(), None, prefix, |parts| Top::new(network, parts));
        }
        let used = blocks.used_by(&design.files);
        design.files.splice(0..0, used.files);
        Verilog { edits: used.edits, ..design }
    }

    /// Adds a module, from a template that is made together with its instances.
    fn add<T: Template>(
        &mut self,
        name: String,
        variant: Option<usize>,
        prefix: &str,
        template: impl FnOnce(&mut Instances) -> T,
    ) {
        let mut instances = Instances::new(prefix);
        self.files.push(File::render(&name, &template(&mut instances)));
        self.modules.push(Module { name, variant, instances: instances.all });
    }

    /// The same source under a new top module, which holds one router with its links as ports.
    /// There is none for a router that no packet visits.
    pub fn with_one_router(mut self, network: &Network, router: RouterId) -> Option<Self> {
        let (_, variant) = network.plane().built_routers().find(|(built, _)| *built == router)?;
        self.top = names::one_router(network, router);
        self.add(self.top.clone(), None, network.name(), |parts| {
            Fabric::one_router(network, router, variant, parts)
        });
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
        self.modules.retain(|module| self.files.iter().any(|file| file.module() == module.name));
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
        self.files.retain(|file| blocks.iter().all(|block| block.module() != file.module()));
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
