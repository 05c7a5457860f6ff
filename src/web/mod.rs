//! HTTP: handlers parse, authorise, call the rules and render. They hold no rules and no SQL.

mod api;
mod assets;
mod error;
mod markup;
mod pages;
mod templates;
mod views;
mod visitor;

use std::{
    io,
    net::{IpAddr, SocketAddr, TcpListener},
    num::NonZeroU32,
    path::Path,
    sync::Arc,
};

use actix_web::{
    App, HttpResponse, HttpServer,
    middleware::{Compress, DefaultHeaders, NormalizePath, from_fn},
    web::{self, Data, PayloadConfig},
};
use anyhow::{Context, anyhow};
use governor::{DefaultKeyedRateLimiter, Quota};
use tracing_subscriber::EnvFilter;

use crate::{
    course::{store::Catalog, updating},
    database::Database,
    grading::Grader,
    sandbox::Sandbox,
};

const MAX_BODY_BYTES: usize = 512 * 1024;
/// Per address, which a whole class may share.
const PLAYGROUND_RATE: Quota = Quota::per_second(NonZeroU32::new(3).unwrap()).allow_burst(NonZeroU32::new(90).unwrap());
const CONTENT_SECURITY_POLICY: &str = "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; \
                                       connect-src 'self'; form-action 'self'; base-uri 'none'; frame-ancestors 'none'";

/// What every request can reach.
struct Site {
    database: Database,
    catalog: Catalog,
    sandbox: Arc<Sandbox>,
    grader: Grader,
    templates: tera::Tera,
    playground_rate: DefaultKeyedRateLimiter<IpAddr>,
}

impl Site {
    async fn open(data: &Path) -> anyhow::Result<Self> {
        let database = updating::open(data).await?;
        let sandbox = Arc::new(Sandbox::new()?);
        Ok(Self {
            catalog: Catalog::load(&database).await?,
            grader: Grader::new(database.clone(), sandbox.clone()),
            templates: templates::load()?,
            playground_rate: DefaultKeyedRateLimiter::keyed(PLAYGROUND_RATE),
            database,
            sandbox,
        })
    }
}

async fn health(site: Data<Site>) -> HttpResponse {
    HttpResponse::Ok().json(serde_json::json!({ "status": "ok", "engine_jobs": site.sandbox.jobs_run() }))
}

fn listen(address: SocketAddr) -> anyhow::Result<TcpListener> {
    TcpListener::bind(address).map_err(|error| match error.kind() {
        io::ErrorKind::AddrInUse => {
            let other = SocketAddr::new(address.ip(), address.port().wrapping_add(1));
            anyhow!(
                "{address} is already in use. Stop the program that holds it, or pick another port: --listen {other}"
            )
        }
        _ => anyhow!("cannot listen on {address}: {error}"),
    })
}

pub fn serve(address: SocketAddr, data: &Path) -> anyhow::Result<()> {
    let filter = EnvFilter::try_from_default_env().unwrap_or_else(|_| "warn".into());
    tracing_subscriber::fmt().with_env_filter(filter).with_writer(io::stderr).init();
    let listener = listen(address)?;
    actix_web::rt::System::new().block_on(async {
        let site = Data::new(Site::open(data).await?);
        let layers = site.sandbox.layers().await.context("cannot start an engine worker")?;
        let (address, shared) = (listener.local_addr()?, site.clone());
        let server = HttpServer::new(move || {
            let headers = DefaultHeaders::new()
                .add(("Content-Security-Policy", CONTENT_SECURITY_POLICY))
                .add(("X-Content-Type-Options", "nosniff"))
                .add(("Referrer-Policy", "same-origin"))
                .add(("Cache-Control", "private, no-cache"));
            App::new()
                .app_data(shared.clone())
                .app_data(PayloadConfig::new(MAX_BODY_BYTES))
                .wrap(headers)
                .wrap(Compress::default())
                .wrap(NormalizePath::trim())
                .route("/healthz", web::get().to(health))
                .route("/static/{version}/{path:.*}", web::get().to(assets::serve))
                .service(web::scope("/api/v1").wrap(from_fn(api::word_errors)).configure(api::routes))
                .service(web::scope("").wrap(from_fn(visitor::welcome)).configure(pages::routes))
        });
        let running = server.tcp_nodelay(true).listen(listener)?.run();
        println!(
            "loopquiz is ready at http://{address}\n  data:    {}\n  sandbox: {layers}",
            std::path::absolute(data)?.display()
        );
        running.await?;
        site.database.close().await;
        Ok(())
    })
}
