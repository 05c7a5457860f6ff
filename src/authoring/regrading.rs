//! Grades earlier attempts again, against an exercise's latest revision.
//!
//! Nobody but an admin changes the marks of a class that they do not teach. Attempts outside
//! assignments go with the exercise's owner.

use std::{
    collections::{BTreeMap, HashMap},
    sync::Arc,
};

use serde::Serialize;
use sqlx::types::Json;

use crate::{
    accounts::{Role, User},
    course::Revision,
    error::{Conflict, Result, Unknown, require},
    grading::{
        Feedback, Group, MissingEnding, QuestionContent, Response, Verdict, attempts::Attempt,
        percent, tally,
    },
    i18n::Lang,
    ids::{AttemptId, ExerciseId, QuestionId, RevisionId},
    site::Site,
};

/// Scores that differ by less are the same.
const EPSILON: f64 = 1e-9;

/// A regrade of one exercise, as far as one instructor's rights reach. That of a personal variant
/// covers the other variants of its question too.
pub struct Regrade<'a> {
    site: &'a Site,
    /// The latest revision of the exercise that was named.
    pub revision: Arc<Revision>,
    /// The latest revision of each exercise that it covers.
    targets: HashMap<ExerciseId, Arc<Revision>>,
    /// The published questions that ask the exercise in this instructor's classes.
    questions: Vec<AskingQuestion>,
    covers_free_attempts: bool,
}

#[derive(sqlx::FromRow)]
struct AskingQuestion {
    id: QuestionId,
    /// A question with variants has none.
    revision_id: Option<RevisionId>,
}

/// How many attempts have their verdicts from an earlier revision, and how many assignments
/// still ask one.
#[derive(Serialize)]
pub struct Outdated {
    pub attempts: i64,
    pub assignments: usize,
}

#[derive(Default, Serialize)]
pub struct Counts {
    pub raised: usize,
    pub lowered: usize,
    pub same: usize,
    /// These answer a question that is no longer asked, and keep their verdicts.
    pub skipped: usize,
}

/// What a regrade would do to one answer.
pub struct Change {
    attempt: AttemptId,
    /// The revision that grades it anew.
    pub revision: Arc<Revision>,
    pub old_score: f64,
    pub new: Arc<Regraded>,
}

/// An answer as the latest revision reads it, and its verdict there.
pub struct Regraded {
    pub response: Response,
    pub verdict: Verdict,
}

/// What a regrade would do.
pub struct DryRun {
    pub counts: Counts,
    /// The question of each revision in `changes`.
    pub questions: HashMap<RevisionId, QuestionContent>,
    /// The answers whose percentage would change. Those in a group change alike. Falls come first.
    pub changes: Vec<Group<Change>>,
}

#[derive(Serialize)]
struct NewVerdict<'a> {
    attempt: AttemptId,
    revision: RevisionId,
    correct: bool,
    score: f64,
    feedback: &'a Feedback,
}

impl<'a> Regrade<'a> {
    pub async fn of(site: &'a Site, user: &User, exercise: &ExerciseId) -> Result<Self> {
        if exercise.is_generated() {
            return Self::of_variants(site, user, exercise).await;
        }
        let catalog = site.catalog.current();
        let entry = catalog.entry(exercise).ok_or(Unknown::NotFound)?;
        let questions = sqlx::query_as(
            "SELECT questions.id, revision_id FROM assignments
             JOIN questions ON assignment_id = assignments.id AND exercise_id = ?
             WHERE revision_id IS NOT NULL
                 AND (? OR class_id IN (SELECT class_id FROM instructors WHERE user_id = ?))",
        )
        .bind(exercise)
        .bind(user.role == Role::Admin)
        .bind(user.id)
        .fetch_all(site.database.reader())
        .await?;
        Ok(Self {
            site,
            revision: entry.revision.clone(),
            targets: [(exercise.clone(), entry.revision.clone())].into(),
            questions,
            covers_free_attempts: user.may_change(entry.owner),
        })
    }

    /// A variant has a second revision only if a newer engine gave it another key.
    async fn of_variants(site: &'a Site, user: &User, variant: &ExerciseId) -> Result<Self> {
        let questions: Vec<AskingQuestion> = sqlx::query_as(
            "SELECT questions.id, revision_id FROM assignments
             JOIN questions ON assignment_id = assignments.id AND exercise_id IS NULL
             WHERE (? OR class_id IN (SELECT class_id FROM instructors WHERE user_id = ?))
                 AND EXISTS (SELECT 1 FROM work WHERE question_id = questions.id AND variant_id = ?)",
        )
        .bind(user.role == Role::Admin)
        .bind(user.id)
        .bind(variant)
        .fetch_all(site.database.reader())
        .await?;
        let latest: Vec<RevisionId> = sqlx::query_scalar(
            "SELECT max(id) FROM revisions
             WHERE exercise_id IN (
                 SELECT variant_id FROM work WHERE question_id IN (SELECT value FROM json_each(?))
             )
             GROUP BY exercise_id HAVING count(*) > 1",
        )
        .bind(ids_of(&questions))
        .fetch_all(site.database.reader())
        .await?;
        let mut targets = HashMap::new();
        for id in latest {
            let revision = Revision::find(&site.database, id).await?;
            targets.insert(revision.exercise.id.clone(), revision);
        }
        Ok(Self {
            site,
            revision: targets.get(variant).ok_or(Unknown::NotFound)?.clone(),
            targets,
            questions,
            covers_free_attempts: false,
        })
    }

    fn target_ids(&self) -> Json<Vec<RevisionId>> {
        Json(self.targets.values().map(|revision| revision.id).collect())
    }

    pub async fn outdated(&self) -> sqlx::Result<Outdated> {
        let attempts = sqlx::query_scalar(
            "SELECT count(*) FROM json_each(?1) AS target
             CROSS JOIN revisions AS latest ON latest.id = target.value
             CROSS JOIN revisions AS earlier ON earlier.exercise_id = latest.exercise_id AND earlier.id < latest.id
             CROSS JOIN attempts ON revision_id = earlier.id
             WHERE regraded_by IS NOT latest.id
                 AND iif(question_id IS NULL, ?2, question_id IN (SELECT value FROM json_each(?3)))",
        )
        .bind(self.target_ids())
        .bind(self.covers_free_attempts)
        .bind(ids_of(&self.questions))
        .fetch_one(self.site.database.reader())
        .await?;
        let asking_earlier = self
            .questions
            .iter()
            .filter(|question| question.revision_id != Some(self.revision.id));
        Ok(Outdated {
            attempts,
            assignments: asking_earlier.count(),
        })
    }

    async fn outdated_attempts(&self) -> sqlx::Result<Vec<Attempt>> {
        sqlx::query_as(
            "SELECT attempts.* FROM json_each(?1) AS target
             CROSS JOIN revisions AS latest ON latest.id = target.value
             CROSS JOIN revisions AS earlier ON earlier.exercise_id = latest.exercise_id AND earlier.id < latest.id
             CROSS JOIN attempts ON revision_id = earlier.id
             WHERE regraded_by IS NOT latest.id
                 AND iif(question_id IS NULL, ?2, question_id IN (SELECT value FROM json_each(?3)))
             ORDER BY attempts.id",
        )
        .bind(self.target_ids())
        .bind(self.covers_free_attempts)
        .bind(ids_of(&self.questions))
        .fetch_all(self.site.database.reader())
        .await
    }

    /// Whether there are outdated attempts, and none of them answers the latest question.
    pub async fn only_skips(&self) -> Result<bool> {
        let mut grader = Regrader {
            site: self.site,
            known: HashMap::new(),
        };
        let attempts = self.outdated_attempts().await?;
        for attempt in &attempts {
            let revision = &self.targets[&attempt.exercise_id];
            if grader.regrade(attempt, revision).await?.is_some() {
                return Ok(false);
            }
        }
        Ok(!attempts.is_empty())
    }

    pub async fn dry_run(&self, lang: Lang) -> Result<DryRun> {
        let (counts, changes) = self.plan().await?;
        // One answer may have had several scores: under two revisions, or in and out of an assignment.
        let mut by_effect: BTreeMap<_, Vec<Change>> = BTreeMap::new();
        for change in changes {
            let was = percent(change.old_score);
            let becomes = percent(change.new.verdict.score);
            let gain = i16::from(becomes) - i16::from(was);
            if gain != 0 {
                let effect = (gain, was, change.revision.id);
                by_effect.entry(effect).or_default().push(change);
            }
        }
        let mut questions = HashMap::new();
        let mut groups = Vec::new();
        for alike in by_effect.into_values() {
            let revision = alike[0].revision.clone();
            let keyed = self.site.grader.keyed(&revision, lang).await?;
            questions.insert(revision.id, keyed.question());
            let wording = &revision.exercise.sample.wording;
            groups.extend(tally(alike, wording, |change| &change.new.response));
        }
        Ok(DryRun {
            counts,
            questions,
            changes: groups,
        })
    }

    /// Stores every new verdict or none, if the dry run was about this revision. Assignments then
    /// ask it. The answers, and the revisions that they answered, stay as they were.
    pub async fn apply(&self, dry_run_of: RevisionId) -> Result<()> {
        require(dry_run_of == self.revision.id, Conflict::DryRunOutdated)?;
        self.site.grader.secure_key(&self.revision).await?;
        let (_, changes) = self.plan().await?;
        let verdicts: Vec<NewVerdict> = changes.iter().map(Change::new_verdict).collect();
        let mut transaction = self.site.database.begin().await?;
        sqlx::query(
            "UPDATE questions SET revision_id = ?
             WHERE id IN (SELECT value FROM json_each(?)) AND revision_id IS NOT NULL",
        )
        .bind(self.revision.id)
        .bind(ids_of(&self.questions))
        .execute(&mut *transaction)
        .await?;
        sqlx::query(
            "UPDATE revisions SET awaits_regrade = 0 WHERE id IN (SELECT value FROM json_each(?))",
        )
        .bind(self.target_ids())
        .execute(&mut *transaction)
        .await?;
        sqlx::query(
            "UPDATE attempts SET regraded_by = value ->> 'revision', correct = value ->> 'correct',
                 score = value ->> 'score', feedback = value -> 'feedback'
             FROM jsonb_each(?) WHERE attempts.id = value ->> 'attempt'",
        )
        .bind(Json(verdicts))
        .execute(&mut *transaction)
        .await?;
        tracing::info!(revision = %self.revision.id, attempts = changes.len(), "regraded");
        Ok(transaction.commit().await?)
    }

    async fn plan(&self) -> Result<(Counts, Vec<Change>)> {
        let mut grader = Regrader {
            site: self.site,
            known: HashMap::new(),
        };
        let mut counts = Counts::default();
        let mut changes = Vec::new();
        for attempt in self.outdated_attempts().await? {
            let revision = &self.targets[&attempt.exercise_id];
            let Some(new) = grader.regrade(&attempt, revision).await? else {
                counts.skipped += 1;
                continue;
            };
            let gain = new.verdict.score - attempt.verdict.score;
            if gain > EPSILON {
                counts.raised += 1;
            } else if gain < -EPSILON {
                counts.lowered += 1;
            } else {
                counts.same += 1;
            }
            changes.push(Change {
                attempt: attempt.id,
                revision: revision.clone(),
                old_score: attempt.verdict.score,
                new,
            });
        }
        Ok((counts, changes))
    }
}

fn ids_of(questions: &[AskingQuestion]) -> Json<Vec<QuestionId>> {
    Json(questions.iter().map(|question| question.id).collect())
}

impl Change {
    fn new_verdict(&self) -> NewVerdict<'_> {
        let verdict = &self.new.verdict;
        NewVerdict {
            attempt: self.attempt,
            revision: self.revision.id,
            correct: verdict.correct,
            score: verdict.score,
            feedback: &verdict.feedback,
        }
    }
}

/// Grades the attempts of one regrade, each distinct answer once.
struct Regrader<'a> {
    site: &'a Site,
    known: HashMap<GivenAnswer, Option<Arc<Regraded>>>,
}

/// All that an attempt's new verdict depends on.
#[derive(PartialEq, Eq, Hash)]
struct GivenAnswer {
    revision: RevisionId,
    lang: Lang,
    response: Response,
    ending: MissingEnding,
}

impl Regrader<'_> {
    /// `None` if the attempt is no answer to the latest question.
    async fn regrade(
        &mut self,
        attempt: &Attempt,
        latest: &Revision,
    ) -> Result<Option<Arc<Regraded>>> {
        let answer = GivenAnswer {
            revision: attempt.revision_id,
            lang: attempt.lang,
            response: attempt.response.clone(),
            ending: match attempt.question_id {
                Some(_) => MissingEnding::CostsALine,
                None => MissingEnding::Ignored,
            },
        };
        if let Some(known) = self.known.get(&answer) {
            return Ok(known.clone());
        }
        let regraded = self.grade(&answer, latest).await?.map(Arc::new);
        self.known.insert(answer, regraded.clone());
        Ok(regraded)
    }

    async fn grade(&self, answer: &GivenAnswer, latest: &Revision) -> Result<Option<Regraded>> {
        let Site {
            database, grader, ..
        } = self.site;
        let catalog = self.site.catalog.current();
        let answered = catalog
            .revision(database, &latest.exercise.id, answer.revision)
            .await?;
        let carried = grader.carry_over(&answer.response, &answered, latest);
        let Some(response) = carried.await? else {
            return Ok(None);
        };
        let keyed = grader.keyed(latest, answer.lang).await?;
        match grader.grade(&keyed, &response, answer.ending).await {
            Ok(verdict) => Ok(Some(Regraded { response, verdict })),
            Err(error) if error.is_invalid() => Ok(None),
            Err(error) => Err(error),
        }
    }
}
