//! Checks what C passes in, and writes what it gets back. Each error names the argument.

use std::{
    ffi::{CStr, c_char, c_int},
    marker::PhantomData,
    mem::MaybeUninit,
    ptr, slice,
    time::Duration,
};

use crate::status::{Failure, Result, Status, guard};

/// Far more than any release's options. A larger `struct_size` was never set.
const LARGEST_STRUCT: usize = 4096;

/// A `const char *`: null, or a string that ends in a zero.
#[derive(Clone, Copy, Default)]
#[repr(transparent)]
pub struct Text<'a>(*const c_char, PhantomData<&'a CStr>);

impl<'a> From<&'a CStr> for Text<'a> {
    fn from(text: &'a CStr) -> Self {
        Self(text.as_ptr(), PhantomData)
    }
}

impl<'a> Text<'a> {
    pub(crate) fn optional(self, name: &str) -> Result<Option<&'a str>> {
        if self.0.is_null() {
            return Ok(None);
        }
        // SAFETY: it was made from a `CStr`, or by C, which the header binds to the same.
        let text = unsafe { CStr::from_ptr(self.0) };
        text.to_str().map(Some).map_err(|_| Failure::invalid(name, "it is not UTF-8"))
    }

    pub(crate) fn required(self, name: &str) -> Result<&'a str> {
        required(self.optional(name)?, name)
    }
}

/// Where a result goes.
pub type Out<'a, T> = Option<&'a mut MaybeUninit<T>>;

/// Runs the body of a C function that has a result. If it fails, C gets zeros and null pointers.
pub(crate) fn give<T: Default>(out: Out<T>, body: impl FnOnce() -> Result<T>) -> Status {
    guard(|| {
        let out = required(out, "place for the result")?.write(T::default());
        *out = body()?;
        Ok(())
    })
}

/// Like [`give`], for a new handle.
pub(crate) fn create<T>(out: Out<Option<Box<T>>>, body: impl FnOnce() -> Result<T>) -> Status {
    give(out, || Ok(Some(Box::new(body()?))))
}

pub(crate) fn required<T>(pointer: Option<T>, name: &str) -> Result<T> {
    pointer.ok_or_else(|| Failure::invalid(name, "it is a null pointer"))
}

pub(crate) fn duration(seconds: f64, name: &str) -> Result<Duration> {
    if seconds >= 0.0 {
        Ok(Duration::try_from_secs_f64(seconds).unwrap_or(Duration::MAX))
    } else {
        Err(Failure::invalid(name, format_args!("{seconds} is not zero or more seconds")))
    }
}

/// C's `int` as one of Rust's unsigned types.
pub(crate) fn unsigned<T: TryFrom<c_int>>(value: c_int, name: &str) -> Result<T> {
    value.try_into().map_err(|_| Failure::invalid(name, format_args!("{value} is out of range")))
}

pub(crate) fn finite(value: f32, name: &str) -> Result<f32> {
    let not_finite = || Failure::invalid(name, format_args!("{value} is not a finite number"));
    value.is_finite().then_some(value).ok_or_else(not_finite)
}

pub(crate) fn unknown(value: c_int, name: &str) -> Failure {
    Failure::invalid(name, format_args!("{value} is not one that this release knows"))
}

/// An option's value, unless it was left zero.
pub(crate) fn given<T: Default + PartialEq>(value: T) -> Option<T> {
    (value != T::default()).then_some(value)
}

/// # Safety
/// Unless it is null, `start` must point to `count` values that stay unchanged for `'a`.
pub(crate) unsafe fn array<'a, T>(start: *const T, count: usize, name: &str) -> Result<&'a [T]> {
    if count == 0 {
        return Ok(&[]);
    }
    if count > isize::MAX as usize / size_of::<T>() {
        return Err(Failure::invalid(name, format_args!("no array is {count} long")));
    }
    let start = required((!start.is_null()).then_some(start), name)?;
    // SAFETY: the caller's promise, and the checks above.
    Ok(unsafe { slice::from_raw_parts(start, count) })
}

/// Copies options that were compiled against any release's header.
///
/// Fields that an older header lacks stay zero. Those that a newer one adds must be zero, since this
/// release could not act on them.
///
/// # Safety
/// `T` must start with `struct_size`, and be valid when it is all zeros. Unless it is null, `options`
/// must point to a `usize`, and to as many bytes as that says.
pub(crate) unsafe fn read_options<T: Default>(options: *const T) -> Result<Option<T>> {
    // SAFETY: the caller's promise.
    let Some(&size) = (unsafe { options.cast::<usize>().as_ref() }) else { return Ok(None) };
    if !(1..=LARGEST_STRUCT).contains(&size) || !size.is_multiple_of(size_of::<usize>()) {
        let reason = format_args!("it is {size}, and must be the options' sizeof");
        return Err(Failure::invalid("struct_size", reason));
    }
    let (mut copy, known) = (T::default(), size.min(size_of::<T>()));
    // SAFETY: both have `known` bytes, which end between two fields, and C's has `size` in all.
    let newer = unsafe {
        ptr::copy_nonoverlapping(options.cast::<u8>(), (&raw mut copy).cast(), known);
        slice::from_raw_parts(options.cast::<u8>().add(known), size - known)
    };
    if newer.iter().any(|&byte| byte != 0) {
        return Err(Failure::invalid("options", "they set a field that is newer than the library"));
    }
    Ok(Some(copy))
}
