//! The same views through Tickwarden's codec, `@colyseus/schema` and zstd.
//! `cargo xtask bench-peers` installs Colyseus and runs this.

use std::io::{BufWriter, Write};
use std::process::{Command, Stdio};

use anyhow::{Context, Result, ensure};
use tickwarden_bench::stream::{Sample, sample_views};

const SECONDS: u32 = 180;

fn main() -> Result<()> {
    let script = std::env::args().nth(1).context("usage: codecs CODECS.JS")?;
    let mut node = Command::new("node").arg(script).stdin(Stdio::piped()).spawn()?;
    let mut input = BufWriter::new(node.stdin.take().context("no pipe")?);
    sample_views(SECONDS, |Sample { view, described, coded_bytes }| {
        let view = hex::encode(view);
        Ok(writeln!(input, r#"{{"view":"{view}","coded":{coded_bytes},"game":{described}}}"#)?)
    })?;
    input.flush()?;
    drop(input);
    ensure!(node.wait()?.success(), "Node.js failed");
    Ok(())
}
