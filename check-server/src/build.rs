//! A game in either of the forms that the referee runs.

use std::fs::File;
use std::io::Read;
use std::path::Path;

use tickwarden_proto::limits::MAX_BUILD_BYTES;
use tickwarden_proto::{Inventory, sha256};
use tickwarden_sim_core::abi::{self, Remote};

use crate::host::Instance;
use crate::program::{Folder, Limits, MANIFEST, Program};
use crate::wasm::Module;

/// A folder that is no program may hold a WebAssembly build under this name.
pub const WASM_IN_FOLDER: &str = "game.wasm";

/// Why something is not a usable build.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("not a usable game build: {0}")]
pub struct BuildError(pub(crate) String);

/// A build as it was read, with nothing of it run.
#[derive(Clone, Debug)]
pub enum Source {
    /// The bytes of a module.
    Wasm(Vec<u8>),
    /// The files of a program.
    Program(Folder),
}

impl Source {
    /// Reads a module's file, a program's folder or manifest, or a folder with a `game.wasm`.
    ///
    /// # Errors
    /// It is none of those, or cannot be read.
    pub fn read(path: &Path) -> Result<Self, BuildError> {
        let read = match path.file_name().is_some_and(|name| name == MANIFEST) {
            true => Folder::read(&path.with_file_name(".")).map(Self::Program),
            false if !path.is_dir() => read_wasm(path).map(Self::Wasm),
            false => match [MANIFEST, WASM_IN_FOLDER].map(|name| path.join(name).is_file()) {
                [true, _] => Folder::read(path).map(Self::Program),
                [_, true] => read_wasm(&path.join(WASM_IN_FOLDER)).map(Self::Wasm),
                _ => Err(format!(
                    "the folder has neither a {MANIFEST} nor a {WASM_IN_FOLDER}; for a Rust project, run `game build` and give build/NAME"
                )),
            },
        };
        read.map_err(BuildError)
    }

    /// What a center is given: the module, or the program's inventory.
    pub fn published(&self) -> Vec<u8> {
        match self {
            Self::Wasm(wasm) => wasm.clone(),
            Self::Program(folder) => folder.inventory().encode(),
        }
    }
}

fn read_wasm(path: &Path) -> Result<Vec<u8>, String> {
    let mut wasm = Vec::new();
    let read = File::open(path)
        .and_then(|file| file.take(MAX_BUILD_BYTES as u64 + 1).read_to_end(&mut wasm));
    match read.map_err(|error| format!("cannot read it: {error}"))? {
        ..=MAX_BUILD_BYTES => Ok(wasm),
        _ => Err(format!("it is larger than {MAX_BUILD_BYTES} bytes")),
    }
}

/// A build that has been tried, and follows the ABI. Clones are cheap.
#[derive(Clone, Debug)]
pub struct Build {
    form: Form,
    sha256: [u8; 32],
}

#[derive(Clone, Debug)]
enum Form {
    Wasm(Module),
    Program(Program),
}

impl Build {
    /// Compiles a module.
    ///
    /// # Errors
    /// It is too large or no module, imports something, or lacks an export.
    pub fn compile(wasm: &[u8]) -> Result<Self, BuildError> {
        let module = Module::compile(wasm).map_err(BuildError)?;
        Ok(Self { form: Form::Wasm(module), sha256: sha256(wasm) })
    }

    /// Compiles a module, or starts a program once. Only an operator's own files may come here:
    /// a program has the rights of this process.
    ///
    /// # Errors
    /// It does not follow the ABI.
    pub fn load(source: &Source, limits: Limits) -> Result<Self, BuildError> {
        let Source::Program(folder) = source else { return Self::compile(&source.published()) };
        let program = Program::new(folder.clone(), limits).map_err(BuildError)?;
        Ok(Self { form: Form::Program(program), sha256: sha256(&source.published()) })
    }

    /// Checks what has been sent to a center as a build. It never starts a program.
    ///
    /// # Errors
    /// No check server could ever run it.
    pub fn inspect(published: &[u8]) -> Result<(), BuildError> {
        match Inventory::is_one(published) {
            true => Inventory::decode(published).map(drop).map_err(|error| BuildError(error.0)),
            false => Self::compile(published).map(drop),
        }
    }

    /// Its identity: that of the module's bytes, or of the program's inventory.
    pub fn sha256(&self) -> [u8; 32] {
        self.sha256
    }

    /// How it has ceased to be what [`Build::sha256`] says, as a program's files can.
    pub(crate) fn change(&self) -> Option<String> {
        self.folder()?.change()
    }

    pub(crate) fn folder(&self) -> Option<&Folder> {
        match &self.form {
            Form::Wasm(_) => None,
            Form::Program(program) => Some(program.folder()),
        }
    }

    /// A fresh copy of the game, with no match in it.
    ///
    /// # Errors
    /// The machine is short of something, or a program's files have changed.
    pub fn instantiate(&self) -> Result<Remote<Instance>, BuildError> {
        let instance = match &self.form {
            Form::Wasm(module) => module.instantiate().map(Instance::from),
            Form::Program(program) => program.start().map(Instance::from),
        };
        instance.map(Remote::new).map_err(BuildError)
    }
}

pub(crate) fn require_abi(version: u32) -> Result<(), String> {
    let ours = abi::VERSION;
    let fix = if version > ours { "upgrade Tickwarden, or build" } else { "build" };
    (version == ours).then_some(()).ok_or_else(|| {
        format!("it follows ABI {version}, and this release runs ABI {ours}; {fix} it for {ours}")
    })
}
