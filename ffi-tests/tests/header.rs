//! The committed header must be what cbindgen makes of the source. `make header` rewrites it.

use std::collections::BTreeSet;
use std::path::Path;

#[test]
fn pointers_c_spoils_every_pointer_of_every_call() {
    let spoiled = include_str!("../pointers.c");
    for declaration in include_str!("../../include/dbal.h").split("\ndbal_result ").skip(1) {
        let (name, rest) = declaration.split_once('(').unwrap();
        let parameters = rest.split_once(')').unwrap().0.split(',');
        // A callback's context is the one pointer that may be NULL.
        let pointers = parameters.filter(|text| text.contains('*') && !text.contains("context"));
        let call =
            spoiled.split("EACH(").find(|call| call.trim_start().starts_with(&format!("{name}(")));
        let call = call.and_then(|call| call.split(';').next()).unwrap_or_default();
        let marks: usize = ["H(", "P(", "B("].iter().map(|mark| call.matches(mark).count()).sum();
        assert_eq!(marks, pointers.count(), "{name}");
    }
}

#[test]
fn the_manual_s_tables_have_every_setting_and_no_other() {
    let (config, _) = include_str!("../../include/dbal.h").split_once("} dbal_config;").unwrap();
    let (_, config) = config.split_once("struct dbal_config {").unwrap();
    let fields =
        config.lines().filter_map(|line| line.strip_suffix(';')?.rsplit([' ', '*']).next());
    let settings = fields.filter(|name| !["struct_size", "reserved", "unused"].contains(name));

    let pages = [
        include_str!("../../docs/settings.md"),
        include_str!("../../docs/streams.md"),
        include_str!("../../docs/trials.md"),
    ];
    let blocks = pages.iter().flat_map(|page| page.split("\n\n"));
    let rows = blocks.filter(|block| block.starts_with("| Setting |")).flat_map(str::lines);
    let first_cells = rows.filter_map(|row| row.split('|').nth(1));
    let listed = first_cells.flat_map(|cell| cell.split('`').skip(1).step_by(2));
    assert_eq!(BTreeSet::from_iter(listed), BTreeSet::from_iter(settings));
}

#[test]
fn the_header_is_current() {
    let root = Path::new(env!("CARGO_MANIFEST_DIR")).join("..");
    let config = cbindgen::Config::from_file(root.join("cbindgen.toml")).unwrap();
    let builder = cbindgen::Builder::new().with_config(config);
    let builder =
        builder.with_src(root.join("src/base/limits.rs")).with_src(root.join("src/ffi/mod.rs"));
    let mut generated = Vec::new();
    builder.generate().unwrap().write(&mut generated);

    let header = root.join("include/dbal.h");
    if std::env::var_os("UPDATE_HEADER").is_some() {
        std::fs::write(&header, &generated).unwrap();
    }
    assert!(
        std::fs::read(&header).unwrap() == generated,
        "include/dbal.h is stale: run `make header`"
    );
}
