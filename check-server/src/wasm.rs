//! Runs a game's WebAssembly build in wasmtime: no imports, fuel for each call, limited memory.

use tickwarden_proto::limits::{
    FUEL_PER_CALL, MAX_BUILD_BYTES, MAX_GAME_MEMORY_BYTES, MAX_GAME_TABLE_ELEMENTS,
};
use tickwarden_proto::sha256;
use tickwarden_sim_core::Fault;
use tickwarden_sim_core::abi::{self, Call, Channel, REPLY_HEADER_BYTES, Remote};
use wasmtime::{
    Config, Engine, Memory, Module, Store, StoreLimits, StoreLimitsBuilder, Trap, TypedFunc,
    WasmParams, WasmResults,
};

/// A game's build, compiled. Clones share the code.
#[derive(Clone, Debug)]
pub struct Build {
    module: Module,
    sha256: [u8; 32],
}

/// Why some bytes are not a usable build.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("not a usable game build: {0}")]
pub struct BuildError(String);

impl Build {
    /// Compiles a module and checks that it follows the ABI.
    ///
    /// # Errors
    /// It is too large or no module, imports something, or lacks an export.
    pub fn compile(wasm: &[u8]) -> Result<Self, BuildError> {
        if wasm.len() > MAX_BUILD_BYTES {
            return Err(BuildError(format!("it is larger than {MAX_BUILD_BYTES} bytes")));
        }
        if !wasm.starts_with(b"\0asm") {
            return Err(BuildError("it is not a WebAssembly module".into()));
        }
        let mut config = Config::new();
        config
            .consume_fuel(true)
            .cranelift_nan_canonicalization(true)
            .relaxed_simd_deterministic(true);
        let module = Engine::new(&config).and_then(|engine| Module::new(&engine, wasm));
        let module = module.map_err(|error| BuildError(format!("{error:#}")))?;
        if let Some(import) = module.imports().next() {
            let (from, name) = (import.module(), import.name());
            return Err(BuildError(format!(
                "it imports {name:?} from {from:?}; a game imports nothing"
            )));
        }
        Instance::new(&module).map_err(BuildError)?;
        Ok(Self { module, sha256: sha256(wasm) })
    }

    /// The identity of the bytes that this was compiled from.
    pub fn sha256(&self) -> [u8; 32] {
        self.sha256
    }

    /// A fresh copy of the game, with no match in it.
    ///
    /// # Errors
    /// The host is out of memory; the build itself was tried when it was compiled.
    pub fn instantiate(&self) -> Result<Remote<Instance>, BuildError> {
        Instance::new(&self.module).map(Remote::new).map_err(BuildError)
    }
}

/// One running copy of a [`Build`].
pub struct Instance {
    store: Store<StoreLimits>,
    memory: Memory,
    input: TypedFunc<u32, u32>,
    call: TypedFunc<u32, u32>,
}

impl Instance {
    fn new(module: &Module) -> Result<Self, String> {
        let limits = StoreLimitsBuilder::new()
            .memories(1)
            .memory_size(MAX_GAME_MEMORY_BYTES)
            .tables(1)
            .table_elements(MAX_GAME_TABLE_ELEMENTS)
            .trap_on_grow_failure(true);
        let mut store = Store::new(module.engine(), limits.build());
        store.limiter(|limits| limits);
        store.set_fuel(FUEL_PER_CALL).map_err(explain)?;
        let instance = wasmtime::Instance::new(&mut store, module, &[]).map_err(explain)?;
        let version: u32 = export(&instance, &mut store, "tw_abi_version")?
            .call(&mut store, ())
            .map_err(explain)?;
        if version != abi::VERSION {
            return Err(format!(
                "it follows ABI {version}, and this release runs ABI {}",
                abi::VERSION
            ));
        }
        Ok(Self {
            memory: instance
                .get_memory(&mut store, "memory")
                .ok_or("it does not export `memory`")?,
            input: export(&instance, &mut store, "tw_input")?,
            call: export(&instance, &mut store, "tw_call")?,
            store,
        })
    }

    fn call(&mut self, call: Call, input: &[u8]) -> Result<&[u8], String> {
        let outside = || "it gave an address outside its memory".to_owned();
        self.store.set_fuel(FUEL_PER_CALL).map_err(explain)?;
        let len = u32::try_from(input.len()).map_err(|_| outside())?;
        let at = self.input.call(&mut self.store, len).map_err(explain)?;
        self.memory.write(&mut self.store, at as usize, input).map_err(|_| outside())?;
        let at = self.call.call(&mut self.store, call as u32).map_err(explain)?;

        let reply = self.memory.data(&self.store).get(at as usize..).ok_or_else(outside)?;
        let [.., a, b, c, d] = *reply.first_chunk::<REPLY_HEADER_BYTES>().ok_or_else(outside)?;
        let len = REPLY_HEADER_BYTES.saturating_add(u32::from_le_bytes([a, b, c, d]) as usize);
        reply.get(..len).ok_or_else(outside)
    }
}

impl Channel for Instance {
    fn exchange(&mut self, call: Call, input: &[u8]) -> Result<&[u8], Fault> {
        self.call(call, input).map_err(Fault::Failed)
    }
}

fn export<P: WasmParams, R: WasmResults>(
    instance: &wasmtime::Instance,
    store: &mut Store<StoreLimits>,
    name: &str,
) -> Result<TypedFunc<P, R>, String> {
    let function = instance.get_typed_func(store, name);
    function.map_err(|_| format!("it does not export `{name}` with the ABI's signature"))
}

fn explain(error: wasmtime::Error) -> String {
    match error.downcast_ref::<Trap>() {
        Some(Trap::OutOfFuel) => "one call ran for too long".into(),
        Some(Trap::UnreachableCodeReached) => "it panicked".into(),
        Some(trap) => trap.to_string(),
        None => error.root_cause().to_string(),
    }
}
