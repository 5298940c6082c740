//! Makes doctests of the Rust samples in the README and in every page of the manual.
//! `DBAL_PAGES` may name another folder that has a `README.md` and a `docs/`.

use std::{env, fs, io, path::Path};

fn main() -> io::Result<()> {
    let root = env::var("DBAL_PAGES").unwrap_or(concat!(env!("CARGO_MANIFEST_DIR"), "/..").into());
    let root = Path::new(&root).canonicalize()?;
    println!("cargo::rerun-if-env-changed=DBAL_PAGES");
    println!("cargo::rerun-if-changed={}", root.join("docs").display());

    let mut pages = vec![root.join("README.md")];
    for entry in fs::read_dir(root.join("docs"))? {
        pages.push(entry?.path());
    }
    let mut modules = String::new();
    for page in pages.iter().filter(|page| page.extension().is_some_and(|kind| kind == "md")) {
        let name = page.file_stem().unwrap().to_string_lossy().to_lowercase().replace('-', "_");
        modules += &format!("#[doc = include_str!({page:?})] mod {name}_md {{}}\n");
    }
    fs::write(Path::new(&env::var_os("OUT_DIR").unwrap()).join("pages.rs"), modules)
}
