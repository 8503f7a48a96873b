use flipside_rules::{Position, SquareSet};
use ndarray::{Array1, Array2};
use ndarray_npy::NpzReader;

use super::*;

#[test]
fn dataset_writes_the_buffers_positions_with_their_targets() {
    let sandbox = with_tiny_config();
    let lines = train(&sandbox, "--run run").succeeds().json();
    let dataset = || sandbox.run(&words("dataset run --to buffer.npz --json"));
    let count = number(&dataset().succeeds().json()[0], "positions");
    assert_eq!(count, number(&lines[3], "positions") - number(&lines[0], "positions"));

    let mut file =
        NpzReader::new(std::fs::File::open(sandbox.path("buffer.npz")).unwrap()).unwrap();
    let [mover, opponent]: [Array1<u64>; 2] =
        ["mover", "opponent"].map(|name| file.by_name(name).unwrap());
    let policy: Array2<f32> = file.by_name("policy").unwrap();
    let value: Array1<f32> = file.by_name("value").unwrap();
    assert_eq!(policy.dim(), (count as usize, 64));
    for (at, policy) in policy.rows().into_iter().enumerate() {
        let position = Position::new(SquareSet(mover[at]), SquareSet(opponent[at])).unwrap();
        let legal: f32 = position.legal_moves().map(|square| policy[square.index()]).sum();
        assert!((legal - 1.0).abs() < 1e-3);
        if position.empties() <= 6 {
            let exact = flipside_solver::Solver::new().margin(position);
            assert_eq!(value[at], flipside_evaluator::margin_to_value(exact));
        }
    }

    std::fs::remove_file(sandbox.path("buffer.npz")).unwrap();
    sandbox.write("run/resume/games-000003.bin", "damaged");
    assert!(number(&dataset().fails(0, "left out").json()[0], "positions") < count);
    std::fs::remove_file(sandbox.path("buffer.npz")).unwrap();
    std::fs::remove_dir_all(sandbox.path("run/resume")).unwrap();
    dataset().fails(1, "no replay buffer");
    sandbox.run(&words("dataset run --to tiny.toml")).fails(2, "must end in .npz");
    sandbox.run(&words("dataset tiny.toml --to x.npz")).fails(2, "is a file");
}
