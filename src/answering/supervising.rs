//! What a class's instructors see of its answers. Nothing is withheld from them.
//!
//! Each function takes a `Class`, which only one of its instructors can get.

use super::{
    Asked, Submission,
    access::AllClaims,
    asking,
    assignments::Summary,
    deadlines,
    history::{self, History, Paging},
};
use crate::{
    accounts::User,
    classes::{
        Class,
        adjustments::Adjustments,
        assignments::{self, Assignment, Question},
        gradebook::Gradebook,
        members::{self, Member},
        oversight, sittings,
        work::Work,
    },
    clock,
    error::{Result, Unknown},
    grading::{MissingEnding, Verdict},
    i18n::Lang,
    ids::{AssignmentId, AttemptId, MemberId},
    progress::{Progress, folding},
    site::Site,
};

/// One member's sitting of one assignment.
pub struct SittingReport {
    pub member: Member,
    pub summary: Summary,
    pub questions: Vec<QuestionReport>,
    pub adjustments: Adjustments,
}

pub struct QuestionReport {
    pub question: Question,
    /// What the tries came to, whatever has been given by hand.
    pub earned_by_tries: Option<f64>,
    pub tries: u32,
    pub last_attempt: Option<AttemptId>,
    pub revealed: bool,
}

/// One member's work on the open course and in their instructor's classes.
pub struct MemberReport {
    pub member: Member,
    pub progress: Progress,
    pub history: History,
}

/// One question of an assignment, as a learner will be asked it.
pub struct Preview {
    pub assignment: Assignment,
    pub asked: Asked,
    pub points: f64,
    pub count: usize,
}

/// The marks of every published assignment, or of just one.
pub async fn gradebook(
    site: &Site,
    class: &Class,
    only: Option<AssignmentId>,
) -> Result<Gradebook> {
    let database = &site.database;
    let assignments = match only {
        Some(id) => vec![Assignment::find(database.reader(), class, id).await?],
        None => {
            let all = assignments::of_class(database, class).await?;
            all.into_iter()
                .filter(|assignment| assignment.published)
                .collect()
        }
    };
    deadlines::catch_up_class(site, class).await;
    Ok(Gradebook::read(database, class, assignments).await?)
}

pub async fn sitting(
    site: &Site,
    class: &Class,
    assignment: AssignmentId,
    member: MemberId,
) -> Result<SittingReport> {
    let now = clock::now();
    let member = members::find(site.database.reader(), class, member).await?;
    let sitting = sittings::store::of_member(site.database.reader(), member.id, assignment).await?;
    let all_work = deadlines::settled_work(site, &sitting, now).await?;
    let report = |work: &Work| QuestionReport {
        question: work.question.clone(),
        earned_by_tries: sitting
            .terms
            .scoring
            .earned_by_tries(work.scores, work.question.points),
        tries: work.tries,
        last_attempt: work.last_attempt,
        revealed: work.revealed,
    };
    Ok(SittingReport {
        member,
        questions: all_work.iter().map(report).collect(),
        adjustments: Adjustments::of(&sitting, &all_work),
        summary: Summary::of(sitting, &all_work, now),
    })
}

/// A removed member's work is no longer the class's to see.
pub async fn member(
    site: &Site,
    viewer: &User,
    class: &Class,
    member: MemberId,
    paging: Paging,
) -> Result<MemberReport> {
    let member = members::find(site.database.reader(), class, member).await?;
    let mut report = MemberReport {
        member,
        progress: Progress::default(),
        history: History::default(),
    };
    if let Some(user) = report.member.user_id
        && !report.member.removed
    {
        let scope = oversight::of_learner(&site.database, viewer, user).await?;
        report.progress = folding::progress_within(&site.database, user, &scope).await?;
        report.history = history::page(site, user, &scope, paging, &AllClaims::default()).await?;
    }
    Ok(report)
}

/// The question with this number, from 1.
pub async fn preview(
    site: &Site,
    class: &Class,
    assignment: AssignmentId,
    number: usize,
    lang: Lang,
) -> Result<Preview> {
    let assignment = Assignment::find(site.database.reader(), class, assignment).await?;
    let questions = assignment.questions(&site.database).await?;
    let question = number
        .checked_sub(1)
        .and_then(|index| questions.get(index))
        .ok_or(Unknown::NotFound)?;
    let revision = asking::revision_of(site, question, None).await?;
    Ok(Preview {
        asked: Asked::new(site, revision, lang).await?,
        points: question.points,
        count: questions.len(),
        assignment,
    })
}

impl Preview {
    /// Grades an answer, and stores nothing.
    pub async fn try_out(
        &self,
        site: &Site,
        submission: &Submission,
        lang: Lang,
    ) -> Result<Verdict> {
        submission.check_is_about(&self.asked.revision)?;
        let keyed = site.grader.keyed(&self.asked.revision, lang).await?;
        keyed.check_complete(&submission.response)?;
        site.grader
            .grade(&keyed, &submission.response, MissingEnding::CostsALine)
            .await
    }
}
