//! A running Verilated design, behind the C shim.

use std::{
    ffi::{CStr, CString, c_char, c_int, c_void},
    os::unix::ffi::OsStrExt,
    path::Path,
    ptr::NonNull,
    slice,
};

use libloading::Library;

use crate::{Build, Error};

type Handle = *mut c_void;

struct Shim {
    close: unsafe extern "C" fn(Handle),
    port: unsafe extern "C" fn(Handle, *const c_char, *mut usize) -> *mut u8,
    probe: unsafe extern "C" fn(Handle, *const c_char, *const c_char, *mut usize) -> *mut u8,
    clock: unsafe extern "C" fn(Handle, bool) -> *const c_char,
}

/// A signal of the [`Verilated`] design that found it.
#[derive(Clone, Copy)]
pub struct Signal(usize);

pub struct Verilated {
    handle: Handle,
    shim: Shim,
    signals: Vec<(NonNull<u8>, usize)>,
    _library: Library,
}

fn c_string(text: impl Into<Vec<u8>>) -> CString {
    CString::new(text).expect("names and paths hold no NUL")
}

impl Verilated {
    pub fn open(build: &Build, seed: u64, wave: Option<&Path>) -> Result<Self, Error> {
        let wave = c_string(wave.map_or(&[][..], |path| path.as_os_str().as_bytes()));
        // Verilator takes a seed of 0 to mean the time of day.
        let seed = (seed % c_int::MAX as u64) as c_int + 1;
        // SAFETY: the library was built from shim.cpp, whose functions have these types.
        let load = || unsafe {
            let library = Library::new(build.library())?;
            let open: unsafe extern "C" fn(c_int, *const c_char) -> Handle =
                *library.get("flitwise_open")?;
            let shim = Shim {
                close: *library.get("flitwise_close")?,
                port: *library.get("flitwise_port")?,
                probe: *library.get("flitwise_probe")?,
                clock: *library.get("flitwise_clock")?,
            };
            Ok(Verilated {
                handle: open(seed, wave.as_ptr()),
                shim,
                signals: Vec::new(),
                _library: library,
            })
        };
        load().map_err(|error: libloading::Error| Error::Load {
            folder: build.folder.display().to_string(),
            cause: std::error::Error::source(&error).map_or(error.to_string(), ToString::to_string),
        })
    }

    /// A port of the top module, if it has room for `bits`.
    pub fn port(&mut self, name: &str, bits: u32) -> Option<Signal> {
        let mut bytes = 0;
        // SAFETY: the handle is open, and the name outlives the call.
        let data = unsafe { (self.shim.port)(self.handle, c_string(name).as_ptr(), &mut bytes) };
        self.keep(data, bytes, bits)
    }

    /// A public signal of an instance, if it has room for `bits`.
    pub fn probe(&mut self, instance: &str, name: &str, bits: u32) -> Option<Signal> {
        let (scope, name, mut bytes) = (c_string(format!("TOP.{instance}")), c_string(name), 0);
        // SAFETY: as for a port.
        let data =
            unsafe { (self.shim.probe)(self.handle, scope.as_ptr(), name.as_ptr(), &mut bytes) };
        self.keep(data, bytes, bits)
    }

    fn keep(&mut self, data: *mut u8, bytes: usize, bits: u32) -> Option<Signal> {
        self.signals.push((NonNull::new(data).filter(|_| bytes * 8 >= bits as usize)?, bytes));
        Some(Signal(self.signals.len() - 1))
    }

    #[inline]
    pub fn bytes(&self, signal: Signal) -> &[u8] {
        let (data, length) = self.signals[signal.0];
        // SAFETY: the storage lives as long as the handle, and only `&mut self` changes it.
        unsafe { slice::from_raw_parts(data.as_ptr(), length) }
    }

    #[inline]
    pub fn bytes_mut(&mut self, signal: Signal) -> &mut [u8] {
        let (data, length) = self.signals[signal.0];
        // SAFETY: as above, and `&mut self` makes this the only view.
        unsafe { slice::from_raw_parts_mut(data.as_ptr(), length) }
    }

    /// Sets the clock and lets the design settle. The error says why it stopped the simulation.
    pub fn clock(&mut self, level: bool) -> Result<(), String> {
        // SAFETY: the handle is open, and the message is copied before the next call.
        unsafe {
            match (self.shim.clock)(self.handle, level) {
                message if message.is_null() => Ok(()),
                message => Err(CStr::from_ptr(message).to_string_lossy().into_owned()),
            }
        }
    }
}

impl Drop for Verilated {
    fn drop(&mut self) {
        // SAFETY: the handle is open, and the library is unloaded only after this.
        unsafe { (self.shim.close)(self.handle) }
    }
}
