//! Runs the engine in a bounded pool of confined worker processes. The server itself runs no JavaScript.

mod confinement;
pub mod jobs;
mod pace;
pub mod watchdog;
pub mod worker;

use std::{
    io,
    path::{Path, PathBuf},
    process::Stdio,
    sync::{Arc, Mutex},
    time::{Duration, Instant},
};

use quick_cache::{Weighter, sync::Cache};
use sha2::{Digest, Sha256};
use tokio::{
    io::{AsyncBufReadExt, AsyncReadExt, AsyncWriteExt, BufReader},
    process::{Child, ChildStdin, ChildStdout, Command},
    sync::Semaphore,
    time::timeout,
};

use self::{jobs::Job, pace::Pace};
use crate::engine::Refusal;

const LONGEST_QUEUE: Duration = Duration::from_secs(5);
/// The worker's own watchdog acts first; this is for a worker that has stopped altogether.
const LONGEST_JOB: Duration = watchdog::HARD_LIMIT.saturating_add(Duration::from_secs(2));
const MAX_REPLY_BYTES: u64 = 32 * 1024 * 1024;
const CACHE_BYTES: u64 = 16 * 1024 * 1024;

/// Why a job has no result.
#[derive(Debug, thiserror::Error)]
pub enum Failure {
    #[error("the engine refused the program: {0:?}")]
    Refused(Refusal),
    #[error("every engine worker is busy")]
    Busy,
    #[error("an engine worker died: {0}")]
    Died(#[from] io::Error),
}

struct Worker {
    process: Child,
    input: ChildStdin,
    output: BufReader<ChildStdout>,
    layers: String,
}

impl Worker {
    async fn start(binary: &Path, in_background: bool) -> io::Result<Self> {
        let mut command = Command::new(binary);
        command
            .arg("worker")
            .args(in_background.then_some("--background"))
            .env_clear()
            .env("TZ", "UTC0")
            .stdin(Stdio::piped())
            .stdout(Stdio::piped())
            .kill_on_drop(true);
        // Ctrl+C is for the server, which still needs its workers to finish the requests in flight.
        #[cfg(unix)]
        command.process_group(0);
        let mut process = command.spawn()?;
        let input = process.stdin.take().expect("it is piped");
        let output = process.stdout.take().expect("it is piped");
        let mut worker = Self {
            process,
            input,
            output: BufReader::new(output),
            layers: String::new(),
        };
        worker.layers = worker.read_line().await?;
        Ok(worker)
    }

    async fn read_line(&mut self) -> io::Result<String> {
        let mut line = String::new();
        timeout(
            LONGEST_JOB,
            (&mut self.output)
                .take(MAX_REPLY_BYTES)
                .read_line(&mut line),
        )
        .await??;
        if line.pop() == Some('\n') {
            Ok(line)
        } else {
            Err(io::ErrorKind::UnexpectedEof.into())
        }
    }
}

#[derive(Clone)]
struct ReplySize;

impl Weighter<[u8; 32], Arc<str>> for ReplySize {
    fn weight(&self, _: &[u8; 32], reply: &Arc<str>) -> u64 {
        reply.len() as u64 + 100
    }
}

/// Whose program a job is about, which decides the workers that it may use.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Workload {
    /// Published exercises and the answers to them.
    Course,
    /// Authors' drafts and new practice problems. They leave one of the course's workers free.
    Authoring,
    /// Anyone's. They have workers of their own, which yield the processor to everything else.
    Playground,
    /// Keys and explanations that nobody waits for. They have one worker, which yields likewise.
    Background,
}

struct Pool {
    idle: Mutex<Vec<Worker>>,
    turns: Semaphore,
}

impl Pool {
    fn new(size: usize) -> Self {
        Self {
            idle: Mutex::default(),
            turns: Semaphore::new(size),
        }
    }

    fn take(&self) -> Option<Worker> {
        let mut idle = self.idle.lock().expect("never poisoned");
        idle.retain_mut(|worker| matches!(worker.process.try_wait(), Ok(None)));
        idle.pop()
    }

    fn put_back(&self, worker: Worker) {
        self.idle.lock().expect("never poisoned").push(worker);
    }
}

/// The pools of workers, and a cache of their replies.
pub struct Sandbox {
    binary: PathBuf,
    course: Pool,
    authoring: Semaphore,
    playground: Pool,
    background: Pool,
    replies: Cache<[u8; 32], Arc<str>, ReplySize>,
}

impl Sandbox {
    /// Workers are started as they are needed, from this process's own binary.
    pub fn new() -> io::Result<Self> {
        // On Linux this path still works after an upgrade has replaced the file.
        let binary = if cfg!(target_os = "linux") {
            "/proc/self/exe".into()
        } else {
            std::env::current_exe()?
        };
        let workers = std::thread::available_parallelism()
            .map_or(2, usize::from)
            .clamp(2, 4);
        Ok(Self {
            binary,
            course: Pool::new(workers),
            authoring: Semaphore::new(workers - 1),
            playground: Pool::new(workers / 2),
            background: Pool::new(1),
            replies: Cache::with_weighter(10_000, CACHE_BYTES, ReplySize),
        })
    }

    /// Starts a worker and returns the layers of confinement that hold on this machine.
    pub async fn layers(&self) -> io::Result<String> {
        let worker = Worker::start(&self.binary, false).await?;
        let layers = worker.layers.clone();
        self.course.put_back(worker);
        Ok(layers)
    }

    /// Runs a job, or remembers its result.
    pub async fn run<J: Job>(&self, workload: Workload, job: J) -> Result<J::Output, Failure> {
        let (result, _) = self.run_at_some_pace(workload, job).await?;
        result.map_err(Failure::Refused)
    }

    /// The result of a job about the course, if it is remembered. It never waits.
    pub fn remembered<J: Job>(&self, job: J) -> Option<J::Output> {
        let reply = self.reply_about_course(&request_for(job).ok()?)?;
        parse::<J>(&reply).ok()?.ok()
    }

    fn reply_about_course(&self, request: &str) -> Option<Arc<str>> {
        [Workload::Course, Workload::Background]
            .into_iter()
            .find_map(|workload| self.replies.get(&identity_of(workload, request)))
    }

    async fn run_at_some_pace<J: Job>(
        &self,
        workload: Workload,
        job: J,
    ) -> Result<(Result<J::Output, Refusal>, Pace), Failure> {
        let request = request_for(job)?;
        if matches!(workload, Workload::Course | Workload::Background)
            && let Some(known) = self.reply_about_course(&request)
        {
            return Ok((parse::<J>(&known)?, Pace::Quick));
        }
        let identity = identity_of(workload, &request);
        let slot = timeout(
            LONGEST_QUEUE + LONGEST_JOB,
            self.replies.get_value_or_guard_async(&identity),
        );
        let (reply, pace) = match slot.await.map_err(|_| Failure::Busy)? {
            Ok(known) => (known, Pace::Quick),
            Err(slot) => {
                let (reply, pace) = self.ask_worker(workload, &request).await?;
                // A slower job may have been cut short by the load of the moment.
                if pace == Pace::Quick {
                    drop(slot.insert(reply.clone()));
                }
                (reply, pace)
            }
        };
        Ok((parse::<J>(&reply)?, pace))
    }

    async fn ask_worker(
        &self,
        workload: Workload,
        request: &str,
    ) -> Result<(Arc<str>, Pace), Failure> {
        let pool = match workload {
            Workload::Playground => &self.playground,
            Workload::Background => &self.background,
            Workload::Course | Workload::Authoring => &self.course,
        };
        let turn = async {
            let share = match workload {
                Workload::Authoring => self.authoring.acquire().await.ok(),
                Workload::Course | Workload::Playground | Workload::Background => None,
            };
            (share, pool.turns.acquire().await)
        };
        let _permits = timeout(LONGEST_QUEUE, turn)
            .await
            .map_err(|_| Failure::Busy)?;
        let yields = matches!(workload, Workload::Playground | Workload::Background);
        let mut worker = match pool.take() {
            Some(worker) => worker,
            None => Worker::start(&self.binary, yields).await?,
        };
        tracing::debug!(?workload, "a job goes to a worker");
        let started = Instant::now();
        worker.input.write_all(request.as_bytes()).await?;
        let line = worker.read_line().await?;
        let (used_ms, reply) = line
            .split_once(' ')
            .ok_or(io::Error::from(io::ErrorKind::InvalidData))?;
        let on_processor = used_ms.parse().ok().map(Duration::from_millis);
        let pace = Pace::of(started.elapsed(), on_processor);
        // A slower job may have left a large heap, so its worker is replaced.
        if pace == Pace::Quick {
            pool.put_back(worker);
        }
        Ok((reply.into(), pace))
    }
}

fn request_for(job: impl Job) -> io::Result<String> {
    Ok(serde_json::to_string(&job.into_request())? + "\n")
}

/// What a reply is remembered by. A class that gives the same wrong answer at once waits for one
/// job, but never for one of a slower workload.
fn identity_of(workload: Workload, request: &str) -> [u8; 32] {
    Sha256::new()
        .chain_update([workload as u8])
        .chain_update(request)
        .finalize()
        .0
}

fn parse<J: Job>(reply: &str) -> io::Result<Result<J::Output, Refusal>> {
    Ok(serde_json::from_str(reply)?)
}
