//! Starts the server, and stops it once the requests in flight are done.

use std::{
    io,
    net::SocketAddr,
    path::Path,
    time::{Duration, Instant},
};

use actix_web::{
    App, HttpServer,
    body::MessageBody,
    dev::{ServiceRequest, ServiceResponse},
    http::StatusCode,
    middleware::{Compress, DefaultHeaders, Next, NormalizePath, from_fn},
    web::{Data, PayloadConfig},
};
use anyhow::{Context, anyhow};
use tokio::net::TcpSocket;

use super::{PublicAddress, Site, forms, routes};
use crate::{
    accounts::{
        directory,
        passes::{self, Pass},
    },
    database::folder,
    housekeeping,
};

/// A whole school connects in the second that an exam opens.
const BACKLOG: u32 = 4_096;
/// An idle connection holds about 40 kB of buffers, and a taker thinks for longer than any sensible wait.
const KEEP_ALIVE: Duration = Duration::from_secs(1);
const CONTENT_SECURITY_POLICY: &str = "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; \
                                       connect-src 'self'; form-action 'self'; base-uri 'none'; frame-ancestors 'none'";

fn listen(address: SocketAddr) -> anyhow::Result<std::net::TcpListener> {
    let bind = || {
        let socket = if address.is_ipv4() {
            TcpSocket::new_v4()
        } else {
            TcpSocket::new_v6()
        }?;
        // On Windows this would let a second server take the same port.
        socket.set_reuseaddr(cfg!(unix))?;
        socket.bind(address)?;
        socket.listen(BACKLOG)?.into_std()
    };
    bind().map_err(|error: io::Error| match error.kind() {
        io::ErrorKind::AddrInUse => {
            let other = SocketAddr::new(address.ip(), address.port().wrapping_add(1));
            anyhow!(
                "{address} is already in use. Stop the program that holds it, or pick another port: --listen {other}"
            )
        }
        _ => anyhow!("cannot listen on {address}: {error}"),
    })
}

/// Logs a route's pattern and never its path or query, which can hold a one-time code.
async fn log(
    site: Data<Site>,
    request: ServiceRequest,
    next: Next<impl MessageBody>,
) -> actix_web::Result<ServiceResponse<impl MessageBody>> {
    let (started, response) = (Instant::now(), next.call(request).await?);
    let (request, status) = (response.request(), response.status());
    macro_rules! note {
        ($level:ident, $what:literal) => {
            tracing::$level!(
                method = %request.method(), route = request.match_pattern(), status = status.as_u16(),
                client = %site.address.client(request), ms = started.elapsed().as_millis() as u64, $what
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
        .add(("Cache-Control", "private, no-cache"));
    if address.is_secure() {
        headers.add(("Strict-Transport-Security", "max-age=31536000"))
    } else {
        headers
    }
}

async fn banner(site: &Site, listening: SocketAddr, data: &Path) -> anyhow::Result<String> {
    let layers = site
        .sandbox
        .layers()
        .await
        .context("cannot start an engine worker")?;
    let local = format!("http://{listening}");
    let mut banner = format!(
        "loopquiz is ready at {local}\n  data:    {}\n  sandbox: {layers}\n",
        std::path::absolute(data)?.display()
    );
    if let Some(origin) = site.address.origin() {
        banner += &format!("  public:  {origin}\n");
    }
    if !directory::has_admin(site.database.read()).await? {
        let (origin, code) = (
            site.address.origin().unwrap_or(local),
            passes::issue_now(&site.database, Pass::SetUp).await?,
        );
        banner += &format!(
            "There is no admin yet. This one-time link creates one:\n  {origin}/pass/{code}\n"
        );
    }
    Ok(banner)
}

pub async fn serve(address: SocketAddr, data: &Path, public: PublicAddress) -> anyhow::Result<()> {
    // Each connection is a file, and the usual soft limit is 1,024.
    #[cfg(unix)]
    rlimit::increase_nofile_limit(u64::MAX).ok();
    // A limit on the size of files should fail a write, as a full disk does, and not end the process.
    // SAFETY: it installs no handler.
    #[cfg(target_os = "linux")]
    unsafe {
        libc::signal(libc::SIGXFSZ, libc::SIG_IGN)
    };
    let (listener, _lock) = (listen(address)?, folder::lock(data)?);
    let site = Data::new(Site::open(data, public).await?);
    let (banner, shared) = (
        banner(&site, listener.local_addr()?, data).await?,
        site.clone(),
    );
    let server = HttpServer::new(move || {
        App::new()
            .app_data(shared.clone())
            .app_data(PayloadConfig::new(forms::MAX_BODY_BYTES))
            .app_data(forms::upload_limits())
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
        () = housekeeping::run(&site.grader, &site.catalog) => {}
        () = site.limits.forget_idle_addresses() => {}
    }
    site.database.close().await;
    tracing::info!("stopped");
    Ok(())
}
