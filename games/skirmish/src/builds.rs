/// Every WebAssembly build of Skirmish by `name@version`, oldest first.
///
/// `cargo xtask build-game` makes them and lists them in `builds/SHA256SUMS`.
pub const BUILDS: &[(&str, &[u8])] = &[
    ("skirmish@1", include_bytes!("../builds/skirmish-1.wasm")),
    ("skirmish@2", include_bytes!("../builds/skirmish-2.wasm")),
];
