//! A published exercise: its answer, and how learners did at it.

use actix_web::{HttpResponse, web::Path};
use serde::{Deserialize, Serialize};

use crate::{
    authoring::{
        bank::{self, Audience, FirstTry, Statistics},
        key_doubts,
        regrading::{Outdated, Regrade},
    },
    classes::{self, ClassSummary},
    course::{
        Exercise,
        public_programs::{Place, PublicPrograms},
    },
    engine::teaching::Concept,
    grading::{Group, percent},
    ids::ExerciseId,
    web::{
        error::{Error, Result},
        roles::Instructor,
        views::{
            Translator,
            answers::{AnswerGroup, AnswerWriter},
            course::{Code, ExerciseHeading, ExerciseLink, LessonLink, Prose, prose},
            feedback::FeedbackView,
            key_doubts::DoubtView,
            orders::Orders,
        },
        visitor::Visitor,
    },
};

const WRONG_ANSWERS_SHOWN: usize = 5;

#[derive(Deserialize)]
struct AudienceQuery {
    class: Option<Audience>,
}

#[derive(Serialize)]
struct ExercisePage {
    exercise: ExerciseHeading,
    program: Code,
    orders: Orders,
    explanation: Option<Prose>,
    concepts: Vec<Concept>,
    /// The link for learners, if it is public.
    link: Option<String>,
    /// If it is private, where the open course has the same program.
    public_twin: Option<Twin>,
    archived: bool,
    may_change: bool,
    outdated: Outdated,
    key_doubts: Vec<DoubtView>,
    classes: Vec<ClassSummary>,
    audience: Audience,
    statistics: Option<StatisticsView>,
}

#[derive(Serialize)]
#[serde(tag = "place", rename_all = "lowercase")]
enum Twin {
    Exercise(ExerciseLink),
    Lesson(LessonLink),
}

#[derive(Serialize)]
struct StatisticsView {
    total: usize,
    right: usize,
    percent: u8,
    wrong: Vec<WrongAnswer>,
}

#[derive(Serialize)]
struct WrongAnswer {
    #[serde(flatten)]
    group: AnswerGroup,
    feedback: FeedbackView,
}

impl StatisticsView {
    fn of(
        visitor: &Visitor,
        exercise: &Exercise,
        Statistics {
            question,
            total,
            right,
            wrong,
        }: Statistics,
    ) -> Self {
        let lang = visitor.lang;
        let writer = AnswerWriter {
            exercise,
            question: &question,
            lang,
        };
        let translator = Translator {
            lang,
            wording: &exercise.sample.wording,
        };
        let answer = |Group { first, count }: &Group<FirstTry>| WrongAnswer {
            group: writer.group(&first.response, *count, total),
            feedback: FeedbackView::of(&visitor.catalog, &first.feedback, translator),
        };
        Self {
            total,
            right,
            percent: percent(right as f64 / total.max(1) as f64),
            wrong: wrong.iter().take(WRONG_ANSWERS_SHOWN).map(answer).collect(),
        }
    }
}

pub async fn show(instructor: Instructor, id: Path<ExerciseId>) -> Result<HttpResponse> {
    let site = instructor.site();
    let account = &instructor.account;
    let lang = instructor.lang;
    let entry = instructor.catalog.entry(&id).ok_or(Error::NOT_FOUND)?;
    let exercise = &entry.revision.exercise;
    let classes = classes::taught_by(&site.database, account).await?;
    let audience = instructor
        .query::<AudienceQuery>()?
        .class
        .unwrap_or(Audience::usual(&classes));
    let statistics = bank::statistics(site, account, entry, audience, lang).await?;
    let solution = bank::solution(site, &id, lang).await?;
    let mut doubts = key_doubts::of(site, account).await?;
    doubts.retain(|doubt| doubt.exercise == *id);
    let twin = PublicPrograms::of(&instructor.catalog).twin_of(exercise);
    let public_twin = twin.map(|place| match place {
        Place::Exercise(twin) => Twin::Exercise(ExerciseLink::of(twin, lang)),
        Place::Lesson(entry) => Twin::Lesson(LessonLink::of(entry, lang)),
    });
    let page = ExercisePage {
        exercise: ExerciseHeading::of(&instructor.catalog, exercise, lang),
        program: Code::of(solution.sample.in_language(lang)),
        orders: Orders::of_solution(
            &solution,
            None,
            format!("/teach/exercises/{id}/steps"),
            lang,
        ),
        explanation: prose(&exercise.explanation, lang),
        concepts: exercise.concepts(),
        link: entry
            .is_public()
            .then(|| instructor.link(&format!("/exercises/{id}"))),
        public_twin,
        archived: entry.archived,
        may_change: account.may_change(entry.owner),
        outdated: Regrade::of(site, account, &id).await?.outdated().await?,
        key_doubts: DoubtView::all(doubts, &instructor.catalog, lang),
        classes,
        audience,
        statistics: statistics
            .map(|statistics| StatisticsView::of(&instructor, exercise, statistics)),
    };
    instructor.render("teach/exercise.html", &page)
}
