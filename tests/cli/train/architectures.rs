//! ResNets, devices, `--init` and `export`.

use super::*;

const RESNET: &str = "--set net.architecture=resnet --set net.blocks=1 --set net.channels=8 \
    --set selfplay.games=6 --set replay.batch_size=32 --set monitor.time_share=0";

#[test]
fn a_resnet_run_repeats_on_any_threads_and_every_command_takes_its_net() {
    let sandbox = with_tiny_config();
    train(&sandbox, &format!("{RESNET} --run run --threads 1")).succeeds();
    train(&sandbox, &format!("{RESNET} --run again --threads 3")).succeeds();
    // Going back one state shows that it resumes exactly, too.
    for file in ["again/resume/state-000004.bin", "again/generation-000004.flip"] {
        std::fs::remove_file(sandbox.path(file)).unwrap();
    }
    assert_eq!(train(&sandbox, &format!("{RESNET} --run again")).succeeds().json().len(), 1);
    let described = info(&sandbox, "run");
    assert_eq!(described["weights_hash"], info(&sandbox, "again")["weights_hash"]);
    assert_eq!(described["net"], json!({ "architecture": "resnet", "blocks": 1, "channels": 8 }));
    let convolutions = 9 * 4 * 8 + 2 * 9 * 8 * 8 + 8 + 8 * 4;
    assert_eq!(described["multiply_adds"], 64 * convolutions + 256 * 64 + 64);

    sandbox.write("game.txt", "f5d6c3");
    for (call, input, output) in [
        ("eval run --against random --games 2 --sims 2 --solve 0", "", "random"),
        (
            "ladder run/generation-000000.flip run/generation-000004.flip --games 2 --sims 1",
            "",
            "Elo",
        ),
        ("analyze f5 --net run --sims 8", "", "d6"),
        ("review game.txt --net run --sims 8", "", "c3"),
        ("play run --level 1", "f5\nquit\n", "f5"),
        ("engine run --protocol gtp --sims 8", "genmove black\n", "= "),
        ("bench run --config tiny.toml --time 1ms", "", "burn cpu"),
        ("export run --to net.safetensors", "", "Wrote"),
    ] {
        let printed = sandbox.run_with_input(&words(call), input).succeeds().stdout;
        assert!(printed.contains(output), "{call}: {printed}");
    }
}

#[test]
fn a_device_that_is_misspelt_or_not_built_in_is_explained() {
    let sandbox = with_tiny_config();
    train(&sandbox, "--device gpu").fails(2, "write cpu, wgpu");
    if !cfg!(feature = "cuda") {
        train(&sandbox, "--device cuda:1").fails(2, "--features cuda");
    }
    assert!(!sandbox.path("checkpoints").exists());
}

#[test]
fn init_begins_a_new_run_with_a_nets_weights_and_sizes() {
    let sandbox = with_tiny_config();
    train(&sandbox, "--run source --set net.hidden=[32]").succeeds();
    let started = train(&sandbox, "--run run --init source").succeeds();
    assert!(!started.stderr.contains("warning") && started.json()[0]["games"] == 40);
    let hash = |net| info(&sandbox, net)["weights_hash"].clone();
    assert_eq!(hash("run/generation-000000.flip"), hash("source"));
    assert_ne!(hash("run"), hash("source"));

    let extended = train(&sandbox, "--run run --init source --generations 5").succeeds();
    assert!(!extended.stderr.contains("warning") && extended.json().len() == 1);
    train(&sandbox, "--run run --init builtin").fails(2, "other first weights");
    train(&sandbox, "--run other --init source --set net.hidden=[48]").fails(2, "cannot change");
    train(&sandbox, "--run other --init missing.flip").fails(1, "missing.flip does not exist");
    assert!(!sandbox.path("other").exists());
}

#[test]
fn a_compact_checkpoint_is_small_and_plays_the_same() {
    let sandbox = with_tiny_config();
    train(&sandbox, "--run run").succeeds();
    let export = |to| sandbox.run(&["export", "run", "--to", to]);
    export("small.flip").succeeds();
    let size = |file| sandbox.path(file).metadata().unwrap().len();
    assert!(3 * size("small.flip") < size("run/generation-000004.flip"));
    let analysis = |net| {
        let arguments = ["analyze", "f5", "--net", net, "--threads", "1", "--json"];
        sandbox.run(&arguments).succeeds().json().remove(0)["moves"].take()
    };
    assert_eq!(analysis("small.flip"), analysis("run"));

    export("net.onnx").fails(2, ".safetensors or .flip");
    export("missing/net.safetensors").fails(1, "cannot be written");
}

#[test]
fn the_quick_preset_learns_and_repeats_on_any_threads() {
    let sandbox = Sandbox::new();
    let small = "--set net.embedding_width=8 --set selfplay.games=300 --set monitor.time_share=0 \
        --set replay.batch_size=256";
    let train = |more: &str| {
        sandbox.run(&words(&format!("train --no-eval --json {small} {more}"))).succeeds()
    };
    let lines = train("--run run --generations 30").json();
    assert!(lines.iter().all(|line| number(line, "policy_loss") > 0.0));
    let described = info(&sandbox, "run");
    assert_eq!(
        [&described["net"]["architecture"], &described["format_version"]],
        [&json!("lookahead"), &json!(3)]
    );
    let call =
        "eval run --against run/generation-000000.flip --sims 20 --solve 0 --games 100 --json";
    assert!(number(&sandbox.run(&words(call)).succeeds().json()[0], "score") > 0.85);

    let [one, three] = [1, 3].map(|threads| {
        train(&format!("--run on-{threads} --generations 3 --threads {threads}"));
        info(&sandbox, &format!("on-{threads}"))["weights_hash"].take()
    });
    assert_eq!(one, three);
}

#[test]
fn a_net_with_a_policy_head_gets_a_search_that_can_teach_it() {
    let sandbox = Sandbox::new();
    let stored = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/stored/0.1.0");
    crate::stored::copy_folder(stored.as_ref(), &sandbox.path(""));
    for (run, choice) in
        [("set", "--set net.architecture=patterns"), ("init", "--init compact.flip")]
    {
        let call = format!("train --generations 1 --no-eval --run {run} {choice}");
        assert!(sandbox.run(&words(&call)).succeeds().stderr.contains("takes only its time"));
        let config = std::fs::read_to_string(sandbox.path(run).join("config.toml")).unwrap();
        assert!(config.contains("\nsimulations = 24\n") && config.contains("search = \"gumbel\""));
    }
}
