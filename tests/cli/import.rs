//! A `.safetensors` file as a NET.

use std::collections::BTreeMap;

use flipside_evaluator::Evaluator;
use flipside_net::{Architecture, Checkpoint, Net, NetConfig, Progress, to_safetensors};
use flipside_rules::Move;
use safetensors::tensor::TensorView;
use safetensors::{Dtype, SafeTensors};

use crate::common::{Sandbox, words};
use crate::fixtures::games_with_passes;

type Tensors = BTreeMap<String, (Dtype, Vec<usize>, Vec<u8>)>;

fn small(architecture: Architecture) -> Checkpoint {
    let (mut config, mut progress) = (NetConfig::default(), Progress::default());
    (config.architecture, config.embedding_width, config.hidden) = (architecture, 4, vec![32, 16]);
    (config.blocks, config.channels) = (3, 2);
    (progress.generation, progress.games, progress.positions, progress.seconds) = (1, 2, 3, 0.1);
    Checkpoint::new(Net::random(&config, 1).unwrap(), progress)
}

/// As another program would save it, without metadata.
fn edited(checkpoint: &Checkpoint, edit: impl FnOnce(&mut Tensors)) -> Vec<u8> {
    let bytes = to_safetensors(checkpoint);
    let own =
        |(name, it): (_, TensorView)| (name, (it.dtype(), it.shape().into(), it.data().into()));
    let mut tensors =
        SafeTensors::deserialize(&bytes).unwrap().tensors().into_iter().map(own).collect();
    edit(&mut tensors);
    let views = tensors.iter().map(|(name, (kind, shape, data))| {
        (name, TensorView::new(*kind, shape.clone(), data).unwrap())
    });
    safetensors::serialize(views, None).unwrap()
}

#[test]
fn a_round_trip_changes_no_output_with_or_without_metadata() {
    let game = games_with_passes().next().unwrap();
    let turns = game.turns().filter(|turn| turn.1 != Move::Pass);
    let positions: Vec<_> = turns.map(|turn| turn.0.position()).collect();
    let outputs = |net: &Net| {
        let mut evaluator = net.evaluator();
        positions.iter().map(|&position| evaluator.evaluate_one(position)).collect::<Vec<_>>()
    };
    let sandbox = Sandbox::new();
    sandbox
        .run(&words("train --generations 2 --set net.embedding_width=4 --run run --no-eval"))
        .succeeds();
    let with_policy = Checkpoint::load(&sandbox.path("run/generation-000002.flip")).unwrap();
    for original in Architecture::ALL.map(small).into_iter().chain([with_policy]) {
        let [whole, bare] = [to_safetensors(&original), edited(&original, |_| {})]
            .map(|bytes| Checkpoint::from_safetensors(&bytes).unwrap());
        assert_eq!((whole.progress, bare.progress), (original.progress, Progress::default()));
        for net in [whole.net, bare.net] {
            assert_eq!(net.config().to_json(), original.net.config().to_json());
            assert_eq!(outputs(&net), outputs(&original.net));
        }
    }
}

#[test]
fn every_command_takes_one() {
    let sandbox = Sandbox::new();
    let json =
        |call: &str| sandbox.run(&words(&format!("{call} --json"))).succeeds().json().remove(0);
    json("export builtin --to net.SafeTensors");
    assert_eq!(json("info net.SafeTensors")["weights_hash"], json("info")["weights_hash"]);
    assert_eq!(json("eval net.SafeTensors@20 --against builtin@20 --games 4")["mean_margin"], 0.0);
    json(
        "train --init net.SafeTensors --generations 1 --set selfplay.games=10 --run run --no-eval",
    );
    assert_eq!(
        json("info run/generation-000000.flip")["weights_hash"],
        json("info")["weights_hash"]
    );
}

#[test]
fn a_bad_tensor_is_refused_by_name() {
    let (sandbox, net) = (Sandbox::new(), small(Architecture::Lookahead));
    let refuses = |message, edit: fn(&mut Tensors)| {
        sandbox.write("net.safetensors", edited(&net, edit));
        sandbox.run(&["info", "net.safetensors"]).fails(1, "net.safetensors").fails(1, message);
    };
    fn tensor<'a>(all: &'a mut Tensors, name: &str) -> &'a mut (Dtype, Vec<usize>, Vec<u8>) {
        all.get_mut(name).unwrap()
    }
    refuses("value.bias is missing", |all| drop(all.remove("value.bias")));
    refuses("hidden.0.bias is missing", |all| drop(all.remove("hidden.0.bias")));
    refuses("hidden.1.weight has the shape [16, 32], and should have [32, 16]", |all| {
        tensor(all, "hidden.1.weight").1.reverse();
    });
    refuses("embeddings holds NaN at index 2", |all| {
        tensor(all, "embeddings").2[8..12].copy_from_slice(&f32::NAN.to_le_bytes());
    });
    refuses("value.bias holds F64", |all| {
        *tensor(all, "value.bias") = (Dtype::F64, vec![1], vec![0; 8])
    });
    refuses("shared_rows\" does not belong", |all| tensor(all, "shared_rows").2[0] = 9);
    refuses("norm\" does not belong", |all| {
        drop(all.insert("norm".into(), (Dtype::U8, vec![1], vec![0])))
    });

    let mut bytes = to_safetensors(&net);
    sandbox.write("net.safetensors", &bytes[..bytes.len() - 1]);
    sandbox.run(&["info", "net.safetensors"]).fails(1, "no whole safetensors file");
    let version = bytes.windows(12).position(|text| text == br#"_version":"2"#).unwrap();
    bytes[version + 11] = b'3';
    sandbox.write("net.safetensors", bytes);
    sandbox.run(&["info", "net.safetensors"]).fails(1, "upgrade Flipside");
}

#[test]
fn what_the_kernels_would_misread_is_refused_by_name() {
    let refusal = |name: &str, edit: fn(&mut (Dtype, Vec<usize>, Vec<u8>))| {
        let bytes = edited(&small(Architecture::Lookahead), |all| edit(all.get_mut(name).unwrap()));
        Checkpoint::from_safetensors(&bytes).unwrap_err().to_string()
    };
    let beyond = refusal("embeddings", |it| it.2[8..12].copy_from_slice(&(-1.5_f32).to_le_bytes()));
    assert!(
        beyond.contains("embeddings holds -1.5 at index 2, but must stay within ±1"),
        "{beyond}"
    );
    let transposed = refusal("hidden.0.weight", |it| it.1.reverse());
    assert!(transposed.contains("transpose all dense weights"), "{transposed}");
}
