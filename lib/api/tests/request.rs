//! Matches as programs send them and people save them.

use serde_json::{Value, json};
use tickwarden_api::{MatchRequest, line_of, validate_id};

const JSON: &str = r#"{"game": "skirmish", "seed": 7,
  "seats": [{"player": "Zoë 🎮", "team": 0}, {"team": 1, "bot": true}]}"#;
const TOML: &str = "game = 'skirmish'\r\nseed = '7'\r\n\r\n[[seats]]\r\nplayer = 'Zoë 🎮'\r\nteam = 0\r\n\
                    [[seats]]\r\nteam = 1\r\nbot = true\r\n";

#[test]
fn json_and_toml_read_alike_in_every_common_encoding() {
    let expected = MatchRequest::from_json(JSON.as_bytes()).unwrap();
    for text in [JSON, TOML] {
        let marked = format!("\u{feff}\n{text}");
        let little: Vec<u8> = marked.encode_utf16().flat_map(u16::to_le_bytes).collect();
        let big: Vec<u8> = marked.encode_utf16().flat_map(u16::to_be_bytes).collect();
        for bytes in [text.as_bytes(), marked.as_bytes(), &little, &big] {
            assert_eq!(MatchRequest::from_file(bytes).unwrap().digest(), expected.digest());
        }
    }
    assert_ne!(MatchRequest { seed: Some(8), ..expected.clone() }.digest(), expected.digest());
}

#[test]
fn a_field_is_found_on_its_line() {
    let inline = "game = 'a'\nseats = [\n{team = 0},\n{team = 1, data = {a = [1]}}]\nconfig.b = 1";
    let cases = [
        (JSON, "seed", Some(1)),
        (JSON, "seats", Some(2)),
        (JSON, "seats[1].bot", Some(2)),
        (JSON, "seats[1].player", None),
        (TOML, "seed", Some(2)),
        (TOML, "seats[1]", Some(7)),
        (TOML, "seats[1].bot", Some(9)),
        (TOML, "seats[2].bot", None),
        (inline, "seats[1].data.a", Some(4)),
        (inline, "config.b", Some(5)),
    ];
    for (text, field, line) in cases {
        assert_eq!(line_of(text.as_bytes(), field), line, "{field} in {text}");
    }
}

#[test]
fn a_value_that_cannot_be_used_gives_its_line() {
    for (line, cause) in [
        ("frame_rate = 500", "frame_rate: must be from 1 to 120, not 500, at line 2"),
        ("metadata = {a = [0.5, nan]}", "nan and inf are not numbers here, at line 2"),
        ("config.a = -inf", "nan and inf are not numbers here, at line 2"),
    ] {
        let error = MatchRequest::from_file(format!("\n{line}\n{TOML}").as_bytes()).unwrap_err();
        assert_eq!(error.to_string(), cause);
    }
    MatchRequest::from_file(format!("metadata = [1_0.5, +1e3]\n{TOML}").as_bytes()).unwrap();
}

#[test]
fn a_bad_field_is_named() {
    let seats = |second: Value| json!([{"player": "a", "team": 0}, second]);
    let cases = [
        ("game", json!("a/b"), "game"),
        ("seats", json!([]), "seats"),
        ("seats", json!([{"team": 0, "bot": true}]), "seats"),
        ("seats", seats(json!({"player": "b", "team": 2})), "seats[1].team"),
        ("seats", seats(json!({"player": "b", "team": -1})), "seats[1].team"),
        ("seats", seats(json!({"player": "a", "team": 1})), "seats[1].player"),
        ("seats", seats(json!({"team": 1})), "seats[1].player"),
        ("seats", seats(json!({"player": "b\n", "team": 1})), "seats[1].player"),
        ("seats", seats(json!({"player": "b".repeat(129), "team": 1})), "seats[1].player"),
        (
            "seats",
            seats(json!({"player": "b", "team": 1, "data": "x".repeat(1024)})),
            "seats[1].data",
        ),
        ("seats", seats(json!({"player": "b", "Team": 1})), "seats[1].Team"),
        ("seed", json!(1.5), "seed"),
        ("verify", json!("sometimes"), "verify"),
        ("frame_rate", json!(u32::MAX), "frame_rate"),
        ("max_frames", json!(0), "max_frames"),
        ("hash_every", json!(0), "hash_every"),
        ("load_timeout_s", json!(3601), "load_timeout_s"),
        ("metadata", json!("x".repeat(5000)), "metadata"),
        ("config", json!({"ids": [1.8e20]}), "config"),
        ("framerate", json!(15), "framerate"),
    ];
    for (key, value, field) in cases {
        let mut body: Value = serde_json::from_str(JSON).unwrap();
        body[key] = value;
        let error = MatchRequest::from_json(body.to_string().as_bytes()).unwrap_err();
        assert_eq!(error.field.as_deref(), Some(field), "{error}");
    }
}

#[test]
fn a_file_that_does_not_parse_gives_the_line_or_the_cause() {
    let deep = format!(r#"{{"config": {}"#, "[".repeat(100_000));
    let dated = format!("metadata = {{ at = 2026-01-01 }}\n{TOML}");
    let cases: [(&[u8], &str); 7] = [
        (dated.as_bytes(), "metadata: holds a date"),
        (b"game = 'skirmish'\nsets = 1\n", "line 2"),
        (b"game = 'skirmish'\n\nseats = [", "line 3"),
        (b"{\"game\": \"skirmish\",\n}", "line 2"),
        (b" \n", "empty"),
        (b"game = '\xe9'", "UTF-8"),
        (deep.as_bytes(), "recursion"),
    ];
    for (bytes, wanted) in cases {
        let error = MatchRequest::from_file(bytes).unwrap_err().to_string();
        assert!(error.contains(wanted), "{error}");
    }
}

#[test]
fn a_misspelt_key_or_choice_gives_its_line_and_the_nearest() {
    for (text, nearest) in [
        ("game = 'g'\nSEED = 1", "seed"),
        ("game = 'g'\nload_timeout = 1", "load_timeout_s"),
        ("game = 'g'\nverify = 'Always'", "always"),
        ("[[seats]]\ntaem = 0", "team"),
        ("{\n\"maxFrames\": 1}", "max_frames"),
    ] {
        let error = MatchRequest::from_file(text.as_bytes()).unwrap_err().to_string();
        assert!(error.contains(&format!("the nearest is `{nearest}`")), "{error}");
        assert!(error.contains("at line 2"), "{error}");
    }
}

#[test]
fn a_request_is_sent_without_the_fields_that_it_leaves_out() {
    let sent = json!(MatchRequest::from_json(JSON.as_bytes()).unwrap()).to_string();
    assert!(!sent.contains("null"), "{sent}");
}

#[test]
fn an_id_cannot_be_a_path_or_markup() {
    assert_eq!(validate_id("id", "eu:ranked-7_a.b"), Ok(()));
    for id in ["", "..", "a/b", "a b", "a\n", "<b>", "é", &"a".repeat(65)] {
        assert!(validate_id("id", id).is_err(), "{id:?}");
    }
}

#[test]
fn a_key_that_is_like_no_other_gets_the_list_and_no_suggestion() {
    let error = MatchRequest::from_file(b"difficulty = 1").unwrap_err().to_string();
    assert!(error.contains("expected one of `game`") && !error.contains("nearest"), "{error}");
}

#[test]
fn a_comment_that_the_syntax_lacks_is_named_with_its_line() {
    for (text, cause) in [
        ("// A duel\n{\"game\": \"g\"}", "JSON has no comments; remove the one at line 1"),
        ("\r\n/* A\r\nduel */ {}", "JSON has no comments; remove the one at line 2"),
        ("# A duel\n# of two\n{}", "JSON has no comments; remove the one at line 1"),
        ("{\n\"game\": \"é\", // ours\n}", "JSON has no comments; remove the one at line 2"),
        (
            "{\"game\": \"g\", \"seats\": []}\n// end",
            "JSON has no comments; remove the one at line 2",
        ),
        ("// A duel\ngame = 'g'", "only # begins a comment in TOML, at line 1"),
        ("# A duel\ngame = 'g' // ours", "only # begins a comment in TOML, at line 2"),
    ] {
        assert_eq!(MatchRequest::from_file(text.as_bytes()).unwrap_err().to_string(), cause);
    }
    let rules = tickwarden_api::lobby::Rules::from_file(br#"{"match": {"game": "g"}}"#);
    assert!(rules.unwrap_err().to_string().contains("must be TOML, and not JSON"));
}

#[test]
fn a_miscased_key_is_named_though_unknown_keys_are_skipped() {
    for (text, cause) in [
        ("{\"Keys\": []}", "`Keys` must be written `keys`, at line 1"),
        (
            "{\"keys\": [{\n\"publicKey\": \"00\"\n}]}",
            "keys[0]: `publicKey` must be written `public_key`, at line 2",
        ),
        ("{\"locks\": []}", "missing field `keys` at line 1 column 13"),
    ] {
        let error = tickwarden_api::read_json::<tickwarden_api::Keys>(text.as_bytes()).unwrap_err();
        assert_eq!(error.to_string(), cause);
    }
}
