//! The pages and their files, embedded in the binary.

use axum::Router;
use axum::http::header;
use axum::response::Html;
use axum::routing::get;

macro_rules! embed {
    ($($name:literal),* $(,)?) => {
        &[$(($name, include_str!(concat!("../assets/", $name)))),*]
    };
}

const ASSETS: &[(&str, &str)] = embed![
    "analyser.js",
    "api.js",
    "banners.js",
    "base.css",
    "board.css",
    "board.js",
    "books.js",
    "coaching.js",
    "database.js",
    "dom.js",
    "earlier-games.js",
    "editor.js",
    "endgames.js",
    "explored-files.js",
    "explorer.js",
    "file-store.js",
    "findings.js",
    "history.js",
    "host.js",
    "icon.svg",
    "lessons.js",
    "library.js",
    "memory.js",
    "move-list.js",
    "nets.js",
    "new-game.js",
    "opener.js",
    "pages.css",
    "play.js",
    "practice.js",
    "rehearsal.js",
    "review.js",
    "review-saver.js",
    "run-card.js",
    "server.js",
    "seats.js",
    "sources.js",
    "spotlight.js",
    "start.js",
    "stored-game.js",
    "study.css",
    "study.js",
    "study-calls.js",
    "summary.js",
    "tasks.js",
    "training.css",
    "training.js",
    "words.js",
];

struct Page {
    path: &'static str,
    title: &'static str,
    main: &'static str,
}

const PAGES: [Page; 4] = [
    Page { path: "/", title: "Play", main: include_str!("../assets/play.html") },
    Page { path: "/review", title: "Review", main: include_str!("../assets/review.html") },
    Page { path: "/study", title: "Study", main: include_str!("../assets/study.html") },
    Page { path: "/training", title: "Training", main: include_str!("../assets/training.html") },
];

impl Page {
    /// `.ci/site` fills the same layout for the static site.
    fn html(&self) -> String {
        include_str!("../assets/layout.html")
            .replace("{title}", self.title)
            .replace("{page}", &self.title.to_lowercase())
            .replace(&format!(r#"data-page="{}""#, self.title), r#"aria-current="page""#)
            .replace("{assets}", "assets")
            .replace("{host}", "server")
            .replace("{ending}", "")
            .replace("{head}", "")
            .replace("{main}", self.main)
    }
}

pub(crate) fn routes() -> Router {
    let mut router = Router::new();
    for page in &PAGES {
        router = router.route(page.path, get(Html(page.html())));
    }
    for &(name, content) in ASSETS {
        let kind = match name.rsplit('.').next() {
            Some("js") => "text/javascript; charset=utf-8",
            Some("css") => "text/css; charset=utf-8",
            _ => "image/svg+xml",
        };
        let response = ([(header::CONTENT_TYPE, kind)], content);
        router = router.route(&format!("/assets/{name}"), get(response));
    }
    router
}
