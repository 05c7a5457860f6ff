//! Starts the server, and stops it once the requests in flight are done.

use std::{
    io,
    net::{SocketAddr, TcpListener},
    sync::Arc,
    time::{Duration, Instant},
};

use actix_web::{
    HttpServer,
    body::MessageBody,
    dev::{ServiceRequest, ServiceResponse},
    http::StatusCode,
    middleware::{Compress, DefaultHeaders, Next, NormalizePath, from_fn},
    web::{Data, PayloadConfig},
};
use anyhow::{Context, anyhow};
use socket2::{Domain, Socket, Type};

use super::{PublicAddress, app::App, forms, routes};
use crate::{
    accounts::{
        directory,
        one_time_codes::{self, Purpose},
    },
    site::Site,
};

/// A whole school connects in the second that an exam opens.
const BACKLOG: i32 = 4_096;
/// An idle connection holds about 40 kB of buffers, and a taker thinks for longer than any
/// sensible wait.
const KEEP_ALIVE: Duration = Duration::from_secs(1);
const CONTENT_SECURITY_POLICY: &str = "default-src 'none'; script-src 'self'; style-src 'self'; \
    img-src 'self'; connect-src 'self'; form-action 'self'; base-uri 'none'; frame-ancestors 'none'";

/// Takes the port. That comes first, so that a second server fails before it touches any data.
pub fn listen(address: SocketAddr) -> anyhow::Result<TcpListener> {
    bind(address).map_err(|error| match error.kind() {
        io::ErrorKind::AddrInUse => {
            let other = SocketAddr::new(address.ip(), address.port().wrapping_add(1));
            anyhow!(
                "{address} is already in use. Stop the program that holds it, \
                 or pick another port: --listen {other}"
            )
        }
        _ => anyhow!("cannot listen on {address}: {error}"),
    })
}

fn bind(address: SocketAddr) -> io::Result<TcpListener> {
    let socket = Socket::new(Domain::for_address(address), Type::STREAM, None)?;
    // On Windows this would let a second server take the same port.
    socket.set_reuse_address(cfg!(unix))?;
    socket.bind(&address.into())?;
    socket.listen(BACKLOG)?;
    Ok(socket.into())
}

/// Serves until a signal stops it.
pub async fn serve(
    site: Arc<Site>,
    listener: TcpListener,
    address: PublicAddress,
) -> anyhow::Result<()> {
    let app = Data::new(App::new(site, address)?);
    let banner = banner(&app, listener.local_addr()?).await?;
    let shared = app.clone();
    let server = HttpServer::new(move || {
        actix_web::App::new()
            .app_data(shared.clone())
            .app_data(PayloadConfig::new(forms::MAX_BODY_BYTES))
            .wrap(headers(&shared.address))
            .wrap(from_fn(log))
            .wrap(Compress::default())
            .wrap(NormalizePath::trim())
            .configure(routes::configure)
    });
    let running = server
        .tcp_nodelay(true)
        .keep_alive(KEEP_ALIVE)
        .listen(listener)?
        .run();
    println!("{banner}");
    tokio::select! {
        stopped = running => stopped?,
        () = app.forget_expired() => {}
    }
    Ok(())
}

/// Logs a route's pattern and never its path or query, which can hold a one-time code.
async fn log(
    app: Data<App>,
    request: ServiceRequest,
    next: Next<impl MessageBody>,
) -> actix_web::Result<ServiceResponse<impl MessageBody>> {
    let started = Instant::now();
    let response = next.call(request).await?;
    let request = response.request();
    let of_failed_form = response
        .response()
        .extensions()
        .get::<StatusCode>()
        .copied();
    let status = of_failed_form.unwrap_or(response.status());
    macro_rules! note {
        ($level:ident, $what:literal) => {
            tracing::$level!(
                method = %request.method(),
                route = request.match_pattern(),
                status = status.as_u16(),
                client = %app.address.client(request),
                ms = started.elapsed().as_millis() as u64,
                $what
            )
        };
    }
    if matches!(status, StatusCode::UNAUTHORIZED | StatusCode::FORBIDDEN) {
        note!(info, "denied");
    } else {
        note!(debug, "served");
    }
    Ok(response)
}

fn headers(address: &PublicAddress) -> DefaultHeaders {
    let headers = DefaultHeaders::new()
        .add(("Content-Security-Policy", CONTENT_SECURITY_POLICY))
        .add(("X-Content-Type-Options", "nosniff"))
        .add(("Referrer-Policy", "same-origin"))
        // "Back" must not bring up the last user's page, or a question before it was answered.
        .add(("Cache-Control", "no-store"));
    if address.is_secure() {
        headers.add(("Strict-Transport-Security", "max-age=31536000"))
    } else {
        headers
    }
}

/// What the operator is told at the start.
async fn banner(app: &App, listening: SocketAddr) -> anyhow::Result<String> {
    let database = &app.site.database;
    let layers = app
        .site
        .sandbox
        .layers()
        .await
        .context("cannot start an engine worker")?;
    let local = format!("http://{listening}");
    let data = std::path::absolute(database.folder())?;
    let mut banner = format!("loopquiz is ready at {local}\n");
    banner += &format!("  data:    {}\n  sandbox: {layers}\n", data.display());
    if let Some(origin) = app.address.origin() {
        banner += &format!("  public:  {origin}\n");
    }
    if !directory::has_admin(database.reader()).await? {
        let origin = app.address.origin().unwrap_or(local);
        let code = one_time_codes::issue_alone(database, Purpose::SetUp).await?;
        banner += "There is no admin yet. This one-time link creates one:\n";
        banner += &format!("  {origin}/pass/{code}\n");
    }
    Ok(banner)
}
