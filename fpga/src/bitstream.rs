//! From a network and a board to a bitstream.

use std::path::PathBuf;

use flitwise_generator::{File, Verilog};
use flitwise_host::tools::Found;
use flitwise_network::Network;
use rayon::prelude::*;
use serde::Serialize;

use crate::{
    Area, Board, Error, Expectation, Miss, Pll, SelfTest, Utilization, advice, makefile,
    nextpnr::{self, Report, hundredths},
    ports::{self, Port},
    steps,
    wrapper::Wrapper,
    yosys::{self, Setting},
};

/// What goes onto the board with the network.
pub enum Logic {
    /// The self-test, with its seed.
    SelfTest(u64),
    /// A user's top module, and the files that it needs besides the network's.
    Own(Verilog),
}

/// The figures of a finished bitstream.
#[derive(Clone, Debug, Serialize)]
pub struct Figures {
    /// Of all that is on the part.
    #[serde(flatten)]
    pub area: Area,
    /// The part's LUTs, flip-flops and block RAM, by nextpnr's names for them.
    pub utilization: Utilization,
    /// The clock that the design runs at.
    pub clock_mhz: f64,
    /// The fastest that it could; none if it has no path from one register to another.
    pub fmax_mhz: Option<f64>,
    /// The first placement seed that met the clock.
    pub placement_seed: u32,
    /// What Yosys warned of in a design with a user's logic.
    pub warnings: Vec<String>,
}

/// A build that has its tools, and a board that they accept.
pub struct Job<'a> {
    network: &'a Network,
    board: &'a Board,
    pll: Option<Pll>,
    logic: Logic,
    ports: Vec<Port>,
    /// Yosys, nextpnr and the packer.
    pub tools: [Found; 3],
    /// The report of the board with no design on it.
    empty: Report,
}

/// The sources of a bitstream.
pub struct Sources {
    /// Under the board's wrapper.
    pub design: Verilog,
    /// What the self-test must arrive at, if it is the logic.
    pub expected: Option<Expectation>,
}

/// What a build leaves in the cache, whether or not it succeeds.
#[derive(Default)]
pub struct Products {
    /// The logs so far, and then the bitstream.
    pub files: Vec<PathBuf>,
    /// The placement seed that came out best.
    pub seed: u32,
}

impl<'a> Job<'a> {
    /// Finds the tools, reads a user's ports, and tries the part and the pins with no design, so
    /// that a mistake shows in seconds. Without `mhz`, the clock is the board's own.
    pub fn new(
        network: &'a Network,
        board: &'a Board,
        mhz: Option<f64>,
        logic: Logic,
    ) -> Result<Self, Error> {
        let pll = mhz
            .filter(|&mhz| mhz != board.clock_mhz)
            .map(|mhz| Pll::new(board, mhz))
            .transpose()?;
        let (part, flow) = (&board.part, board.part.flow());
        let tools = [part.family.yosys.find()?, flow.placer.find()?, flow.packer.find()?];
        let ports = match &logic {
            Logic::SelfTest(_) if board.leds == 0 && !board.has_uart => {
                return Err(Error::NoDisplay(board.name.clone()));
            }
            Logic::SelfTest(_) => SelfTest::ports(),
            Logic::Own(design) => ports::read(design, &tools[0])?,
        };
        let wrapper = Wrapper { prefix: network.name(), board, pll, top: None, ports: &ports };
        let empty = steps::try_board(&wrapper, network, &tools)?;
        Ok(Job { network, board, pll, logic, ports, tools, empty })
    }

    fn clock_mhz(&self) -> f64 {
        self.board.design_mhz(self.pll)
    }

    /// The name of the bitstream's file.
    pub fn bitstream_name(&self) -> String {
        format!("{}.{}", self.network.name(), self.board.part.flow().bitstream_ending)
    }

    /// The names of all that [`Job::recipe`] and [`Job::build`] can give.
    pub fn later_names(&self) -> Vec<String> {
        let fixed =
            [makefile::NAME, yosys::SCRIPT, &self.board.pins.name, yosys::LOG, nextpnr::LOG];
        fixed.map(String::from).into_iter().chain([self.bitstream_name()]).collect()
    }

    /// Puts the logic and the board's wrapper round `files`, which are the network's.
    pub fn sources(&self, mut files: Vec<File>) -> Result<Sources, Error> {
        let (network, board) = (self.network, self.board);
        let (top, expected) = match &self.logic {
            Logic::SelfTest(seed) => {
                if let Some(shortage) = advice::certain_shortage(network, &board.part, &self.empty)
                {
                    return Err(self.advised(Error::NoFit(shortage.into())));
                }
                let test = SelfTest::new(network, *seed, self.clock_mhz());
                files.extend(test.files);
                (SelfTest::module(network), Some(test.expected))
            }
            Logic::Own(design) => {
                let own = design.files.iter().filter(|file| !files.contains(file));
                files.extend(own.cloned().collect::<Vec<_>>());
                (design.top.clone(), None)
            }
        };
        let (prefix, pll, ports) = (network.name(), self.pll, &self.ports);
        let design = Wrapper { prefix, board, pll, top: Some(&top), ports }.around(network, files);
        Ok(Sources { design, expected })
    }

    /// The files with which `make` repeats a build.
    pub fn recipe(&self, design: &Verilog, seed: u32) -> Vec<File> {
        let script = yosys::script(design, &self.board.part, Setting::OnBoard);
        let routing = steps::routing_arguments(self.board, &self.tools[1], self.clock_mhz(), seed);
        let makefile =
            makefile::new(self.board, &self.tools, design, &routing, &self.bitstream_name());
        vec![self.board.pins.clone(), File { name: yosys::SCRIPT.into(), text: script }, makefile]
    }

    /// Synthesizes, places with seeds 1 to `seeds` until the clock is met, and packs.
    pub fn build(
        &self,
        design: &Verilog,
        seeds: u32,
        products: &mut Products,
    ) -> Result<Figures, Error> {
        let (part, [yosys, nextpnr, packer]) = (&self.board.part, &self.tools);
        products.seed = 1;
        let label = format!("synthesizing {}", design.top);
        let netlist = yosys::synthesize(design, part, Setting::OnBoard, yosys, &label)?;
        products.files.push(netlist.folder.join(yosys::LOG));

        let attempt = |&seed: &u32| {
            let label = format!(
                "placing and routing for {} MHz, seed {seed},",
                hundredths(self.clock_mhz())
            );
            let arguments = steps::routing_arguments(self.board, nextpnr, self.clock_mhz(), seed);
            let folder = steps::place(self.board, nextpnr, &netlist, &arguments, &label)?;
            Ok((seed, Report::read(&folder)?, folder))
        };
        let mut tried = Vec::new();
        for batch in Vec::from_iter(1..=seeds.max(1)).chunks(rayon::current_num_threads()) {
            let placed: Result<Vec<_>, Error> = batch.par_iter().map(attempt).collect();
            if let Err(Error::NoFit(shortage)) = &placed {
                products.files.extend(shortage.log.clone());
            }
            tried.extend(placed.map_err(|error| self.advised(error))?);
            if tried.iter().any(|(_, report, _)| !report.misses_a_clock()) {
                break;
            }
        }
        let reached = |report: &Report| report.worst_clock().map(|(_, clock)| clock);
        let margin = |report| {
            reached(report).map_or(1.0, |clock| (clock.achieved / clock.constraint).min(1.0))
        };
        let best = tried.iter().min_by(|a, b| margin(&b.1).total_cmp(&margin(&a.1)));
        let (seed, report, folder) = best.expect("one seed is always tried");
        products.seed = *seed;
        products.files.push(folder.join(nextpnr::LOG));
        if let Some(clock) = reached(report).filter(|_| report.misses_a_clock()) {
            return Err(Error::MissedClock(Box::new(Miss {
                clock_mhz: hundredths(clock.constraint),
                fmax_mhz: hundredths(clock.achieved),
                critical_path: report.critical_path(),
                log: folder.join(nextpnr::LOG),
                help: advice::for_clock(clock.achieved, self.network, self.board, seeds),
            })));
        }
        products.files.push(steps::pack(self.board, packer, folder, &self.bitstream_name())?);

        let resources = part.flow().resources;
        Ok(Figures {
            area: report.packed(netlist.area),
            utilization: resources.map(|resource| (resource.into(), report.of(resource))).into(),
            clock_mhz: hundredths(self.clock_mhz()),
            fmax_mhz: reached(report).map(|clock| hundredths(clock.achieved)),
            placement_seed: *seed,
            warnings: if matches!(self.logic, Logic::Own(_)) {
                netlist.warnings()?
            } else {
                Vec::new()
            },
        })
    }

    fn advised(&self, mut error: Error) -> Error {
        if let Error::NoFit(shortage) = &mut error {
            shortage.help =
                advice::for_shortage(shortage, self.network, &self.board.part, &self.empty);
        }
        error
    }
}
