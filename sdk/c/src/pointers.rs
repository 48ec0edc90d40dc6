//! Where the caller's pointers are trusted. Each must be null, or valid for what it is said to hold.

use std::ffi::{CStr, c_char};
use std::mem::MaybeUninit;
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
        unsafe { Self::of_grown(at, (size, size_of::<T>()), name) }
    }

    /// The same for a struct that had only `least` bytes in an earlier header.
    pub(crate) unsafe fn of_grown(
        at: *mut T,
        (size, least): (usize, usize),
        name: &str,
    ) -> Result<Self, Failure> {
        if at.is_null() {
            return Err(null(name));
        }
        require_size(size, least, name).map(|()| Self(at, size))
    }

    /// Fields that only a later header has are zero, and those that an earlier one lacks are left out.
    pub(crate) fn set(self, value: T) {
        let (to, known) = (self.0.cast::<u8>(), self.1.min(size_of::<T>()));
        // SAFETY: it was given `self.1` bytes to write, and `value` has `known` to read.
        unsafe {
            ptr::write_bytes(to, 0, self.1);
            ptr::copy_nonoverlapping((&raw const value).cast::<u8>(), to, known);
        }
    }
}

/// The same for a struct that the caller has filled, or nothing for null. `T` must take any bits.
/// A field that only a later header has must be zero, since it would have no effect.
pub(crate) unsafe fn given<T>(
    at: *const T,
    (size, least): (usize, usize),
    name: &str,
) -> Result<Option<T>, Failure> {
    if at.is_null() {
        return Ok(None);
    }
    require_size(size, least, name)?;
    let (at, known, mut value) =
        (at.cast::<u8>(), size.min(size_of::<T>()), MaybeUninit::<T>::zeroed());
    // SAFETY: there are `size` bytes to read, and `value` has room for `known`.
    let (value, later) = unsafe {
        ptr::copy_nonoverlapping(at, value.as_mut_ptr().cast::<u8>(), known);
        (value.assume_init(), slice::from_raw_parts(at.add(known), size - known))
    };
    if later.iter().any(|&byte| byte != 0) {
        let why = format!("`{name}` sets a field that only a later library has");
        return Err(Failure(TwResult::BadOptions, why));
    }
    Ok(Some(value))
}

fn require_size(size: usize, least: usize, name: &str) -> Result<(), Failure> {
    let why = || format!("the size given for `{name}` is {size}; pass the `sizeof` of the struct");
    (least..=4096).contains(&size).then_some(()).ok_or_else(|| Failure::misuse(why()))
}

#[test]
fn a_field_that_only_a_later_header_has_is_refused_if_it_is_set() {
    // SAFETY: the array has the size that is given.
    let read = |later: [u32; 2]| unsafe { given(later.as_ptr(), (8, 4), "it") }.map_err(|it| it.0);
    assert_eq!([read([7, 0]), read([7, 1])], [Ok(Some(7)), Err(TwResult::BadOptions)]);
}

#[test]
fn a_field_that_an_earlier_header_lacks_is_neither_read_nor_written() {
    let mut fields = [7u32, 8];
    // SAFETY: the array is larger than the size that is given.
    unsafe {
        assert_eq!(given(&raw const fields, (4, 4), "it").ok(), Some(Some([7, 0])));
        Out::of_grown(&raw mut fields, (4, 4), "it").ok().unwrap().set([1, 2]);
    }
    assert_eq!(fields, [1, 8]);
}
