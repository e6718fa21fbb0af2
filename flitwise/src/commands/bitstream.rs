use std::{
    collections::HashSet,
    path::{self, PathBuf},
};

use clap::value_parser;
use flitwise_fpga::{self as fpga, Board, Job, Logic, Products, Sources};
use flitwise_generator::{Companions, File, MANIFEST, Verilog};
use flitwise_host::{IoContext, install::quoted};
use flitwise_network::{Network, config::spelling_fault};
use flitwise_report::{self as report, SelfTestFigures};

use crate::{
    Error,
    inputs::{BlockUse, ConfigArgs, PlacingArgs, VerilogArgs, noted, read_sources},
    output::{OutputFolder, entry},
};

/// Build a bitstream for a board, in which the network tests itself or serves your own logic
#[derive(Clone, Debug, clap::Args)]
pub struct Bitstream {
    /// The network.
    #[command(flatten)]
    pub config: ConfigArgs,
    /// ulx3s-85f, icebreaker, ice40-hx8k, tang-nano-20k, or the TOML file of your own
    #[arg(long, value_name = "BOARD")]
    pub board: PathBuf,
    /// The folder to fill
    #[arg(short, long, value_name = "DIR")]
    pub output: PathBuf,
    /// Run from the PLL, at this clock or the nearest below it [default: the board's oscillator]
    #[arg(long, value_name = "F", value_parser = frequency)]
    pub mhz: Option<f64>,
    /// Place with seeds 1 to N, until one meets the clock
    #[arg(long, value_name = "N", default_value_t = 1, value_parser = value_parser!(u32).range(1..=100))]
    pub seeds: u32,
    /// How long each placement may take.
    #[command(flatten)]
    pub placing: PlacingArgs,
    /// The seed of the self-test's traffic
    #[arg(long, value_name = "N", default_value_t = 1, conflicts_with = "top")]
    pub seed: u64,
    /// Build this module of your own in place of the self-test
    #[arg(long, value_name = "MODULE", requires = "source")]
    pub top: Option<String>,
    /// Its .v and .sv files, with the headers and data that they read
    #[arg(long, value_name = "FILE", num_args = 1.., requires = "top")]
    pub source: Vec<PathBuf>,
    /// The user's own Verilog for the network.
    #[command(flatten)]
    pub verilog: VerilogArgs,
    /// Replace files, even if they were edited or are not flitwise's
    #[arg(long)]
    pub force: bool,
}

fn frequency(text: &str) -> Result<f64, &'static str> {
    let mhz = text.trim().parse().ok().filter(|mhz: &f64| mhz.is_finite() && *mhz > 0.0);
    mhz.ok_or("expected a number of MHz above 0, such as 125")
}

impl Bitstream {
    /// Runs the command. A wrong input or set-up leaves the folder as it was. A design that fails
    /// leaves its sources and logs there, and no bitstream.
    pub fn run(&self) -> Result<report::Bitstream, Error> {
        let mut inputs = Vec::new();
        let board = Board::find(&self.board, &mut inputs)?;
        let config = self.verilog.settle(self.config.read()?, Some(board.part.family))?;
        let network = noted(Network::new, &config)?;
        inputs.extend(config.files.iter().cloned());
        if !network.has_only_plain_ports() && self.top.is_none() {
            let cause = "the self-test has streams with one clock and one reset, and this network has a bus, or more clocks or resets";
            return Err(Error::Argument(format!(
                "{cause}\nhelp: build your own design with --top and --source"
            )));
        }
        let given = self.verilog.load(&mut inputs)?;
        let rtl = given.design(&network)?;
        let replaced_blocks = given.replaced(BlockUse::of(&rtl))?;
        let companions = self.verilog.companions(&network, &mut inputs)?;
        let logic = self.logic(&companions, &mut inputs)?;
        let mut needed = rtl.files.clone();
        if self.top.is_some() && !needed.iter().any(|file| file.name == companions.wrapper.name) {
            needed.push(companions.wrapper.clone());
        }
        let mut beside = companions.all(&rtl);
        beside.retain(|companion| rtl.files.iter().all(|file| file.name != companion.name));
        beside.push(rtl.file_list());

        let mut copies = Vec::new();
        if let Logic::Own(design) = &logic {
            let is_generated = |file: &&File| needed.contains(file) || beside.contains(file);
            copies.extend(
                design
                    .files
                    .iter()
                    .filter(|file| !is_generated(file))
                    .map(|file| file.name.clone()),
            );
        }
        let job = Job::new(&network, &board, self.mhz, logic)?;
        let name = job.bitstream_name();
        let folder = OutputFolder {
            path: &self.output,
            force: self.force,
            inputs: &inputs,
            outdated: Some(&name),
        };
        let Sources { design, expected } = match job.sources(needed) {
            Ok(sources) => sources,
            Err(shortage) => {
                folder.fill(
                    &network,
                    &rtl.top,
                    &Vec::from_iter(rtl.files.iter().chain(&beside).map(entry)),
                )?;
                return Err(shortage.into());
            }
        };
        beside.retain(|file| !design.files.contains(file));
        let sources = Vec::from_iter(design.files.iter().chain(&beside).map(entry));
        let later = job.later_names();
        let later = Vec::from_iter(later.iter().map(String::as_str));
        refuse_a_name_twice(
            sources.iter().map(|entry| entry.0).chain(later.clone()).chain([MANIFEST]),
        )?;
        folder.check(&sources, &later, &copies)?;

        let mut products = Products::default();
        let figures = match job.build(&design, self.placing.effort(self.seeds), &mut products) {
            Err(error) if !error.is_design_failure() => return Err(error.into()),
            outcome => outcome,
        };
        let recipe = job.recipe(&design, products.seed);
        let products = products.files.iter().map(|(name, bytes)| (name.as_str(), bytes.as_slice()));
        let made = recipe.iter().map(entry).chain(products);
        folder.fill(&network, &rtl.top, &Vec::from_iter(sources.into_iter().chain(made)))?;

        let bitstream = self.output.join(&name);
        let bitstream = path::absolute(&bitstream).doing("find", &bitstream)?;
        Ok(report::Bitstream {
            network: network.summary(),
            family: board.part.family.name,
            load: format!("{} {}", board.load_command(), quoted(&bitstream)),
            bitstream: bitstream.display().to_string(),
            load_target: board.load_target(),
            figures: figures?,
            top: self.top.clone(),
            self_test: SelfTestFigures::new(expected, &board),
            rtl_hash: rtl.hash(),
            replaced_blocks,
            tools: job.tools.into(),
            board: board.name.clone(),
            part: board.part.name.clone(),
            settings: network.settings().clone(),
        })
    }

    fn logic(&self, companions: &Companions, inputs: &mut Vec<PathBuf>) -> Result<Logic, Error> {
        let Some(top) = &self.top else { return Ok(Logic::SelfTest(self.seed)) };
        if let Some(fault) = spelling_fault(top) {
            return Err(
                fpga::Error::Top { top: top.clone(), cause: format!("that {fault}") }.into()
            );
        }
        let mut files: Vec<File> = vec![companions.header.clone()];
        for file in read_sources(&self.source, inputs)? {
            if !files.contains(&file) {
                files.push(file);
            }
        }
        refuse_a_name_twice(files.iter().map(|file| file.name.as_str()))?;
        Ok(Logic::Own(Verilog::new(top.clone(), files)))
    }
}

fn refuse_a_name_twice<'a>(names: impl IntoIterator<Item = &'a str>) -> Result<(), Error> {
    let mut seen = HashSet::new();
    match names.into_iter().find(|name| !seen.insert(*name)) {
        None => Ok(()),
        Some(name) => Err(Error::Argument(format!(
            "two different files would be called `{name}` in the output folder\n\
             help: rename yours, or leave it out of --source if flitwise generated it"
        ))),
    }
}
