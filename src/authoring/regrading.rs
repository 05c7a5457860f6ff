//! Grades earlier attempts again, against an exercise's current revision.
//!
//! Nobody but an admin changes the marks of a class that they do not teach. Attempts outside
//! assignments go with the exercise's owner.

use std::{collections::HashMap, sync::Arc};

use serde::Serialize;
use sqlx::types::Json;

use crate::{
    accounts::{Role, User},
    course::{KindName, Revision},
    error::{Conflict, Result, Unknown, require},
    grading::{
        Feedback, Group, KeyedExercise, MissingEnding, QuestionContent, Response, Verdict,
        attempts::Attempt, percent, tally,
    },
    i18n::Lang,
    ids::{AttemptId, ExerciseId, QuestionId, RevisionId},
    site::Site,
};

/// Scores that differ by less are the same.
const EPSILON: f64 = 1e-9;

/// A regrade of one exercise, as far as one instructor's rights reach.
pub struct Regrade<'a> {
    site: &'a Site,
    pub revision: Arc<Revision>,
    /// The published questions that ask the exercise in this instructor's classes.
    questions: Vec<AskingQuestion>,
    covers_free_attempts: bool,
}

#[derive(sqlx::FromRow)]
struct AskingQuestion {
    id: QuestionId,
    revision_id: RevisionId,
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
    pub response: Response,
    pub old_score: f64,
    pub verdict: Arc<Verdict>,
}

/// What a regrade would do.
pub struct DryRun {
    pub counts: Counts,
    pub question: QuestionContent,
    /// The answers whose percentage would change.
    pub changes: Vec<Group<Change>>,
}

#[derive(Serialize)]
struct NewVerdict<'a> {
    attempt: AttemptId,
    correct: bool,
    score: f64,
    feedback: &'a Feedback,
}

impl<'a> Regrade<'a> {
    pub async fn of(site: &'a Site, user: &User, exercise: &ExerciseId) -> Result<Self> {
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
        let covers_free_attempts = user.may_change(entry.owner);
        Ok(Self {
            site,
            revision: entry.revision.clone(),
            questions,
            covers_free_attempts,
        })
    }

    fn question_ids(&self) -> Json<Vec<QuestionId>> {
        Json(self.questions.iter().map(|question| question.id).collect())
    }

    pub async fn outdated(&self) -> sqlx::Result<Outdated> {
        let attempts = sqlx::query_scalar(
            "SELECT count(*) FROM attempts
             WHERE revision_id IN (SELECT id FROM revisions WHERE exercise_id = ?1 AND id != ?2)
                 AND regraded_by IS NOT ?2
                 AND iif(question_id IS NULL, ?3, question_id IN (SELECT value FROM json_each(?4)))",
        )
        .bind(&self.revision.exercise.id)
        .bind(self.revision.id)
        .bind(self.covers_free_attempts)
        .bind(self.question_ids())
        .fetch_one(self.site.database.reader())
        .await?;
        let asking_earlier = self
            .questions
            .iter()
            .filter(|question| question.revision_id != self.revision.id);
        Ok(Outdated {
            attempts,
            assignments: asking_earlier.count(),
        })
    }

    async fn outdated_attempts(&self) -> sqlx::Result<Vec<Attempt>> {
        sqlx::query_as(
            "SELECT * FROM attempts
             WHERE revision_id IN (SELECT id FROM revisions WHERE exercise_id = ?1 AND id != ?2)
                 AND regraded_by IS NOT ?2
                 AND iif(question_id IS NULL, ?3, question_id IN (SELECT value FROM json_each(?4)))
             ORDER BY id",
        )
        .bind(&self.revision.exercise.id)
        .bind(self.revision.id)
        .bind(self.covers_free_attempts)
        .bind(self.question_ids())
        .fetch_all(self.site.database.reader())
        .await
    }

    pub async fn dry_run(&self, lang: Lang) -> Result<DryRun> {
        let (counts, mut changes) = self.plan().await?;
        changes.retain(|change| percent(change.old_score) != percent(change.verdict.score));
        Ok(DryRun {
            counts,
            question: self
                .site
                .grader
                .keyed(&self.revision, lang)
                .await?
                .question(),
            changes: tally(changes, &self.revision.exercise.sample.wording, |change| {
                &change.response
            }),
        })
    }

    /// Stores every new verdict or none, if the dry run was about this revision. Assignments then
    /// ask it. The answers, and the revisions that they answered, stay as they were.
    pub async fn apply(&self, dry_run_of: RevisionId) -> Result<()> {
        require(dry_run_of == self.revision.id, Conflict::DryRunOutdated)?;
        let (_, changes) = self.plan().await?;
        let verdicts: Vec<NewVerdict> = changes.iter().map(Change::new_verdict).collect();
        let mut transaction = self.site.database.begin().await?;
        sqlx::query(
            "UPDATE questions SET revision_id = ?1 WHERE id IN (SELECT value FROM json_each(?2));
             UPDATE attempts SET regraded_by = ?1, correct = value ->> 'correct', score = value ->> 'score',
                 feedback = value -> 'feedback'
             FROM jsonb_each(?3) WHERE attempts.id = value ->> 'attempt'",
        )
        .bind(self.revision.id)
        .bind(self.question_ids())
        .bind(Json(verdicts))
        .execute(&mut *transaction)
        .await?;
        tracing::info!(revision = %self.revision.id, attempts = changes.len(), "regraded");
        Ok(transaction.commit().await?)
    }

    async fn plan(&self) -> Result<(Counts, Vec<Change>)> {
        let mut grader = Regrader {
            regrade: self,
            comparable: HashMap::new(),
            verdicts: HashMap::new(),
        };
        let mut counts = Counts::default();
        let mut changes = Vec::new();
        for attempt in self.outdated_attempts().await? {
            let Some(verdict) = grader.verdict_on(&attempt).await? else {
                counts.skipped += 1;
                continue;
            };
            let gain = verdict.score - attempt.verdict.score;
            if gain > EPSILON {
                counts.raised += 1;
            } else if gain < -EPSILON {
                counts.lowered += 1;
            } else {
                counts.same += 1;
            }
            let old_score = attempt.verdict.score;
            changes.push(Change {
                attempt: attempt.id,
                response: attempt.response,
                old_score,
                verdict,
            });
        }
        Ok((counts, changes))
    }
}

impl Change {
    fn new_verdict(&self) -> NewVerdict<'_> {
        let Verdict {
            correct,
            score,
            feedback,
        } = &*self.verdict;
        NewVerdict {
            attempt: self.attempt,
            correct: *correct,
            score: *score,
            feedback,
        }
    }
}

/// Grades the attempts of one regrade, each distinct answer once.
struct Regrader<'a> {
    regrade: &'a Regrade<'a>,
    /// Whether each earlier revision asks the same as the current one.
    comparable: HashMap<RevisionId, bool>,
    verdicts: HashMap<(Lang, Response, MissingEnding), Option<Arc<Verdict>>>,
}

impl Regrader<'_> {
    /// `None` if the attempt is no answer to the current question.
    async fn verdict_on(&mut self, attempt: &Attempt) -> Result<Option<Arc<Verdict>>> {
        if !self.is_comparable(attempt.revision_id).await? {
            return Ok(None);
        }
        let ending = if attempt.question_id.is_some() {
            MissingEnding::CostsALine
        } else {
            MissingEnding::Ignored
        };
        let answer = (attempt.lang, attempt.response.clone(), ending);
        if let Some(known) = self.verdicts.get(&answer) {
            return Ok(known.clone());
        }
        let grader = &self.regrade.site.grader;
        let keyed = grader.keyed(&self.regrade.revision, attempt.lang).await?;
        let verdict = match grader.grade(&keyed, &attempt.response, ending).await {
            Ok(verdict) => Some(Arc::new(verdict)),
            Err(error) if error.is_invalid() => None,
            Err(error) => return Err(error),
        };
        self.verdicts.insert(answer, verdict.clone());
        Ok(verdict)
    }

    async fn is_comparable(&mut self, id: RevisionId) -> Result<bool> {
        if let Some(known) = self.comparable.get(&id) {
            return Ok(*known);
        }
        let Regrade {
            site,
            revision: current,
            ..
        } = self.regrade;
        let earlier = Revision::find(&site.database, id).await?;
        let both_ask_for_output = [&earlier, current]
            .iter()
            .all(|it| it.exercise.kind.name().asks_for_output());
        let is_comparable = both_ask_for_output
            || offer_the_same(
                &site.grader.keyed(&earlier, Lang::Uk).await?,
                &site.grader.keyed(current, Lang::Uk).await?,
            );
        self.comparable.insert(id, is_comparable);
        Ok(is_comparable)
    }
}

/// Whether a choice in one revision's question means the same in the other's.
fn offer_the_same(earlier: &KeyedExercise, current: &KeyedExercise) -> bool {
    let kind = current.exercise.kind.name();
    let was = earlier.question();
    let is = current.question();
    // A fix is judged by its target, which may be the very thing that was corrected.
    let has_same_lines = was.lines == is.lines || kind == KindName::Fix;
    earlier.exercise.kind.name() == kind && has_same_lines && was.options == is.options
}
