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
