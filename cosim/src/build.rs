//! Builds a design into a shared library, through the cache.
//!
//! The compiler is called directly: Verilator's makefiles fail in a path with a space, and
//! compile its runtime again for every design.

use std::{
    ffi::OsString,
    path::{Path, PathBuf},
};

use flitwise_generator::{Verilog, names};
use flitwise_host::{
    Error, IoContext, Progress, cache, files,
    tools::{self, Found},
};
use flitwise_network::Network;
use rayon::prelude::*;

const SHIM: &str = include_str!("shim.cpp");
const LIBRARY: &str = "design.so";
/// The most C++ that one compiler process is given, which bounds its memory.
const UNIT_BYTES: u64 = 4 << 20;

const VERILATOR_FLAGS: &[&str] = &[
    "--cc",
    "--prefix",
    "Vtop",
    "--Mdir",
    "cpp",
    "-Wno-fatal",
    "-Wno-lint",
    "-Wno-style",
    "--no-timing",
    "--assert",
    "--x-initial",
    "unique",
    "--x-assign",
    "fast",
    // With the settings in `sharing`, these make all routers of a shape run the same code. So
    // does having no Verilog function in the blocks, since each call gets its own temporaries.
    "-fno-dfg",
    "-fno-table",
    "--inline-mult",
    "0",
    "--output-split",
    "20000",
    "--output-split-cfuncs",
    "2000",
];

const COMPILER_FLAGS: &[&str] = &[
    "-std=c++17",
    "-fPIC",
    "-fvisibility=hidden",
    "-faligned-new",
    "-fcf-protection=none",
    "-w",
    "-DVL_USER_FINISH",
    "-DVL_USER_STOP",
    "-DVL_USER_FATAL",
    // Standard output is kept for the result.
    "-DVL_PRINTF(...)=fprintf(stderr,__VA_ARGS__)",
];

/// The format of a waveform.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum WaveFormat {
    /// Value change dump, which is text.
    Vcd,
    /// GTKWave's compressed format.
    Fst,
}

/// A design that is ready to be loaded.
#[derive(Clone, Debug)]
pub struct Build {
    /// The build's folder in the cache.
    pub folder: PathBuf,
    /// Whether an earlier run had made it.
    pub was_cached: bool,
    /// Verilator and the compiler.
    pub tools: Vec<Found>,
}

impl Build {
    /// Builds `design`, which is `network` or an edited copy of it. Only a build with a wave
    /// format can write a waveform, and it must.
    pub fn new(
        design: &Verilog,
        network: &Network,
        wave: Option<WaveFormat>,
    ) -> Result<Self, Error> {
        let toolchain =
            Toolchain { verilator: tools::VERILATOR.find()?, compiler: tools::CXX.find()?, wave };
        let sharing = sharing(network);
        let (identity, flags) = (toolchain.identity(), VERILATOR_FLAGS.join(" "));
        let ingredients = [&identity, &flags, SHIM, &sharing, &design.top, &design.hash()];
        let entry = cache::entry("verilator", &ingredients, |folder| {
            // The runtime needs nothing from the design, so it fills the core that Verilator leaves.
            let (runtime, objects) = rayon::join(
                || toolchain.runtime(),
                || {
                    toolchain.verilate(folder, design, &sharing)?;
                    toolchain.compile_design(folder)
                },
            );
            toolchain.link(folder, objects?, runtime?)
        })?;
        let tools = vec![toolchain.verilator, toolchain.compiler];
        Ok(Build { folder: entry.path, was_cached: entry.was_cached, tools })
    }

    pub(crate) fn library(&self) -> PathBuf {
        self.folder.join(LIBRARY)
    }
}

/// Left alone, Verilator copies a router's code for each instance. Public inputs keep it from
/// folding in what differs between them, and are the link probes too.
fn sharing(network: &Network) -> String {
    let routers = (0..network.shapes().len()).map(|shape| {
        // Verilator matches these against mangled names, so the user's part is left to a wildcard.
        let module =
            format!("*{}", &names::router_module(network, shape)[network.name().len() + 1..]);
        format!(
            "no_inline -module \"{module}\"\npublic_flat_rd -module \"{module}\" -var \"*_i\"\n"
        )
    });
    "`verilator_config\n".to_owned() + &routers.collect::<String>()
}

struct Toolchain {
    verilator: Found,
    compiler: Found,
    wave: Option<WaveFormat>,
}

impl Toolchain {
    fn identity(&self) -> String {
        let (verilator, compiler) = (self.verilator.identity(), self.compiler.identity());
        format!("{verilator} {compiler} {:?} {COMPILER_FLAGS:?}", self.wave)
    }

    /// The folder of Verilator's headers and runtime.
    fn include(&self, folder: &Path, log: &str) -> Result<PathBuf, Error> {
        let root = self.verilator.run(folder, log, ["--getenv", "VERILATOR_ROOT"])?;
        Ok(Path::new(root.lines().last().unwrap_or_default().trim()).join("include"))
    }

    fn verilate(&self, folder: &Path, design: &Verilog, sharing: &str) -> Result<(), Error> {
        let _progress = Progress::step(format!("building {} with Verilator", design.top));
        for file in &design.files {
            files::write(&folder.join(&file.name), &file.text)?;
        }
        files::write(&folder.join("sharing.vlt"), sharing)?;
        let mut arguments = VERILATOR_FLAGS.to_vec();
        arguments.extend(match self.wave {
            None => &[][..],
            Some(WaveFormat::Vcd) => &["--trace", "--trace-max-width", "65536"],
            Some(WaveFormat::Fst) => &["--trace-fst", "--trace-max-width", "65536"],
        });
        arguments.extend(["--top-module", &design.top, "sharing.vlt"]);
        arguments.extend(design.sources());
        self.verilator.run(folder, "verilator.log", arguments).map(drop)
    }

    /// Compiles `sources` as one unit, which parses Verilator's headers once, and names the object.
    fn compile(
        &self,
        folder: &Path,
        unit: &str,
        sources: &[String],
        level: &str,
    ) -> Result<String, Error> {
        let (source, object) = (format!("{unit}.cpp"), format!("{unit}.o"));
        let includes = sources.iter().map(|source| format!("#include \"{source}\"\n"));
        files::write(&folder.join(&source), includes.collect::<String>())?;
        let log = format!("{unit}.log");
        let include = self.include(folder, &log)?;
        let traces = format!("-DVM_TRACE={}", u8::from(self.wave.is_some()));
        let traces_fst = format!("-DVM_TRACE_FST={}", u8::from(self.wave == Some(WaveFormat::Fst)));
        let own = [level, &traces, &traces_fst, "-Icpp", "-c", &source, "-o", &object];
        let mut arguments: Vec<OsString> =
            COMPILER_FLAGS.iter().chain(&own).map(Into::into).collect();
        arguments.extend(["-I".into(), include.join("vltstd").into(), "-I".into(), include.into()]);
        self.compiler.run(folder, &log, arguments)?;
        Ok(object)
    }

    /// The objects of Verilator's runtime, which all designs share.
    fn runtime(&self) -> Result<Vec<PathBuf>, Error> {
        let mut units = vec![vec!["verilated.cpp", "verilated_threads.cpp", "verilated_dpi.cpp"]];
        units.extend(self.wave.map(|format| match format {
            WaveFormat::Vcd => vec!["verilated_vcd_c.cpp"],
            WaveFormat::Fst => vec!["verilated_fst_c.cpp"],
        }));
        let entry = cache::entry("verilator-runtime", &[&self.identity()], |folder| {
            units.iter().enumerate().try_for_each(|(number, sources)| {
                let sources: Vec<_> = sources.iter().map(|&source| source.into()).collect();
                self.compile(folder, &format!("runtime{number}"), &sources, "-O1").map(drop)
            })
        })?;
        Ok((0..units.len()).map(|number| entry.path.join(format!("runtime{number}.o"))).collect())
    }

    fn compile_design(&self, folder: &Path) -> Result<Vec<String>, Error> {
        files::write(&folder.join("cpp/shim.cpp"), SHIM)?;
        let (mut hot, mut cold) = (Vec::new(), Vec::new());
        for name in
            files::list(&folder.join("cpp"))?.into_iter().filter(|name| name.ends_with(".cpp"))
        {
            let path = folder.join("cpp").join(&name);
            let bytes = path.metadata().doing("read", &path)?.len();
            let runs_once =
                name.contains("Slow") || name.contains("__Syms") || name.contains("__Trace");
            if runs_once { &mut cold } else { &mut hot }.push((bytes, name));
        }
        let hot =
            units(hot, rayon::current_num_threads().min(4)).into_iter().map(|unit| (unit, "-O1"));
        let units: Vec<_> =
            hot.chain(units(cold, 1).into_iter().map(|unit| (unit, "-O0"))).collect();
        let progress = Progress::counted("compiling the C++, part", units.len() as u64);
        let compile = |(number, (sources, level)): (usize, &(Vec<String>, &str))| {
            self.compile(folder, &format!("unit{number}"), sources, level)
                .inspect(|_| progress.advance(1))
        };
        units.par_iter().with_max_len(1).enumerate().map(compile).collect()
    }

    fn link(
        &self,
        folder: &Path,
        objects: Vec<String>,
        runtime: Vec<PathBuf>,
    ) -> Result<(), Error> {
        let mut arguments: Vec<OsString> =
            ["-shared", "-pthread", "-Wl,-z,defs", "-o", LIBRARY].map(Into::into).into();
        arguments.extend(objects.iter().map(Into::into).chain(runtime.into_iter().map(Into::into)));
        if self.wave == Some(WaveFormat::Fst) {
            arguments.push("-lz".into());
            // The older FST writer has LZ4 built in.
            if self.include(folder, "link.log")?.join("fstcpp").is_dir() {
                arguments.push("-llz4".into());
            }
        }
        self.compiler.run(folder, "link.log", arguments)?;
        let remove =
            |object: &String| std::fs::remove_file(folder.join(object)).doing("clean", folder);
        objects.iter().try_for_each(remove)
    }
}

/// Deals files, each given with its size, into at least `fewest` units of about the same size.
fn units(mut files: Vec<(u64, String)>, fewest: usize) -> Vec<Vec<String>> {
    let total: u64 = files.iter().map(|file| file.0).sum();
    let count = fewest.max(total.div_ceil(UNIT_BYTES) as usize).min(files.len());
    let mut units = vec![(0, Vec::new()); count];
    files.sort_unstable_by(|a, b| b.cmp(a));
    for (bytes, name) in files {
        if let Some(lightest) = units.iter_mut().min_by_key(|unit| unit.0) {
            lightest.0 += bytes;
            lightest.1.push(name);
        }
    }
    units.into_iter().map(|unit| unit.1).collect()
}
