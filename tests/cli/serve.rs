//! The server over real sockets. The pages are tested in a browser, by `.ci/web`.

use std::io::{Read, Write};
use std::net::TcpStream;

use serde_json::{Value, json};

use crate::common::{Conversation, Sandbox};
use crate::fixtures::{ENDGAME, NET, games_with_passes, with_net};

const RUN: &str = "a & b's run";

struct Site {
    _server: Conversation,
    sandbox: Sandbox,
    host: String,
}

impl Site {
    /// Serves `runs`, which holds one run. [`NET`] lies outside it.
    fn start() -> Self {
        let sandbox = with_net();
        std::fs::create_dir_all(sandbox.path("runs").join(RUN)).unwrap();
        let mut server = Conversation::start(&sandbox, &["serve", "--runs", "runs", "--port", "0"]);
        let host = server.receive().replace("http:", "").replace('/', "");
        assert!(host.starts_with("127.0.0.1:"));
        std::fs::copy(sandbox.path(NET), sandbox.path(checkpoint(5))).unwrap();
        Self { _server: server, sandbox, host }
    }

    /// The status and the body of the answer.
    fn exchange(&self, head: &str, body: &[u8]) -> (u16, String) {
        let mut stream = TcpStream::connect(&self.host).unwrap();
        let head = format!("{head}\r\nConnection: close\r\n\r\n");
        stream.write_all(&[head.as_bytes(), body].concat()).unwrap();
        let mut answer = String::new();
        stream.read_to_string(&mut answer).unwrap();
        (answer[9..12].parse().unwrap(), answer.split_once("\r\n\r\n").unwrap().1.to_owned())
    }

    fn post(&self, call: &str, body: impl ToString) -> (u16, String) {
        let (host, body) = (&self.host, body.to_string());
        let head =
            format!("POST /api/{call} HTTP/1.1\r\nHost: {host}\r\nContent-Length: {}", body.len());
        self.exchange(&head, body.as_bytes())
    }

    #[track_caller]
    fn call(&self, call: &str, body: impl ToString) -> Value {
        let (status, answer) = self.post(call, body);
        assert_eq!(status, 200, "{answer}");
        serde_json::from_str(&answer).unwrap()
    }

    fn analyze_with(&self, net: &str) -> u16 {
        self.post("analyze", json!({ "board": ENDGAME, "net": net })).0
    }
}

fn checkpoint(generation: u32) -> String {
    format!("runs/{RUN}/generation-{generation:06}.flip")
}

#[test]
fn foreign_hosts_and_origins_are_refused() {
    let site = Site::start();
    let status = |headers: &str| site.exchange(&format!("GET / HTTP/1.1\r\n{headers}"), b"").0;
    let own = format!("Host: {}", site.host);
    assert_eq!(status(&format!("{own}\r\nOrigin: http://{}", site.host)), 200);
    assert_eq!(status("Host: localhost:1234"), 200);
    for host in ["foreign.example", "localhost.foreign.example", "192.0.2.1"] {
        assert_eq!(status(&format!("Host: {host}")), 403);
    }
    for origin in ["http://foreign.example", "http://127.0.0.1:1", "null"] {
        assert_eq!(status(&format!("{own}\r\nOrigin: {origin}")), 403);
    }
}

#[test]
fn only_checkpoints_under_the_folder_are_opened() {
    let site = Site::start();
    assert_eq!(site.analyze_with(&format!("{RUN}@newest")), 200);
    let outside = site.sandbox.path(NET);
    for net in [NET, "../net.flip", outside.to_str().unwrap(), "..@newest"] {
        assert_eq!(site.analyze_with(net), 404);
    }
    #[cfg(unix)]
    for (link, net) in
        [(checkpoint(6), format!("{RUN}@6")), ("runs/l.flip".into(), "l.flip".into())]
    {
        std::os::unix::fs::symlink(&outside, site.sandbox.path(link)).unwrap();
        assert_eq!(site.analyze_with(&net), 404);
    }
    std::fs::copy(outside, site.sandbox.path("runs/gift.flip")).unwrap();
    assert_eq!(site.analyze_with("gift.flip"), 200);
}

#[test]
fn a_game_outlives_its_checkpoint_and_a_damaged_one_is_named() {
    let site = Site::start();
    assert_eq!(site.analyze_with(&format!("{RUN}@5")), 200);
    std::fs::remove_file(site.sandbox.path(checkpoint(5))).unwrap();
    assert_eq!(site.analyze_with(&format!("{RUN}@5")), 200);
    site.sandbox.write(&checkpoint(6), "damaged");
    let (status, text) =
        site.post("analyze", json!({ "board": ENDGAME, "net": format!("{RUN}@6") }));
    assert!(status == 500 && text.contains("6.flip"), "{text}");
}

#[test]
fn bad_and_large_requests_are_refused_with_their_cause() {
    let site = Site::start();
    let net = format!("{RUN}@5");
    let refusals = [
        ("game", json!({ "start": "standard", "moves": "f5a1" }).to_string(), "a1"),
        ("game", json!({ "start": "sideways", "moves": "" }).to_string(), "not a start"),
        ("move", json!({ "board": ENDGAME, "net": net, "level": 1000 }).to_string(), "not a level"),
        ("move", "{".to_owned(), "EOF"),
        ("open", "f5d6d6".to_owned(), "ply 3 (d6)"),
    ];
    for (call, body, cause) in refusals {
        let (status, text) = site.post(call, body);
        assert!(status == 400 && text.contains(cause), "{call}: {status} {text}");
    }
    for (call, length) in [("game", 65 << 10), ("open", 9 << 20)] {
        let head =
            format!("POST /api/{call} HTTP/1.1\r\nHost: localhost\r\nContent-Length: {length}");
        assert_eq!(site.exchange(&head, b"").0, 413);
    }
}

#[test]
fn a_saved_game_opens_again_with_its_names() {
    let (site, game) = (Site::start(), games_with_passes().next().unwrap());
    let names = json!({ "light": "<b>\"é\"", "dark": "back\\slash" });
    for format in ["ggf", "pgn", "sgf"] {
        let moves = game.transcript();
        let request =
            json!({ "start": "tournament", "moves": moves, "names": names, "format": format });
        let saved = site.call("save", request);
        let opened = site.call("open", saved["text"].as_str().unwrap())["games"][0].take();
        assert_eq!(opened["names"], names);
        let positions = site.call("game", opened);
        assert_eq!(positions[game.moves().len()]["board"], game.board().to_string());
    }
}

#[test]
fn the_dashboard_ignores_a_half_written_line_and_survives_wild_numbers() {
    let site = Site::start();
    let line = |generation: u32, seconds: f64, loss: f64| {
        json!({ "generation": generation, "games": 100 * generation, "positions": 0,
            "seconds": seconds, "policy_loss": loss, "value_loss": 0.1 })
    };
    let lines =
        [line(1, 1e300, 1e30), line(2, 1.0, 2.0), line(3, 2.0, 1.5)].map(|l| format!("{l}\n"));
    site.sandbox
        .write(&format!("runs/{RUN}/metrics.jsonl"), lines.concat() + r#"{"generation":4,"ga"#);
    let size = json!({ "width": 0, "height": 4_000_000_000_u32 });
    let dashboard = site.call("dashboard", json!({ "shown": {}, "axis": "time", "size": size }));
    assert_eq!(dashboard["runs"][0]["name"], RUN);
    assert_eq!(dashboard["runs"][0]["figures"][0], json!(["Generation", "3"]));
    let policy_loss = &dashboard["panels"][1];
    assert_eq!(policy_loss["legend"][0]["latest"], "1.5");
    assert_eq!(policy_loss["chart"]["svg"].as_str().unwrap().matches("<circle").count(), 2);
}

#[test]
fn a_port_in_use_is_explained() {
    let site = Site::start();
    let port = site.host.rsplit(':').next().unwrap();
    site.sandbox.run(&["serve", "--port", port]).fails(1, "the port is in use");
}
