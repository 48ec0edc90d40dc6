//! Runs a game's WebAssembly build in wasmtime: fuel for each call, limited memory, and no imports
//! but those of [`wasi`].

use tickwarden_proto::limits::{
    FUEL_PER_CALL, MAX_BUILD_BYTES, MAX_GAME_MEMORY_BYTES, MAX_GAME_TABLE_ELEMENTS,
    MAX_RESERVE_FUEL, RESERVE_FUEL_PER_SECOND,
};
use tickwarden_sim_core::abi::{Call, REPLY_HEADER_BYTES};
use wasmtime::{
    Memory, Store, StoreLimits, StoreLimitsBuilder, Trap, TypedFunc, WasmParams, WasmResults,
};

use crate::abi_version::require_abi;
use crate::engine;
use crate::wasi::{self, Wasi};

const MAX_PANIC_BYTES: usize = 1024;
/// A WASI reactor has the host call this first, to run its constructors.
const INITIALIZE: &str = "_initialize";
const HOW_TO_EXPORT: &str =
    "in Rust call `export_game!` from a cdylib crate, and in C use `TW_EXPORT_GAME`";

/// A build, compiled. Clones share the code.
#[derive(Clone, Debug)]
pub(crate) struct Module(wasmtime::Module);

impl Module {
    /// Refuses what is plainly no build, which takes no time.
    pub(crate) fn precheck(wasm: &[u8]) -> Result<(), String> {
        if wasm.len() > MAX_BUILD_BYTES {
            return Err(format!("it is larger than {MAX_BUILD_BYTES} bytes"));
        }
        if !wasm.starts_with(b"\0asm") {
            return Err("it is not a WebAssembly module; for a program, give its folder".into());
        }
        Ok(())
    }

    /// Also checks that it follows the ABI. Nothing bounds the time or the memory that this takes.
    pub(crate) fn compile(wasm: &[u8]) -> Result<Self, String> {
        Self::precheck(wasm)?;
        let module = wasmtime::Module::new(&engine::new()?, wasm);
        let module = module.map_err(|error| format!("{error:#}"))?;
        let exports = |name| module.get_export(name).is_some();
        if module.imports().len() > 0 && exports("_start") && !exports(INITIALIZE) {
            return Err("it is a WASI command, which would run `main` and exit; build a reactor, \
                with -mexec-model=reactor for clang or --no-entry for Emscripten"
                .into());
        }
        Instance::new(&module)?;
        Ok(Self(module))
    }

    pub(crate) fn machine_code(&self) -> Result<Vec<u8>, String> {
        self.0.serialize().map_err(|error| format!("{error:#}"))
    }

    /// # Safety
    /// `code` must be all that [`Module::machine_code`] gave, unchanged. It is run as it is.
    #[expect(unsafe_code, reason = "wasmtime cannot check machine code")]
    pub(crate) unsafe fn from_machine_code(code: &[u8]) -> Result<Self, String> {
        // SAFETY: the caller promises what wasmtime asks for.
        let module = unsafe { wasmtime::Module::deserialize(&engine::new()?, code) };
        module.map(Self).map_err(|error| format!("{error:#}"))
    }

    pub(crate) fn instantiate(&self) -> Result<Instance, String> {
        Instance::new(&self.0)
    }
}

struct HostState {
    limits: StoreLimits,
    wasi: Wasi,
}

impl AsMut<Wasi> for HostState {
    fn as_mut(&mut self) -> &mut Wasi {
        &mut self.wasi
    }
}

pub(crate) struct Instance {
    store: Store<HostState>,
    memory: Memory,
    input: TypedFunc<u32, u32>,
    call: TypedFunc<u32, u32>,
    panic: Option<TypedFunc<(), u32>>,
    /// Fuel for the calls that need more than [`FUEL_PER_CALL`].
    reserve: u64,
    /// What each frame adds to that.
    reserve_per_frame: u64,
    /// What the last call took.
    fuel_used: u64,
}

impl Instance {
    fn new(module: &wasmtime::Module) -> Result<Self, String> {
        let limits = StoreLimitsBuilder::new()
            .memories(1)
            .memory_size(MAX_GAME_MEMORY_BYTES)
            .tables(1)
            .table_elements(MAX_GAME_TABLE_ELEMENTS)
            .trap_on_grow_failure(true);
        let state = HostState { limits: limits.build(), wasi: Wasi::default() };
        let mut store = Store::new(module.engine(), state);
        store.limiter(|state| &mut state.limits);
        store.set_fuel(FUEL_PER_CALL).map_err(describe_failure)?;
        let imports = module.imports().map(|import| wasi::provide(&mut store, &import));
        let imports = imports.collect::<Result<Vec<_>, _>>()?;
        let instance =
            wasmtime::Instance::new(&mut store, module, &imports).map_err(describe_failure)?;
        // Release 0.1 took modules with no imports and never made this call, so those construct themselves.
        if !imports.is_empty()
            && let Ok(initialize) = export::<(), ()>(&instance, &mut store, INITIALIZE)
        {
            initialize.call(&mut store, ()).map_err(|trap| {
                format!("in its constructors, {}", with_output(&store, describe_failure(trap)))
            })?;
        }
        let version: u32 = export(&instance, &mut store, "tw_abi_version")?
            .call(&mut store, ())
            .map_err(describe_failure)?;
        require_abi(version)?;
        Ok(Self {
            memory: instance
                .get_memory(&mut store, "memory")
                .ok_or("it does not export `memory`; link it with --export-memory")?,
            input: export(&instance, &mut store, "tw_input")?,
            call: export(&instance, &mut store, "tw_call")?,
            panic: export(&instance, &mut store, "tw_panic").ok(),
            store,
            reserve: 0,
            reserve_per_frame: 0,
            fuel_used: 0,
        })
    }

    /// The fuel that the last call took, and the size of the memory now.
    pub(crate) fn usage(&self) -> (u64, usize) {
        (self.fuel_used, self.memory.data_size(&self.store))
    }

    /// Lets slow calls draw on a reserve, which grows as a match at this frame rate is played.
    pub(crate) fn open_reserve(&mut self, frame_rate: u32) {
        self.reserve = RESERVE_FUEL_PER_SECOND;
        self.reserve_per_frame = RESERVE_FUEL_PER_SECOND / u64::from(frame_rate.max(1));
    }

    pub(crate) fn call(&mut self, call: Call, input: &[u8]) -> Result<&[u8], String> {
        let no_room = || {
            format!(
                "`tw_input` gave an address with {} bytes that reach outside its memory; it must \
                 make room for the length that it is given",
                input.len()
            )
        };
        if call == Call::Step {
            self.reserve = (self.reserve + self.reserve_per_frame).min(MAX_RESERVE_FUEL);
        }
        let fuel = FUEL_PER_CALL + self.reserve;
        self.store.set_fuel(fuel).map_err(describe_failure)?;
        self.store.data_mut().wasi = Wasi::default();
        let len = u32::try_from(input.len()).map_err(|_| no_room())?;
        let at = self.input.call(&mut self.store, len).map_err(|trap| self.explain(trap))?;
        self.memory.write(&mut self.store, at as usize, input).map_err(|_| no_room())?;
        let at = self.call.call(&mut self.store, call as u32).map_err(|trap| self.explain(trap))?;
        let left = self.store.get_fuel().map_err(describe_failure)?;
        (self.reserve, self.fuel_used) = (self.reserve.min(left), fuel - left);

        let outside = || {
            format!(
                "its reply to {call:?}, at {at:#x}, reaches outside its memory; `tw_call` must \
                 give the address of a status, a length and that many bytes"
            )
        };
        let reply = self.memory.data(&self.store).get(at as usize..).ok_or_else(outside)?;
        let [.., a, b, c, d] = *reply.first_chunk::<REPLY_HEADER_BYTES>().ok_or_else(outside)?;
        let len = REPLY_HEADER_BYTES.saturating_add(u32::from_le_bytes([a, b, c, d]) as usize);
        reply.get(..len).ok_or_else(outside)
    }

    fn explain(&mut self, trap: wasmtime::Error) -> String {
        self.panic_message().unwrap_or_else(|| with_output(&self.store, describe_failure(trap)))
    }

    /// What it says of the panic that has just stopped it, if it does.
    fn panic_message(&mut self) -> Option<String> {
        let at = self.panic.as_ref()?.call(&mut self.store, ()).ok()?;
        let (len, text) = self.memory.data(&self.store).get(at as usize..)?.split_first_chunk()?;
        let text = text.get(..(u32::from_le_bytes(*len) as usize).min(MAX_PANIC_BYTES))?;
        let text = String::from_utf8_lossy(text).replace('\n', " ");
        (!text.is_empty())
            .then(|| format!("it panicked: {}", text.trim_start_matches("panicked at ")))
    }
}

fn export<P: WasmParams, R: WasmResults>(
    instance: &wasmtime::Instance,
    store: &mut Store<HostState>,
    name: &str,
) -> Result<TypedFunc<P, R>, String> {
    let function = instance.get_typed_func(store, name);
    function.map_err(|_| {
        format!("it does not export `{name}` with the ABI's signature; {HOW_TO_EXPORT}")
    })
}

/// Adds what the game printed in the call that failed, such as the text of an `assert`.
fn with_output(store: &Store<HostState>, cause: String) -> String {
    match store.data().wasi.output.text() {
        text if text.is_empty() => cause,
        text => format!("{cause}, after printing: {text}"),
    }
}

fn describe_failure(error: wasmtime::Error) -> String {
    match error.downcast_ref::<Trap>() {
        Some(Trap::OutOfFuel) => "one call ran for too long; look for an endless loop".into(),
        Some(Trap::UnreachableCodeReached) => "it panicked".into(),
        Some(trap) => trap.to_string(),
        None => match error.root_cause().to_string() {
            cause if cause.contains("when growing memory") => {
                format!(
                    "it needs more memory than the {} MiB that a build may have",
                    MAX_GAME_MEMORY_BYTES >> 20
                )
            }
            cause => cause,
        },
    }
}
