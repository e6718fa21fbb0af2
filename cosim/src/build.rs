//! Builds a design into a shared library, through the cache.
//!
//! The compiler is called directly: Verilator's makefiles fail in a path with a space, and
//! compile its runtime again for every design.

use std::{
    ffi::OsString,
    path::{Path, PathBuf},
    sync::OnceLock,
};

use flitwise_generator::{Verilog, names};
use flitwise_host::{
    Error, IoContext, Progress, cache, files,
    tools::{self, Found},
};
use flitwise_network::{Network, Pin};
use rayon::prelude::*;

const SHIM: &str = include_str!("shim.cpp");
const COVER: &str = include_str!("cover.h");
const CONSTANTS: &str = include_str!("constants.h");
pub(crate) const LIBRARY: &str = "design.so";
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
    // Small functions are more often the same from router to router.
    "--output-split-cfuncs",
    "500",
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

/// What a build can write, beyond running.
#[derive(Clone, Copy, Debug, Default)]
pub struct Extras {
    /// A waveform.
    pub wave: Option<WaveFormat>,
    /// Its line coverage.
    pub coverage: bool,
}

/// A design that is ready to be [loaded](crate::Compiled::load).
#[derive(Clone, Debug)]
pub struct Build {
    /// The build's folder in the cache.
    pub folder: PathBuf,
    /// Whether an earlier run had made it.
    pub was_cached: bool,
}

/// Verilator and the compiler.
#[derive(Clone, Debug)]
pub struct Toolchain {
    verilator: Found,
    compiler: Found,
    include: OnceLock<PathBuf>,
}

impl Toolchain {
    /// Finds the two tools.
    pub fn find() -> Result<Self, Error> {
        let (verilator, compiler) = (tools::VERILATOR.find()?, tools::CXX.find()?);
        Ok(Toolchain { verilator, compiler, include: OnceLock::new() })
    }

    /// The two, for a report.
    pub fn tools(&self) -> Vec<Found> {
        vec![self.verilator.clone(), self.compiler.clone()]
    }

    /// Builds `design`, which is `network` or an edited copy of it, unless it is in the cache.
    pub fn build(
        &self,
        design: &Verilog,
        network: &Network,
        extras: Extras,
    ) -> Result<Build, Error> {
        let builder = Builder { tools: self, extras };
        let (sharing, ports) = (sharing(network), ports(network));
        let (identity, flags) = (builder.identity(), VERILATOR_FLAGS.join(" "));
        let ingredients = [
            &identity,
            &flags,
            SHIM,
            COVER,
            CONSTANTS,
            &sharing,
            &ports,
            &design.top,
            &design.hash(),
        ];
        let entry = cache::entry("verilator", &ingredients, |folder| {
            // The runtime needs nothing from the design, so it fills the core that Verilator leaves.
            let (runtime, objects) = rayon::join(
                || builder.runtime(),
                || {
                    builder.verilate(folder, design, network)?;
                    builder.compile_design(folder)
                },
            );
            builder.link(folder, objects?, runtime?)
        })?;
        Ok(Build { folder: entry.path, was_cached: entry.was_cached })
    }

    /// For a build script: writes the design and the shim as C++ into `folder/cpp`, and gives the
    /// folder of Verilator's headers and runtime.
    pub fn write_cpp(
        &self,
        design: &Verilog,
        network: &Network,
        folder: &Path,
    ) -> Result<&Path, Error> {
        Builder { tools: self, extras: Extras::default() }.verilate(folder, design, network)?;
        self.include(folder, "include.log")
    }

    /// The folder of Verilator's headers and runtime.
    fn include(&self, folder: &Path, log: &str) -> Result<&Path, Error> {
        if let Some(include) = self.include.get() {
            return Ok(include);
        }
        let root = self.verilator.run(folder, log, ["--getenv", "VERILATOR_ROOT"])?;
        let root = Path::new(root.lines().last().unwrap_or_default().trim());
        Ok(self.include.get_or_init(|| root.join("include")))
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

/// The shim's list of ports. Verilator keeps two underscores in a row for its own names.
fn ports(network: &Network) -> String {
    let line = |pin: Pin| format!("PORT(\"{}\", {})\n", pin.name, pin.name.replace("__", "___05F"));
    network.pins().into_iter().map(line).collect()
}

struct Builder<'a> {
    tools: &'a Toolchain,
    extras: Extras,
}

impl Builder<'_> {
    fn identity(&self) -> String {
        let (verilator, compiler) =
            (self.tools.verilator.identity(), self.tools.compiler.identity());
        format!("{verilator} {compiler} {:?} {COMPILER_FLAGS:?}", self.extras)
    }

    fn verilate(&self, folder: &Path, design: &Verilog, network: &Network) -> Result<(), Error> {
        let _progress = Progress::step(format!("building {} with Verilator", design.top));
        for file in &design.files {
            files::write(&folder.join(&file.name), &file.text)?;
        }
        files::write(&folder.join("sharing.vlt"), sharing(network))?;
        let mut arguments = VERILATOR_FLAGS.to_vec();
        arguments.extend(match self.extras.wave {
            None => &[][..],
            Some(WaveFormat::Vcd) => &["--trace", "--trace-max-width", "65536"],
            Some(WaveFormat::Fst) => &["--trace-fst", "--trace-max-width", "65536"],
        });
        arguments.extend(self.extras.coverage.then_some("--coverage-line"));
        arguments.extend(["--top-module", &design.top, "sharing.vlt"]);
        arguments.extend(design.sources());
        self.tools.verilator.run(folder, "verilator.log", arguments)?;
        // All of the design's files include this one.
        let symbols = folder.join("cpp/Vtop__Syms.h");
        let text = files::read_output(&symbols)?;
        files::write(&symbols, text + CONSTANTS)?;
        files::write(&folder.join("cpp/ports.h"), ports(network))?;
        files::write(&folder.join("cpp/shim.cpp"), SHIM)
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
        let include = self.tools.include(folder, &log)?;
        let traces = format!("-DVM_TRACE={}", u8::from(self.extras.wave.is_some()));
        let traces_fst =
            format!("-DVM_TRACE_FST={}", u8::from(self.extras.wave == Some(WaveFormat::Fst)));
        let covers = format!("-DVM_COVERAGE={}", u8::from(self.extras.coverage));
        let own = [level, &traces, &traces_fst, &covers, "-Icpp", "-c", &source, "-o", &object];
        let mut arguments: Vec<OsString> =
            COMPILER_FLAGS.iter().chain(&own).map(Into::into).collect();
        arguments.extend(["-I".into(), include.join("vltstd").into(), "-I".into(), include.into()]);
        self.tools.compiler.run(folder, &log, arguments)?;
        Ok(object)
    }

    /// The objects of Verilator's runtime, which all designs share.
    fn runtime(&self) -> Result<Vec<PathBuf>, Error> {
        let mut units = vec![vec!["verilated.cpp", "verilated_threads.cpp", "verilated_dpi.cpp"]];
        units.extend(self.extras.wave.map(|format| match format {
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
        files::write(&folder.join("cpp/cover.h"), COVER)?;
        let first = Vec::from_iter(self.extras.coverage.then(|| "cover.h".to_owned()));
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
            units(hot, rayon::current_num_threads().min(4)).into_iter().map(|unit| (unit, "-O2"));
        let units: Vec<_> =
            hot.chain(units(cold, 1).into_iter().map(|unit| (unit, "-O0"))).collect();
        let progress = Progress::counted("compiling the C++, part", units.len() as u64);
        let compile = |(number, (sources, level)): (usize, &(Vec<String>, &str))| {
            self.compile(folder, &format!("unit{number}"), &[&first[..], sources].concat(), level)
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
        if self.extras.wave == Some(WaveFormat::Fst) {
            arguments.push("-lz".into());
            // The older FST writer has LZ4 built in.
            if self.tools.include(folder, "link.log")?.join("fstcpp").is_dir() {
                arguments.push("-llz4".into());
            }
        }
        self.tools.compiler.run(folder, "link.log", arguments)?;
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
