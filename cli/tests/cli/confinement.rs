//! What a program can reach from inside a real server.

use std::fs;
use std::net::TcpListener;

use seccompiler::{BpfProgram, SeccompAction, SeccompFilter};
use serde_json::json;
use tempfile::tempdir;

use crate::server::Server;
use crate::*;

/// Writes a program that runs `probes`, and refuses every setup with the names of those that succeeded.
fn write_prober(folder: &Path, probes: &[(&str, String)]) {
    let probe =
        |(name, probe): &(&str, String)| format!("({probe}) >/dev/null 2>&1 && can+=' {name}'\n");
    let probes: String = probes.iter().map(probe).collect();
    let refuse = r#"printf '\0twg\1\0\0\0\1\0\0\0\144\0\0\0%-100s' "can:$can"; cat >/dev/null"#;
    fs::create_dir_all(folder).unwrap();
    fs::write(folder.join("game.sh"), probes + refuse).unwrap();
    fs::write(folder.join("game.toml"), r#"command = ["bash", "game.sh"]"#).unwrap();
}

fn abilities(server: &Server, game: &str) -> String {
    let refusal = server.create_with("m", 2, json!({ "game": game })).stderr;
    refusal
        .split_once("can:")
        .unwrap_or_else(|| panic!("{refusal}"))
        .1
        .split('"')
        .next()
        .unwrap()
        .trim()
        .into()
}

#[test]
fn a_program_reaches_no_data_no_port_and_no_other_process_unless_the_operator_names_it() {
    let (folder, port) = (tempdir().unwrap(), TcpListener::bind("127.0.0.1:0").unwrap());
    let (at, number) = (folder.path().display(), port.local_addr().unwrap().port());
    fs::write(folder.path().join("lent"), "").unwrap();
    let probes = [
        ("own", "cat game.toml".into()),
        ("scratch", "echo >$TMPDIR/note".into()),
        ("lent", format!("cat {at}/lent")),
        ("data", format!("cat {at}/data/api-key")),
        ("list", format!("ls {at}/data")),
        ("write", format!("echo >{at}/note")),
        ("chmod", format!("chmod 600 {at}/lent")),
        ("tcp", format!("echo >/dev/tcp/127.0.0.1/{number}")),
        ("udp", format!("echo >/dev/udp/127.0.0.1/{number}")),
        ("server", "cat /proc/$PPID/cmdline".into()),
        ("signal", "kill -0 $PPID".into()),
    ];
    for name in ["shut-in", "trusted"] {
        write_prober(&folder.path().join("games").join(name), &probes);
        fs::write(folder.path().join("games").join(name).join("name"), name).unwrap();
    }
    let flags = "--data data --games games --unconfined trusted --program-read lent";
    let server = Server::with(folder.path(), flags);
    for name in ["shut-in", "trusted"] {
        let published = server.run(&format!("game publish {name}@1 games/{name} --json")).json(0);
        server.wait_for_log(published["sha256"].as_str().unwrap());
    }
    assert_eq!(abilities(&server, "shut-in"), "own scratch lent");
    assert_eq!(abilities(&server, "trusted"), probes.map(|(name, _)| name).join(" "));
}

/// Makes this thread, and all that it starts, see a kernel without Landlock.
fn lose_landlock() {
    let (calls, missing) = ([(libc::SYS_landlock_create_ruleset, vec![])], libc::ENOSYS as u32);
    let machine = std::env::consts::ARCH.try_into().unwrap();
    let filter = SeccompFilter::new(
        calls.into(),
        SeccompAction::Allow,
        SeccompAction::Errno(missing),
        machine,
    );
    seccompiler::apply_filter(&BpfProgram::try_from(filter.unwrap()).unwrap()).unwrap();
}

#[test]
fn where_the_system_cannot_confine_a_server_runs_only_the_programs_that_are_named_or_ones_own() {
    let run_without_landlock = || {
        lose_landlock();
        let folder = tempdir().unwrap();
        write_prober(&folder.path().join("games/mine"), &[("run", "true".into())]);
        let server = Server::with(folder.path(), "--data data --games games");
        server.wait_for_log("give --unconfined and the name of its folder");
        server.run("game publish mine@1 games/mine --json").json(0);
        server
            .create_with("m", 2, json!({"game": "mine"}))
            .assert_fails(2, "no check server has mine@1");
        drop(server);

        for flags in ["--data data --games games --unconfined mine", "--dev --game games/mine"] {
            let server = Server::with(folder.path(), flags);
            wait_until("it is there", || server.run("status").stdout.contains("programs 1"));
            assert_eq!(abilities(&server, "mine"), "run");
        }
        let checked = run(folder.path(), "game check games/mine");
        assert!((checked.stdout + &checked.stderr).contains("can: run"));
    };
    std::thread::spawn(run_without_landlock).join().unwrap();
}
