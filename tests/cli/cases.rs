//! The made-up files of `tests/cases`, one of each form that players have.
//!
//! A line of `expected.jsonl` gives a call, its number of lines and the fields of the last one.

use std::fs;
use std::path::Path;

use serde_json::Value;

use crate::common::Sandbox;

fn check_all(save: fn(Vec<u8>) -> Vec<u8>) {
    let (folder, sandbox) =
        (Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/cases"), Sandbox::new());
    let cases = fs::read_to_string(folder.join("expected.jsonl")).unwrap();
    assert_eq!(cases.lines().count(), 33);
    for case in cases.lines() {
        let case: Value = serde_json::from_str(case).unwrap();
        let arguments = case["args"].as_array().unwrap().iter().map(|argument| {
            let (argument, path) =
                (argument.as_str().unwrap(), folder.join(argument.as_str().unwrap()));
            match fs::read(&path) {
                Ok(_) if argument.ends_with(".wtb") => return path.to_str().unwrap().to_owned(),
                Ok(bytes) => sandbox.write(argument, save(bytes)),
                Err(_) => {}
            }
            argument.to_owned()
        });
        let arguments: Vec<_> = arguments.collect();
        let arguments: Vec<_> = arguments.iter().map(String::as_str).chain(["--json"]).collect();
        let finished = sandbox.run(&arguments).succeeds();
        assert!(!finished.stderr.contains("warning"), "{}: {}", case["kind"], finished.stderr);
        let lines = finished.json();
        assert_eq!(case["lines"], lines.len(), "{}", case["kind"]);
        for (field, expected) in case["expect"].as_object().unwrap() {
            assert_eq!(&lines[lines.len() - 1][field], expected, "{field} of {}", case["kind"]);
        }
    }
}

#[test]
fn each_gives_its_answer() {
    check_all(|bytes| bytes);
}

#[test]
fn each_gives_it_when_saved_on_windows() {
    check_all(|bytes| {
        let lines: Vec<_> = bytes.split(|&byte| byte == b'\n').collect();
        [&b"\xef\xbb\xbf"[..], &lines.join(&b"\r\n"[..])].concat()
    });
}
