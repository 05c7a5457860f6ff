//! The operator's commands: serving, backups, getting back in, and the demo.

use std::{
    io::{self, IsTerminal},
    net::{IpAddr, SocketAddr},
    path::{Path, PathBuf},
    sync::Arc,
};

use anyhow::{Result, anyhow, ensure};
use clap::{Args, ValueEnum};
use tracing_subscriber::EnvFilter;
use url::Url;

use super::{Data, block_on, demo, emit, progress_bar};
use crate::{
    accounts::{Role, directory},
    classes::rescheduling,
    clock,
    database::{Database, backups, folder},
    housekeeping,
    i18n::Lang,
    site::Site,
    web::{self, PublicAddress},
};

#[derive(Clone, Copy, ValueEnum)]
enum LogFormat {
    Text,
    Json,
}

#[derive(Args)]
struct Addresses {
    /// The address to listen on; port 0 picks a free one
    #[arg(long, value_name = "ADDR", env = "LOOPQUIZ_LISTEN", value_parser = socket_address)]
    #[arg(default_value = "127.0.0.1:8080")]
    listen: SocketAddr,
    /// The address that people open. Links start with it, and https makes cookies secure
    #[arg(long, value_name = "URL", env = "LOOPQUIZ_PUBLIC_URL", value_parser = web::parse_public_url)]
    public_url: Option<Url>,
}

#[derive(Args)]
pub struct Serve {
    #[command(flatten)]
    data: Data,
    #[command(flatten)]
    addresses: Addresses,
    /// A reverse proxy whose X-Forwarded-For is believed [default with --public-url: this machine]
    #[arg(
        long,
        value_name = "IP",
        env = "LOOPQUIZ_TRUSTED_PROXY",
        value_delimiter = ','
    )]
    trusted_proxy: Vec<IpAddr>,
    /// The form of the log on standard error. RUST_LOG=loopquiz=debug adds every request
    #[arg(
        long,
        value_name = "FORMAT",
        env = "LOOPQUIZ_LOG_FORMAT",
        default_value = "text"
    )]
    log_format: LogFormat,
    /// For tests: a file that holds the seconds to add to the clock
    #[arg(long, value_name = "FILE", hide = true)]
    clock_offset_file: Option<PathBuf>,
}

fn socket_address(text: &str) -> Result<SocketAddr, &'static str> {
    let first = std::net::ToSocketAddrs::to_socket_addrs(text)
        .ok()
        .and_then(|mut addresses| addresses.next());
    first.ok_or("expected a host and a port, such as 127.0.0.1:8080")
}

fn start_log(format: LogFormat) {
    let filter = EnvFilter::try_from_default_env()
        .unwrap_or_else(|_| "warn,sqlx=error,loopquiz=info".into());
    let log = tracing_subscriber::fmt()
        .with_env_filter(filter)
        .with_writer(io::stderr)
        .log_internal_errors(false);
    match format {
        LogFormat::Text => log.with_ansi(io::stderr().is_terminal()).init(),
        LogFormat::Json => log.json().flatten_event(true).init(),
    }
}

pub fn serve(options: Serve) -> Result<u8> {
    start_log(options.log_format);
    if let Some(file) = options.clock_offset_file {
        clock::follow_offset_file(file);
    }
    let public = PublicAddress::new(options.addresses.public_url, options.trusted_proxy);
    block_on(run_site(
        &options.data.folder,
        options.addresses.listen,
        public,
    ))?;
    Ok(0)
}

fn adjust_process_limits() {
    // Each connection is a file, and the usual soft limit is 1,024.
    #[cfg(unix)]
    rlimit::increase_nofile_limit(u64::MAX).ok();
    // A limit on the size of files should fail a write, as a full disk does, and not end the process.
    // SAFETY: it installs no handler.
    #[cfg(target_os = "linux")]
    unsafe {
        libc::signal(libc::SIGXFSZ, libc::SIG_IGN)
    };
}

/// Runs the web server and the housekeeping, until a signal stops the server.
async fn run_site(data: &Path, address: SocketAddr, public: PublicAddress) -> Result<()> {
    adjust_process_limits();
    let listener = web::listen(address)?;
    let _lock = folder::lock(data)?;
    let site = Arc::new(Site::open(data).await?);
    rescheduling::give_back_downtime(&site.database).await?;
    tokio::select! {
        stopped = web::serve(site.clone(), listener, public) => stopped?,
        () = housekeeping::run(&site) => {}
    }
    site.database.close().await;
    tracing::info!("stopped");
    Ok(())
}

#[derive(Args)]
pub struct Copy {
    /// The backup
    file: PathBuf,
    #[command(flatten)]
    data: Data,
}

pub fn backup(Copy { file, data }: &Copy) -> Result<u8> {
    let bar = progress_bar("Copying", None);
    block_on(backups::take(data.existing()?, file))?;
    drop(bar);
    emit(&format!(
        "{}: {:.1} MB",
        file.display(),
        std::fs::metadata(file)?.len() as f64 / 1e6
    ));
    Ok(0)
}

pub fn restore(Copy { file, data }: &Copy) -> Result<u8> {
    let bar = progress_bar("Checking and copying", None);
    let kept = block_on(backups::restore(&data.folder, file))?;
    drop(bar);
    emit(&format!("{} now holds the backup.", data.folder.display()));
    if let Some(kept) = kept {
        emit(&format!("What it held is in {}", kept.display()));
    }
    Ok(0)
}

#[derive(Args)]
pub struct Recover {
    /// An existing account's login
    login: String,
    #[command(flatten)]
    data: Data,
    #[command(flatten)]
    addresses: Addresses,
}

pub fn recover(
    Recover {
        login,
        data,
        addresses,
    }: &Recover,
) -> Result<u8> {
    let code = block_on(recovery_code(data.existing()?, login))?;
    let public = PublicAddress::new(addresses.public_url.clone(), Vec::new());
    let origin = public
        .origin()
        .unwrap_or(format!("http://{}", addresses.listen));
    emit(&format!(
        "{login} is an admin. This link sets a new password, once, within two days:\n  {origin}/pass/{code}"
    ));
    Ok(0)
}

async fn recovery_code(data: &Path, login: &str) -> Result<String> {
    let database = Database::open(data).await?;
    if let Some(account) = directory::by_login(&database, login).await? {
        return Ok(directory::recover(&database, &account).await?);
    }
    let staff = directory::search(&database, "", 0).await?;
    let admins = staff
        .into_iter()
        .filter(|account| account.access.role == Role::Admin);
    let logins: Vec<String> = admins.map(|account| account.login).collect();
    Err(anyhow!(
        "no account has the login `{login}`; the admins are: {}",
        logins.join(", ")
    ))
}

#[derive(Args)]
pub struct Demo {
    /// A folder that holds no database yet
    #[arg(long = "data", value_name = "DIR", default_value = "demo-data")]
    folder: PathBuf,
    /// The language of the class's names
    #[arg(long, value_name = "uk|ru", default_value = "uk", value_parser = language)]
    lang: Lang,
}

fn language(code: &str) -> Result<Lang, &'static str> {
    Lang::from_code(code).ok_or("expected uk or ru")
}

pub fn demo(Demo { folder, lang }: &Demo) -> Result<u8> {
    ensure!(
        !folder::database_in(folder).exists(),
        "{} already holds a database; name a new folder with --data",
        folder.display()
    );
    let bar = progress_bar("Simulating learners", Some(demo::LEARNERS));
    let password = block_on(demo::fill(folder, *lang, || bar.inc(1)))?;
    drop(bar);
    let admin = demo::ADMIN;
    let learner = demo::LEARNER;
    let folder = folder.display();
    emit(&format!(
        "The class and its answers are simulated. Start the server with\n  loopquiz --data {folder}\n\
         and sign in as `{admin}` (its instructor) or `{learner}`, with the password\n  {password}"
    ));
    Ok(0)
}
