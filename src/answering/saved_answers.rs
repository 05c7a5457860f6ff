//! What the state machine of work has to be told about an answer and its question.

use crate::{
    course::{KindName, Revision},
    error::Result,
    grading::{KeyedExercise, Response},
    i18n::Lang,
    ids::RevisionId,
    site::Site,
};

/// With no more answers than this, a wrong one all but names the right one.
const FEW_CHOICES: usize = 3;

/// Checks that a response answers every part of its question, in a form that can be marked.
pub(super) fn check_complete(keyed: &KeyedExercise, response: &Response) -> Result<()> {
    keyed.check_complete(response)?;
    // Any lines can be marked, so there is no need to judge them.
    if !keyed.exercise.kind.name().asks_for_output() {
        keyed.judge(response)?;
    }
    Ok(())
}

pub(super) fn has_few_choices(keyed: &KeyedExercise) -> bool {
    match keyed.exercise.kind.name() {
        KindName::Order | KindName::Type | KindName::Queues | KindName::Timing => false,
        KindName::Race | KindName::Select => keyed.question().choices.len() <= FEW_CHOICES,
        KindName::Fix => {
            let candidates: usize = keyed.question().options.iter().map(Vec::len).product();
            // The program as it is written is known to be wrong.
            candidates - 1 <= FEW_CHOICES
        }
    }
}

/// A response to one revision as it reads in another. `None` if it means nothing there, since a
/// regrade may have changed the choices.
pub(super) async fn carried_over(
    site: &Site,
    response: &Response,
    answered: RevisionId,
    asked: &Revision,
) -> Result<Option<Response>> {
    if answered == asked.id {
        return Ok(Some(response.clone()));
    }
    let earlier = Revision::find(&site.database, answered).await?;
    site.grader.carry_over(response, &earlier, asked).await
}

/// The same, as a form in this language holds it.
pub(super) async fn in_form(
    site: &Site,
    response: &Response,
    answered: RevisionId,
    asked: &Revision,
    lang: Lang,
) -> Result<Option<Response>> {
    let Some(response) = carried_over(site, response, answered, asked).await? else {
        return Ok(None);
    };
    let lines = asked
        .exercise
        .sample
        .wording
        .reword_all(&response.lines, lang);
    Ok(Some(Response { lines, ..response }))
}
