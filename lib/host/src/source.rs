//! Reads a build from disk.

use std::path::Path;

use tickwarden_folders::read_at_most;
use tickwarden_proto::limits::MAX_BUILD_BYTES;

use crate::error::BuildError;
use crate::program::{Folder, MANIFEST};

/// A folder that is no program may hold a WebAssembly build under this name.
pub const WASM_IN_FOLDER: &str = "game.wasm";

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
        read.map_err(BuildError::Unusable)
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
    read_at_most(path, MAX_BUILD_BYTES).map_err(|error| format!("cannot read it: {error}"))
}
