//! The edge itself. Whole matches through it are played by the examples' tests.

use std::ffi::{CStr, CString, c_void};
use std::mem::MaybeUninit;
use std::ptr::{null, null_mut};

use tickwarden_proto::{RoomId, Seat, Secret, Ticket};

use crate::*;

extern "C" fn silent(_: *mut c_void, _: u32, _: *const u8, _: usize) -> *const u8 {
    null()
}

fn error() -> String {
    unsafe { CStr::from_ptr(tw_last_error()) }.to_string_lossy().into()
}

/// Its server is a socket of the test's own, which never answers.
fn connect(
    game: &CStr,
    options: Option<&TwOptions>,
) -> (TwResult, *mut TwClient, std::net::UdpSocket) {
    let socket = std::net::UdpSocket::bind("127.0.0.1:0").unwrap();
    let ticket = Ticket {
        match_id: "m".into(),
        game: "g@1".into(),
        seat: Seat(0),
        room: RoomId([0; 16]),
        secret: Secret([0; 32]),
        server: socket.local_addr().unwrap().to_string(),
        centers: Vec::new(),
        build_sha256: None,
        offline: None,
    };
    let (ticket, mut client) = (CString::new(ticket.encode()).unwrap(), null_mut());
    let (options, size) = (options.map_or(null(), std::ptr::from_ref), size_of::<TwOptions>());
    let result = unsafe {
        tw_connect(
            ticket.as_ptr(),
            game.as_ptr(),
            Some(silent),
            null_mut(),
            options,
            size,
            &mut client,
        )
    };
    (result, client, socket)
}

#[test]
fn the_header_is_what_the_source_gives() {
    let folder = std::path::Path::new(env!("CARGO_MANIFEST_DIR"));
    let mut config = cbindgen::Config::from_file(folder.join("cbindgen.toml")).unwrap();
    let version = env!("CARGO_PKG_VERSION");
    config.after_includes = Some(format!(
        "\n// The release that this header is from.\n#define TW_VERSION \"{version}\""
    ));
    let builder = cbindgen::Builder::new().with_config(config).with_src(folder.join("src/lib.rs"));
    let mut header = Vec::new();
    builder.generate().unwrap().write(&mut header);
    expect_test::expect_file!["../include/tickwarden.h"]
        .assert_eq(str::from_utf8(&header).unwrap());
}

#[test]
fn a_panic_is_an_error_and_the_client_can_still_be_freed() {
    let (_, client, _socket) = connect(c"g@1", None);
    unsafe {
        assert_eq!(handle::with(client, |_| panic!("a {}", "fault")), TwResult::Internal);
        assert_eq!(error(), "the library panicked: a fault");
        assert_eq!((tw_ready(client), tw_free(client)), (TwResult::Internal, TwResult::Ok));
    }
}

#[test]
fn a_call_from_within_a_call_is_refused() {
    let (_, client, _socket) = connect(c"g@1", None);
    unsafe {
        let inner = |_: &mut _| {
            assert_eq!([tw_ready(client), tw_free(client)], [TwResult::Misuse; 2]);
            Ok(())
        };
        assert_eq!(handle::with(client, inner), TwResult::Ok);
        assert!(error().contains("in use"));
        assert_eq!([tw_ready(client), tw_free(client)], [TwResult::Ok; 2]);
    }
}

/// A release that grows a struct adds its size here.
#[test]
#[cfg(target_pointer_width = "64")]
fn a_struct_may_have_the_size_that_any_release_s_header_gave_it() {
    let (_, client, _socket) = connect(c"g@1", None);
    let takes = |sizes: &[usize], call: &dyn Fn(*mut u8, usize) -> TwResult| {
        for &size in sizes {
            let mut bytes = [0xaa; 256];
            assert_ne!(call(bytes.as_mut_ptr(), size), TwResult::Misuse, "{}", error());
            assert!(bytes[size..].iter().all(|&byte| byte == 0xaa));
        }
    };
    takes(&[80, 88], &|to, size| unsafe { tw_poll(client, to.cast(), size) });
    takes(&[40], &|to, size| unsafe { tw_next_event(client, to.cast(), size) });
    takes(&[40], &|to, size| unsafe { tw_ending(client, to.cast(), size) });
    takes(&[56], &|to, size| unsafe { tw_link_stats(client, to.cast(), size) });
    takes(&[20], &|to, size| unsafe { tw_seat_status(client, 0, to.cast(), size) });
    takes(&[40, 56], &|to, size| unsafe { tw_default_options(to.cast(), size) });
    takes(&[12], &|to, size| unsafe { tw_waiting(client, to.cast(), size) });
    takes(&[16], &|to, size| unsafe { tw_input_budget(client, to.cast(), size) });
    assert_eq!(unsafe { tw_free(client) }, TwResult::Ok);
}

#[test]
fn bad_arguments_are_named() {
    let (_, client, _socket) = connect(c"g@1", None);
    let mut state = MaybeUninit::<TwClientState>::uninit();
    let fails = |result, code, cause: &str| {
        assert!(result == code && error().contains(cause), "{}", error())
    };
    unsafe {
        fails(tw_ready(null_mut()), TwResult::Misuse, "`client` is null");
        fails(
            tw_poll(client, null_mut(), size_of::<TwClientState>()),
            TwResult::Misuse,
            "`state` is null",
        );
        fails(tw_poll(client, state.as_mut_ptr(), 8), TwResult::Misuse, "`sizeof`");
        fails(tw_send(client, null(), 1, 0, null_mut()), TwResult::Misuse, "`command` is null");
        fails(tw_send(client, &0, usize::MAX, 0, null_mut()), TwResult::Misuse, "negative");
        fails(tw_send(client, null(), 0, 0, null_mut()), TwResult::NotPlaying, "not being played");
        fails(tw_chat(client, 0, c"\xff".as_ptr()), TwResult::Misuse, "`text` is not UTF-8");
        let mut budget = MaybeUninit::<TwInputBudget>::uninit();
        let size = size_of::<TwInputBudget>();
        assert_eq!(tw_input_budget(client, budget.as_mut_ptr(), size), TwResult::Nothing);
        fails(tw_waiting(client, null_mut(), 12), TwResult::Misuse, "`waiting` is null");
        fails(tw_chat(client, 7, c"hi".as_ptr()), TwResult::Misuse, "TwAudience");
        assert_eq!([tw_free(client), tw_free(null_mut())], [TwResult::Ok; 2]);

        let mut options = MaybeUninit::uninit();
        assert_eq!(tw_default_options(options.as_mut_ptr(), size_of::<TwOptions>()), TwResult::Ok);
        let options = TwOptions { transport: 9, ..options.assume_init() };
        fails(connect(c"g@1", Some(&options)).0, TwResult::BadOptions, "transport");
    }
    let (result, client, _) = connect(c"g@2", None);
    fails(result, TwResult::Outdated, "it has g@2, and the match plays g@1");
    assert!(client.is_null());
}

#[test]
fn the_csharp_binding_has_every_function_and_constant_of_the_header() {
    let folder = std::path::Path::new(env!("CARGO_MANIFEST_DIR"));
    let files = std::fs::read_dir(folder.join("../csharp/Tickwarden/Client")).unwrap();
    let csharp: String =
        files.map(|it| std::fs::read_to_string(it.unwrap().path()).unwrap()).collect();
    let (mut name, mut constants) = (String::new(), Vec::new());
    for line in csharp.lines().map(str::trim) {
        match line.strip_prefix("public enum ") {
            Some(found) => name = found.into(),
            None => constants.push(format!("TW{name}{line}").to_uppercase()),
        }
    }
    let mut found = 0;
    for line in include_str!("../include/tickwarden.h").lines().map(str::trim) {
        if line.starts_with("TW_") {
            assert!(constants.contains(&line.replace('_', "")), "{line}");
            found += 1;
        } else if let Some((function, _)) =
            line.strip_prefix("TwResult ").and_then(|it| it.split_once('('))
        {
            assert!(csharp.contains(&format!("extern Result {function}(")), "{function}");
            found += 1;
        }
    }
    assert!(found > 50);
}
