//! Tells a job that ran out of time from one that was not given the time.
//!
//! The engine's limits are by the wall clock. A worker that is paused or starved finds a harmless
//! program endless, so a result that will be stored needs more evidence than one slow run.

use std::time::Duration;

use super::{Failure, Sandbox, Workload, jobs::Job};
use crate::engine::Refusal;

/// A quicker job has met none of the limits that bear on a key.
const QUICK_JOB: Duration = Duration::from_millis(400);
const FULL_SHARE: f64 = 0.8;
const LEAST_SHARE: f64 = 0.1;
const MOST_RUNS: usize = 3;

/// How much of a processor a job had.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Pace {
    Quick,
    /// It took long by itself.
    Undisturbed,
    /// It shared its processor.
    Slowed,
    /// It hardly ran.
    Stalled,
    /// It took long, on a system that does not say why.
    Unknown,
}

impl Pace {
    pub fn of(elapsed: Duration, on_processor: Option<Duration>) -> Self {
        if elapsed < QUICK_JOB {
            return Self::Quick;
        }
        match on_processor.map(|used| used.div_duration_f64(elapsed)) {
            None => Self::Unknown,
            Some(FULL_SHARE..) => Self::Undisturbed,
            Some(LEAST_SHARE..) => Self::Slowed,
            Some(_) => Self::Stalled,
        }
    }
}

/// The processor time that this process has used, where the system tells.
pub fn processor_time() -> Option<Duration> {
    #[cfg(target_os = "linux")]
    {
        // SAFETY: all zeroes are a valid `timespec`.
        let mut time: libc::timespec = unsafe { std::mem::zeroed() };
        // SAFETY: it writes only to `time`.
        if unsafe { libc::clock_gettime(libc::CLOCK_PROCESS_CPUTIME_ID, &mut time) } == 0 {
            return Some(Duration::new(time.tv_sec as u64, time.tv_nsec as u32));
        }
    }
    None
}

fn may_be_out_of_time<J: Job>(result: &Result<J::Output, Refusal>) -> bool {
    match result {
        Ok(output) => J::is_partial(output),
        Err(refusal) => refusal.may_be_for_time(),
    }
}

impl Sandbox {
    /// Runs a job whose result will be stored. A slow run counts if it had a processor to itself,
    /// or if a second one agrees with it. Failing that, the workers count as busy.
    pub async fn run_steadily<J>(&self, workload: Workload, job: J) -> Result<J::Output, Failure>
    where
        J: Job + Clone,
        J::Output: PartialEq,
    {
        let mut earlier = None;
        for _ in 0..MOST_RUNS {
            let (result, pace) = self.run_at_some_pace(workload, job.clone()).await?;
            let ran_out = may_be_out_of_time::<J>(&result);
            match pace {
                Pace::Quick | Pace::Undisturbed => return result.map_err(Failure::Refused),
                Pace::Stalled => continue,
                // Nobody waits for it, so it can wait for a calmer moment.
                Pace::Slowed if ran_out && workload == Workload::Background => break,
                Pace::Slowed | Pace::Unknown => {}
            }
            // Where a runaway is stopped differs from run to run.
            let agrees =
                |earlier: &_| *earlier == result || (ran_out && may_be_out_of_time::<J>(earlier));
            if earlier.as_ref().is_some_and(agrees) {
                return result.map_err(Failure::Refused);
            }
            earlier = Some(result);
        }
        Err(Failure::Busy)
    }
}

#[cfg(test)]
mod tests {
    use super::{Duration, Pace};

    #[test]
    fn a_slow_job_is_judged_by_its_share_of_the_processor() {
        let pace = |elapsed, used: Option<u64>| {
            Pace::of(
                Duration::from_millis(elapsed),
                used.map(Duration::from_millis),
            )
        };
        assert_eq!(pace(399, Some(1)), Pace::Quick);
        assert_eq!(pace(2_300, Some(2_200)), Pace::Undisturbed);
        assert_eq!(pace(2_300, Some(1_100)), Pace::Slowed);
        assert_eq!(pace(2_400, Some(20)), Pace::Stalled);
        assert_eq!(pace(2_400, None), Pace::Unknown);
    }
}
