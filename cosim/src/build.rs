//! Builds a design into a shared library, through the cache.
//!
//! The compiler is called directly: Verilator's makefiles fail in a path with a space, and
//! compile its runtime again for every design.

use std::{
    ffi::{OsStr, OsString},
    path::{Path, PathBuf},
    sync::OnceLock,
};

use flitwise_generator::{File, Verilog, names};
use flitwise_host::{
    Error, IoContext, Progress,
    cache::{self, Entry},
    files,
    tools::{self, Found},
};
use flitwise_network::{Network, Pin};
use rayon::prelude::*;

use crate::instances;

const SHIM: &str = include_str!("shim.cpp");
const COVER: &str = include_str!("cover.h");
const CONSTANTS: &str = include_str!("constants.h");
pub(crate) const LIBRARY: &str = "design.so";
/// The most C++ that one compiler process is given, which bounds its memory.
const UNIT_BYTES: u64 = 4 << 20;
/// Less than this is not worth a compiler process of its own.
const LEAST_UNIT_BYTES: u64 = 200 << 10;
/// The optimisation of the code that runs in every cycle, and of the code that runs once.
const LEVELS: [&str; 2] = ["-O2", "-O0"];
/// Parsing these takes longer than compiling a small design, so they are precompiled.
const HEADERS: [&str; 3] = ["verilated.h", "verilated_dpi.h", "verilated_syms.h"];
const PRECOMPILED: &str = "verilator.h";
const RUNTIME: &str = "runtime.o";
const VERILATOR_LOG: &str = "verilator.log";
/// The files that Verilator has read.
const DEPENDENCIES: &str = "Vtop__ver.d";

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
    // With the settings in `sharing`, these make all routers of a variant run the same code. So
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
    // Otherwise the runtime has undefined weak symbols, which Apple's linker refuses.
    "-DVL_TIME_CONTEXT",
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
    /// The user's files whose modules turned out to have no instance.
    pub without_instances: Vec<String>,
    _entry: Entry,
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
        let (sharing, ports) = (sharing(design, network), ports(network));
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
            &String::from_iter(design.edits.iter().map(|edit| format!("{:?}", edit.name))),
        ];
        let entry = cache::entry("verilator", &ingredients, |folder| {
            // What all designs share fills the core that Verilator leaves.
            let (runtime, objects) = rayon::join(
                || builder.runtime(),
                || {
                    let (verilated, headers) = rayon::join(
                        || builder.verilate(folder, design, network),
                        || builder.precompiled_headers(),
                    );
                    verilated?;
                    builder.compile_design(folder, &headers?)
                },
            );
            builder.link(folder, objects?, &runtime?)
        })?;
        let without_instances = match design.edits.is_empty() {
            true => Vec::new(),
            false => {
                let read = |name| files::read_output(&entry.path.join(name));
                instances::lacking(design, &read(VERILATOR_LOG)?, &read(DEPENDENCIES)?)
            }
        };
        Ok(Build {
            folder: entry.path.clone(),
            was_cached: entry.was_cached,
            without_instances,
            _entry: entry,
        })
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
fn sharing(design: &Verilog, network: &Network) -> String {
    let routers = design
        .files
        .iter()
        .map(File::module)
        .filter(|module| names::is_router(module, network.name()))
        .map(|module| {
            // Verilator matches these against mangled names, so the user's part is left to a wildcard.
            let module = format!("*{}", &module[network.name().len() + 1..]);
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
            files::write(&folder.join(&file.name), &*instances::marked(file, design))?;
        }
        files::write(&folder.join("sharing.vlt"), sharing(design, network))?;
        let mut arguments = VERILATOR_FLAGS.to_vec();
        arguments.extend(match self.extras.wave {
            None => &[][..],
            Some(WaveFormat::Vcd) => &["--trace", "--trace-max-width", "65536"],
            Some(WaveFormat::Fst) => &["--trace-fst", "--trace-max-width", "65536"],
        });
        if self.extras.coverage {
            arguments.push("--coverage-line");
        }
        arguments.extend(["--top-module", &design.top, "sharing.vlt"]);
        arguments.extend(design.sources());
        self.tools.verilator.run(folder, VERILATOR_LOG, arguments)?;
        let dependencies = files::read(&folder.join("cpp").join(DEPENDENCIES))?;
        files::write(&folder.join(DEPENDENCIES), dependencies)?;
        // All of the design's files include this one.
        let symbols = folder.join("cpp/Vtop__Syms.h");
        let text = files::read_output(&symbols)?;
        files::write(&symbols, text + CONSTANTS)?;
        files::write(&folder.join("cpp/ports.h"), ports(network))?;
        files::write(&folder.join("cpp/shim.cpp"), SHIM)
    }

    /// Writes a file that includes `sources`, and compiles it into `output` with some `flags`.
    fn compile<S: AsRef<str>>(
        &self,
        folder: &Path,
        [source, output]: [&str; 2],
        sources: &[S],
        flags: &[&OsStr],
    ) -> Result<(), Error> {
        let includes = sources.iter().map(|source| format!("#include \"{}\"\n", source.as_ref()));
        files::write(&folder.join(source), includes.collect::<String>())?;
        let log = format!("{source}.log");
        let include = self.tools.include(folder, &log)?;
        let traces = format!("-DVM_TRACE={}", u8::from(self.extras.wave.is_some()));
        let traces_fst =
            format!("-DVM_TRACE_FST={}", u8::from(self.extras.wave == Some(WaveFormat::Fst)));
        let covers = format!("-DVM_COVERAGE={}", u8::from(self.extras.coverage));
        let options = [&traces, &traces_fst, &covers, "-Icpp", "-c", source, "-o", output];
        let mut arguments: Vec<OsString> = flags.iter().map(Into::into).collect();
        arguments.extend(COMPILER_FLAGS.iter().chain(&options).map(Into::into));
        arguments.extend(["-I".into(), include.join("vltstd").into(), "-I".into(), include.into()]);
        self.tools.compiler.run(folder, &log, arguments).map(drop)
    }

    /// The objects of Verilator's runtime, which all designs share.
    fn runtime(&self) -> Result<Vec<Entry>, Error> {
        let mut units = vec![vec!["verilated.cpp", "verilated_threads.cpp", "verilated_dpi.cpp"]];
        units.extend(self.extras.wave.map(|format| match format {
            WaveFormat::Vcd => vec!["verilated_vcd_c.cpp"],
            WaveFormat::Fst => vec!["verilated_fst_c.cpp"],
        }));
        let plain = Builder { extras: Extras::default(), ..*self };
        let object = |(builder, sources): (&Builder, Vec<&str>)| {
            cache::entry(
                "verilator-runtime",
                &[&builder.identity(), &sources.join(" ")],
                |folder| {
                    builder.compile(folder, ["runtime.cpp", RUNTIME], &sources, &["-O1".as_ref()])
                },
            )
        };
        [&plain, self].into_iter().zip(units).map(object).collect()
    }

    /// One for each of [`LEVELS`].
    fn precompiled_headers(&self) -> Result<Vec<Entry>, Error> {
        let plain = Builder { extras: Extras::default(), ..*self };
        let precompile = |level: &str| {
            let ingredients = [&plain.identity(), level, &HEADERS.join(" ")];
            cache::entry("verilator-headers", &ingredients, |folder| {
                let flags = [level, "-x", "c++-header"].map(OsStr::new);
                plain.compile(
                    folder,
                    [PRECOMPILED, &format!("{PRECOMPILED}.gch")],
                    &HEADERS,
                    &flags,
                )
            })
        };
        LEVELS.into_iter().map(precompile).collect()
    }

    /// Compiles the design's many files as a few units, and names the objects.
    fn compile_design(&self, folder: &Path, headers: &[Entry]) -> Result<Vec<String>, Error> {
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
        let hot = units(hot, rayon::current_num_threads().min(4)).into_iter().map(|unit| (unit, 0));
        let units: Vec<_> = hot.chain(units(cold, 1).into_iter().map(|unit| (unit, 1))).collect();
        let progress = Progress::counted("compiling the C++, part", units.len() as u64);
        let compile = |(number, (sources, level)): (usize, &(Vec<String>, usize))| {
            let (source, object) = (format!("unit{number}.cpp"), format!("unit{number}.o"));
            let header = headers[*level].path.join(PRECOMPILED);
            let flags = [LEVELS[*level].as_ref(), "-include".as_ref(), header.as_os_str()];
            self.compile(folder, [&source, &object], &[&first[..], sources].concat(), &flags)?;
            progress.advance(1);
            Ok(object)
        };
        units.par_iter().with_max_len(1).enumerate().map(compile).collect()
    }

    fn link(&self, folder: &Path, objects: Vec<String>, runtime: &[Entry]) -> Result<(), Error> {
        let mut arguments: Vec<OsString> =
            ["-shared", "-pthread", "-o", LIBRARY].map(Into::into).into();
        // Apple's linker has no such flag, and refuses undefined symbols by itself.
        if !cfg!(target_os = "macos") {
            arguments.push("-Wl,-z,defs".into());
        }
        arguments.extend(objects.iter().map(Into::into));
        arguments.extend(runtime.iter().map(|entry| entry.path.join(RUNTIME).into()));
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

/// Deals files, each given with its size, into units of about the same size: one for each of some
/// `cores`, unless they would be tiny or huge.
fn units(mut files: Vec<(u64, String)>, cores: usize) -> Vec<Vec<String>> {
    let total: u64 = files.iter().map(|file| file.0).sum();
    let fewest = cores.min(total.div_ceil(LEAST_UNIT_BYTES) as usize);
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
