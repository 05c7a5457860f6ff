//! Which revision a question asks of a member: the assignment's own, or their personal variant.

use std::sync::Arc;

use anyhow::anyhow;

use crate::{
    classes::{
        assignments::{Question, Source},
        sittings::Sitting,
        variants::{self, Slot},
        work::{self, Work},
    },
    course::{Revision, Variant},
    error::{Result, Unknown},
    ids::MemberId,
    practice,
    sandbox::Workload,
    site::Site,
};

/// Even one redraw is rare. This only keeps a class that has used up a concept from drawing for ever.
const MOST_DRAWS: u32 = 100;

/// What a member is asked. A variant becomes theirs when they first open it, and then stays the same.
pub(super) async fn revision_for(
    site: &Site,
    sitting: &Sitting,
    work: &Work,
) -> Result<Arc<Revision>> {
    if let Some(variant) = &work.variant_id {
        return practice::find(&site.database, variant).await;
    }
    let revision = revision_of(site, &work.question, Some(sitting.member_id)).await?;
    if let Source::Variant(_) = work.question.source {
        let variant = &revision.exercise.id;
        work::store::assign_variant(&site.database, sitting.member_id, work.question.id, variant)
            .await?;
    }
    Ok(revision)
}

/// What a question asks of one member, or with no member of an instructor who previews it.
pub(super) async fn revision_of(
    site: &Site,
    question: &Question,
    member: Option<MemberId>,
) -> Result<Arc<Revision>> {
    let catalog = site.catalog.current();
    match &question.source {
        Source::Exercise {
            id,
            revision: Some(revision),
        } => Ok(catalog.revision(&site.database, id, *revision).await?),
        Source::Exercise { id, revision: None } => {
            Ok(catalog.entry(id).ok_or(Unknown::NotFound)?.revision.clone())
        }
        Source::Variant(variant) => {
            let Some(member) = member else {
                let seed = variants::preview_seed(question.id);
                return site
                    .generator()
                    .variant(*variant, seed, Workload::Course)
                    .await;
            };
            let holders = variants::holders(&site.database, question.id).await?;
            let slot = Slot::dealt(question.id, member, &holders);
            variant_in(site, slot, *variant, Workload::Course).await
        }
    }
}

/// The problem in a slot. If it was not made ahead of time, it is made now.
pub(super) async fn variant_in(
    site: &Site,
    slot: Slot,
    variant: Variant,
    workload: Workload,
) -> Result<Arc<Revision>> {
    for draw in 0..MOST_DRAWS {
        if let Some(problem) = variants::find(&site.database, slot).await? {
            return practice::find(&site.database, &problem).await;
        }
        let seed = slot.seed(draw);
        let drawn = site.generator().variant(variant, seed, workload).await?;
        variants::offer(&site.database, slot, &drawn.exercise.id).await?;
    }
    let question = slot.question;
    Err(anyhow!("no variant is left for question {question} that is new to its class").into())
}
