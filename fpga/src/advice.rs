//! Whether a network can fit a part at all, and which settings would help one that fails.

use flitwise_network::{Network, router::BufferMemory};

use crate::{Board, Part, Pll, Shortage, nextpnr::Report};

/// The buffers at the end of a link, those of all VCs together.
struct LinkBuffers {
    words: u64,
    width: u64,
    memory: BufferMemory,
}

fn link_buffers(network: &Network) -> impl Iterator<Item = LinkBuffers> {
    let plane = network.plane();
    plane.built_channels().filter_map(|channel| {
        let (buffer, wires) =
            (plane.link(channel).buffer?, plane.link_type(plane.topology.channel(channel).output));
        Some(LinkBuffers {
            words: u64::from(buffer.depth) * u64::from(plane.vcs),
            width: wires.width().into(),
            memory: buffer.memory,
        })
    })
}

fn uses_block_ram(network: &Network) -> bool {
    link_buffers(network).any(|buffers| buffers.memory == BufferMemory::BlockRam)
}

/// Whether a traffic class has more VCs than its routes need.
fn has_spare_vcs(network: &Network) -> bool {
    network.plane().policy.vcs_per_class() > network.plane().routing.vcs_needed()
}

/// About how many block RAMs the buffers take, if they are in block RAM.
fn block_rams(network: &Network, part: &Part) -> u64 {
    let (widest, bits) = part.flow().block_ram_size;
    let of_link = |buffers: LinkBuffers| {
        let width = (u64::from(bits) / buffers.words.next_power_of_two()).clamp(1, widest.into());
        (buffers.width + 1).div_ceil(width)
    };
    link_buffers(network).map(of_link).sum()
}

/// What the payload alone of a network and its self-test lacks on a part, which spares a long
/// synthesis that cannot end well. `empty` is the report of the part with nothing on it.
pub(crate) fn certain_shortage(network: &Network, part: &Part, empty: &Report) -> Option<Shortage> {
    let (width, endpoints) = (u64::from(network.data_width()), network.endpoints() as u64);
    let links = network.plane().built_channels().count() as u64;
    let stored_in = |memory| {
        let words = link_buffers(network)
            .filter(|buffers| buffers.memory == memory)
            .map(|buffers| buffers.words);
        words.sum::<u64>() * width
    };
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
    let (plane, block_ram) = (network.plane(), part.flow().resources[2]);
    let would_gain =
        |buffers: LinkBuffers| buffers.memory == BufferMemory::Registers || buffers.words > 16;
    let set_memory =
        |word: &str| format!("keep the buffers elsewhere with `--set router.buffer_memory={word}`");
    let mut ways = Vec::new();
    if shortage.resource == block_ram && uses_block_ram(network) {
        ways.push(set_memory(if plane.technology.has_lut_ram { "lut-ram" } else { "registers" }));
    } else if !uses_block_ram(network)
        && link_buffers(network).any(would_gain)
        && (1..=empty.of(block_ram).available).contains(&block_rams(network, part))
    {
        ways.push(set_memory("block-ram"));
    }
    if shortage.resource.starts_with("RAM16") || shortage.resource.ends_with("RAMW") {
        ways.push(set_memory("registers"));
    }
    let mut lower = |key: &str, value: u32, least: u32| {
        if value > least {
            ways.push(format!("lower router.{key} from {value}"));
        }
    };
    lower("data_width", network.data_width(), 1);
    lower("buffer_depth", *plane.depths().end(), plane.family.packet_room().unwrap_or(0).max(4));
    if has_spare_vcs(network) {
        lower("virtual_channels", network.plane().virtual_channels().into(), 1);
    }
    let routers = network.topology().routers();
    if routers > 1 {
        ways.push(format!("use fewer than {routers} routers in [topology]"));
    }
    ways.join(", or ")
}

/// Which settings would close the gap to a clock.
pub(crate) fn for_clock(fmax_mhz: f64, network: &Network, board: &Board, seeds: u32) -> String {
    let mut ways = Vec::new();
    // A new clock is a new placement, so leave it some room.
    let slower = Pll::at_most(&Pll::all(board), fmax_mhz * 0.95).map(|pll| pll.mhz);
    let slower = slower.or((board.clock_mhz < fmax_mhz).then_some(board.clock_mhz));
    if let Some(mhz) = slower {
        ways.push(format!("lower the clock with `--mhz {}`", (mhz * 100.0).ceil() / 100.0));
    }
    if seeds < 100 {
        ways.push(format!("try more placements with `--seeds {}`", (4 * seeds).min(100)));
    }
    if has_spare_vcs(network) {
        ways.push("lower router.virtual_channels".into());
    }
    if uses_block_ram(network) && network.plane().technology.has_lut_ram {
        ways.push("leave the slower block RAM with `--set router.buffer_memory=lut-ram`".into());
    }
    ways.join(", or ")
}
