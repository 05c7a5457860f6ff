//! Making, changing and deleting assignments. Each change is stored whole or not at all.

use std::collections::BTreeMap;

use jiff::tz::TimeZone;
use serde::{Deserialize, Serialize};
use sqlx::SqliteConnection;

use super::{
    Class,
    assignments::{Assignment, MOST_MINUTES, MOST_QUESTIONS, MOST_TRIES, Question, Source, Terms},
    checked_name, rescheduling,
    scoring::{Counted, Scoring},
    sittings::schedule::TimeEvent,
};
use crate::{
    clock::{self, Time},
    course::catalog::Catalog,
    database::Database,
    edit::Edit,
    error::{Conflict, Invalid, Result, require},
    ids::{AssignmentId, QuestionId},
};

/// All that can be edited in a stored assignment.
#[derive(Clone, Serialize, Deserialize)]
pub struct Plan {
    pub terms: Terms,
    /// A question that is taken out of these is removed.
    pub weights: BTreeMap<QuestionId, Weight>,
    pub order: Vec<QuestionId>,
}

/// How much a question counts.
#[derive(Clone, Copy, Serialize, Deserialize)]
pub struct Weight {
    pub points: f64,
    pub dropped: bool,
}

/// What a form asks for besides its edits.
pub struct Additions {
    /// Each is worth the points beside it.
    pub questions: Vec<(Source, f64)>,
    /// Once published, an assignment stays so: hiding it again would lift what it withholds.
    pub publish: bool,
}

impl Plan {
    pub fn of(assignment: &Assignment, questions: &[Question]) -> Self {
        let weight = |question: &Question| {
            (
                question.id,
                Weight {
                    points: question.points,
                    dropped: question.dropped,
                },
            )
        };
        Self {
            terms: assignment.terms.clone(),
            weights: questions.iter().map(weight).collect(),
            order: questions.iter().map(|question| question.id).collect(),
        }
    }
}

/// The terms that a new assignment starts with: open now, and due at the end of the day in a week.
pub fn usual_terms(now: Time, zone: &TimeZone) -> Terms {
    let in_a_week = now + clock::days(7);
    Terms {
        title: String::new(),
        opens_at: now,
        due_at: Time::parse(&in_a_week.format(zone, "%Y-%m-%dT23:59"), zone).unwrap_or(in_a_week),
        most_tries: Some(1),
        minutes: None,
        withholds_feedback: false,
        scoring: Scoring {
            counted: Counted::Best,
            partial_credit: true,
        },
    }
}

pub async fn create(
    database: &Database,
    catalog: &Catalog,
    class: &Class,
    terms: &Terms,
    additions: &Additions,
) -> Result<Assignment> {
    let mut transaction = database.begin().await?;
    let id = store_terms(&mut transaction, class, None, terms).await?;
    let assignment = finish(&mut transaction, catalog, class, id, additions).await?;
    transaction.commit().await?;
    Ok(assignment)
}

pub async fn change(
    database: &Database,
    catalog: &Catalog,
    class: &Class,
    id: AssignmentId,
    edit: &Edit<Plan>,
    additions: &Additions,
) -> Result<Assignment> {
    let now = clock::now();
    let mut transaction = database.begin().await?;
    let before = Assignment::find(&mut *transaction, class, id).await?;
    let questions = before.all_questions(&mut *transaction).await?;
    let plan = edit.apply_to(&Plan::of(&before, &questions))?;
    check(&plan.terms)?;
    let event = TimeEvent::SetTerms(plan.terms.clone());
    rescheduling::apply(&mut transaction, id, event, now).await?;
    store_terms(&mut transaction, class, Some(id), &plan.terms).await?;
    rearrange(&mut transaction, questions, &plan).await?;
    let assignment = finish(&mut transaction, catalog, class, id, additions).await?;
    transaction.commit().await?;
    Ok(assignment)
}

/// Deletes an assignment that nobody has worked on. Marks are not deleted by a click.
pub async fn delete(database: &Database, assignment: &Assignment) -> Result<()> {
    let mut transaction = database.begin().await?;
    check_deletable(&mut *transaction, assignment).await?;
    sqlx::query("DELETE FROM assignments WHERE id = ?")
        .bind(assignment.id)
        .execute(&mut *transaction)
        .await?;
    Ok(transaction.commit().await?)
}

pub async fn check_deletable(
    executor: impl sqlx::SqliteExecutor<'_>,
    assignment: &Assignment,
) -> Result<()> {
    let has_work: bool = sqlx::query_scalar(
        "SELECT EXISTS (SELECT 1 FROM questions JOIN work ON question_id = id WHERE assignment_id = ?)",
    )
    .bind(assignment.id)
    .fetch_one(executor)
    .await?;
    require(!has_work, Conflict::AssignmentHasWork)
}

fn check(terms: &Terms) -> Result<()> {
    let is_within =
        |number: Option<u32>, most| number.is_none_or(|number| (1..=most).contains(&number));
    require(terms.opens_at < terms.due_at, Invalid::DueBeforeOpening)?;
    require(is_within(terms.most_tries, MOST_TRIES), Invalid::Tries)?;
    require(is_within(terms.minutes, MOST_MINUTES), Invalid::Minutes)
}

/// Stores the terms of an assignment, or with no id those of a new draft.
async fn store_terms(
    connection: &mut SqliteConnection,
    class: &Class,
    id: Option<AssignmentId>,
    terms: &Terms,
) -> Result<AssignmentId> {
    check(terms)?;
    let id = sqlx::query_scalar(
        "INSERT INTO assignments (
             id, class_id, published, title, opens_at, due_at, most_tries, minutes,
             withholds_feedback, counted, partial_credit, results_at
         )
         VALUES (?1, ?2, 0, ?3, ?4, ?5, ?6, ?7, ?8, ?9, ?10, ?5)
         ON CONFLICT DO UPDATE SET title = ?3, opens_at = ?4, due_at = ?5, most_tries = ?6, minutes = ?7,
             withholds_feedback = ?8, counted = ?9, partial_credit = ?10
         RETURNING id",
    )
    .bind(id)
    .bind(class.id())
    .bind(checked_name(&terms.title)?)
    .bind(terms.opens_at)
    .bind(terms.due_at)
    .bind(terms.most_tries)
    .bind(terms.minutes)
    .bind(terms.withholds_feedback)
    .bind(terms.scoring.counted)
    .bind(terms.scoring.partial_credit)
    .fetch_one(connection)
    .await?;
    Ok(id)
}

/// Gives the stored questions the plan's order and weights.
async fn rearrange(
    connection: &mut SqliteConnection,
    mut questions: Vec<Question>,
    plan: &Plan,
) -> sqlx::Result<()> {
    let position_in_plan =
        |question: &Question| plan.order.iter().position(|id| *id == question.id);
    questions.sort_by_key(|question| position_in_plan(question).unwrap_or(usize::MAX));
    for (position, question) in (0..).zip(&questions) {
        let weight = plan.weights.get(&question.id);
        // A removed question that somebody has worked on is dropped, and not deleted.
        if weight.is_none() {
            sqlx::query(
                "DELETE FROM questions WHERE id = ?1 AND NOT EXISTS (SELECT 1 FROM work WHERE question_id = ?1)",
            )
            .bind(question.id)
            .execute(&mut *connection)
            .await?;
        }
        let weight = weight.copied().unwrap_or(Weight {
            points: question.points,
            dropped: true,
        });
        sqlx::query("UPDATE questions SET position = ?, points = ?, dropped = ? WHERE id = ?")
            .bind::<u32>(position)
            .bind(weight.points)
            .bind(weight.dropped)
            .bind(question.id)
            .execute(&mut *connection)
            .await?;
    }
    Ok(())
}

/// Adds the new questions, publishes if asked, and checks what the assignment has come to.
async fn finish(
    connection: &mut SqliteConnection,
    catalog: &Catalog,
    class: &Class,
    id: AssignmentId,
    additions: &Additions,
) -> Result<Assignment> {
    require(
        additions.questions.len() <= MOST_QUESTIONS,
        Invalid::ManyQuestions,
    )?;
    for (source, points) in &additions.questions {
        let exists = source
            .exercise_id()
            .is_none_or(|exercise| catalog.entry(exercise).is_some());
        require(exists, Invalid::NoSuchExercise)?;
        let can_be_made = source
            .variant()
            .is_none_or(|variant| variant.kind.suits(variant.concept));
        require(can_be_made, Invalid::NoSuchVariant)?;
        append_question(connection, id, source, *points).await?;
    }
    let mut assignment = Assignment::find(&mut *connection, class, id).await?;
    assignment.published |= additions.publish;
    let count = assignment.all_questions(&mut *connection).await?.len();
    require(count <= MOST_QUESTIONS, Invalid::ManyQuestions)?;
    if assignment.published {
        require(count > 0, Invalid::NoQuestions)?;
        publish(connection, id).await?;
    }
    Ok(assignment)
}

/// An exercise that the assignment already asks is not added again.
async fn append_question(
    connection: &mut SqliteConnection,
    assignment: AssignmentId,
    source: &Source,
    points: f64,
) -> sqlx::Result<()> {
    let variant = source.variant();
    sqlx::query(
        "INSERT OR IGNORE INTO questions (
             assignment_id, position, exercise_id, concept, difficulty, variant_kind, points
         )
         SELECT ?1, coalesce(max(position) + 1, 0), ?2, ?3, ?4, ?5, ?6 FROM questions WHERE assignment_id = ?1",
    )
    .bind(assignment)
    .bind(source.exercise_id())
    .bind(variant.map(|variant| variant.concept.id()))
    .bind(variant.map(|variant| variant.difficulty))
    .bind(variant.map(|variant| variant.kind).unwrap_or_default())
    .bind(points)
    .execute(connection)
    .await?;
    Ok(())
}

/// Shows the assignment to its class, and fixes the revision of each question that has none yet.
async fn publish(connection: &mut SqliteConnection, id: AssignmentId) -> sqlx::Result<()> {
    sqlx::query(
        "UPDATE assignments SET published = 1, published_at = ?2 WHERE id = ?1 AND NOT published;
         UPDATE questions SET revision_id = (SELECT max(id) FROM revisions WHERE exercise_id = questions.exercise_id)
         WHERE assignment_id = ?1 AND revision_id IS NULL").bind(id).bind(clock::now())
    .execute(connection)
    .await?;
    Ok(())
}
