//! A running Verilated design, behind the C shim.

use std::{
    ffi::{CStr, CString, c_char, c_int, c_void},
    io,
    os::unix::ffi::OsStrExt,
    path::Path,
    ptr::NonNull,
    slice,
    sync::Arc,
};

use libloading::Library;

use crate::Error;

type Handle = *mut c_void;

/// The functions of `shim.cpp`.
#[derive(Clone, Copy)]
#[allow(
    missing_docs,
    reason = "each is the function of that file with `flitwise_` before its name"
)]
pub struct Shim {
    pub open: unsafe extern "C" fn(c_int, *const c_char) -> Handle,
    pub end_wave: unsafe extern "C" fn(Handle) -> c_int,
    pub close: unsafe extern "C" fn(Handle, *const c_char),
    pub port: unsafe extern "C" fn(Handle, *const c_char, *mut usize) -> *mut u8,
    pub probe: unsafe extern "C" fn(Handle, *const c_char, *const c_char, *mut usize) -> *mut u8,
    pub settle: unsafe extern "C" fn(Handle) -> *const c_char,
}

/// The [`Compiled`] network that the build script has linked in, from
/// [`Toolchain::write_cpp`](crate::Toolchain::write_cpp).
#[macro_export]
macro_rules! linked {
    () => {{
        use ::std::ffi::{c_char, c_int, c_void};
        unsafe extern "C" {
            fn flitwise_open(seed: c_int, wave: *const c_char) -> *mut c_void;
            fn flitwise_end_wave(design: *mut c_void) -> c_int;
            fn flitwise_close(design: *mut c_void, coverage: *const c_char);
            fn flitwise_port(
                design: *mut c_void,
                name: *const c_char,
                bytes: *mut usize,
            ) -> *mut u8;
            fn flitwise_probe(
                design: *mut c_void,
                scope: *const c_char,
                name: *const c_char,
                bytes: *mut usize,
            ) -> *mut u8;
            fn flitwise_settle(design: *mut c_void) -> *const c_char;
        }
        let shim = $crate::Shim {
            open: flitwise_open,
            end_wave: flitwise_end_wave,
            close: flitwise_close,
            port: flitwise_port,
            probe: flitwise_probe,
            settle: flitwise_settle,
        };
        // SAFETY: these are the shim's own functions.
        unsafe { $crate::Compiled::from_shim(shim) }
    }};
}

/// A design as machine code in this process, of which any number of copies can run.
#[derive(Clone)]
pub struct Compiled {
    shim: Shim,
    _library: Option<Arc<Library>>,
}

impl Compiled {
    /// Loads the design in the folder of a [`Build`](crate::Build).
    pub fn load(folder: &Path) -> Result<Self, Error> {
        // SAFETY: the library was built from shim.cpp, whose functions have these types.
        let load = || unsafe {
            let library = Library::new(folder.join(crate::build::LIBRARY))?;
            let shim = Shim {
                open: *library.get("flitwise_open")?,
                end_wave: *library.get("flitwise_end_wave")?,
                close: *library.get("flitwise_close")?,
                port: *library.get("flitwise_port")?,
                probe: *library.get("flitwise_probe")?,
                settle: *library.get("flitwise_settle")?,
            };
            Ok(Compiled { shim, _library: Some(Arc::new(library)) })
        };
        load().map_err(|error: libloading::Error| Error::Load {
            folder: folder.display().to_string(),
            cause: std::error::Error::source(&error).map_or(error.to_string(), ToString::to_string),
        })
    }

    /// A design that is linked in. [`linked!`](crate::linked) calls this.
    ///
    /// # Safety
    ///
    /// The functions must be those of one build of `shim.cpp`.
    pub unsafe fn from_shim(shim: Shim) -> Self {
        Compiled { shim, _library: None }
    }
}

/// A signal of the [`Verilated`] design that found it.
#[derive(Clone, Copy, Default)]
pub struct Signal(usize);

pub struct Verilated {
    handle: Handle,
    shim: Shim,
    signals: Vec<(NonNull<u8>, usize)>,
    coverage_file: CString,
    _code: Compiled,
}

fn c_string(text: impl Into<Vec<u8>>) -> CString {
    CString::new(text).expect("names and paths hold no NUL")
}

/// Verilator's seeds are positive, and 0 would mean the time of day.
pub fn small_seed(seed: u64) -> u64 {
    seed % c_int::MAX as u64
}

impl Verilated {
    /// The two files are whole once the design is dropped.
    pub fn open(code: &Compiled, seed: u64, wave: Option<&Path>, coverage: Option<&Path>) -> Self {
        let [wave, coverage_file] = [wave, coverage]
            .map(|path| c_string(path.map_or(&[][..], |at| at.as_os_str().as_bytes())));
        // SAFETY: the name outlives the call.
        let handle = unsafe { (code.shim.open)(small_seed(seed) as c_int + 1, wave.as_ptr()) };
        Verilated {
            handle,
            shim: code.shim,
            signals: Vec::new(),
            coverage_file,
            _code: code.clone(),
        }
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

    /// Closes the waveform, and says whether all of it was written.
    pub fn end_wave(&mut self) -> io::Result<()> {
        // SAFETY: the handle is open.
        match unsafe { (self.shim.end_wave)(self.handle) } {
            0 => Ok(()),
            errno => Err(io::Error::from_raw_os_error(errno)),
        }
    }

    /// Lets the design settle. The error says why it stopped the simulation.
    pub fn settle(&mut self) -> Result<(), String> {
        // SAFETY: the handle is open, and the message is copied before the next call.
        unsafe {
            match (self.shim.settle)(self.handle) {
                message if message.is_null() => Ok(()),
                message => Err(CStr::from_ptr(message).to_string_lossy().into_owned()),
            }
        }
    }
}

impl Drop for Verilated {
    fn drop(&mut self) {
        // SAFETY: the handle is open, and the library is unloaded only after this.
        unsafe { (self.shim.close)(self.handle, self.coverage_file.as_ptr()) }
    }
}
