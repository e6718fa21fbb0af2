//! The modules at the top of each crate build on each other, and never in a circle.

use std::{
    collections::{BTreeMap, BTreeSet},
    fs,
    path::Path,
};

use crate::support::repository;

const CRATES: [&str; 11] = [
    "network",
    "formats",
    "studies",
    "model",
    "generator",
    "host",
    "cosim",
    "formal",
    "fpga",
    "report",
    "flitwise",
];

/// The code of a file or a folder, without its comments.
fn code(path: &Path) -> String {
    if path.is_dir() {
        return fs::read_dir(path).unwrap().map(|entry| code(&entry.unwrap().path())).collect();
    }
    let text = fs::read_to_string(path).unwrap_or_default();
    text.split_inclusive('\n').filter(|line| !line.trim_start().starts_with("//")).collect()
}

/// The first name of each path that `text` starts with: one path, or several in braces.
fn first_names(text: &str) -> Vec<&str> {
    fn name(text: &str) -> &str {
        text.trim_start().split(|c: char| !c.is_alphanumeric() && c != '_').next().unwrap()
    }
    let (mut names, mut depth) = (Vec::new(), 0);
    for (at, c) in text.char_indices() {
        depth += i32::from(c == '{') - i32::from(c == '}');
        if depth == 0 {
            break;
        } else if depth == 1 && matches!(c, '{' | ',') {
            names.push(name(&text[at + 1..]));
        }
    }
    if names.is_empty() { vec![name(text)] } else { names }
}

fn named_after<'t>(text: &'t str, prefix: &'t str) -> impl Iterator<Item = &'t str> {
    text.split(prefix).skip(1).flat_map(first_names)
}

/// Each module at the top of a crate, with the others that it uses.
fn uses(source: &Path) -> BTreeMap<String, BTreeSet<String>> {
    let root = code(&source.join("lib.rs"));
    let modules = Vec::from_iter(named_after(&root, "mod "));
    let mut homes = BTreeMap::from_iter(modules.iter().map(|&module| (module.to_owned(), module)));
    for &module in &modules {
        homes.extend(
            named_after(&root, &format!("use {module}::")).map(|name| (name.to_owned(), module)),
        );
    }
    let used_by = |module: &str| {
        let (file, folder) = (source.join(format!("{module}.rs")), source.join(module));
        let (top, all) =
            (code(&file) + &code(&folder.join("mod.rs")), code(&file) + &code(&folder));
        let names = named_after(&all, "crate::").chain(named_after(&top, "\nuse super::"));
        names
            .filter_map(|name| homes.get(name))
            .filter(|home| **home != module)
            .map(ToString::to_string)
            .collect()
    };
    modules.iter().map(|&module| (module.into(), used_by(module))).collect()
}

/// What is left once all modules are taken away that need nothing that is left.
fn circles(mut uses: BTreeMap<String, BTreeSet<String>>) -> BTreeMap<String, BTreeSet<String>> {
    while let Some(bottom) =
        uses.iter().find(|(_, used)| used.is_empty()).map(|(module, _)| module.clone())
    {
        uses.remove(&bottom);
        for used in uses.values_mut() {
            used.remove(&bottom);
        }
    }
    uses
}

#[test]
fn no_module_imports_another_in_a_circle() {
    let found = CRATES.map(|name| (name, circles(uses(&repository().join(name).join("src")))));
    let found = Vec::from_iter(found.into_iter().filter(|(_, circles)| !circles.is_empty()));
    assert!(found.is_empty(), "{found:?}");
}

#[test]
fn a_circle_would_be_found() {
    let mut uses = uses(&repository().join("network/src"));
    assert!(
        uses["plane"].is_superset(&["proof", "routing", "ids"].map(String::from).into()),
        "{uses:?}"
    );
    uses.get_mut("config").unwrap().insert("plane".into());
    assert!(circles(uses).contains_key("topology"));
}

#[test]
fn the_model_and_the_generator_never_see_each_other() {
    for (name, other) in [("model", "flitwise-generator"), ("generator", "flitwise-model")] {
        let manifest = fs::read_to_string(repository().join(name).join("Cargo.toml")).unwrap();
        assert!(manifest.contains("flitwise-network") && !manifest.contains(other));
    }
}
