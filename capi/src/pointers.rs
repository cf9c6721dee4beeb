//! Checking what C hands over. Each function takes the argument's name, for the error.

use crate::status::{Failure, Result, ThrongStatus, guard};
use crate::text::Text;
use bytemuck::CheckedBitPattern;
use std::ffi::CStr;
use std::mem::MaybeUninit;
use std::path::Path;
use std::ptr::NonNull;

impl Text {
    fn bytes(&self, name: &str) -> Result<&CStr> {
        // SAFETY: by the contract, text that is not null ends with a zero.
        if self.is_null() { Err(null(name)) } else { Ok(unsafe { CStr::from_ptr(self.as_ptr()) }) }
    }

    pub fn read(&self, name: &str) -> Result<&str> {
        let text = self.bytes(name)?.to_str();
        text.map_err(|cause| Failure::argument(format!("`{name}` is not UTF-8 at byte {}", cause.valid_up_to())))
    }

    pub fn optional(&self, name: &str) -> Result<Option<&str>> {
        (!self.is_null()).then(|| self.read(name)).transpose()
    }

    pub fn path(&self) -> Result<&Path> {
        self.read("path").map(Path::new)
    }
}

#[cold]
fn null(name: &str) -> Failure {
    Failure::argument(format!("`{name}` is null"))
}

#[inline]
pub fn required<T>(pointer: Option<T>, name: &str) -> Result<T> {
    pointer.ok_or_else(|| null(name))
}

/// Writes what `make` gives, unless there is nowhere to. Then it is not even made.
#[inline]
pub fn put<T>(place: Option<&mut MaybeUninit<T>>, name: &str, make: impl FnOnce() -> Result<T>) -> Result {
    let place = required(place, name)?;
    place.write(make()?);
    Ok(())
}

/// Writes a result that the caller need not ask for.
pub fn offer<T>(place: Option<&mut MaybeUninit<T>>, value: T) {
    if let Some(place) = place {
        place.write(value);
    }
}

/// The body of a call that makes an object.
pub fn create<T>(
    place: Option<&mut MaybeUninit<Option<Box<T>>>>,
    name: &str,
    make: impl FnOnce() -> Result<T>,
) -> ThrongStatus {
    guard(|| {
        let place = required(place, name)?.write(None);
        *place = Some(Box::new(make()?));
        Ok(())
    })
}

/// Lends a list as a pointer and a count.
pub fn lend<T>(
    items: Option<&mut MaybeUninit<*const T>>,
    name: &str,
    count: Option<&mut MaybeUninit<usize>>,
    list: &[T],
) -> Result {
    required(items, name)?.write(list.as_ptr());
    offer(count, list.len());
    Ok(())
}

/// An enum, which C lets hold any number.
#[inline]
pub fn choice<T: CheckedBitPattern<Bits = u32>>(value: MaybeUninit<T>, name: &str) -> Result<T> {
    // SAFETY: C wrote a number there, and `Bits` has the layout of `T`.
    let bits = unsafe { value.as_ptr().cast::<u32>().read() };
    bytemuck::checked::try_cast(bits).map_err(|_| Failure::argument(format!("`{name}` has no value {bits}")))
}

#[inline]
fn span<T>(items: *const T, count: usize, name: &str) -> Result<NonNull<[T]>> {
    let start = if count == 0 { NonNull::dangling() } else { required(NonNull::new(items.cast_mut()), name)? };
    if !start.is_aligned() {
        return Err(Failure::argument(format!("`{name}` is not aligned to {} bytes", align_of::<T>())));
    }
    if count > isize::MAX as usize / size_of::<T>() {
        return Err(Failure::argument(format!("`{name}` cannot have {count} items")));
    }
    Ok(NonNull::slice_from_raw_parts(start, count))
}

/// # Safety
/// Unless it is null, `items` points to `count` items that nothing changes during `'a`.
#[inline]
pub unsafe fn array<'a, T>(items: *const T, count: usize, name: &str) -> Result<&'a [T]> {
    // SAFETY: `span` checks what the caller does not promise.
    Ok(unsafe { span(items, count, name)?.as_ref() })
}

/// # Safety
/// Unless it is null, `items` points to `count` items that nothing else uses during `'a`.
#[inline]
pub unsafe fn array_mut<'a, T>(items: *mut T, count: usize, name: &str) -> Result<&'a mut [T]> {
    // SAFETY: `span` checks what the caller does not promise.
    Ok(unsafe { span(items, count, name)?.as_mut() })
}

/// Copies a list into the caller's array, and counts all of it.
///
/// # Safety
/// As [`array_mut`].
pub unsafe fn fill<T>(
    (items, capacity): (*mut T, usize),
    name: &str,
    count: Option<&mut MaybeUninit<usize>>,
    mut list: impl Iterator<Item = T>,
) -> Result {
    // SAFETY: passed on to the caller.
    let places = unsafe { array_mut(items.cast::<MaybeUninit<T>>(), capacity, name) }?;
    let count = required(count, "count")?;
    let written = places.iter_mut().zip(&mut list).map(|(place, item)| _ = place.write(item)).count();
    match *count.write(written + list.count()) {
        total if total > capacity => Err(Failure::new(
            ThrongStatus::ThrongErrorCapacity,
            format!("`{name}` has room for {capacity}, but there are {total}"),
        )),
        _ => Ok(()),
    }
}

/// A struct of options.
///
/// # Safety
/// It is `repr(C)`, and its first field is a `usize` that holds its size.
pub unsafe trait Options: Copy + Default {
    /// The function that fills it.
    const DEFAULTS: &str;
}

fn check_size<T: Options>(size: usize) -> Result {
    if size == size_of::<T>() {
        return Ok(());
    }
    Err(Failure::argument(format!(
        "the struct's size is {size}, not {}; fill it with `{}`, and use this release's header",
        size_of::<T>(),
        T::DEFAULTS
    )))
}

/// Reads options. The size is checked first, since another release's struct may be shorter than `T`.
///
/// # Safety
/// Unless it is null, `options` points to `count` structs, each of as many bytes as its first field says.
pub unsafe fn sized<'a, T: Options>(options: *const T, count: usize, name: &str) -> Result<&'a [T]> {
    let start = span(options, count, name)?.cast::<T>();
    // SAFETY: each struct begins with its size, and those before it have the size of `T`.
    (0..count).try_for_each(|index| check_size::<T>(unsafe { start.add(index).cast().read() }))?;
    // SAFETY: all are whole.
    unsafe { array(options, count, name) }
}

/// As [`sized`], for one struct or, with null, the defaults.
///
/// # Safety
/// As [`sized`].
pub unsafe fn options_or_defaults<T: Options>(options: *const T) -> Result<T> {
    // SAFETY: passed on to the caller.
    Ok(unsafe { sized(options, usize::from(!options.is_null()), "options") }?.first().copied().unwrap_or_default())
}

/// The body of a defaults function.
///
/// # Safety
/// Unless it is null, `options` points to `size` bytes.
pub unsafe fn defaults<T: Options>(options: *mut T, size: usize) -> ThrongStatus {
    guard(|| {
        check_size::<T>(size)?;
        // SAFETY: it has the size of `T`.
        let places = unsafe { array_mut(options.cast::<MaybeUninit<T>>(), 1, "options") }?;
        places[0].write(T::default());
        Ok(())
    })
}
