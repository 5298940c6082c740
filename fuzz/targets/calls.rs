#![no_main]

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    dbal_fuzz::calls::run(bytes);
});
