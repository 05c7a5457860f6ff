use actix_web::{HttpResponse, web::Query};
use serde::Deserialize;
use serde_json::{Value, json};

use crate::{
    course::search::Search,
    web::{access::Visit, error::Result, markup, views},
};

const MOST_SHOWN: usize = 40;

#[derive(Deserialize)]
pub struct Words {
    #[serde(default)]
    q: String,
}

pub async fn show(visitor: Visit, words: Query<Words>) -> Result<HttpResponse> {
    let (search, catalog, lang) = (Search::new(&words.q), &visitor.catalog, visitor.lang);
    let passages = catalog.lessons.iter().filter(|_| !search.is_empty()).flat_map(|entry| {
        search.passages(entry, lang).into_iter().map(move |passage| {
            let (section, heading) = passage.section.cloned().unzip();
            json!({ "lesson": views::lesson_link(entry, lang), "section": section, "heading": heading, "html": passage.paragraph.as_deref().map(markup::markdown) })
        })
    });
    let exercises = catalog
        .bank
        .iter()
        .filter(|entry| !search.is_empty() && entry.is_public() && search.finds(entry));
    let values = json!({
        "q": words.q,
        "passages": passages.take(MOST_SHOWN).collect::<Value>(),
        "exercises": exercises.take(MOST_SHOWN).map(|entry| views::exercise_link(&entry.revision, lang)).collect::<Value>(),
    });
    visitor.page("search.html", values)
}
