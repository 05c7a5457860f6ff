//! Running a visitor's own program, where and when that is allowed.

use crate::{
    accounts::Role,
    classes::sittings,
    clock,
    engine::{
        Program,
        teaching::{Analysis, Extras},
    },
    error::{Forbidden, Invalid, Result, require},
    ids::ProgramId,
    playground::{self, MAX_SOURCE_BYTES},
    sandbox::{Workload, jobs::Analyze},
    site::{Caller, Site},
};

/// For how long a program is kept.
#[derive(Clone, Copy)]
pub enum Keep {
    ForADay,
    Shared,
}

/// A kept program, with its orders or the reason why it has none.
pub struct Run {
    pub program: Program,
    pub shared: bool,
    pub analysis: Result<Analysis>,
}

/// Whether the site offers the caller a playground. An admin can close it to learners.
pub fn is_offered(site: &Site, caller: &Caller) -> bool {
    let teaches = caller
        .account()
        .is_some_and(|account| account.role >= Role::Instructor);
    teaches || !site.settings.current().playground_closed
}

/// Checks that the caller may use it now. An exam closes it while its clock runs or is paused.
pub async fn check_open(site: &Site, caller: &Caller) -> Result<()> {
    require(is_offered(site, caller), Forbidden::PlaygroundClosed)?;
    let Some(account) = caller.account_id() else {
        return Ok(());
    };
    let now = clock::now();
    let sittings = sittings::store::of_user(&site.database, account).await?;
    let is_in_exam = sittings
        .iter()
        .any(|sitting| !sitting.removed && sitting.is_under_way(now));
    require(!is_in_exam, Forbidden::PlaygroundDuringExam)
}

async fn analyze(site: &Site, caller: &Caller, program: &Program) -> Result<Analysis> {
    site.limits.playground_runs.check(caller.address)?;
    let job = Analyze(program.clone(), Extras::default());
    Ok(site.sandbox.run(Workload::Playground, job).await?)
}

/// Runs a new program, and keeps it unless the engine refuses it.
pub async fn submit(
    site: &Site,
    caller: &Caller,
    program: &Program,
    keep: Keep,
) -> Result<ProgramId> {
    check_open(site, caller).await?;
    require(!program.source.trim().is_empty(), Invalid::EmptyProgram)?;
    require(
        program.source.len() <= MAX_SOURCE_BYTES,
        Invalid::LongProgram,
    )?;
    analyze(site, caller, program).await?;
    match keep {
        Keep::ForADay => Ok(playground::keep(&site.database, program).await?),
        Keep::Shared => playground::share(&site.database, program).await,
    }
}

/// Runs a kept program again.
pub async fn open(site: &Site, caller: &Caller, id: &ProgramId) -> Result<Run> {
    check_open(site, caller).await?;
    let kept = playground::find(&site.database, id).await?;
    let analysis = analyze(site, caller, &kept.program).await;
    Ok(Run {
        program: kept.program,
        shared: kept.shared,
        analysis,
    })
}
