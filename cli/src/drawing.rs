//! Finds a game's drawing script.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use tickwarden_api::decode_text;
use tickwarden_host::WASM_IN_FOLDER;
use tickwarden_proto::limits::MAX_DRAWING_BYTES;

use crate::files;

/// A folder with a WebAssembly build may hold its script under this name.
pub(crate) const IN_FOLDER: &str = "draw.js";

/// The script that goes with the WebAssembly build at `path`, which is a folder or a file.
pub(crate) fn beside(path: &Path) -> Option<PathBuf> {
    let script = match path.ends_with(WASM_IN_FOLDER) {
        true => path.with_file_name(IN_FOLDER),
        false => path.join(IN_FOLDER),
    };
    script.is_file().then_some(script)
}

pub(crate) fn read(path: &Path) -> Result<Vec<u8>> {
    let file = files::read(path, MAX_DRAWING_BYTES)?;
    decode_text(&file).with_context(|| path.display().to_string())?;
    Ok(file)
}
