//! A learner's own progress, what they should do next, and fresh problems for them.

use std::sync::Arc;

use super::access::AllClaims;
use crate::{
    clock,
    course::{Difficulty, Revision},
    engine::teaching::Concept,
    error::Result,
    progress::{Progress, Step, folding},
    site::{Caller, Site},
};

/// Progress as its own learner may see it: without what their assignments withhold.
pub struct OwnProgress {
    pub progress: Progress,
    pub next: Step,
}

pub async fn own_progress(site: &Site, caller: &Caller) -> Result<OwnProgress> {
    let now = clock::now();
    let claims = AllClaims::of(&site.database, caller.account_id(), now).await?;
    let progress = match caller.user_id() {
        Some(user) => folding::progress_of(&site.database, user, &claims.withheld()).await?,
        None => Progress::default(),
    };
    let next = progress.next(&site.catalog.current(), now, |id| {
        claims.on(id).reserved_by().is_none()
    });
    Ok(OwnProgress { progress, next })
}

/// A new problem on the caller's weakest of these concepts, or of all if none is named.
/// With no difficulty, it follows their level.
pub async fn draw(
    site: &Site,
    caller: &Caller,
    concepts: &[Concept],
    difficulty: Option<Difficulty>,
) -> Result<Arc<Revision>> {
    site.limits.practice.check(caller.address)?;
    let mastery = own_progress(site, caller).await?.progress.mastery;
    let wanted = Concept::ALL
        .into_iter()
        .filter(|concept| concepts.is_empty() || concepts.contains(concept));
    let concept = mastery.weakest(wanted).unwrap_or(Concept::CallStack);
    site.generator()
        .practice_problem(&mastery, concept, difficulty)
        .await
}
