//! See `tickwarden_fuzz::views`.

#![no_main]

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    tickwarden_fuzz::views(bytes);
});
