//! Opens a stored attempt, as far as its reader may see it.

use std::{cmp::Reverse, collections::BTreeMap, sync::Arc};

use serde::{Deserialize, Serialize};

use super::{
    access::{Claims, Visibility, can_still_count},
    deadlines,
    marks::{self, MarkBreakdown},
};
use crate::{
    classes::{self, sittings::Stage, work},
    clock::{self, Time},
    course::{Revision, Sample},
    engine::{Answer, Queue, grade, teaching::Analysis},
    error::{Forbidden, Result, Unknown, require},
    grading::{
        Feedback, KeyedExercise, Patience, QuestionContent, Response, Solution, ToExplain, Verdict,
        attempts::{self, Attempt},
        kinds,
    },
    i18n::Lang,
    ids::{AssignmentId, AttemptId, QuestionId},
    site::{Caller, Site},
};

/// How much help is shown after a wrong answer. It is written as a number from 0 to 3.
#[derive(Clone, Copy, Default, PartialEq, PartialOrd, Serialize, Deserialize)]
#[serde(from = "u8", into = "u8")]
pub enum Hint {
    #[default]
    None,
    /// How many lines each queue prints.
    Counts,
    /// Each line's queue.
    Queues,
    Solution,
}

/// An attempt, with only what its reader may see.
pub struct Review {
    pub revision: Arc<Revision>,
    pub question: QuestionContent,
    /// The program as the learner saw or made it.
    pub sample: Sample,
    pub response: Response,
    /// The language that the response is in.
    pub lang: Lang,
    pub verdict: Verdict,
    pub is_own: bool,
    pub is_regraded: bool,
    /// Whether more help would cost the learner their remaining tries.
    pub is_guarded: bool,
    pub has_steps: bool,
    pub hint: Hint,
    pub next_hint: Hint,
    /// For the first two hints. The lines are the engine's.
    pub lines_by_queue: Option<BTreeMap<Queue, Vec<String>>>,
    /// With the last hint, the orders of `sample`.
    pub orders: Option<OwnOrders>,
    /// With the last hint, a program that solves a `fix`.
    pub solved_sample: Option<Sample>,
    pub assignment: Option<WayBack>,
    /// In an assignment, the mark of its question.
    pub mark: Option<MarkBreakdown>,
    /// Whether the reader can answer the exercise again outside any assignment.
    pub can_answer_again: bool,
}

/// A program's orders, and which of them bears on the learner's answer.
pub struct OwnOrders {
    pub solution: Solution,
    /// The index of the order that is nearest to their lines, or that refutes their fix.
    pub own: Option<usize>,
}

/// The way from an attempt back into its assignment.
#[derive(Serialize)]
pub struct WayBack {
    pub id: AssignmentId,
    pub title: String,
    pub question: QuestionId,
    pub can_retry: bool,
    /// `None` where tries are not limited.
    pub tries_left: Option<u32>,
    pub next: Option<QuestionId>,
}

/// What the stepper needs to lead to an attempt's mistake.
pub struct Replay {
    pub orders: OwnOrders,
    pub lines: Vec<String>,
    pub first_wrong: Option<usize>,
}

/// The reader's own attempt or one of their learners', whose verdict they may see.
struct Readable {
    attempt: Attempt,
    revision: Arc<Revision>,
    is_own: bool,
    claims: Claims,
    visibility: Visibility,
}

impl From<u8> for Hint {
    fn from(number: u8) -> Self {
        match number {
            0 => Self::None,
            1 => Self::Counts,
            2 => Self::Queues,
            _ => Self::Solution,
        }
    }
}

impl From<Hint> for u8 {
    fn from(hint: Hint) -> Self {
        hint as u8
    }
}

impl Readable {
    async fn find(site: &Site, caller: &Caller, id: AttemptId, now: Time) -> Result<Self> {
        let database = &site.database;
        let reader = caller.user.as_ref().ok_or(Unknown::NotFound)?;
        let mut attempt = attempts::find(database, id).await?;
        let is_own = attempt.user_id == reader.id;
        require(
            is_own || classes::oversight::may_open(database, reader, id).await?,
            Unknown::NotFound,
        )?;

        let learner = if is_own { caller.account_id() } else { None };
        let claims = Claims::on(database, learner, &attempt.exercise_id, now).await?;
        // A pause hides the questions, and a verdict shows its question.
        let is_paused = claims
            .of_question(attempt.question_id)
            .is_some_and(|claim| claim.sitting.stage(now) == Stage::Paused);
        require(!is_paused, Forbidden::AssignmentPaused)?;
        let visibility = claims.visibility_of(&attempt);
        match visibility {
            Visibility::Nothing => return Err(Forbidden::Withheld.into()),
            Visibility::Score => return Err(Forbidden::ExerciseReserved.into()),
            Visibility::Verdict | Visibility::Solution => {}
        }
        let catalog = site.catalog.current();
        let revision = catalog
            .revision(database, &attempt.exercise_id, attempt.graded_by())
            .await?;
        // It is shown beside the revision that regraded it, so it is read as the regrade read it.
        if attempt.regraded_by.is_some() {
            let answered = catalog
                .revision(database, &attempt.exercise_id, attempt.revision_id)
                .await?;
            let carried = site
                .grader
                .carry_over(&attempt.response, &answered, &revision);
            attempt.response = carried.await?.unwrap_or(attempt.response);
        }
        Ok(Self {
            attempt,
            revision,
            is_own,
            claims,
            visibility,
        })
    }

    /// Its feedback, with the explanation if that is ready or comes in time.
    async fn feedback(&self, site: &Site) -> Feedback {
        let attempt = ToExplain {
            attempt: self.attempt.id,
            graded_by: self.revision.id,
            feedback: self.attempt.verdict.feedback.clone(),
        };
        let patience = match self.attempt.question_id {
            Some(_) => Patience::InAssignment,
            None => Patience::Usual,
        };
        site.grader
            .explained(&self.revision, attempt, patience)
            .await
    }

    /// The help to show, when the reader has asked for this much.
    fn hint(&self, asked_for: Hint) -> Hint {
        if self.visibility < Visibility::Solution {
            Hint::None
        } else if self.attempt.verdict.correct || !self.is_own {
            Hint::Solution
        } else {
            asked_for
        }
    }

    /// Comes before the solution is shown. While a running question reserves the exercise, it is
    /// shown only beside a right answer, and that costs no tries.
    async fn before_showing_solution(&self, site: &Site) -> Result<()> {
        if self.claims.reserved_by().is_some() {
            return Ok(());
        }
        deadlines::note_reveal(site, &self.claims).await
    }

    fn own_orders(&self, keyed: &KeyedExercise) -> Option<OwnOrders> {
        let solution = keyed
            .solution(self.attempt.verdict.feedback.candidate)
            .ok()?;
        Some(OwnOrders {
            own: self.own_order(solution.analysis()),
            solution,
        })
    }

    fn own_order(&self, analysis: &Analysis) -> Option<usize> {
        let Attempt {
            response, verdict, ..
        } = &self.attempt;
        if let Some(counter_example) = &verdict.feedback.counter_example {
            return analysis.orders().position(|order| order == counter_example);
        }
        if response.lines.is_empty() {
            return None;
        }
        let answer = Answer {
            lines: self
                .revision
                .exercise
                .sample
                .wording
                .all_for_engine(&response.lines),
            exit_code: response.exit_code,
        };
        let nearest = analysis.orders().enumerate().max_by_key(|(index, order)| {
            let grade = grade([*order], &answer);
            let right_lines = grade.first_wrong.unwrap_or(usize::MAX);
            (right_lines, (grade.score * 1e6) as u32, Reverse(*index))
        });
        nearest.map(|(index, _)| index)
    }

    async fn way_back(&self, site: &Site, now: Time) -> Result<Option<WayBack>> {
        let claim = self.claims.of_question(self.attempt.question_id);
        let Some(claim) = claim.filter(|claim| !claim.sitting.removed) else {
            return Ok(None);
        };
        let question = claim.work.question.id;
        let tries_left = claim.work.tries_left(&claim.sitting);
        let is_running = can_still_count(&claim.sitting, &claim.work, now);
        let outline = if is_running {
            work::store::outline(&site.database, &claim.sitting).await?
        } else {
            Vec::new()
        };
        Ok(Some(WayBack {
            id: claim.sitting.assignment_id,
            title: claim.sitting.terms.title.clone(),
            question,
            can_retry: is_running && tries_left > 0,
            tries_left: claim
                .work
                .most_tries(&claim.sitting)
                .is_some()
                .then_some(tries_left),
            next: outline
                .iter()
                .map(|entry| entry.id)
                .skip_while(|id| *id != question)
                .nth(1),
        }))
    }

    async fn mark(&self, site: &Site, now: Time) -> Result<Option<MarkBreakdown>> {
        let Attempt {
            user_id,
            exercise_id,
            question_id,
            ..
        } = &self.attempt;
        // An instructor has no claims of their own on it.
        let learners_claims;
        let claims = if self.is_own || question_id.is_none() {
            &self.claims
        } else {
            learners_claims = Claims::on(&site.database, Some(*user_id), exercise_id, now).await?;
            &learners_claims
        };
        match claims.of_question(*question_id) {
            Some(claim) if !claim.work.question.dropped => Ok(Some(
                marks::breakdown(site, &claim.sitting, &claim.work).await?,
            )),
            _ => Ok(None),
        }
    }

    fn can_answer_again(&self, site: &Site) -> bool {
        let exercise = &self.revision.exercise;
        let is_practice = exercise.id.is_generated() && !exercise.private;
        self.is_own
            && (is_practice
                || site
                    .catalog
                    .current()
                    .public_exercise(&exercise.id)
                    .is_some())
    }
}

/// The lines of the first order, by the queue that prints them.
fn lines_by_queue(analysis: &Analysis) -> BTreeMap<Queue, Vec<String>> {
    let mut by_queue: BTreeMap<Queue, Vec<String>> = BTreeMap::new();
    if let Some(outcome) = analysis.outcomes.first() {
        for (line, queue) in outcome.order.graded().zip(&outcome.queues) {
            by_queue.entry(*queue).or_default().push(line.to_owned());
        }
    }
    by_queue
}

/// Opens an attempt with as much help as was asked for and is allowed. Showing help is stored,
/// since no later try at the exercise may count.
pub async fn review(
    site: &Site,
    caller: &Caller,
    id: AttemptId,
    asked_for: Hint,
) -> Result<Review> {
    let now = clock::now();
    let readable = Readable::find(site, caller, id, now).await?;
    let hint = readable.hint(asked_for);
    if hint > Hint::None || readable.claims.verdict_reveals(&readable.attempt) {
        readable.before_showing_solution(site).await?;
    }

    let keyed = site.grader.keyed(&readable.revision, caller.lang).await?;
    let kind = kinds::of(keyed.exercise);
    let mut verdict = Verdict {
        feedback: readable.feedback(site).await,
        ..readable.attempt.verdict
    };
    if hint < Hint::Solution {
        kind.hide_solution(&mut verdict.feedback);
    }
    let candidate = verdict.feedback.candidate;
    let analysis = keyed.key.candidate(candidate).ok();
    let is_guarded = readable.visibility < Visibility::Solution;
    let shows_solved =
        hint == Hint::Solution && !verdict.correct && keyed.solved_candidate() != candidate;
    Ok(Review {
        revision: readable.revision.clone(),
        question: keyed.question(),
        sample: kinds::candidate(keyed.exercise, candidate),
        response: readable.attempt.response.clone(),
        lang: readable.attempt.lang,
        verdict,
        is_own: readable.is_own,
        is_regraded: readable.attempt.regraded_by.is_some(),
        is_guarded,
        has_steps: !is_guarded && analysis.is_some(),
        hint,
        next_hint: if kind.has_queue_hints() {
            Hint::from(u8::from(hint) + 1)
        } else {
            Hint::Solution
        },
        lines_by_queue: match hint {
            Hint::Counts | Hint::Queues => analysis.map(lines_by_queue),
            Hint::None | Hint::Solution => None,
        },
        orders: if hint == Hint::Solution {
            readable.own_orders(&keyed)
        } else {
            None
        },
        solved_sample: shows_solved
            .then(|| kinds::candidate(keyed.exercise, keyed.solved_candidate())),
        assignment: readable.way_back(site, now).await?,
        mark: readable.mark(site, now).await?,
        can_answer_again: readable.can_answer_again(site),
    })
}

/// Opens an attempt in the stepper, which gives the answer away.
pub async fn replay(site: &Site, caller: &Caller, id: AttemptId) -> Result<Replay> {
    let readable = Readable::find(site, caller, id, clock::now()).await?;
    require(
        readable.visibility == Visibility::Solution,
        Forbidden::AnswerGuarded,
    )?;
    readable.before_showing_solution(site).await?;
    let keyed = site.grader.keyed(&readable.revision, caller.lang).await?;
    Ok(Replay {
        orders: readable.own_orders(&keyed).ok_or(Unknown::NotFound)?,
        lines: readable.attempt.response.lines.clone(),
        first_wrong: readable.attempt.verdict.feedback.first_wrong,
    })
}

/// Checks that the learner may give up an attempt's question, and says how many tries that costs.
pub async fn cost_of_giving_up(site: &Site, caller: &Caller, id: AttemptId) -> Result<u32> {
    let Readable {
        attempt, claims, ..
    } = Readable::find(site, caller, id, clock::now()).await?;
    claims.check_may_give_up(attempt.question_id)?;
    Ok(claims.tries_at_stake())
}

/// Gives up the remaining tries at an attempt's question, for a look at its answer.
pub async fn give_up(site: &Site, caller: &Caller, id: AttemptId) -> Result<()> {
    let Readable {
        attempt, claims, ..
    } = Readable::find(site, caller, id, clock::now()).await?;
    claims.check_may_give_up(attempt.question_id)?;
    deadlines::note_reveal(site, &claims).await
}
