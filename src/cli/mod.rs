//! The command line: parse, call, print.

mod check;
mod course;
mod orders;
mod program_file;

use std::{net::SocketAddr, path::PathBuf, process::ExitCode};

use clap::{Args, Parser, Subcommand};

use crate::engine::{NODE_LINES, Rule};

/// The status of `orders` and `check` for a refused program or a file that cannot be read.
const REFUSED: u8 = 2;
/// Their status for a search that ran out of budget.
const CUT_SHORT: u8 = 3;

const EXAMPLES: &str = "Examples:
  loopquiz                               serve the course on http://127.0.0.1:8080
  loopquiz orders race.js                list every order that Node can print
  loopquiz check race.js answer.txt      grade an answer and explain it
  loopquiz validate my-course            check a course folder
  loopquiz import my-course              add it to the database in ./data";

/// Teaches the Node.js event loop. With no command, it serves the course.
#[derive(Parser)]
#[command(version, after_help = EXAMPLES, args_conflicts_with_subcommands = true)]
struct Cli {
    #[command(subcommand)]
    command: Option<Command>,
    #[command(flatten)]
    serve: Serve,
}

#[derive(Subcommand)]
enum Command {
    /// Serve the course
    Serve(Serve),
    /// List every order in which a program can print its lines
    #[command(
        after_help = "Exit status: 0 the list is complete, 2 the program is refused, 3 the search was cut short."
    )]
    Orders(orders::Options),
    /// Grade a predicted output, and explain it if it is wrong
    #[command(after_help = "Exit status: 0 valid, 1 invalid, 2 the program is refused, 3 undecided.")]
    Check(check::Options),
    /// Check a course folder
    Validate(course::Validate),
    /// Add a course folder's lessons and exercises to the database, or update them; all or nothing
    #[command(after_help = "A server that is running shows them after its next start.")]
    Import(course::Transfer),
    /// Write the database's course to a new folder
    Export(course::Transfer),
    #[command(hide = true)]
    Worker,
}

#[derive(Args)]
struct Serve {
    /// The address to listen on; port 0 picks a free one
    #[arg(long, value_name = "ADDR", env = "LOOPQUIZ_LISTEN", default_value = "127.0.0.1:8080", value_parser = socket_address)]
    listen: SocketAddr,
    #[command(flatten)]
    data: Data,
}

#[derive(Args)]
struct Data {
    /// The folder of the database
    #[arg(long = "data", value_name = "DIR", env = "LOOPQUIZ_DATA", default_value = "data")]
    folder: PathBuf,
}

fn socket_address(text: &str) -> Result<SocketAddr, &'static str> {
    let first = std::net::ToSocketAddrs::to_socket_addrs(text).ok().and_then(|mut addresses| addresses.next());
    first.ok_or("expected a host and a port, such as 127.0.0.1:8080")
}

/// What `orders` and `check` have in common.
#[derive(Args)]
struct Subject {
    /// A CommonJS file, or an ES module if Node would treat it as one
    file: PathBuf,
    /// Only this Node line (22, 24 or 26) and not all three
    #[arg(long, value_name = "LINE", value_parser = node_line)]
    node: Option<u8>,
    /// The language of messages
    #[arg(long, default_value = "en", ignore_case = true)]
    lang: crate::i18n::Locale,
    /// Print JSON
    #[arg(long)]
    json: bool,
}

fn node_line(text: &str) -> Result<u8, &'static str> {
    text.parse().ok().filter(|line| NODE_LINES.contains(line)).ok_or("the supported lines are 22, 24 and 26")
}

impl Subject {
    fn rule(&self) -> Rule {
        Rule { node: self.node, ..Rule::default() }
    }
}

/// Writes to standard output. A reader that has gone, such as `head`, is no error.
fn emit(text: &str) {
    let _ = std::io::Write::write_all(&mut std::io::stdout(), format!("{}\n", text.trim_end_matches('\n')).as_bytes());
}

pub fn run() -> ExitCode {
    let Cli { command, serve } = Cli::parse();
    let (status, on_error) = match command.unwrap_or(Command::Serve(serve)) {
        Command::Serve(Serve { listen, data }) => (crate::web::serve(listen, &data.folder).map(|()| 0), 1),
        Command::Orders(options) => (orders::run(&options), REFUSED),
        Command::Check(options) => (check::run(&options), REFUSED),
        Command::Validate(options) => (course::validate(&options), 1),
        Command::Import(options) => (course::import(&options), 1),
        Command::Export(options) => (course::export(&options), 1),
        Command::Worker => (crate::sandbox::worker::serve().map(|()| 0), 1),
    };
    ExitCode::from(status.unwrap_or_else(|error| {
        eprintln!("loopquiz: {error:#}");
        on_error
    }))
}
