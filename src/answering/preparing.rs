//! Makes personal variants and their keys ahead of time, so that opening a question needs no worker.

use tokio::time::{Instant, sleep};

use super::asking;
use crate::{
    classes::variants::{self, Slot, Unprepared},
    clock,
    course::Variant,
    error::{Error, Rejection, Result, Unknown},
    sandbox::{Failure, Workload},
    site::Site,
};

/// How many variants are made before progress is stored, and a more urgent question is looked for.
const AT_A_STRETCH: usize = 20;
/// A worker that others keep from the processor runs out of time, and may do better a moment later.
const TRIES: u32 = 3;

/// Makes all that are missing, the most urgent first. After a failure or a restart it goes on from
/// the last stretch that it finished.
pub async fn make_variants(site: &Site) -> Result<()> {
    while let Some(question) = variants::most_urgent(&site.database, clock::now()).await? {
        match make_a_stretch(site, &question).await {
            Err(error) if is_interruption(&error) => break,
            result => result?,
        }
    }
    Ok(())
}

/// Whether the workers are busy, or the question has just been deleted. Neither is a fault.
fn is_interruption(error: &Error) -> bool {
    matches!(
        error,
        Error::Engine(Failure::Busy) | Error::Rejected(Rejection::Unknown(Unknown::NotFound))
    )
}

async fn make_a_stretch(site: &Site, question: &Unprepared) -> Result<()> {
    let variant = question.source.variant();
    let variant = variant.expect("only questions with variants are unprepared");
    let holders = variants::holders(&site.database, question.id).await?;
    let mut ready = question.variants_ready as usize;
    for holder in holders.into_iter().skip(ready).take(AT_A_STRETCH) {
        let slot = Slot {
            question: question.id,
            holder,
        };
        make_if_possible(site, slot, variant).await?;
        ready += 1;
    }
    Ok(variants::note_ready(&site.database, question.id, ready).await?)
}

/// A variant that cannot be made must not hold up all the others, and is left until it is opened.
async fn make_if_possible(site: &Site, slot: Slot, variant: Variant) -> Result<()> {
    for _ in 0..TRIES {
        let started = Instant::now();
        let made = make(site, slot, variant).await;
        // The busier the workers and the disk are, the longer it took, and the longer they are left alone.
        sleep(started.elapsed()).await;
        match made {
            Ok(()) | Err(Error::Database(_)) => return made,
            Err(error) if is_interruption(&error) => return Err(error),
            Err(error) => tracing::warn!(%error, "a variant was not made ahead of time"),
        }
    }
    Ok(())
}

async fn make(site: &Site, slot: Slot, variant: Variant) -> Result<()> {
    let revision = asking::variant_in(site, slot, variant, Workload::Background).await?;
    site.grader.secure_key(&revision).await
}
