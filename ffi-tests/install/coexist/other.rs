//! Someone else's Rust library, which brings std: its allocator, its formatting and its unwinding.

/// Counts decimal digits the long way, and recovers from a panic while it does.
#[unsafe(no_mangle)]
pub extern "C" fn other_digits(number: u32) -> usize {
    let unwound = std::panic::catch_unwind(|| std::panic::resume_unwind(Box::new(number)));
    let number = unwound.unwrap_err().downcast::<u32>().unwrap();
    number.to_string().len()
}
