//! From a network and a board to a bitstream.

use std::{
    fs,
    path::{Path, PathBuf},
};

use askama::Template;
use flitwise_generator::{File, Verilog};
use flitwise_host::{IoContext, Progress, cache, files, install::quoted, tools::Found};
use flitwise_network::Network;
use rayon::prelude::*;
use serde::Serialize;

use crate::{
    Area, Board, Error, Expectation, Miss, Pll, SelfTest, Utilization, advice,
    nextpnr::{self, Report, hundredths},
    ports::{self, Port},
    wrapper::Wrapper,
    yosys::{self, Netlist},
};

const MAKEFILE: &str = "Makefile";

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

#[derive(Template)]
#[template(path = "bitstream.mk")]
struct Makefile<'a> {
    part: &'a str,
    yosys: String,
    nextpnr: String,
    packer: String,
    sources: String,
    pins: &'a str,
    placer_arguments: String,
    routed: &'a str,
    packer_arguments: String,
    bitstream: String,
    loader: String,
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
            Logic::SelfTest(_) => SelfTest::ports(),
            Logic::Own(design) => ports::read(design, &tools[0])?,
        };
        let wrapper = Wrapper { prefix: network.name(), board, pll, top: None, ports: &ports };
        let design = wrapper.around(network, Vec::new());
        let netlist = yosys::synthesize(
            &design,
            part.family,
            &part.synthesis,
            &tools[0],
            "trying the board",
        )?;
        let folder = place(board, &tools[1], &netlist, &["--no-route".into()], "trying the pins")?;
        let empty = Report::read(&tools[1], &folder)?;
        Ok(Job { network, board, pll, logic, ports, tools, empty })
    }

    fn clock_mhz(&self) -> f64 {
        self.pll.map_or(self.board.clock_mhz, |pll| pll.mhz)
    }

    /// The name of the bitstream's file.
    pub fn bitstream_name(&self) -> String {
        format!("{}.{}", self.network.name(), self.board.part.flow().bitstream_ending)
    }

    /// The names of all that [`Job::recipe`] and [`Job::build`] can give.
    pub fn later_names(&self) -> Vec<String> {
        let fixed = [MAKEFILE, yosys::SCRIPT, &self.board.pins.name, yosys::LOG, nextpnr::LOG];
        fixed.map(String::from).into_iter().chain([self.bitstream_name()]).collect()
    }

    /// The command that loads a bitstream, without the file's name.
    pub fn loader(&self) -> String {
        let board = self.board.loader.as_ref().map(|name| format!(" -b {name}"));
        format!("openFPGALoader{}", board.unwrap_or_default())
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

    fn routing_arguments(&self, seed: u32) -> Vec<String> {
        let (mhz, seed) = (self.clock_mhz().to_string(), seed.to_string());
        let own =
            ["--freq", &mhz, "--seed", &seed].into_iter().chain(self.board.part.flow().routed);
        own.map(String::from).collect()
    }

    fn packer_arguments(&self) -> Vec<String> {
        self.board.part.packer_arguments.join(&self.bitstream_name())
    }

    /// The files with which `make` repeats a build.
    pub fn recipe(&self, design: &Verilog, seed: u32) -> Vec<File> {
        let (part, pins) = (&self.board.part, &self.board.pins);
        let command = |tool: &Found| quoted(&tool.path).replace('$', "$$").replace('#', "\\#");
        let [yosys, nextpnr, packer] = self.tools.each_ref().map(command);
        let names = Vec::from_iter(design.files.iter().map(|file| file.name.as_str()));
        let makefile = Makefile {
            part: &part.name,
            yosys,
            nextpnr,
            packer,
            sources: Vec::from_iter(names.chunks(4).map(|line| line.join(" "))).join(" \\\n  "),
            pins: &pins.name,
            placer_arguments: placer_arguments(self.board, &self.routing_arguments(seed)).join(" "),
            routed: part.flow().routed[1],
            packer_arguments: self.packer_arguments().join(" "),
            bitstream: self.bitstream_name(),
            loader: self.loader(),
        };
        let script =
            File { name: yosys::SCRIPT.into(), text: yosys::script(design, &part.synthesis) };
        vec![pins.clone(), script, File::from_template(MAKEFILE.into(), &makefile)]
    }

    /// Synthesizes, places with seeds 1 to `seeds` until the clock is met, and packs.
    pub fn build(
        &self,
        design: &Verilog,
        seeds: u32,
        products: &mut Products,
    ) -> Result<Figures, Error> {
        let (part, [yosys, nextpnr, _]) = (&self.board.part, &self.tools);
        products.seed = 1;
        let label = format!("synthesizing {}", design.top);
        let netlist = yosys::synthesize(design, part.family, &part.synthesis, yosys, &label)?;
        products.files.push(netlist.folder.join(yosys::LOG));

        let attempt = |&seed: &u32| {
            let label = format!(
                "placing and routing for {} MHz, seed {seed},",
                hundredths(self.clock_mhz())
            );
            let folder =
                place(self.board, nextpnr, &netlist, &self.routing_arguments(seed), &label)?;
            Ok((seed, Report::read(nextpnr, &folder)?, folder))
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
        products.files.push(self.pack(folder)?);

        let resources = part.flow().resources;
        Ok(Figures {
            area: report.packed(netlist.area),
            utilization: resources.map(|resource| (resource.into(), report.of(resource))).into(),
            clock_mhz: hundredths(self.clock_mhz()),
            fmax_mhz: reached(report).map(|clock| hundredths(clock.achieved)),
            placement_seed: *seed,
        })
    }

    fn pack(&self, placed: &Path) -> Result<PathBuf, Error> {
        let (packer, arguments) = (&self.tools[2], self.packer_arguments());
        let ingredients = [&packer.identity(), &*placed.to_string_lossy(), &arguments.join(" ")];
        let entry = cache::entry("pack", &ingredients, |folder| {
            let _progress = Progress::step(format!("packing with {}", packer.name));
            copy(self.board.part.flow().routed[1], placed, folder)?;
            packer.run(folder, "pack.log", &arguments)?;
            if folder.join(self.bitstream_name()).metadata().is_ok_and(|file| file.len() > 0) {
                return Ok(());
            }
            let cause = format!("no bitstream; the log is `{}`", folder.join("pack.log").display());
            Err(Error::Unreadable { tool: packer.name, cause })
        })?;
        Ok(entry.path.join(self.bitstream_name()))
    }

    fn advised(&self, mut error: Error) -> Error {
        if let Error::NoFit(shortage) = &mut error {
            shortage.help =
                advice::for_shortage(shortage, self.network, &self.board.part, &self.empty);
        }
        error
    }
}

fn copy(name: &str, from: &Path, to: &Path) -> Result<(), Error> {
    Ok(fs::copy(from.join(name), to.join(name)).map(drop).doing("copy", &from.join(name))?)
}

fn placer_arguments(board: &Board, more: &[String]) -> Vec<String> {
    let files = ["--json", yosys::NETLIST].into_iter().chain(board.part.flow().pin_arguments);
    [&board.part.placer_arguments, &Vec::from_iter(files.map(String::from)), more].concat()
}

/// Runs nextpnr with the board's pins, and gives the folder of its results.
fn place(
    board: &Board,
    tool: &Found,
    netlist: &Netlist,
    more: &[String],
    label: &str,
) -> Result<PathBuf, Error> {
    let arguments = placer_arguments(board, more);
    let source = netlist.folder.to_string_lossy();
    let ingredients = [&tool.identity(), &*source, &arguments.join(" "), &board.pins.text];
    let entry = cache::entry("nextpnr", &ingredients, |folder| {
        let _progress = Progress::step(format!("{label} with {}", tool.name));
        copy(yosys::NETLIST, &netlist.folder, folder)?;
        files::write(&folder.join(&board.pins.name), &board.pins.text)?;
        nextpnr::run(tool, &board.part, folder, &arguments)
    });
    Ok(entry.map_err(|error| blame_pins(error, board))?.path)
}

/// Points at the board where nextpnr's complaint is about pins or the package.
fn blame_pins(error: Error, board: &Board) -> Error {
    let is_about_pins = |excerpt: &str| {
        let words = [
            "pin",
            "constrain",
            "package",
            "device",
            "pcf",
            "lpf",
            "cst",
            "$sb_io",
            "$tr_io",
            "buf",
        ];
        excerpt.contains("ERROR") && words.iter().any(|word| excerpt.to_lowercase().contains(word))
    };
    match error {
        Error::Host(flitwise_host::Error::ToolFailed { excerpt, log, .. })
            if is_about_pins(&excerpt) =>
        {
            Error::Pins {
                pins: board.pins_origin.clone(),
                part: board.part.name.clone(),
                excerpt,
                log,
            }
        }
        other => other,
    }
}
