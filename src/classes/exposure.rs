//! Which public exercises a form would bring into an exam, so that its instructor can be asked first.
//!
//! An exam is a timed or withheld assignment. Anyone can solve a public exercise while signed out.

use super::{
    Class,
    assignments::{Assignment, Question, Source, Terms},
    planning::{Additions, Plan},
};
use crate::{
    course::{catalog::Catalog, public_programs::PublicPrograms},
    database::Database,
    edit::Edit,
    error::Result,
    ids::AssignmentId,
};

fn is_exam(terms: &Terms) -> bool {
    terms.minutes.is_some() || terms.withholds_feedback
}

fn counts_in_exam(plan: &Plan, question: &Question) -> bool {
    let weight = plan.weights.get(&question.id);
    is_exam(&plan.terms) && weight.is_some_and(|weight| !weight.dropped)
}

/// The questions that enter an exam when an assignment is made.
pub fn by_creating(terms: &Terms, additions: &Additions) -> Vec<Source> {
    if !is_exam(terms) {
        return Vec::new();
    }
    let added = additions.questions.iter();
    added.map(|(source, _)| source.clone()).collect()
}

/// The questions that will count in an exam after an edit, and did not before it.
pub async fn by_changing(
    database: &Database,
    class: &Class,
    id: AssignmentId,
    edit: &Edit<Plan>,
    additions: &Additions,
) -> Result<Vec<Source>> {
    let assignment = Assignment::find(database.reader(), class, id).await?;
    let questions = assignment.all_questions(database.reader()).await?;
    let before = Plan::of(&assignment, &questions);
    let after = edit.apply_to(&before)?;
    let stored = questions
        .into_iter()
        .filter(|question| counts_in_exam(&after, question) && !counts_in_exam(&before, question))
        .map(|question| question.source);
    Ok(stored.chain(by_creating(&after.terms, additions)).collect())
}

/// Those of the sources that are public, or as good as public.
pub async fn public_among(
    database: &Database,
    catalog: &Catalog,
    sources: Vec<Source>,
) -> sqlx::Result<Vec<Source>> {
    let public = PublicPrograms::of(catalog);
    let mut found = Vec::new();
    for source in sources {
        if is_public(database, &public, &source).await? {
            found.push(source);
        }
    }
    Ok(found)
}

/// A published question is judged by the revision that it asks, which may not be the latest.
pub async fn is_public(
    database: &Database,
    public: &PublicPrograms<'_>,
    source: &Source,
) -> sqlx::Result<bool> {
    let asked = match source {
        Source::Exercise {
            id,
            revision: Some(revision),
        } => Some(public.catalog.revision(database, id, *revision).await?),
        Source::Exercise { id, revision: None } => {
            public.catalog.entry(id).map(|entry| entry.revision.clone())
        }
        Source::Variant(_) => None,
    };
    Ok(asked.is_some_and(|revision| public.include(&revision.exercise)))
}
