//! Shuts a program in: no network, no other process, and no files but its own and its runtime's.

#[cfg(all(target_os = "linux", any(target_arch = "x86_64", target_arch = "aarch64")))]
mod linux;
mod runtime;

use std::path::{Path, PathBuf};
use std::process::Command;
use std::sync::Once;

#[cfg(all(target_os = "linux", any(target_arch = "x86_64", target_arch = "aarch64")))]
use linux::confine;

use super::Folder;

#[cfg(not(all(target_os = "linux", any(target_arch = "x86_64", target_arch = "aarch64"))))]
fn confine(_: &mut Command, _: &[PathBuf], _: &Path) -> Result<(), String> {
    Err("that needs Linux on x86-64 or AArch64".into())
}

/// How programs are confined. By default each is, and none runs where the system cannot do that.
#[derive(Clone, Debug, Default)]
pub struct Confinement {
    /// The programs are the user's own, and so run even where the system cannot confine them.
    pub is_optional: bool,
    /// The programs in folders of these names are not confined.
    pub exempt: Vec<String>,
    /// No program is.
    pub is_off: bool,
    /// Further files and folders that every program may read.
    pub readable: Vec<PathBuf>,
    /// Folders that no program may read, even if they lie among a runtime's files.
    pub private: Vec<PathBuf>,
}

impl Confinement {
    /// Turns confinement off if the program at `path` is exempt.
    pub(super) fn choose_for(&mut self, path: &Path) {
        let path = std::path::absolute(path).unwrap_or_default();
        let folder = if path.ends_with(super::MANIFEST) { path.parent() } else { Some(&*path) };
        let name = folder.and_then(Path::file_name);
        self.is_off |= self.exempt.iter().any(|exempt| name == Some(exempt.as_ref()));
    }

    /// Has `command` start confined, able to write only in `scratch`. Returns whether it will be.
    pub(super) fn apply(
        &self,
        command: &mut Command,
        folder: &Folder,
        scratch: &Path,
    ) -> Result<bool, String> {
        if self.is_off {
            return Ok(false);
        }
        let readable = self.readable_by(Path::new(command.get_program()), folder);
        match confine(command, &readable, scratch) {
            Ok(()) => Ok(true),
            Err(why) if self.is_optional => {
                static WARNING: Once = Once::new();
                WARNING.call_once(|| {
                    tracing::warn!(
                        why,
                        "programs cannot be confined here, and run with your rights"
                    );
                });
                Ok(false)
            }
            Err(why) => Err(format!(
                "this system cannot confine it ({why}); to run it with all the server's rights, \
                 give --unconfined and the name of its folder"
            )),
        }
    }

    fn readable_by(&self, executable: &Path, folder: &Folder) -> Vec<PathBuf> {
        let real = |path: &PathBuf| path.canonicalize().ok();
        let private: Vec<_> = self.private.iter().filter_map(real).collect();
        // A link in its folder may lead anywhere, and what it leads to is part of the program.
        let files = folder.inventory().0.keys().filter_map(|name| real(&folder.path().join(name)));
        let linked = files.filter(|file| !file.starts_with(folder.path()));
        let runtime = runtime::files_for(executable, folder.path());
        let mut readable = vec![folder.path().to_owned()];
        for path in runtime.iter().chain(&self.readable).filter_map(real).chain(linked) {
            add_without(path, &private, &mut readable);
        }
        readable
    }
}

/// The kernel can only allow a folder whole. So one that holds something private is taken apart.
fn add_without(path: PathBuf, private: &[PathBuf], readable: &mut Vec<PathBuf>) {
    if private.iter().any(|private| path.starts_with(private)) {
    } else if private.iter().any(|private| private.starts_with(&path)) {
        let inside = path.read_dir().into_iter().flatten().flatten();
        let inside = inside.filter(|it| it.file_type().is_ok_and(|kind| !kind.is_symlink()));
        inside.for_each(|entry| add_without(entry.path(), private, readable));
    } else {
        readable.push(path);
    }
}
