//! Whether a network can fit a part at all, and which settings would help one that fails.

use flitwise_network::{BufferMemory, Network};

use crate::{Board, Part, Pll, Shortage, nextpnr::Report};

fn link_widths(network: &Network) -> impl Iterator<Item = u64> {
    let channels = &network.topology().channels;
    let widths = Vec::from_iter(
        flitwise_network::Direction::all(network.topology().directions())
            .map(|way| network.link_width(way)),
    );
    network.built_channels().map(move |id| widths[channels[id.index()].output.index()].into())
}

fn words_a_link(network: &Network) -> u64 {
    u64::from(network.buffer_depth()) * u64::from(network.vcs())
}

/// Whether a traffic class has more VCs than its routes need.
fn has_spare_vcs(network: &Network) -> bool {
    network.policy().vcs_per_class() > network.routing().vcs_needed()
}

/// About how many block RAMs the buffers take, if they are in block RAM.
fn block_rams(network: &Network, part: &Part) -> u64 {
    let (widest, bits) = part.flow().block_ram_size;
    let width =
        (u64::from(bits) / words_a_link(network).next_power_of_two()).clamp(1, widest.into());
    link_widths(network).map(|link| (link + 1).div_ceil(width)).sum()
}

/// What the payload alone of a network and its self-test lacks on a part, which spares a long
/// synthesis that cannot end well. `empty` is the report of the part with nothing on it.
pub(crate) fn certain_shortage(network: &Network, part: &Part, empty: &Report) -> Option<Shortage> {
    let (width, endpoints) = (u64::from(network.data_width()), network.endpoints() as u64);
    let links = network.built_channels().count() as u64;
    let stored = links * words_a_link(network) * width;
    let memory = network.form().buffer_memory;
    let stored_in = |kind| if memory == kind { stored } else { 0 };
    // A register on each link; and at each endpoint two in the router, a source and a checker.
    let registers = links * (width + 4) + endpoints * (4 * width + 24);
    let needs = [
        stored_in(BufferMemory::LutRam) / 16,
        registers + stored_in(BufferMemory::Registers),
        stored_in(BufferMemory::BlockRam).div_ceil(part.flow().block_ram_size.1.into()),
    ];
    part.flow().resources.into_iter().zip(needs).find_map(|(resource, needed)| {
        let available = empty.of(resource).available;
        (needed > available).then(|| Shortage {
            part: part.name.clone(),
            resource: resource.into(),
            needed,
            available,
            log: None,
            help: String::new(),
        })
    })
}

/// Which settings would make room.
pub(crate) fn for_shortage(
    shortage: &Shortage,
    network: &Network,
    part: &Part,
    empty: &Report,
) -> String {
    let block_ram = part.flow().resources[2];
    let memory = network.form().buffer_memory;
    let set_memory =
        |word: &str| format!("keep the buffers elsewhere with `--set router.buffer_memory={word}`");
    let mut ways = Vec::new();
    if shortage.resource == block_ram && memory == BufferMemory::BlockRam {
        ways.push(set_memory(if network.form().has_lut_ram { "lut-ram" } else { "registers" }));
    } else if memory != BufferMemory::BlockRam
        && (memory == BufferMemory::Registers || words_a_link(network) > 16)
        && (1..=empty.of(block_ram).available).contains(&block_rams(network, part))
    {
        ways.push(set_memory("block-ram"));
    }
    if shortage.resource.starts_with("RAM16") || shortage.resource.ends_with("RAMW") {
        ways.push(set_memory("registers"));
    }
    let mut lower = |key: &str, value: u32, least: u32| {
        ways.extend((value > least).then(|| format!("lower router.{key} from {value}")));
    };
    lower("data_width", network.data_width(), 1);
    let mechanisms = network.mechanisms();
    let whole_packet = mechanisms.packet_limit.filter(|_| mechanisms.needs_room());
    lower("buffer_depth", network.buffer_depth(), whole_packet.unwrap_or(0).max(4));
    if has_spare_vcs(network) {
        lower("virtual_channels", network.virtual_channels().into(), 1);
    }
    let routers = network.topology().routers();
    ways.extend((routers > 1).then(|| format!("use fewer than {routers} routers in [topology]")));
    ways.join(", or ")
}

/// Which settings would close the gap to a clock.
pub(crate) fn for_clock(fmax_mhz: f64, network: &Network, board: &Board, seeds: u32) -> String {
    let mut ways = Vec::new();
    // A new clock is a new placement, so leave it some room.
    let slower = Pll::at_most(&Pll::all(board), fmax_mhz * 0.95).map(|pll| pll.mhz);
    let slower = slower.or((board.clock_mhz < fmax_mhz).then_some(board.clock_mhz));
    ways.extend(
        slower.map(|mhz| format!("lower the clock with `--mhz {}`", (mhz * 100.0).ceil() / 100.0)),
    );
    ways.extend(
        (seeds < 100)
            .then(|| format!("try more placements with `--seeds {}`", (4 * seeds).min(100))),
    );
    if has_spare_vcs(network) {
        ways.push("lower router.virtual_channels".into());
    }
    if network.form().buffer_memory == BufferMemory::BlockRam && network.form().has_lut_ram {
        ways.push("leave the slower block RAM with `--set router.buffer_memory=lut-ram`".into());
    }
    ways.join(", or ")
}
