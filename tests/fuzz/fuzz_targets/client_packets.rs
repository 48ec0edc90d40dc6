//! See `tickwarden_fuzz::client_packets`.

#![no_main]

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    tickwarden_fuzz::client_packets(bytes);
});
