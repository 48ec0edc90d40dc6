//! What a build gets from WASI. The TypeScript client is held to the same answers, by `wasi.hex`.

#![allow(clippy::unwrap_used)]

use std::fmt::Write;

use expect_test::expect_file;
use tickwarden_host::Build;
use tickwarden_sim_core::Simulation;

const UNTOUCHED: u8 = 0xaa;
/// Each call has so many bytes of the snapshot: its error number, and from the eighth what it wrote.
const SLOT: usize = 32;

/// A function, its arguments, and the error number and bytes that it must give. `@` is where it writes, and
/// `L` makes a number 64 bits wide. At address 64 stands a list of one buffer, which holds "Hello".
const CALLS: &[(&str, &str, u8, &[u8])] = &[
    ("args_sizes_get", "@ @", 0, &[0; 4]),
    ("environ_sizes_get", "@ @", 0, &[0; 4]),
    ("environ_get", "@ @", 0, &[]),
    ("clock_time_get", "0 1L @", 0, &(946_684_800 * 1_000_000_000_u64).to_le_bytes()),
    ("clock_res_get", "1 @", 0, &[1, 0, 0, 0, 0, 0, 0, 0]),
    ("random_get", "@ 4", 0, &RANDOM),
    ("random_get", "65535 2", 21, &[]),
    ("fd_write", "2 64 1 @", 0, &[5, 0, 0, 0]),
    ("fd_write", "3 64 1 @", 8, &[]),
    ("fd_write", "1 -4 1 @", 21, &[]),
    ("fd_read", "0 64 1 @", 0, &[0; 4]),
    (
        "fd_fdstat_get",
        "1 @",
        0,
        &[2, 0, 0, 0, 0, 0, 0, 0, 0x42, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0],
    ),
    ("fd_seek", "1 0L 0 @", 8, &[]),
    ("fd_close", "1", 0, &[]),
    ("fd_prestat_get", "3 @", 8, &[]),
    ("path_open", "3 0 80 5 0 0L 0L 0 @", 8, &[]),
    ("sock_shutdown", "3 0", 8, &[]),
    ("poll_oneoff", "64 @ 1 @", 58, &[]),
    ("sched_yield", "", 0, &[]),
];
const RANDOM: [u8; 4] = [138, 65, 168, 21];

/// Every call of this game runs `body`, and gives the bytes from address 1024 on.
fn game(imports: &str, body: &str, len: usize) -> Vec<u8> {
    let text = format!(
        r#"(module {imports}
            (memory (export "memory") 1)
            (data (i32.const 64) "\50\00\00\00\05") (data (i32.const 80) "Hello")
            (func (export "_initialize") (i32.store (i32.const 1020) (i32.const {len})))
            (func (export "tw_abi_version") (result i32) i32.const 1)
            (func (export "tw_input") (param i32) (result i32) i32.const 8192)
            (func (export "tw_call") (param i32) (result i32)
                (memory.fill (i32.const 1024) (i32.const {UNTOUCHED}) (i32.const {len}))
                {body}
                i32.const 1016))"#
    );
    wat::parse_str(text).unwrap()
}

#[test]
fn each_function_gives_its_documented_answer_in_every_call() {
    let (mut imports, mut body, mut expected) = (String::new(), String::new(), Vec::new());
    for (number, (name, arguments, errno, bytes)) in CALLS.iter().enumerate() {
        let (slot, mut types, mut values) = (1024 + number * SLOT, String::new(), String::new());
        for argument in arguments.replace('@', &(slot + 8).to_string()).split_whitespace() {
            let width = if argument.ends_with('L') { "i64" } else { "i32" };
            write!(types, " {width}").unwrap();
            write!(values, " ({width}.const {})", argument.trim_end_matches('L')).unwrap();
        }
        write!(
            imports,
            r#"(import "wasi_snapshot_preview1" "{name}" (func (param{types}) (result i32)))"#
        )
        .unwrap();
        write!(body, "(i32.store8 (i32.const {slot}) (call {number}{values}))").unwrap();
        expected.extend([&[*errno][..], &[UNTOUCHED; 7], bytes].concat());
        expected.resize((number + 1) * SLOT, UNTOUCHED);
    }
    let module = game(&imports, &body, expected.len());
    let mut instance = Build::compile(&module).unwrap().instantiate().unwrap();
    assert_eq!([instance.save().unwrap(), instance.save().unwrap()], [&expected[..]; 2]);
    expect_file!["wasi.hex"].assert_eq(&format!(
        "{}\n{}\n",
        hex::encode(module),
        hex::encode(expected)
    ));
}

#[test]
fn what_a_game_printed_comes_with_its_failure_and_no_import_runs_for_free() {
    let imports = r#"
        (import "wasi_snapshot_preview1" "fd_write" (func $write (param i32 i32 i32 i32) (result i32)))
        (import "wasi_snapshot_preview1" "proc_exit" (func $exit (param i32)))"#;
    let print = "(drop (call $write (i32.const 2) (i32.const 64) (i32.const 1) (i32.const 0)))";
    for (body, cause) in [
        (format!("{print} unreachable"), "Hello"),
        (format!("{print} (call $exit (i32.const 3))"), "exit(3)"),
        (format!("(loop {print} br 0)"), "too long"),
    ] {
        let build = Build::compile(&game(imports, &body, 0)).unwrap();
        let error = build.instantiate().unwrap().save().unwrap_err().to_string();
        assert!(error.contains(cause) && error.contains("Hello") && error.len() < 1500, "{error}");
    }
}

#[test]
fn a_module_with_no_imports_is_not_initialized_as_in_the_first_release() {
    let saved = |imports| {
        Build::compile(&game(imports, "", 3)).unwrap().instantiate().unwrap().save().unwrap()
    };
    let import = r#"(import "wasi_snapshot_preview1" "sched_yield" (func (result i32)))"#;
    assert_eq!([saved("").len(), saved(import).len()], [0, 3]);
}

#[test]
fn an_import_from_outside_wasi_is_named() {
    for (from, name, advice) in [
        ("env", "__cxa_throw", "-fno-exceptions"),
        ("env", "fd_write", "define it in the game"),
        ("wasi_snapshot_preview1", "thread_spawn", "no function of WASI"),
    ] {
        let module = game(&format!("(import {from:?} {name:?} (func))"), "", 0);
        let error = Build::compile(&module).unwrap_err().to_string();
        assert!(
            error.contains(&format!("{name:?} from {from:?}")) && error.contains(advice),
            "{error}"
        );
    }
}
