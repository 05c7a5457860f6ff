//! The command line: parse, call, print.

mod check;
mod course;
mod demo;
mod operating;
mod orders;
mod program_file;

use std::{path::PathBuf, process::ExitCode, time::Duration};

use clap::{Args, Parser, Subcommand};
use indicatif::{ProgressBar, ProgressStyle};

use self::operating::Serve;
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
  loopquiz import my-course              add it to the database in ./data
  loopquiz demo                          make a simulated class to try the instructor's pages on
  loopquiz backup today.sqlite3          copy the database, even while the server runs
  loopquiz --public-url https://quiz.example.org --data /var/lib/loopquiz
                                         serve behind a reverse proxy";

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
    #[command(
        after_help = "Exit status: 0 valid, 1 invalid, 2 the program is refused, 3 undecided."
    )]
    Check(check::Options),
    /// Check a course folder
    Validate(course::Validate),
    /// Add a course folder's lessons and exercises to the database, or update them; all or nothing
    #[command(after_help = "A server that is running shows them within a few seconds.")]
    Import(course::Transfer),
    /// Write the database's course to a new folder
    Export(course::Transfer),
    /// Write a consistent copy of the database to a new file, even while the server runs
    Backup(operating::Copy),
    /// Put a backup in the database's place; the server must be stopped
    #[command(after_help = "The database that it replaces is moved to the backups folder.")]
    Restore(operating::Copy),
    /// Make an account an admin, and print a one-time link that sets its password
    Recover(operating::Recover),
    /// Fill a new data folder with a simulated class
    Demo(operating::Demo),
    #[command(hide = true)]
    Worker {
        #[arg(long)]
        background: bool,
    },
}

#[derive(Args)]
struct Data {
    /// The folder of the database
    #[arg(
        long = "data",
        value_name = "DIR",
        env = "LOOPQUIZ_DATA",
        default_value = "data"
    )]
    folder: PathBuf,
}

impl Data {
    /// For a command that must not make a new database out of a mistyped folder.
    fn existing(&self) -> anyhow::Result<&std::path::Path> {
        anyhow::ensure!(
            crate::database::folder::database_in(&self.folder).is_file(),
            "there is no database in {}",
            self.folder.display()
        );
        Ok(&self.folder)
    }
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
    text.parse()
        .ok()
        .filter(|line| NODE_LINES.contains(line))
        .ok_or("the supported lines are 22, 24 and 26")
}

impl Subject {
    fn rule(&self) -> Rule {
        Rule {
            node: self.node,
            ..Rule::default()
        }
    }
}

/// Writes to standard output. A reader that has gone, such as `head`, is no error.
fn emit(text: &str) {
    let _ = std::io::Write::write_all(
        &mut std::io::stdout(),
        format!("{}\n", text.trim_end_matches('\n')).as_bytes(),
    );
}

fn block_on<T>(work: impl Future<Output = T>) -> T {
    actix_web::rt::System::new().block_on(work)
}

/// Drawn only on a terminal. With no number of steps it spins.
fn progress_bar(doing: &'static str, steps: Option<usize>) -> ProgressBar {
    let template = if steps.is_some() {
        "{msg} {wide_bar} {pos}/{len}"
    } else {
        "{msg} {spinner} {elapsed}"
    };
    let bar = steps.map_or_else(ProgressBar::new_spinner, |steps| {
        ProgressBar::new(steps as u64)
    });
    bar.enable_steady_tick(Duration::from_millis(150));
    bar.with_style(ProgressStyle::with_template(template).expect("a valid template"))
        .with_message(doing)
        .with_finish(indicatif::ProgressFinish::AndClear)
}

pub fn run() -> ExitCode {
    let Cli { command, serve } = Cli::parse();
    let (status, on_error) = match command.unwrap_or(Command::Serve(serve)) {
        Command::Serve(options) => (operating::serve(options), 1),
        Command::Orders(options) => (orders::run(&options), REFUSED),
        Command::Check(options) => (check::run(&options), REFUSED),
        Command::Validate(options) => (course::validate(&options), 1),
        Command::Import(options) => (course::import(&options), 1),
        Command::Export(options) => (course::export(&options), 1),
        Command::Backup(options) => (operating::backup(&options), 1),
        Command::Restore(options) => (operating::restore(&options), 1),
        Command::Recover(options) => (operating::recover(&options), 1),
        Command::Demo(options) => (operating::demo(&options), 1),
        Command::Worker { background } => {
            (crate::sandbox::worker::serve(background).map(|()| 0), 1)
        }
    };
    ExitCode::from(status.unwrap_or_else(|error| {
        eprintln!("loopquiz: {error:#}");
        on_error
    }))
}
