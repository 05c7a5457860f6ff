//! The embedded templates, and the function by which they translate.

use fluent_bundle::{FluentArgs, FluentValue};
use rust_embed::Embed;
use tera::{Kwargs, State, Tera, TeraResult};

use crate::i18n::{Lang, Locale};

#[derive(Embed)]
#[folder = "templates"]
struct Files;

/// `t(k="message-id", count=3)`, in the page's language. A missing message fails the page.
fn translate(kwargs: Kwargs, state: &State) -> TeraResult<String> {
    let lang = state
        .get::<String>("lang")?
        .as_deref()
        .and_then(Lang::from_code)
        .ok_or_else(|| tera::Error::message("no `lang`"))?;
    let value = |value: &tera::Value| {
        value
            .as_i64()
            .map_or_else(|| FluentValue::from(value.to_string()), FluentValue::from)
    };
    let args: FluentArgs = kwargs
        .iter()
        .map(|(name, given)| (name.to_string(), value(given)))
        .collect();
    Locale::from(lang)
        .try_format(kwargs.must_get("k")?, &args)
        .map_err(tera::Error::message)
}

pub fn load() -> anyhow::Result<Tera> {
    let mut tera = Tera::new();
    tera.register_function("t", translate);
    let sources = Files::iter().filter_map(|name| {
        Some((
            String::from_utf8_lossy(&Files::get(&name)?.data).into_owned(),
            name,
        ))
    });
    tera.add_raw_templates(sources.map(|(source, name)| (name, source)))?;
    Ok(tera)
}
