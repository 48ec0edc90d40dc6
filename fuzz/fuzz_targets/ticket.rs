//! See `tickwarden_fuzz::ticket`.

#![no_main]

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| _ = tickwarden_fuzz::ticket(bytes));
