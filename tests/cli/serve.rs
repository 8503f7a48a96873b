//! The server over real sockets. The pages are tested in a browser, by `.ci/web`.

use std::io::{BufRead, BufReader, Read, Write};
use std::net::TcpStream;
use std::time::Duration;

use flipside_rules::Start;
use serde_json::{Value, json};

use crate::common::{Conversation, Sandbox};
use crate::fixtures::{ENDGAME, NET, games_with_passes, with_net};

const RUN: &str = "a & b's run";

struct Site {
    #[cfg_attr(not(target_os = "linux"), expect(dead_code, reason = "it ends with the site"))]
    server: Conversation,
    sandbox: Sandbox,
    host: String,
}

impl Site {
    /// Serves `runs`, which holds one run. [`NET`] lies outside it.
    fn start() -> Self {
        Self::with_flags(&[])
    }

    fn with_flags(flags: &[&str]) -> Self {
        let sandbox = with_net();
        std::fs::create_dir_all(sandbox.path("runs").join(RUN)).unwrap();
        let arguments = [&["serve", "--runs", "runs", "--port", "0"], flags].concat();
        let mut server = Conversation::start(&sandbox, &arguments);
        let host = server.receive().replace("http:", "").replace('/', "");
        assert!(host.starts_with("127.0.0.1:"));
        std::fs::copy(sandbox.path(NET), sandbox.path(checkpoint(5))).unwrap();
        Self { server, sandbox, host }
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

    /// The reports of a long call, which ends when they are dropped, unless it is refused.
    fn follow(&self, call: &str, body: &Value) -> Option<impl Iterator<Item = Value> + use<>> {
        let (mut stream, body) = (TcpStream::connect(&self.host).unwrap(), body.to_string());
        // HTTP/1.0 gets the lines as they are, and not in chunks.
        let head = format!("POST /api/{call} HTTP/1.0\r\nHost: localhost");
        write!(stream, "{head}\r\nContent-Length: {}\r\n\r\n{body}", body.len()).unwrap();
        let mut lines = BufReader::new(stream).lines().map(Result::unwrap);
        let is_accepted = lines.next().unwrap().contains("200");
        is_accepted.then(|| lines.filter_map(|line| serde_json::from_str(&line).ok()))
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
    site.sandbox.run(&["export", "--to", "runs/gift.safetensors"]).succeeds();
    assert_eq!(site.analyze_with("gift.safetensors"), 200);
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
    let size = json!({ "width": 300, "height": 100 });
    let refusals = [
        ("game", json!({ "start": "standard", "moves": "f5a1" }).to_string(), "a1"),
        ("game", json!({ "start": "sideways", "moves": "" }).to_string(), "not a start"),
        ("move", json!({ "board": ENDGAME, "net": net, "level": 1000 }).to_string(), "not a level"),
        ("move", "{".to_owned(), "EOF"),
        ("open", "f5d6d6".to_owned(), "ply 3 (d6)"),
        ("open?players=9", "f5d6".to_owned(), "longer than the request"),
        ("deep", json!({ "board": "XO", "net": net }).to_string(), "64"),
        (
            "graph",
            json!({ "leads": [1], "marked": [1], "size": size }).to_string(),
            "not the leads",
        ),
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

#[test]
fn half_a_request_is_not_waited_for_for_ever() {
    let site = Site::start();
    let head = "POST /api/game HTTP/1.1\r\nHost: localhost\r\nContent-Length: 100\r\n";
    let halves = [String::new(), head.to_owned(), format!("{head}\r\n{{")];
    let streams = halves.map(|half| {
        let mut stream = TcpStream::connect(&site.host).unwrap();
        stream.write_all(half.as_bytes()).unwrap();
        stream
    });
    assert_eq!(site.analyze_with("builtin"), 200);
    let answers = streams.map(|stream| {
        // Only a server that never hangs up meets this.
        stream.set_read_timeout(Some(Duration::from_secs(120))).unwrap();
        std::io::read_to_string(stream).unwrap()
    });
    assert!(answers[2].starts_with("HTTP/1.1 408"), "{answers:?}");
}

#[test]
fn deep_analyses_are_few_keep_to_their_memory_and_end_with_their_page() {
    let site = Site::with_flags(&["--memory", "10MB"]);
    let request = json!({ "board": Start::Standard.board().to_string(), "net": "builtin" });
    let mut first = site.follow("deep", &request).unwrap();
    first.next().unwrap();
    #[cfg(target_os = "linux")]
    let before = site.server.peak_memory();
    // Without a cap, so many positions take over 100 MB.
    assert!(first.any(|line| line["report"]["simulations"].as_u64().unwrap() > 700_000));
    #[cfg(target_os = "linux")]
    assert!(site.server.peak_memory() < before + 30_000_000);

    let second = site.follow("deep", &request);
    assert!(second.is_some() && site.follow("deep", &request).is_none());
    assert_eq!(site.analyze_with("builtin"), 200);
    drop(first);
    let has_room = |_| {
        std::thread::sleep(Duration::from_millis(50));
        site.follow("deep", &request).is_some()
    };
    assert!((0..2400).any(has_room));
}

#[test]
fn a_page_trains_only_runs_of_its_own_and_only_on_loopback_unless_allowed() {
    let recipe = json!({ "seconds": 600, "detours": true });
    let site = Site::start();
    site.sandbox.write("runs/run-4", "somebody's notes");
    site.sandbox
        .run(&[
            "train",
            "--config",
            "smoke",
            "--generations",
            "1",
            "--run",
            "runs/own",
            "--no-eval",
        ])
        .succeeds();
    for run in ["own", "..", "../runs/own"] {
        assert_eq!(site.post("resume", json!({ "run": run })).0, 400);
    }
    assert_eq!(site.call("train", &recipe), "run-5");
    assert_eq!(site.post("train", &recipe).0, 409);
    site.call("pause", "{}");
    site.call("resume", json!({ "run": "run-5" }));

    let everywhere = Site::with_flags(&["--host", "0.0.0.0"]);
    let (status, cause) = everywhere.post("train", &recipe);
    assert!(status == 403 && cause.contains("--allow-training"), "{cause}");
    assert!(!everywhere.sandbox.path("runs/run-1").exists());
    let allowed = Site::with_flags(&["--host", "0.0.0.0", "--allow-training"]);
    assert_eq!(allowed.call("train", &recipe), "run-1");
}
