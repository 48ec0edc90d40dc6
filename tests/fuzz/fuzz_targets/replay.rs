//! See `tickwarden_fuzz::replay`.

#![no_main]

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    tickwarden_fuzz::replay(bytes);
});
