//! The operator's commands: serving, backups, getting back in, and the demo.

use std::{
    io::{self, IsTerminal},
    net::{IpAddr, SocketAddr},
    path::PathBuf,
};

use anyhow::{Result, anyhow, ensure};
use clap::{Args, ValueEnum};
use tracing_subscriber::EnvFilter;
use url::Url;

use super::{Data, block_on, emit, progress_bar};
use crate::{
    accounts::{
        Role, directory,
        passes::{self, Pass},
    },
    database::{Database, backups, folder},
    i18n::Lang,
    web::{self, PublicAddress},
};

#[derive(Clone, Copy, ValueEnum)]
enum LogFormat {
    Text,
    Json,
}

#[derive(Args)]
struct Reach {
    /// The address to listen on; port 0 picks a free one
    #[arg(long, value_name = "ADDR", env = "LOOPQUIZ_LISTEN", default_value = "127.0.0.1:8080", value_parser = socket_address)]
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
    reach: Reach,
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
}

fn socket_address(text: &str) -> Result<SocketAddr, &'static str> {
    let first = std::net::ToSocketAddrs::to_socket_addrs(text)
        .ok()
        .and_then(|mut addresses| addresses.next());
    first.ok_or("expected a host and a port, such as 127.0.0.1:8080")
}

pub fn serve(
    Serve {
        data,
        reach,
        trusted_proxy,
        log_format,
    }: Serve,
) -> Result<u8> {
    let filter = EnvFilter::try_from_default_env()
        .unwrap_or_else(|_| "warn,sqlx=error,loopquiz=info".into());
    let log = tracing_subscriber::fmt()
        .with_env_filter(filter)
        .with_writer(io::stderr)
        .log_internal_errors(false);
    match log_format {
        LogFormat::Text => log.with_ansi(io::stderr().is_terminal()).init(),
        LogFormat::Json => log.json().flatten_event(true).init(),
    }
    block_on(web::serve(
        reach.listen,
        &data.folder,
        PublicAddress::new(reach.public_url, trusted_proxy),
    ))
    .map(|()| 0)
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
    kept.iter()
        .for_each(|kept| emit(&format!("What it held is in {}", kept.display())));
    Ok(0)
}

#[derive(Args)]
pub struct Recover {
    /// An existing account's login
    login: String,
    #[command(flatten)]
    data: Data,
    #[command(flatten)]
    reach: Reach,
}

pub fn recover(Recover { login, data, reach }: &Recover) -> Result<u8> {
    let code = block_on(async {
        let database = Database::open(data.existing()?).await?;
        let Some(account) = directory::by_login(&database, login).await? else {
            let admins = directory::search(&database, "", 0)
                .await?
                .into_iter()
                .filter(|account| account.role == Role::Admin);
            return Err(anyhow!(
                "no account has the login `{login}`; the admins are: {}",
                admins
                    .map(|account| account.login)
                    .collect::<Vec<_>>()
                    .join(", ")
            ));
        };
        directory::set_standing(&database, account.id, Role::Admin, false).await?;
        Ok(passes::issue_now(&database, Pass::Reset(account.id)).await?)
    })?;
    let origin = PublicAddress::new(reach.public_url.clone(), Vec::new())
        .origin()
        .unwrap_or(format!("http://{}", reach.listen));
    emit(&format!(
        "{login} is an admin. This link sets a new password, once, within two days:\n  {origin}/pass/{code}"
    ));
    Ok(0)
}

#[derive(Args)]
pub struct Demo {
    /// A folder that holds no database yet
    #[arg(long = "data", value_name = "DIR", default_value = "demo-data")]
    folder: PathBuf,
    /// The language of the class's names
    #[arg(long, value_name = "uk|ru", default_value = "uk", value_parser = |code: &str| Lang::from_code(code).ok_or("expected uk or ru"))]
    lang: Lang,
}

pub fn demo(Demo { folder, lang }: &Demo) -> Result<u8> {
    ensure!(
        !folder::database_in(folder).exists(),
        "{} already holds a database; name a new folder with --data",
        folder.display()
    );
    let bar = progress_bar("Simulating learners", Some(crate::demo::LEARNERS));
    let password = block_on(crate::demo::fill(folder, *lang, || bar.inc(1)))?;
    drop(bar);
    let (admin, learner, folder) = (crate::demo::ADMIN, crate::demo::LEARNER, folder.display());
    emit(&format!(
        "The class and its answers are simulated. Start the server with\n  loopquiz --data {folder}\n\
         and sign in as `{admin}` (its instructor) or `{learner}`, with the password\n  {password}"
    ));
    Ok(0)
}
