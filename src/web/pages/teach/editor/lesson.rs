//! The lesson editor's page, with a preview in both languages.

use actix_web::HttpResponse;
use serde::Serialize;

use super::{EditorFrame, FindingView};
use crate::{
    authoring::{ExampleFields, LessonFields, previews::LessonPreview},
    course::{Lesson, LessonText},
    i18n::{Lang, Localized},
    web::{
        error::Result,
        views::lessons::{LessonBlock, LessonVersion},
        visitor::Visitor,
    },
};

#[derive(Serialize)]
struct LessonEditor<'a> {
    editor: EditorFrame<'a>,
    fields: &'a LessonFields,
    /// With a blank one at the end.
    examples: Vec<ExampleFields>,
    findings: Vec<FindingView>,
    shown: Localized<ShownVersion>,
}

#[derive(Serialize)]
struct ShownVersion {
    title: String,
    blocks: Vec<LessonBlock>,
}

async fn shown_version(visitor: &Visitor, lesson: &Lesson, lang: Lang) -> Option<ShownVersion> {
    let text = LessonText::parse(lesson.text.exactly(lang)?);
    let blocks = LessonVersion {
        lesson,
        text: &text,
        lang,
        is_draft: true,
    }
    .blocks(visitor)
    .await;
    Some(ShownVersion {
        title: text.title,
        blocks,
    })
}

pub async fn render(
    visitor: &Visitor,
    editor: EditorFrame<'_>,
    fields: &LessonFields,
    id: &str,
) -> Result<HttpResponse> {
    let LessonPreview { lesson, findings } =
        LessonPreview::of(&visitor.site().sandbox, fields, id).await;
    let page = LessonEditor {
        editor,
        fields,
        examples: fields
            .examples()
            .chain([ExampleFields::default()])
            .collect(),
        findings: findings
            .iter()
            .map(|finding| FindingView::of(finding, visitor.locale()))
            .collect(),
        shown: Localized {
            ru: shown_version(visitor, &lesson, Lang::Ru).await,
            uk: shown_version(visitor, &lesson, Lang::Uk).await,
        },
    };
    visitor.render("teach/lesson-editor.html", &page)
}
