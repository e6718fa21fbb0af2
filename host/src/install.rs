//! The commands that install tools on this machine, where this executable will find them.

use std::{
    env,
    path::{Path, PathBuf},
    sync::LazyLock,
};

use rustix::{
    fs::{Access, access},
    process::geteuid,
};

use crate::{
    Error,
    ask::ask,
    tools::{self, Found, Package, Tool},
};

/// The versions that the project is tested with.
const PINNED: &str = include_str!("../../scripts/python-tools.txt");

static HAS_VENV: LazyLock<bool> =
    LazyLock::new(|| ask(Path::new("python3"), &["-c", "import ensurepip"]).is_ok());

impl Tool {
    /// The program that a [search](Tool::search) finds, or an error that says how to install one.
    pub fn find(&self) -> Result<Found, Error> {
        let (found, passed_over) = self.search();
        found.ok_or_else(|| {
            let (name, install) = (self.name, commands(&[self]));
            match passed_over.is_empty() {
                true => Error::MissingTool { name, install },
                false => Error::UnusableTool { name, reasons: passed_over, install },
            }
        })
    }
}

/// Shell commands, to be run in order, that install all of `wanted`.
pub fn commands(wanted: &[&Tool]) -> Vec<String> {
    let (mut packages, mut wheels) = (Vec::new(), Vec::new());
    for tool in wanted {
        match tool.package {
            Package::Debian(names) => packages.push(names),
            Package::Python(name) => wheels.push(name),
        }
    }
    if !wheels.is_empty() && !*HAS_VENV {
        packages.push("python3-venv");
    }
    let mut commands = Vec::new();
    if !packages.is_empty() {
        let sudo = if geteuid().is_root() { "" } else { "sudo " };
        let names = packages.join(" ");
        commands.push(format!("{sudo}apt-get update && {sudo}apt-get install {names}"));
    }
    if !wheels.is_empty() {
        commands.extend(python_commands(&wheels));
    }
    commands
}

fn python_commands(wheels: &[&str]) -> Vec<String> {
    // A pin that is no tool's own package is of something that they all run on.
    let is_needed = |pin: &&str| {
        let name = pin.split("==").next().unwrap_or(pin);
        let provides = |tool: &&Tool| matches!(tool.package, Package::Python(own) if own == name);
        wheels.contains(&name) || !tools::ALL.iter().any(provides)
    };
    let pins = Vec::from_iter(PINNED.lines().filter(is_needed)).join(" ");
    let searched = searched_environment();
    let elsewhere = || dirs::data_dir().unwrap_or_default().join("flitwise/tools");
    let environment = searched.clone().unwrap_or_else(elsewhere);
    let mut commands = vec![
        format!("python3 -m venv {}", quoted(&environment)),
        format!("{} -m pip install {pins}", quoted(&environment.join("bin/python"))),
    ];
    if searched.is_none() {
        commands.push(format!("export FLITWISE_TOOLS={}", quoted(&environment.join("bin"))));
    }
    commands
}

/// A place for a Python environment that is searched for tools, and that this user may write.
fn searched_environment() -> Option<PathBuf> {
    let is_writable = |path: &PathBuf| {
        path.ancestors()
            .find(|up| up.exists())
            .is_some_and(|up| access(up, Access::WRITE_OK).is_ok())
    };
    let in_use = tools::own_folders().filter_map(|bin| std::path::absolute(bin).ok());
    let in_use =
        in_use.filter_map(|bin| Some(bin.ends_with("bin").then_some(bin.parent()?)?.into()));
    let in_use = in_use.filter(|environment: &PathBuf| environment.join("pyvenv.cfg").exists());
    let executable = env::current_exe().unwrap_or_default();
    let home = executable.ancestors().skip(1).find(|folder| !folder.ends_with("bin"));
    in_use.chain(home.map(|home| home.join(".tools"))).find(is_writable)
}

/// A path as one word of a shell command.
pub fn quoted(path: &Path) -> String {
    shlex::try_quote(&path.to_string_lossy()).expect("a path holds no NUL").into_owned()
}
