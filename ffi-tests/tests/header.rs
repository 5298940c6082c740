//! The committed header must be what cbindgen makes of the source. `make header` rewrites it.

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
