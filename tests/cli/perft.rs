use crate::common::Sandbox;

#[test]
fn gives_the_published_count() {
    let lines = Sandbox::new().run(&["perft", "8", "--json"]).succeeds().json();
    assert_eq!(lines[0]["nodes"], 390_216);
}

#[test]
fn takes_a_transcript_or_a_board() {
    let sandbox = Sandbox::new();
    let board = "---------------------------OX------XO--------------------------- X";
    assert_eq!(sandbox.run(&["perft", "1", "--position", "d3"]).succeeds().stdout, "3\n");
    assert_eq!(sandbox.run(&["perft", "3", "--position", board]).succeeds().stdout, "56\n");
    assert_eq!(sandbox.run(&["perft", "4", "--start", "open"]).succeeds().stdout, "24\n");
}

#[test]
fn names_an_illegal_move() {
    Sandbox::new().run(&["perft", "1", "--position", "f5d6a1"]).fails(2, "a1");
}
