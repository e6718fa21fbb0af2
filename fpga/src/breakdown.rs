//! The area of each kind of block, from a second synthesis that keeps the blocks apart.

use flitwise_generator::{File, Verilog, is_source};
use flitwise_host::{files, tools::Found};
use serde::Serialize;

use crate::{
    Area, Error, Family, Part,
    yosys::{self, STATISTICS, Statistics},
};

/// Each kind of block, and how the names of its modules end. The route units are not among them:
/// they stay in the top module, where their routers' positions are constants.
const KINDS: &[(&str, &[&str])] = &[
    (
        "input buffers",
        &[
            "_input_buffer",
            "_front_buffer",
            "_register_queue",
            "_block_ram_queue",
            "_route_sets",
            "_store_and_forward",
        ],
    ),
    ("allocators", &["_allocator"]),
    (
        "crossbars",
        &[
            "_crossbar_column",
            "_mux_column",
            "_late_column",
            "_quad_column",
            "_input_register",
            "_ring_stop",
        ],
    ),
    ("credit counters", &["_link_driver", "_room_counter"]),
    (
        "endpoint stages",
        &[
            "_ingress",
            "_egress",
            "_packetiser",
            "_circuit_setup",
            "_retransmission_buffer",
            "_ring_exit",
        ],
    ),
    ("forks", &["_multicast_fork", "_tree_routes"]),
    ("central units", &["_recovery_token", "_drain"]),
    ("link stages", &["_link_stages", "_ring_stages"]),
    ("link counters", &["_link_counter"]),
    (
        "clock crossings",
        &["_async_fifo", "_reset_crossing", "_own_reset", "_guard", "_stream_register"],
    ),
    ("bus bridges", &["_bridge", "_initiator", "_target", "_address_map"]),
];
/// Every network has the kinds before this one. The others are listed where there are any.
const FIRST_OPTION: usize = 5;
const REST: &str = "route units";
const REMAINDER: &str = "across blocks";

/// What one kind of block takes in all.
#[derive(Clone, Debug, Default, Serialize)]
pub struct BlockArea {
    /// The kind.
    pub block: &'static str,
    /// Its LUTs. The last row's figures are what synthesis of the whole saves, or adds.
    pub luts: i64,
    /// Its flip-flops.
    pub flip_flops: i64,
    /// Its block RAMs.
    pub block_rams: i64,
}

impl BlockArea {
    fn named(block: &'static str) -> Self {
        BlockArea { block, ..BlockArea::default() }
    }

    fn add(&mut self, area: Area, times: u64) {
        self.luts += (area.luts * times) as i64;
        self.flip_flops += (area.flip_flops * times) as i64;
        self.block_rams += (area.block_rams * times) as i64;
    }
}

pub(crate) fn by_block(
    design: &Verilog,
    prefix: &str,
    part: &Part,
    tool: &Found,
) -> Result<Vec<BlockArea>, Error> {
    let kept = design.files.iter().filter(|file| is_source(&file.name)).map(File::module);
    let kept =
        kept.filter(|module| kind(module, prefix).is_some()).map(|module| format!(" *{module}*"));
    let script = format!(
        "{}hierarchy -top {top}\nsetattr -mod -set keep_hierarchy 1 {top}{}\n{} -top {top}\n\
         tee -q -o {STATISTICS} stat -json\n",
        design.yosys_reads(""),
        kept.collect::<String>(),
        part.synthesis,
        top = design.top,
    );
    let entry = yosys::run(tool, &design.files, &script, "measuring each block")?;
    let statistics: Statistics = files::read_json(&entry.path.join(STATISTICS))?;
    let mut rows =
        Vec::from_iter(KINDS.iter().map(|kind| kind.0).chain([REST]).map(BlockArea::named));
    let walk = Walk { statistics: &statistics, prefix, family: part.family };
    walk.count(&design.top, None, 1, &mut rows);
    rows.extract_if(FIRST_OPTION..KINDS.len(), |row| row.luts + row.flip_flops == 0).for_each(drop);
    Ok(rows)
}

/// The row of a module. One with parameters is `$paramod...\name`, or `$paramod\name\...`.
fn kind(module: &str, prefix: &str) -> Option<usize> {
    let name = module.split('\\').take(2).last()?.strip_prefix(prefix)?;
    KINDS.iter().position(|(_, endings)| endings.iter().any(|ending| name.ends_with(ending)))
}

struct Walk<'a> {
    statistics: &'a Statistics,
    prefix: &'a str,
    family: &'a Family,
}

impl Walk<'_> {
    /// Adds the instances of a module, and all inside them, to the row of their outermost block.
    fn count(&self, module: &str, row: Option<usize>, instances: u64, rows: &mut [BlockArea]) {
        let modules = &self.statistics.modules;
        let Some(cells) = modules.get(module).or(modules.get(&format!("\\{module}"))) else {
            return;
        };
        let row = row.or(kind(module, self.prefix));
        rows[row.unwrap_or(KINDS.len())].add(cells.area(self.family), instances);
        for (inner, count) in &cells.num_cells_by_type {
            self.count(inner, row, instances * count, rows);
        }
    }
}

/// Adds the row that makes the others add up to `whole`.
pub(crate) fn with_remainder(mut rows: Vec<BlockArea>, whole: Area) -> Vec<BlockArea> {
    let mut remainder = BlockArea::named(REMAINDER);
    remainder.add(whole, 1);
    for row in &rows {
        remainder.luts -= row.luts;
        remainder.flip_flops -= row.flip_flops;
        remainder.block_rams -= row.block_rams;
    }
    rows.push(remainder);
    rows
}
