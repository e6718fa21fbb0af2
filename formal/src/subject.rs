//! What one proof is about: a block, a router or the mesh, with its properties in place.

use std::collections::BTreeSet;

use askama::Template;
use flitwise_generator::{File, Verilog, names};
use flitwise_network::{BufferMemory, Network};

use crate::{Error, Limits, router::Router, sources};

/// The blocks that routers and allocators are made of. Smaller ones are proved inside them.
const BLOCKS: [&str; 12] = [
    "input_buffer",
    "front_buffer",
    "ingress",
    "register_ingress",
    "arbiter",
    "pool_arbiter",
    "vc_turn",
    "priority_turn",
    "crossbar_column",
    "mux_column",
    "link_driver",
    "egress",
];

#[derive(Template)]
#[template(path = "block.v")]
struct Block<'a> {
    module: &'a str,
    has_reset: bool,
    sizes: BTreeSet<String>,
}

/// A block, a router or the mesh, with its properties.
pub struct Subject {
    /// What reports call it.
    pub name: String,
    pub(crate) design: Verilog,
    /// The files that are read before the design, and those that are only included.
    pub(crate) modules: Vec<File>,
    pub(crate) includes: Vec<File>,
    /// Whether it has lemmas. Without them it is proved to the depth of its cover.
    pub(crate) is_inductive: bool,
    pub(crate) bound: Option<u64>,
}

impl Subject {
    /// One for each shape of router, and one for each block, in all the sizes that they use.
    pub fn parts(design: &Verilog, network: &Network, limits: &Limits) -> Result<Vec<Self>, Error> {
        let prefix = network.name();
        let mut subjects = Vec::new();
        for block in BLOCKS {
            let module = format!("{prefix}_{block}");
            let sizes = sizes(design, network, &module);
            if sizes.is_empty() {
                continue;
            }
            let mut subject = Subject::new(design, network, limits, "formal_block", Some(block));
            let mut top = Block { module: &module, has_reset: !block.ends_with("_column"), sizes };
            if block == "front_buffer" {
                top.module = "formal_queued_buffer";
                subject.modules.push(sources::top("queued_buffer.v"));
            }
            subject.modules.push(sources::file("block.v", top.to_string()));
            subjects.push(subject.named(format!("block {block}"), &module));
        }
        for (number, shape) in network.shapes().iter().enumerate() {
            let module = names::router_module(network, number);
            let mut subject = Subject::new(design, network, limits, &module, None);
            let router = Router::new(network, shape, limits).to_string();
            subject.includes.push(sources::file("router.vh", router));
            let file = subject.design.files.iter_mut().find(|file| file.module() == module);
            file.and_then(|file| include(file, "router.vh", true))
                .ok_or_else(|| Error::NoModule(module.clone()))?;
            subject.bound = (!network.has_priority()).then(|| limits.bound(network, shape));
            subjects
                .push(subject.named(format!("router {} ({module})", shape.routers[0]), &module));
        }
        Ok(subjects)
    }

    /// A network that is a 2x2 mesh with an endpoint on each router.
    pub fn mesh(design: &Verilog, network: &Network, limits: &Limits) -> Self {
        let mut subject = Subject::new(design, network, limits, "formal_mesh", None);
        subject.modules.push(sources::top("mesh.v"));
        subject.design.files = design.files.clone();
        Subject { name: "2x2 mesh".into(), is_inductive: false, ..subject }
    }

    /// The design with the properties of each block inside it. `alone` has no neighbours.
    fn new(
        design: &Verilog,
        network: &Network,
        limits: &Limits,
        top: &str,
        alone: Option<&str>,
    ) -> Self {
        let mut design = Verilog { top: top.into(), ..design.clone() };
        for file in &mut design.files {
            let block = file.module().strip_prefix(&format!("{}_", network.name()));
            if let Some(properties) = block.and_then(sources::of_block) {
                include(file, properties, block == alone);
            }
        }
        let [mut modules, includes] = sources::common();
        modules.insert(0, sources::file("sizes.vh", defines(network, limits)));
        Subject { name: String::new(), design, modules, includes, is_inductive: true, bound: None }
    }

    /// Names it, and leaves out the files that `module` has no use for, so that an edit of one of
    /// those keeps its proof in the cache.
    fn named(self, name: String, module: &str) -> Self {
        let is_queue =
            |file: &&File| module.ends_with("front_buffer") && file.module().ends_with("_queue");
        let queues: Vec<_> = self.design.files.iter().filter(is_queue).map(File::module).collect();
        let files = self.design.used_by([module].into_iter().chain(queues));
        Subject { name, design: Verilog { files, ..self.design }, ..self }
    }
}

/// Puts properties at the end of a file's module, where they see its signals.
fn include(file: &mut File, properties: &str, is_alone: bool) -> Option<()> {
    let start = file.text.find(&format!("module {}", file.module())).unwrap_or(0);
    let end = start + file.text[start..].find("endmodule")?;
    let lines = format!("localparam ALONE = {};\n`include \"{properties}\"\n", u8::from(is_alone));
    file.text.insert_str(end, &lines);
    Some(())
}

/// The parameter lists with which routers and allocators instantiate a block.
fn sizes(design: &Verilog, network: &Network, module: &str) -> BTreeSet<String> {
    let (routers, start) = (format!("{}_router_", network.name()), format!("{module} #("));
    let parents = design.files.iter().filter(|file| file.name.starts_with(&routers));
    let list = |rest: &str| {
        let mut depth = 1;
        let is_inside = |c: &char| {
            depth += i32::from(*c == '(') - i32::from(*c == ')');
            depth > 0
        };
        rest.chars().take_while(is_inside).collect::<String>().trim().to_owned()
    };
    parents.flat_map(|file| file.text.split(&start).skip(1)).map(list).collect()
}

fn defines(network: &Network, limits: &Limits) -> String {
    let prefix = network.name();
    let longest = network.shapes().iter().map(|shape| limits.bound(network, shape)).max();
    let queue = match network.form().buffer_memory {
        BufferMemory::BlockRam => "block_ram_queue",
        _ => "register_queue",
    };
    let defines = [
        ("NETWORK", prefix.into()),
        ("FRONT_BUFFER", format!("{prefix}_front_buffer")),
        ("QUEUE", format!("{prefix}_{queue}")),
        ("DATA_WIDTH", network.payload_width().to_string()),
        ("VCS", network.vcs().to_string()),
        ("DEPTH", network.buffer_depth().to_string()),
        ("PACKET_FLITS", limits.packet_flits.to_string()),
        ("GAP", limits.gap.to_string()),
        ("CREDIT_DELAY", limits.credit_delay.to_string()),
        ("TIME_BITS", ((longest.unwrap_or(0) + limits.packet_flits).ilog2() + 2).to_string()),
    ];
    let all =
        defines.into_iter().chain(network.has_priority().then(|| ("PRIORITY", String::new())));
    all.map(|(name, value)| format!("`define {name} {value}\n")).collect()
}
