//! The two kinds of folder that Tickwarden keeps: those that must survive a power cut and be closed to
//! other users, and [caches](CacheFolder), which may be lost. It also reads and writes whole files.
//!
//! It knows nothing of what the files hold. This crate is internal, and its API may change at any time.

mod cache;
mod files;
mod private;
mod text;

use std::env;
use std::path::PathBuf;

pub use cache::CacheFolder;
pub use files::{read_at_most, replace};
pub use private::{create, create_private, make_private, sync};
pub use text::decode_text;

/// The path in the environment variable `variable`, or else `name` in the user's `.tickwarden`.
/// There is none without a home folder, as on a phone.
pub fn users_own(variable: &str, name: &str) -> Option<PathBuf> {
    let given = env::var_os(variable).filter(|path| !path.is_empty()).map(PathBuf::from);
    given.or_else(|| Some(env::home_dir()?.join(".tickwarden").join(name)))
}
