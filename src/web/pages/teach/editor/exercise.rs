//! The exercise editor's page: its fields, what the engine makes of them, and the learner's view.

use std::sync::Arc;

use actix_web::HttpResponse;
use serde::Serialize;
use strum::IntoEnumIterator;

use super::{EditorFrame, FindingView};
use crate::{
    authoring::{ExerciseFields, previews::ExercisePreview},
    course::{Exercise, KindName},
    engine::teaching::{Analysis, Concept, StableRewrite},
    i18n::Lang,
    playground::Repair,
    web::{
        error::Result,
        markup,
        views::{
            Translator,
            course::{DataFile, LessonLink},
            orders::Orders,
            workspace::{AnswerFields, Workspace},
        },
        visitor::Visitor,
    },
};

#[derive(Serialize)]
struct ExerciseEditor<'a> {
    editor: EditorFrame<'a>,
    fields: &'a ExerciseFields,
    kinds: Vec<KindName>,
    lessons: Vec<LessonLink>,
    /// With a blank one at the end.
    files: Vec<DataFile>,
    /// The choices of each slot.
    slots: Vec<String>,
    prose: RenderedProse,
    finding: Option<FindingView>,
    faulty_line: Option<u32>,
    repairs: Vec<Repair>,
    stable_rewrites: Vec<StableRewrite>,
    engine: Option<EngineView>,
    /// The learner's view, which brings `exercise`, `question` and the rest with it.
    #[serde(flatten)]
    workspace: Option<Workspace>,
}

/// The Markdown fields, as HTML.
#[derive(Serialize)]
struct RenderedProse {
    prompt_uk: Arc<str>,
    prompt_ru: Arc<str>,
    explanation_uk: Arc<str>,
    explanation_ru: Arc<str>,
}

#[derive(Serialize)]
struct EngineView {
    orders: Orders,
    concepts: Vec<Concept>,
    missing_files: Vec<String>,
    /// The lines of the first order, as suggestions for fields.
    lines: Vec<String>,
}

impl RenderedProse {
    fn of(fields: &ExerciseFields) -> Self {
        Self {
            prompt_uk: markup::markdown(&fields.prompt_uk),
            prompt_ru: markup::markdown(&fields.prompt_ru),
            explanation_uk: markup::markdown(&fields.explanation_uk),
            explanation_ru: markup::markdown(&fields.explanation_ru),
        }
    }
}

impl EngineView {
    fn of(exercise: &Exercise, analysis: &Analysis, lang: Lang) -> Self {
        let wording = &exercise.sample.wording;
        let first = analysis.orders().next();
        Self {
            orders: Orders::summary(analysis, None, None, Translator { lang, wording }),
            concepts: exercise.concepts(),
            missing_files: analysis.missing_files.clone(),
            lines: first
                .map(|order| wording.reword_all(&order.output, lang))
                .unwrap_or_default(),
        }
    }
}

fn slots(fields: &ExerciseFields) -> Vec<String> {
    let choices = |(index, start): (usize, String)| match fields.slot.get(index) {
        Some(typed) if !typed.is_empty() => typed.clone(),
        _ => start,
    };
    fields
        .slot_starts()
        .into_iter()
        .enumerate()
        .map(choices)
        .collect()
}

pub async fn render(
    visitor: &Visitor,
    editor: EditorFrame<'_>,
    fields: &ExerciseFields,
    id: &str,
) -> Result<HttpResponse> {
    let lang = visitor.lang;
    let preview = ExercisePreview::of(&visitor.site().sandbox, fields, id, lang).await;
    let exercise = preview.exercise.as_ref();
    let refusal = preview.refusal();
    let files = fields.files().map(|(name, text)| DataFile {
        name: name.clone(),
        text: text.clone(),
    });
    let page = ExerciseEditor {
        editor,
        fields,
        kinds: KindName::iter().collect(),
        lessons: visitor
            .catalog
            .lessons
            .iter()
            .map(|entry| LessonLink::of(entry, lang))
            .collect(),
        files: files.chain([DataFile::default()]).collect(),
        slots: slots(fields),
        prose: RenderedProse::of(fields),
        finding: preview
            .finding
            .as_ref()
            .map(|finding| FindingView::of(finding, visitor.locale())),
        faulty_line: refusal.and_then(|refusal| refusal.line),
        repairs: Repair::offered(&fields.source, refusal.map(|refusal| refusal.cause)),
        engine: exercise
            .zip(preview.analysis.as_ref())
            .map(|(exercise, analysis)| EngineView::of(exercise, analysis, lang)),
        workspace: exercise.zip(preview.question).map(|(exercise, question)| {
            Workspace::new(visitor, exercise, question, AnswerFields::default())
        }),
        stable_rewrites: preview.stable_rewrites,
    };
    visitor.render("teach/exercise-editor.html", &page)
}
