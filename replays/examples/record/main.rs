//! Records the golden replays anew. `cargo xtask build-game` runs it, since each names its build.

mod matches;
mod recorder;

fn main() -> anyhow::Result<()> {
    matches::ties()?;
    matches::noise()?;
    matches::lanes()?;
    matches::caves()?;
    matches::rooms()
}
