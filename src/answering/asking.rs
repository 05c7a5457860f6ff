//! Which revision a question asks of a member: the assignment's own, or their personal variant.

use std::sync::Arc;

use sha2::{Digest, Sha256};

use crate::{
    classes::{
        assignments::{Question, Source},
        sittings::Sitting,
        work::{self, Work},
    },
    course::Revision,
    error::{Result, Unknown},
    ids::{MemberId, QuestionId},
    practice,
    site::Site,
};

/// What a member is asked. A variant is made when it is first opened, and then stays the same.
pub(super) async fn revision_for(
    site: &Site,
    sitting: &Sitting,
    work: &Work,
) -> Result<Arc<Revision>> {
    if let Some(variant) = &work.variant_id {
        return practice::find(&site.database, variant).await;
    }
    let revision = revision_of(site, &work.question, Some(sitting.member_id)).await?;
    if let Source::Variant { .. } = work.question.source {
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
        Source::Variant {
            concept,
            difficulty,
        } => {
            site.generator()
                .variant(*concept, *difficulty, variant_seed(question.id, member))
                .await
        }
    }
}

fn variant_seed(question: QuestionId, member: Option<MemberId>) -> u64 {
    let whose = match member {
        Some(member) => format!("[{question},{member}]"),
        None => format!("[{question}]"),
    };
    let digest = Sha256::digest(whose);
    u64::from_be_bytes(digest[..8].try_into().expect("eight bytes"))
}
