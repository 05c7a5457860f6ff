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
    marks::{self, MarkBreakdown},
};
use crate::{
    accounts::User,
    classes::{
        Class,
        adjustments::Adjustments,
        assignments::{self, Assignment, Question},
        gradebook::Gradebook,
        members::{self, Member},
        oversight,
        sittings::{self, schedule::Schedule},
    },
    clock,
    error::{Result, Unknown},
    grading::{MissingEnding, Verdict},
    i18n::Lang,
    ids::{AssignmentId, MemberId},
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
    pub mark: MarkBreakdown,
    pub revealed: bool,
    /// Whether it takes the instructor's permission to answer it again.
    pub is_closed: bool,
    /// Whether an answer is saved that the end of the sitting will mark.
    pub awaits_marking: bool,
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

/// When each member's time ends.
pub async fn schedule(site: &Site, assignment: &Assignment) -> Result<Schedule> {
    let mut connection = site.database.reader().acquire().await?;
    Ok(sittings::store::schedule(&mut connection, assignment.id, None).await?)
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
    let mut questions = Vec::new();
    for work in &all_work {
        questions.push(QuestionReport {
            question: work.question.clone(),
            mark: marks::breakdown(site, &sitting, work).await?,
            revealed: work.record.revealed,
            is_closed: work.check_unfinished(&sitting).is_err()
                || (sitting.is_over(now) && work.is_touched()),
            awaits_marking: work.record.awaits_marking,
        });
    }
    Ok(SittingReport {
        member,
        questions,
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
            .grade_and_explain(&keyed, &submission.response, MissingEnding::CostsALine)
            .await
    }
}
