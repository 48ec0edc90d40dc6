//! A module that is small, valid, and ruinous to compile.

use std::fs;

use tempfile::tempdir;

use super::build;
use crate::server::Server;
use crate::*;

/// A sound game with one more function, in which thousands of locals outlive thousands of loops.
fn ruinous() -> Vec<u8> {
    let each = |form: &dyn Fn(u32, String) -> String| -> String {
        (1..=4000).map(|local| form(local, format!("offset={} (local.get 0)", 4 * local))).collect()
    };
    let function = [
        r#"(func (export "f") (param i32)"#.into(),
        each(&|_, _| "(local i32)".into()),
        each(&|local, at| format!("(local.set {local} (i32.load {at}))")),
        each(&|_, at| format!("(loop (br_if 0 (i32.load {at})))")),
        each(&|local, at| format!("(i32.store {at} (local.get {local}))")),
        ") (func $score".into(),
    ];
    build(&[("(func $score", &function.concat())])
}

/// The most memory that a process has had in use, in MiB.
pub(super) fn peak_mib(process: &std::process::Child) -> u64 {
    let status = fs::read_to_string(format!("/proc/{}/status", process.id())).unwrap();
    let line = status.lines().find_map(|line| line.strip_prefix("VmHWM:")).unwrap();
    line.trim_end_matches("kB").trim().parse::<u64>().unwrap() / 1024
}

/// Their ids.
fn children(process: &std::process::Child) -> Vec<String> {
    let if_child = |stat: String| {
        let parent = stat.rsplit_once(") ")?.1.split(' ').nth(1)?;
        stat.split(' ').next().filter(|_| parent == process.id().to_string()).map(String::from)
    };
    let stats = fs::read_dir("/proc").unwrap().flatten().map(|it| it.path().join("stat"));
    stats.filter_map(|stat| if_child(fs::read_to_string(stat).ok()?)).collect()
}

#[test]
fn a_module_that_takes_too_much_to_compile_is_refused_and_costs_the_center_nothing() {
    let folder = tempdir().unwrap();
    fs::write(folder.path().join("ruinous.wasm"), ruinous()).unwrap();
    fs::write(folder.path().join("sound.wasm"), build(&[])).unwrap();
    let server = Server::with(folder.path(), "--data data");
    let before = peak_mib(&server.process);

    // A publisher who hangs up leaves no compiler running, and no version.
    let args = format!("game publish g@1 ruinous.wasm --center {}", server.url);
    let mut publisher =
        command(folder.path(), &args).env("TICKWARDEN_API_KEY", &server.key).spawn().unwrap();
    wait_until("it compiles", || children(&server.process).len() == 1);
    // Frozen, it cannot end by reaching a limit.
    let freeze = format!("kill -STOP {}", children(&server.process)[0]);
    assert!(Command::new("sh").args(["-c", &freeze]).status().unwrap().success());
    stop(&mut publisher, "KILL");
    wait_until("it has stopped", || children(&server.process).is_empty());

    server.run("game publish g@1 ruinous.wasm").assert_fails(2, "compiling it takes over");
    assert!(peak_mib(&server.process) < before + 100);
    server.run("game publish g@1 sound.wasm --json").json(0);
}

#[test]
fn check_refuses_a_module_that_a_center_would_not_compile() {
    let folder = tempdir().unwrap();
    fs::write(folder.path().join("ruinous.wasm"), ruinous()).unwrap();
    run(folder.path(), "game check ruinous.wasm").assert_fails(2, "compiling it takes over");
}
