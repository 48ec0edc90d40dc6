//! Finds the files that a program's runtime needs, from where its executable is installed.

use std::fs::{self, File};
use std::io::Read;
use std::path::{Path, PathBuf};

/// The system's programs and libraries, and what runtimes read to learn about the machine. `/usr`, `/etc`
/// and `/proc` are not here whole, since servers' data, keys and command lines can be in them.
const SYSTEM: &str = "/bin /sbin /lib /lib64 \
    /usr/bin /usr/sbin /usr/lib /usr/lib64 /usr/libexec /usr/share \
    /usr/local/bin /usr/local/lib /usr/local/lib64 /usr/local/libexec /usr/local/share \
    /nix/store /gnu/store /snap /home/linuxbrew/.linuxbrew/Cellar /home/linuxbrew/.linuxbrew/lib \
    /etc/ld.so.cache /etc/localtime /etc/ssl/openssl.cnf /etc/pki/tls/openssl.cnf \
    /etc/crypto-policies /etc/dotnet /etc/mono /dev/random /dev/urandom /dev/zero \
    /proc/cpuinfo /proc/meminfo /proc/stat /sys/devices/system/cpu /sys/fs/cgroup \
    /sys/kernel/mm/transparent_hugepage";
/// The folders of an installation in which its executables lie.
const CODE: [&str; 4] = ["bin", "lib", "lib64", "libexec"];
/// Links, `#!` lines and virtual environments that are followed.
const MOST_HOPS: usize = 8;

/// Some of the paths do not exist. `own` is the program's folder, which needs no installation.
pub(super) fn files_for(executable: &Path, own: &Path) -> Vec<PathBuf> {
    let mut files: Vec<PathBuf> = SYSTEM.split_whitespace().map(PathBuf::from).collect();
    let mut waiting = vec![executable.to_owned()];
    for _ in 0..MOST_HOPS {
        let Some(executable) = waiting.pop() else { break };
        if !executable.starts_with(own) {
            files.extend(installation_of(&executable));
        }
        match executable.canonicalize() {
            Ok(real) if real != executable => waiting.push(real),
            _ => waiting.extend(interpreter_of(&executable)),
        }
        waiting.extend(base_python_of(&executable));
    }
    files
}

/// An installation can be a home folder, so only its folders of code are taken.
fn installation_of(executable: &Path) -> Vec<PathBuf> {
    let Some(folder) = executable.parent() else { return Vec::new() };
    // .NET keeps its runtime beside its executable.
    let mut files = vec![executable.into(), folder.join("host"), folder.join("shared")];
    // pyenv, asdf and the like put scripts here, which run a version from the folder above.
    files.extend(folder.parent().filter(|_| folder.ends_with("shims")).map(PathBuf::from));
    let code = folder.ancestors().filter(|it| CODE.iter().any(|name| it.ends_with(name)));
    if let Some(prefix) = code.filter_map(Path::parent).find(|it| it.join("bin").is_dir()) {
        let name = executable.file_name().unwrap_or_default().to_string_lossy();
        let modules = format!("share/{}", name.trim_end_matches(|c: char| !c.is_alphabetic()));
        let settings = ["pyvenv.cfg", "ssl/openssl.cnf"];
        files.extend(CODE.into_iter().chain(settings).map(|name| prefix.join(name)));
        files.extend(Some(prefix.join(&modules)).filter(|_| !modules.ends_with('/')));
    }
    files
}

fn interpreter_of(script: &Path) -> Option<PathBuf> {
    let mut head = Vec::new();
    File::open(script).ok()?.take(256).read_to_end(&mut head).ok()?;
    let line = String::from_utf8_lossy(head.strip_prefix(b"#!")?);
    line.split_whitespace().next().map(PathBuf::from)
}

/// The Python that a virtual environment was made from.
fn base_python_of(executable: &Path) -> Option<PathBuf> {
    let settings = fs::read_to_string(executable.parent()?.parent()?.join("pyvenv.cfg")).ok()?;
    let home = settings.lines().find_map(|line| line.strip_prefix("home = "))?;
    Some(Path::new(home).join("python3"))
}
