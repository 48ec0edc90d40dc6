//! Refuses a build that follows another version of the game ABI.

use tickwarden_sim_core::abi;

pub(crate) fn require_abi(version: u32) -> Result<(), String> {
    let ours = abi::VERSION;
    let fix = if version > ours { "upgrade Tickwarden, or build" } else { "build" };
    (version == ours).then_some(()).ok_or_else(|| {
        format!("it follows ABI {version}, and this release runs ABI {ours}; {fix} it for {ours}")
    })
}
