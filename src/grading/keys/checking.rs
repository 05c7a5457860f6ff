//! Work on keys that nobody waits for: deriving those that are missing, and checking stored ones
//! against the engine after an upgrade. No mark changes here.

use std::{collections::BTreeSet, sync::Arc};

use super::{
    Identity, Key, Keys, Standing,
    store::{self, StoredKey},
};
use crate::{
    course::{Exercise, KindName, Revision},
    engine::{self, Queue, teaching::Analysis},
    error::{Error, Result},
    grading::{KeyedExercise, kinds},
    i18n::Lang,
    ids::RevisionId,
    sandbox::{Failure, Workload},
};

impl Keys {
    /// Goes once through the keys that need it. Returns how many have to wait for another round.
    pub async fn check_all(&self) -> sqlx::Result<usize> {
        let mut put_off = 0;
        for revision in store::to_check(&self.database).await? {
            if let Err(error) = self.check(revision).await {
                tracing::warn!(%revision, %error, "an answer key will be derived later");
                put_off += 1;
            }
        }
        Ok(put_off)
    }

    async fn check(&self, id: RevisionId) -> Result<()> {
        let revision = Revision::find(&self.database, id).await?;
        let found = store::find(&self.database, &revision).await?;
        let derived = self
            .derive(&revision, Workload::Background, found.has_first_options)
            .await;
        let fresh = match derived {
            Ok(key) if key.is_partial() => None,
            Ok(key) => Some(key),
            Err(Error::Engine(Failure::Refused(_))) => None,
            Err(error) if error.is_invalid() => None,
            Err(error) => return Err(error),
        };
        match (found.stored, fresh) {
            (Some(stored), fresh) => self.compare(&revision, stored, fresh).await?,
            (None, Some(fresh)) => drop(self.insert(id, &fresh).await?),
            (None, None) => tracing::warn!(revision = %id, "the engine gives a revision no key"),
        }
        Ok(())
    }

    /// Stores what follows from the key that the engine gives now, if it gives one.
    async fn compare(
        &self,
        revision: &Revision,
        stored: StoredKey,
        fresh: Option<Key>,
    ) -> sqlx::Result<()> {
        let exercise = &revision.exercise;
        let old = Arc::new(stored.key);
        let is_same_engine = stored.engine_version == engine::VERSION;
        let fresh = match fresh {
            Some(fresh) if is_same_engine => Some(fresh.or_analyses_of(&old)),
            other => other,
        };
        let fresh = fresh.and_then(|fresh| askable(exercise, &old, fresh));
        let unchanged = match stored.standing {
            Standing::Mended => Standing::Mended,
            _ => Standing::Holds,
        };
        let (standing, own, successor) = match &fresh {
            // The engine that once gave this key can only have run out of time.
            None if is_same_engine => (unchanged, &old, None),
            None => (Standing::Refused, &old, None),
            Some(fresh) if mark_alike(exercise, &old, fresh) => (unchanged, fresh, None),
            // The successor gives a regrade something to move the earlier attempts to.
            Some(fresh) if is_same_engine && may_be_cut_off(exercise, &old) => {
                (Standing::Mended, fresh, Some(fresh))
            }
            Some(fresh) => (Standing::Differs, &old, Some(fresh)),
        };

        let mut transaction = self.database.begin().await?;
        store::put_checked(&mut transaction, revision.id, own, standing).await?;
        if let Some(key) = successor {
            store::add_successor(&mut transaction, revision, key).await?;
        }
        transaction.commit().await?;
        // Only a key that is in use takes up memory.
        let identity = Identity::of(revision);
        if self.in_memory.contains_key(&identity) || standing == Standing::Mended {
            self.in_memory.insert(identity, own.clone());
        }
        if standing != Standing::Holds {
            tracing::warn!(exercise = %exercise.id, "the engine no longer gives a stored answer key");
        }
        Ok(())
    }
}

fn keyed<'a>(exercise: &'a Exercise, key: &Arc<Key>) -> KeyedExercise<'a> {
    KeyedExercise {
        exercise,
        key: key.clone(),
        lang: Lang::Uk,
    }
}

/// Whether a key lacks what a slow moment can take: a candidate, or the time of a line.
fn may_be_cut_off(exercise: &Exercise, key: &Key) -> bool {
    let lacks_time = exercise.kind.name() == KindName::Timing && key.main().earliest.is_none();
    key.has_timed_out_candidate() || lacks_time
}

/// The fresh key, if the exercise can be asked with it. It keeps the old options while they still
/// make a question, so that earlier answers keep their meaning.
fn askable(exercise: &Exercise, old: &Key, fresh: Key) -> Option<Arc<Key>> {
    let with_old_options = Key {
        candidates: fresh.candidates.clone(),
        options: old.options.clone(),
    };
    [with_old_options, fresh]
        .map(Arc::new)
        .into_iter()
        .find(|key| kinds::of(exercise).mistake(&keyed(exercise, key)).is_none())
}

/// Whether two keys ask the same question, and give every answer the same score.
fn mark_alike(exercise: &Exercise, one: &Arc<Key>, other: &Arc<Key>) -> bool {
    let kind = exercise.kind.name();
    let is_alike_at = |index| {
        let facts = |key| Facts::of_candidate(key, index, kind);
        facts(one) == facts(other)
    };
    one.candidate_count() == other.candidate_count()
        && (0..one.candidate_count()).all(is_alike_at)
        && keyed(exercise, one).question() == keyed(exercise, other).question()
}

/// What scores depend on in one analysis. The rest of it only explains.
#[derive(PartialEq)]
struct Facts<'a> {
    /// The lines and the exit code of each order, and its queues if those are asked for.
    orders: BTreeSet<(&'a [String], u8, &'a [Queue])>,
    earliest_ms: Option<i64>,
}

impl<'a> Facts<'a> {
    fn of_candidate(key: &'a Key, index: usize, kind: KindName) -> Option<Self> {
        let analysis: &Analysis = key.candidate(index).ok()?;
        let orders = analysis.outcomes.iter().map(|outcome| {
            let queues: &[Queue] = if kind == KindName::Queues {
                &outcome.queues
            } else {
                &[]
            };
            (&outcome.order.output[..], outcome.order.exit_code, queues)
        });
        Some(Self {
            orders: orders.collect(),
            earliest_ms: analysis
                .earliest
                .as_ref()
                .map(|soonest| soonest.stated_ms()),
        })
    }
}
