use crate::common::Sandbox;

#[test]
fn each_preset_prints_as_a_config_that_means_the_same() {
    let sandbox = Sandbox::new();
    for preset in ["smoke", "quick", "standard", "strong", "alphazero", "gpu"] {
        let text = sandbox.run(&["config", preset]).succeeds().stdout;
        // As Notepad saves it.
        sandbox.write("mine.toml", format!("\u{feff}{}", text.replace('\n', "\r\n")));
        let json = |source| sandbox.run(&["config", source, "--json"]).succeeds().json();
        assert_eq!(json("mine.toml"), json(preset));
    }
}

#[test]
fn a_pasted_config_is_read_and_an_empty_one_is_not_taken_for_the_defaults() {
    let sandbox = Sandbox::new();
    sandbox.write("pasted.toml", "seed\u{a0}=\u{a0}5");
    assert_eq!(sandbox.run(&["config", "pasted.toml", "--json"]).succeeds().json()[0]["seed"], 5);
    sandbox.write("empty.toml", "\r\n");
    sandbox.run(&["train", "--config", "empty.toml"]).fails(1, "it is empty");
}
