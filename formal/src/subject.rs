//! What one proof is about: a block, a router or the mesh, with its properties in place.

use flitwise_generator::{File, Verilog, names};
use flitwise_network::Network;

use crate::{Error, Limits, bounds::grace, router::Router, sizes, sources};

/// The blocks that routers and allocators are made of. Smaller ones are proved inside them.
const BLOCKS: [&str; 16] = [
    "input_buffer",
    "front_buffer",
    "ingress",
    "register_ingress",
    "late_ingress",
    "arbiter",
    "pool_arbiter",
    "fair_pool_arbiter",
    "vc_turn",
    "priority_turn",
    "crossbar_column",
    "mux_column",
    "late_column",
    "quad_column",
    "link_driver",
    "egress",
];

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
    /// One for each variant of router, and one for each block, in all the sizes that they use.
    pub fn parts(design: &Verilog, network: &Network, limits: &Limits) -> Result<Vec<Self>, Error> {
        let (prefix, plane, modules) =
            (network.name(), network.plane(), Verilog::generate(network).modules);
        let mut subjects = Vec::new();
        for block in BLOCKS {
            let module = format!("{prefix}_{block}");
            let Some(top) = sizes::top(&modules, &module) else { continue };
            let mut subject = Subject::new(design, network, limits, "formal_block", Some(block));
            subject.modules.push(sources::file("block.v", top.text));
            subjects.push(subject.named(format!("block {block}"), top.blocks));
        }
        for (variant, module) in plane.variants.iter().zip(names::router_modules(prefix, plane)) {
            let mut subject = Subject::new(design, network, limits, &module, None);
            let router = Router::new(network, variant, limits).to_string();
            subject.includes.push(sources::file("router.vh", router));
            let file = subject.design.files.iter_mut().find(|file| file.module() == module);
            file.and_then(|file| include(file, "router.vh", true))
                .ok_or_else(|| Error::NoModule(module.clone()))?;
            subject.bound = limits
                .waits(network, variant)
                .map(|wait| wait.bound)
                .max()
                .filter(|_| !plane.has_priority);
            subjects.push(
                subject.named(format!("router {} ({module})", variant.routers[0]), [&*module]),
            );
        }
        Ok(subjects)
    }

    /// A network that is a 2x2 mesh with an endpoint on each router.
    pub fn mesh(design: &Verilog, network: &Network, limits: &Limits) -> Self {
        let mut subject = Subject::new(design, network, limits, "formal_mesh", None);
        subject.modules.push(sources::mesh());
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

    /// Names it, and leaves out the files that some `modules` have no use for, so that an edit of one of
    /// those keeps its proof in the cache.
    fn named<'m>(self, name: String, modules: impl IntoIterator<Item = &'m str>) -> Self {
        let modules = Vec::from_iter(modules);
        let files = self.design.used_by(modules);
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

fn defines(network: &Network, limits: &Limits) -> String {
    let prefix = network.name();
    let waits = network.plane().variants.iter().flat_map(|variant| limits.waits(network, variant));
    let largest_count = waits.map(|wait| wait.largest_count).max().unwrap_or(1);
    let defines = [
        ("NETWORK", prefix.into()),
        ("DATA_WIDTH", network.plane().flit.data_width().to_string()),
        ("VCS", network.plane().vcs.to_string()),
        ("PACKET_FLITS", limits.packet_flits.to_string()),
        ("ROUND_PACKETS", limits.round_packets(network).to_string()),
        ("GRACE", grace(network).to_string()),
        ("GAP", limits.gap.to_string()),
        ("CREDIT_DELAY", limits.credit_delay.to_string()),
        ("TIME_BITS", (largest_count.ilog2() + 2).to_string()),
    ];
    let all = defines
        .into_iter()
        .chain(network.plane().has_priority.then(|| ("PRIORITY", String::new())));
    all.map(|(name, value)| format!("`define {name} {value}\n")).collect()
}
