//! What a class misunderstands, and who in it is stuck.

use std::{cmp::Reverse, collections::HashMap};

use futures_util::{StreamExt, TryStreamExt, stream};

use super::{
    Class,
    members::{self, Member},
    oversight::ClassScopes,
};
use crate::{
    accounts::User,
    database::Database,
    engine::teaching::{Concept, MISCONCEPTIONS, Misconception},
    ids::ExerciseId,
    progress::{Count, Progress, Stuck, folding},
};

const READ_AT_ONCE: usize = 2;

pub struct Learner {
    pub member: Member,
    pub progress: Progress,
}

/// The progress of each member who still has an account, in alphabetical order.
pub struct Insight {
    pub learners: Vec<Learner>,
}

impl Learner {
    pub fn holds(&self, misconception: &Misconception) -> bool {
        let record = self.progress.mastery.misconception(misconception.id);
        record.is_some_and(|record| record.is_held())
    }
}

impl Insight {
    /// Instructors see their own classes' withheld answers too.
    pub async fn of(database: &Database, viewer: &User, class: &Class) -> sqlx::Result<Self> {
        let scopes = ClassScopes::of(database, viewer, class).await?;
        let members = members::present(database, class).await?;
        let with_accounts = members
            .into_iter()
            .filter_map(|member| Some((member.user_id?, member)));
        let with_progress = async |(user, member)| {
            let scope = scopes.of_learner(user);
            let progress = folding::progress_within(database, user, &scope).await?;
            Ok::<_, sqlx::Error>(Learner { member, progress })
        };
        let learners = stream::iter(with_accounts)
            .map(with_progress)
            .buffered(READ_AT_ONCE);
        Ok(Self {
            learners: learners.try_collect().await?,
        })
    }

    /// The misconceptions that somebody holds, with how many do. The commonest come first.
    pub fn misconceptions(&self) -> Vec<(&'static Misconception, usize)> {
        let holders = |known| {
            self.learners
                .iter()
                .filter(|learner| learner.holds(known))
                .count()
        };
        let mut held: Vec<_> = MISCONCEPTIONS
            .iter()
            .map(|known| (known, holders(known)))
            .collect();
        held.retain(|(_, count)| *count > 0);
        held.sort_by_key(|(_, count)| Reverse(*count));
        held
    }

    /// The whole class's first tries in one concept.
    pub fn first_tries(&self, concept: Concept) -> Count {
        let mut count = Count::default();
        for learner in &self.learners {
            count += learner.progress.mastery.skill(concept).first_tries;
        }
        count
    }

    /// The exercises that somebody missed at first, with their first tries. They go by the number
    /// who missed, so that one learner's slip does not head the list.
    pub fn hardest(&self) -> Vec<(&ExerciseId, Count)> {
        let mut first_tries: HashMap<&ExerciseId, Count> = HashMap::new();
        for (id, record) in self
            .learners
            .iter()
            .flat_map(|learner| &learner.progress.exercises)
        {
            *first_tries.entry(id).or_default() += Count::one(record.solved_at_once);
        }
        let mut missed: Vec<_> = first_tries
            .into_iter()
            .filter(|(_, count)| count.right < count.all)
            .collect();
        missed.sort_by_key(|(id, count)| (Reverse(count.all - count.right), count.all, *id));
        missed
    }

    /// Those who are stuck, the most recently active first.
    pub fn stuck(&self) -> Vec<(&Learner, Stuck<'_>)> {
        let learners = self.learners.iter();
        let mut stuck: Vec<_> = learners
            .filter_map(|learner| Some((learner, learner.progress.stuck()?)))
            .collect();
        stuck.sort_by_key(|(learner, _)| Reverse(learner.progress.last_at));
        stuck
    }
}
