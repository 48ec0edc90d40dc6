//! Where the caller's pointers are trusted. Each must be null, or valid for what it is said to hold.

use std::ffi::{CStr, c_char};
use std::{ptr, slice};

use crate::result::{Failure, TwResult};

fn null(name: &str) -> Failure {
    Failure::misuse(format!("`{name}` is null"))
}

pub(crate) unsafe fn text<'a>(text: *const c_char, name: &str) -> Result<&'a str, Failure> {
    if text.is_null() {
        return Err(null(name));
    }
    // SAFETY: text ends with a zero, and outlives the call that it was given to.
    let text = unsafe { CStr::from_ptr(text) };
    text.to_str().map_err(|_| Failure::misuse(format!("`{name}` is not UTF-8")))
}

pub(crate) unsafe fn bytes<'a>(at: *const u8, len: usize, name: &str) -> Result<&'a [u8], Failure> {
    match len {
        0 => Ok(&[]),
        _ if at.is_null() => Err(null(name)),
        _ if len > isize::MAX as usize => Err(Failure::misuse("the length is negative")),
        // SAFETY: there are `len` bytes, which outlive the call that they were given to.
        _ => Ok(unsafe { slice::from_raw_parts(at, len) }),
    }
}

/// A struct for the library to fill, as the caller's header has it.
pub(crate) struct Out<T>(*mut T, usize);

impl<T> Out<T> {
    /// Checked before the work, so that a bad argument loses nothing.
    pub(crate) unsafe fn new(at: *mut T, size: usize, name: &str) -> Result<Self, Failure> {
        if at.is_null() {
            return Err(null(name));
        }
        require_size::<T>(size, name).map(|()| Self(at, size))
    }

    /// Fields that only a later header has are zero.
    pub(crate) fn set(self, value: T) {
        // SAFETY: `new` was given `size` bytes to write, and that is enough for a `T`.
        unsafe {
            ptr::write_bytes(self.0.cast::<u8>(), 0, self.1);
            self.0.write_unaligned(value);
        }
    }
}

/// The same for a struct that the caller has filled, or nothing for null. `T` must take any bits.
/// A field that only a later header has must be zero, since it would have no effect.
pub(crate) unsafe fn given<T>(at: *const T, size: usize, name: &str) -> Result<Option<T>, Failure> {
    if at.is_null() {
        return Ok(None);
    }
    require_size::<T>(size, name)?;
    // SAFETY: there are `size` bytes to read, and that is enough for a `T`.
    let (known, later) = unsafe {
        (at.read_unaligned(), slice::from_raw_parts(at.add(1).cast::<u8>(), size - size_of::<T>()))
    };
    if later.iter().any(|&byte| byte != 0) {
        let why = format!("`{name}` sets a field that only a later library has");
        return Err(Failure(TwResult::BadOptions, why));
    }
    Ok(Some(known))
}

/// No struct has grown yet. When one does, its earlier sizes must be taken here too.
fn require_size<T>(size: usize, name: &str) -> Result<(), Failure> {
    let why = || format!("the size given for `{name}` is {size}; pass the `sizeof` of the struct");
    (size_of::<T>()..=4096).contains(&size).then_some(()).ok_or_else(|| Failure::misuse(why()))
}

#[test]
fn a_field_that_only_a_later_header_has_is_refused_if_it_is_set() {
    // SAFETY: the array has the size that is given.
    let read = |later: [u32; 2]| unsafe { given(later.as_ptr(), 8, "options") }.map_err(|it| it.0);
    assert_eq!([read([7, 0]), read([7, 1])], [Ok(Some(7)), Err(TwResult::BadOptions)]);
}
