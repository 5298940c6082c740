//! Each folder of src/ may name only itself and the layers below it.

use std::fs;
use std::path::{Path, PathBuf};

/// From the bottom up.
const LAYERS: [&str; 10] =
    ["base", "kernel", "rows", "log", "committee", "map", "class", "learner", "paper", "ffi"];

fn sources(folder: &Path) -> Vec<PathBuf> {
    let paths = fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path());
    paths.flat_map(|path| if path.is_dir() { sources(&path) } else { vec![path] }).collect()
}

/// The names that some code reaches from the crate's root: through `crate`, or through as many
/// `super`s as its module has `depth`. A group or a glob gives an empty name.
fn roots(code: &str, depth: usize) -> Vec<String> {
    let lines = code.lines().map(|line| line.split("//").next().unwrap());
    let code: String = lines.flat_map(str::split_whitespace).collect();
    let name = |rest: &str| rest.chars().take_while(|c| c.is_alphanumeric() || *c == '_').collect();
    let prefixes = ["crate::".to_owned(), "super::".repeat(depth)];
    prefixes.iter().flat_map(|prefix| code.split(prefix.as_str()).skip(1).map(name)).collect()
}

/// What a file names that it may not. The root's re-exports hide their layer, so only the top one
/// may use them.
fn trespasses(path: &str, code: &str) -> Vec<String> {
    let module: Vec<&str> = path.trim_end_matches("/mod.rs").split('/').collect();
    let layer = LAYERS.iter().position(|&layer| layer == module[0]);
    let allowed = &LAYERS[..=layer.unwrap_or_else(|| panic!("{path} is in no layer"))];
    // Inside a module of tests, `super` is one level shallower.
    let (code, tests) = code.split_once("mod tests {").unwrap_or((code, ""));
    let mut names = [roots(code, module.len()), roots(tests, module.len() + 1)].concat();
    names.retain(|name| allowed != LAYERS && !allowed.contains(&name.as_str()));
    names
}

#[test]
fn no_import_goes_against_the_layers() {
    let root = Path::new(env!("CARGO_MANIFEST_DIR")).join("src");
    let mut files = sources(&root);
    files.retain(|file| *file != root.join("lib.rs"));
    assert!(files.len() > LAYERS.len());
    let faults = files.iter().flat_map(|file| {
        let path = file.strip_prefix(&root).unwrap().to_str().unwrap().replace('\\', "/");
        let names = trespasses(&path, &fs::read_to_string(file).unwrap());
        names.into_iter().map(move |name| format!("src/{path} names crate::{name}"))
    });
    assert_eq!(faults.collect::<Vec<_>>(), [""; 0]);
}

#[test]
fn each_way_up_is_noticed() {
    for (path, code, names) in [
        ("log/mark.rs", "use crate::rows::Rows; use super::Log; // crate::class", &[][..]),
        ("log/mark.rs", "use crate::class::Class;", &["class"]),
        ("log/mark.rs", "fn f(_: crate :: Config) {}", &["Config"]),
        ("log/mark.rs", "use crate::{base, learner};", &[""]),
        ("log/mark.rs", "use super::super::map::Map;", &["map"]),
        ("log/mod.rs", "use super::map::Map;", &["map"]),
        ("log/mod.rs", "mod tests { use super::*; use crate::learner; }", &["learner"]),
    ] {
        assert_eq!(trespasses(path, code), names, "{code}");
    }
}
