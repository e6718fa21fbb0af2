//! From a network and a board to a bitstream.

use std::path::Path;

use flitwise_generator::{File, Verilog};
use flitwise_host::{files, tools::Found};
use flitwise_network::Network;
use rayon::prelude::*;
use serde::Serialize;

use crate::{
    Area, Board, Effort, Error, Expectation, Miss, Pll, SelfTest, Utilization, advice, makefile,
    nextpnr::{self, Placer, Report, hundredths},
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

/// What a build leaves, whether or not it succeeds.
#[derive(Default)]
pub struct Products {
    /// The logs so far, and then the bitstream, each with its name.
    pub files: Vec<(String, Vec<u8>)>,
    /// The placement seed that came out best.
    pub seed: u32,
}

impl Products {
    fn add(&mut self, path: &Path) -> Result<(), Error> {
        let name = path.file_name().unwrap_or_default().to_string_lossy();
        self.files.push((name.into(), files::read(path)?));
        Ok(())
    }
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
        self.board.design_mhz(self.pll.map(|pll| pll.mhz))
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
                let added = design.files.iter().filter(|file| !files.contains(file));
                files.extend(added.cloned().collect::<Vec<_>>());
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

    /// Synthesizes, places with one seed after another until the clock is met, and packs.
    pub fn build(
        &self,
        design: &Verilog,
        effort: Effort,
        products: &mut Products,
    ) -> Result<Figures, Error> {
        let (part, [yosys, nextpnr, packer]) = (&self.board.part, &self.tools);
        products.seed = 1;
        let label = format!("synthesizing {}", design.top);
        let netlist = yosys::synthesize(design, part, Setting::OnBoard, yosys, &label)?;
        products.add(&netlist.entry.path.join(yosys::LOG))?;

        let placer = Placer { tool: nextpnr, time_limit: effort.time_limit };
        let attempt = |seed: u32| {
            let label = format!(
                "placing and routing for {} MHz, seed {seed},",
                hundredths(self.clock_mhz())
            );
            let arguments = steps::routing_arguments(self.board, nextpnr, self.clock_mhz(), seed);
            let entry = steps::place(self.board, placer, &netlist, &arguments, &label)?;
            Ok((Report::read(&entry.path)?, entry))
        };
        let mut outcomes = Vec::new();
        for batch in Vec::from_iter(1..=effort.seeds.max(1)).chunks(rayon::current_num_threads()) {
            outcomes.par_extend(batch.par_iter().map(|&seed| (seed, attempt(seed))));
            let is_final = |(_, outcome): &(_, Result<(Report, _), Error>)| match outcome {
                Ok((report, _)) => !report.misses_a_clock(),
                // No seed finds room for more cells than there are.
                Err(Error::NoFit(shortage)) => shortage.needed > shortage.available,
                Err(_) => false,
            };
            if outcomes.iter().any(is_final) {
                break;
            }
        }
        let tried = match nextpnr::survivors(outcomes) {
            Ok(tried) => tried,
            Err(error) => {
                error.placement_log().map_or(Ok(()), |log| products.add(log))?;
                return Err(self.advised(error));
            }
        };
        let reached = |report: &Report| report.worst_clock().map(|(_, clock)| clock);
        let margin = |report| {
            reached(report).map_or(1.0, |clock| (clock.achieved / clock.constraint).min(1.0))
        };
        let best = tried.iter().min_by(|(_, (a, _)), (_, (b, _))| margin(b).total_cmp(&margin(a)));
        let (seed, (report, entry)) = best.expect("one seed has survived");
        let folder = &entry.path;
        products.seed = *seed;
        products.add(&folder.join(nextpnr::LOG))?;
        if let Some(clock) = reached(report).filter(|_| report.misses_a_clock()) {
            return Err(Error::MissedClock(Box::new(Miss {
                clock_mhz: hundredths(clock.constraint),
                fmax_mhz: hundredths(clock.achieved),
                critical_path: report.critical_path(),
                log: folder.join(nextpnr::LOG),
                help: advice::for_clock(clock.achieved, self.network, self.board, effort.seeds),
            })));
        }
        let packed = steps::pack(self.board, packer, folder, &self.bitstream_name())?;
        products.add(&packed.path.join(self.bitstream_name()))?;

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
