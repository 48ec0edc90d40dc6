//! A library for `LD_PRELOAD`, which the test compiles. While the working folder has a file named
//! `set-back`, the wall clock reads an hour less.

use std::ffi::{c_char, c_long, c_void};
use std::path::Path;

type ClockGettime = unsafe extern "C" fn(i32, *mut c_long) -> i32;

unsafe extern "C" {
    fn dlsym(handle: *mut c_void, name: *const c_char) -> ClockGettime;
}

const RTLD_NEXT: isize = -1;
const CLOCK_REALTIME: i32 = 0;

/// `seconds` is the first field of a `timespec`.
#[unsafe(no_mangle)]
unsafe extern "C" fn clock_gettime(clock: i32, seconds: *mut c_long) -> i32 {
    // SAFETY: these are the C library's own arguments, passed on to its own function.
    unsafe {
        let status = dlsym(RTLD_NEXT as *mut c_void, c"clock_gettime".as_ptr())(clock, seconds);
        if clock == CLOCK_REALTIME && Path::new("set-back").exists() {
            *seconds -= 3600;
        }
        status
    }
}
