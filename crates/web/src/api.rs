//! The pages' calls over HTTP: each gets a thread, an analyst and its files.

use std::path::PathBuf;
use std::sync::Arc;

use axum::extract::{FromRef, Query, State};
use axum::response::{IntoResponse, Response};
use axum::routing::post;
use axum::{Json, Router};
use flipside_analysis::CountsNoDiscs;
use flipside_book::Book;
use flipside_net::{Checkpoint, Net};
use flipside_pages::{self as pages, CallError, GamesToSum, STUDY_BYTES, StudyFiles};
use serde::Deserialize;
use serde_json::Value;

use crate::analysts::{Analysts, NetAnalyst, Purpose};
use crate::body::{Ask, Upload};
use crate::coach::Coach;
use crate::nets::{self, BUILTIN, Nets};
use crate::refusal::Refusal;
use crate::work::{Feed, Workers};
use crate::{limits, runs};

type Answer<T> = Result<Json<T>, Refusal>;
type Shared = State<Arc<App>>;

pub(crate) struct App {
    root: PathBuf,
    nets: Nets,
    study_files: StudyFiles,
    coach: Coach,
    analysts: Analysts,
    searches: Workers,
    long_searches: Workers,
    readers: Workers,
    uploads: Workers,
}

/// An upload takes a place while it arrives.
impl FromRef<Arc<App>> for Workers {
    fn from_ref(app: &Arc<App>) -> Self {
        app.uploads.clone()
    }
}

impl App {
    pub(crate) fn new(
        root: PathBuf,
        builtin: Net,
        book: Option<Book>,
        analysts: Analysts,
        coach: Coach,
    ) -> Self {
        Self {
            study_files: StudyFiles::new(book),
            coach,
            nets: Nets::new(root.clone(), builtin),
            analysts,
            root,
            searches: Workers::new(limits::SEARCHES, "searches"),
            long_searches: Workers::new(limits::LONG_SEARCHES, "deep analyses, summaries or books"),
            readers: Workers::new(limits::READERS, "requests for files"),
            uploads: Workers::new(limits::READERS, "uploads"),
        }
    }

    /// Runs `job` with an analyst for the net, the name of the net's file, and a way to tell that
    /// the page has gone.
    async fn search<T, Job>(self: Arc<Self>, net: String, purpose: Purpose, job: Job) -> Answer<T>
    where
        T: Send + 'static,
        Job: FnOnce(&mut NetAnalyst, &str, &dyn Fn() -> bool) -> Result<T, CallError>,
        Job: Send + 'static,
    {
        let app = Arc::clone(&self);
        let work = move |stop: &dyn Fn() -> bool| {
            let (opened, file) = app.nets.open(&net)?;
            let name = file.as_ref().map_or(net, |(path, _)| runs::name_from(&app.root, path));
            Ok(app.analysts.with(&opened, (file, purpose), |analyst| job(analyst, &name, stop))?)
        };
        self.searches.run(work).await.map(Json)
    }

    /// Runs a job that waits for files.
    async fn read<T: Send + 'static>(
        self: Arc<Self>,
        job: impl FnOnce(&Self) -> Result<T, Refusal> + Send + 'static,
    ) -> Result<T, Refusal> {
        let app = Arc::clone(&self);
        self.readers.run(move |_| job(&app)).await
    }

    /// Runs a job that reports as it goes. Its searches are dropped when it ends.
    async fn long_search(
        self: Arc<Self>,
        net: String,
        needs_discs: bool,
        job: impl FnOnce(&Analysts, &Net, &Feed) + Send + 'static,
    ) -> Result<Response, Refusal> {
        let (net, _) = Arc::clone(&self).read(move |app| app.nets.open(&net)).await?;
        if needs_discs {
            CountsNoDiscs::check(net.value_target()).map_err(Refusal::bad_request)?;
        }
        let app = Arc::clone(&self);
        self.long_searches.stream(move |feed| job(&app.analysts, &net, feed))
    }
}

pub(crate) fn routes(app: App) -> Router {
    Router::new()
        .route("/setup", post(setup))
        .route("/game", post(async |Ask(game)| answer(pages::replay(&game))))
        .route("/move", post(play))
        .route("/analyze", post(analyze))
        .route("/deep", post(deep))
        .route("/attempt", post(attempt))
        .route("/opening", post(opening))
        .route("/review", post(review))
        .route("/graph", post(async |Ask(request)| answer(pages::graph(request))))
        .route("/summary", post(summary))
        .route("/open", post(open))
        .route("/save", post(async |Ask(request)| answer(pages::save(request))))
        .route("/keep", post(keep))
        .route("/study", post(study))
        .route("/defend", post(defend))
        .route("/grow", post(grow))
        .route("/dashboard", post(dashboard))
        .route("/insight", post(insight))
        .route("/checkpoint", post(checkpoint))
        .route("/train", post(train))
        .route("/resume", post(resume))
        .route("/pause", post(pause))
        .with_state(Arc::new(app))
}

fn answer<T>(outcome: Result<T, CallError>) -> Answer<T> {
    Ok(Json(outcome?))
}

async fn setup(State(app): Shared) -> Answer<Value> {
    app.read(|app| Ok(Json(pages::setup(app.nets.list())))).await
}

async fn play(State(app): Shared, Ask(ask): Ask<pages::MoveRequest>) -> impl IntoResponse {
    let (net, purpose) = (ask.at.net.clone(), Purpose::Play(ask.level));
    Arc::clone(&app)
        .search(net, purpose, move |analyst, name, stop| {
            let book = app.study_files.builtin().filter(|_| ask.at.net == BUILTIN);
            pages::play(analyst, book, &ask, name, rand::random(), stop)
        })
        .await
}

async fn analyze(State(app): Shared, Ask(ask): Ask<pages::PositionRequest>) -> impl IntoResponse {
    app.search(ask.net.clone(), Purpose::Analysis, move |analyst, _, stop| {
        Ok(pages::analyze(analyst, &ask, stop))
    })
    .await
}

async fn attempt(State(app): Shared, Ask(ask): Ask<pages::AttemptRequest>) -> impl IntoResponse {
    app.search(ask.at.net.clone(), Purpose::Review, move |analyst, _, stop| {
        pages::attempt(analyst, &ask, stop)
    })
    .await
}

async fn opening(State(app): Shared, Ask(ask): Ask<pages::OpeningRequest>) -> impl IntoResponse {
    app.search(BUILTIN.to_owned(), Purpose::Review, move |analyst, _, stop| {
        Ok(pages::opening(analyst, &ask, rand::random(), stop))
    })
    .await
}

async fn review(State(app): Shared, Ask(ask): Ask<pages::ReviewRequest>) -> impl IntoResponse {
    app.search(ask.net.clone(), Purpose::Review, move |analyst, _, stop| {
        pages::review(analyst, &ask, stop)
    })
    .await
}

async fn deep(State(app): Shared, Ask(ask): Ask<pages::PositionRequest>) -> impl IntoResponse {
    app.long_search(ask.net.clone(), false, move |analysts, net, feed| {
        let (mut analyst, stop) = (analysts.on_all_threads(net), &|| feed.is_abandoned());
        pages::deep(&mut analyst, &ask, stop, |so_far| feed.send(&so_far));
    })
    .await
}

async fn summary(State(app): Shared, Upload(body): Upload) -> Result<Response, Refusal> {
    let read =
        move |_: &dyn Fn() -> bool| serde_json::from_slice(&body).map_err(Refusal::bad_request);
    let games: GamesToSum = app.readers.run(read).await?;
    app.long_search(games.net.clone(), true, move |analysts, net, feed| {
        let (analyst, stop) = (|| analysts.on_one_thread(net), || feed.is_abandoned());
        pages::summary(analysts.threads, analyst, games, stop, |so_far| feed.send(&so_far));
    })
    .await
}

async fn open(
    State(app): Shared,
    Query(ask): Query<pages::OpenRequest>,
    Upload(body): Upload,
) -> Answer<Value> {
    app.readers.run(move |_| answer(pages::open(&body, &ask))).await
}

async fn keep(
    State(app): Shared,
    Query(ask): Query<pages::KeepRequest>,
    Upload(body): Upload<STUDY_BYTES>,
) -> Answer<Value> {
    app.read(move |app| answer(app.study_files.keep(&body, ask))).await
}

async fn study(State(app): Shared, Ask(ask): Ask<pages::StudyRequest>) -> Answer<Value> {
    app.read(move |app| answer(pages::study(&app.study_files, ask))).await
}

async fn defend(State(app): Shared, Ask(ask): Ask<pages::DefenceRequest>) -> impl IntoResponse {
    app.search(BUILTIN.to_owned(), Purpose::Review, move |analyst, _, stop| {
        pages::defend(analyst, &ask, stop)
    })
    .await
}

/// The bytes of a book's file.
async fn grow(
    State(app): Shared,
    Query(ask): Query<pages::NetRequest>,
    Upload(book): Upload<STUDY_BYTES>,
) -> impl IntoResponse {
    let workers = app.long_searches.clone();
    let job = move |stop: &dyn Fn() -> bool| {
        let ((net, _), analysts) = (app.nets.open(&ask.net)?, &app.analysts);
        Ok(pages::grow(&net, &book, analysts.threads, || analysts.one_thinker(&net), stop)?)
    };
    workers.run(job).await
}

async fn dashboard(State(app): Shared, Ask(ask): Ask<pages::DashboardRequest>) -> Answer<Value> {
    app.read(move |app| {
        let coach = app.coach.status();
        let runs = runs::under(&app.root).iter().map(|run| run.view(nets::of_run(run))).collect();
        let mut dashboard = pages::dashboard(&app.root.to_string_lossy(), runs, &ask)?;
        dashboard["coach"] = coach;
        Ok(Json(dashboard))
    })
    .await
}

async fn insight(State(app): Shared, Ask(ask): Ask<pages::NetRequest>) -> Answer<Value> {
    let shared = Arc::clone(&app);
    app.searches
        .run(move |stop| {
            answer(pages::insight(&shared.nets.open(&ask.net)?.0, rand::random(), stop))
        })
        .await
}

/// The bytes of a compact checkpoint.
async fn checkpoint(State(app): Shared, Ask(ask): Ask<pages::NetRequest>) -> impl IntoResponse {
    app.read(move |app| {
        let (net, file) = app.nets.open(&ask.net)?;
        let progress = file.and_then(|(path, _)| Checkpoint::peek(&path).ok()).unwrap_or_default();
        Checkpoint::new(net.compact(), progress).to_bytes().map_err(Refusal::failure)
    })
    .await
}

#[derive(Deserialize)]
struct RunRequest {
    run: String,
}

async fn train(State(app): Shared, Ask(recipe): Ask<pages::Recipe>) -> Answer<String> {
    app.read(move |app| app.coach.begin(&recipe).map(Json)).await
}

async fn resume(State(app): Shared, Ask(ask): Ask<RunRequest>) -> Answer<()> {
    app.read(move |app| app.coach.resume(&ask.run).map(Json)).await
}

async fn pause(State(app): Shared) -> Answer<()> {
    app.read(|app| {
        app.coach.pause();
        Ok(Json(()))
    })
    .await
}
