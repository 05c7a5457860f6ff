use std::sync::OnceLock;

use fluent_bundle::{FluentArgs, FluentResource, concurrent::FluentBundle};
use rust_embed::Embed;

use super::Lang;

#[derive(Embed)]
#[folder = "locales"]
struct Files;

/// English has only the engine's messages, for the command line.
#[derive(Clone, Copy, Debug, PartialEq, Eq, clap::ValueEnum)]
pub enum Locale {
    En,
    Ru,
    Uk,
}

impl From<Lang> for Locale {
    fn from(lang: Lang) -> Self {
        if lang == Lang::Ru { Self::Ru } else { Self::Uk }
    }
}

impl Locale {
    fn code(self) -> &'static str {
        ["en", "ru", "uk"][self as usize]
    }

    /// A whole Markdown page from this language's folder.
    pub fn document(self, name: &str) -> String {
        let file = Files::get(&format!("{}/{name}", self.code()));
        file.map(|file| String::from_utf8_lossy(&file.data).into_owned())
            .unwrap_or_default()
    }

    fn bundle(self) -> &'static FluentBundle<FluentResource> {
        static BUNDLES: [OnceLock<FluentBundle<FluentResource>>; 3] =
            [const { OnceLock::new() }; 3];
        BUNDLES[self as usize].get_or_init(|| {
            let code = self.code();
            let mut bundle =
                FluentBundle::new_concurrent(vec![code.parse().expect("a language code")]);
            bundle.set_use_isolating(false);
            for file in Files::iter()
                .filter(|path| path.starts_with(code) && path.ends_with(".ftl"))
                .filter_map(|path| Files::get(&path))
            {
                let resource =
                    FluentResource::try_new(String::from_utf8_lossy(&file.data).into_owned());
                bundle
                    .add_resource(resource.expect("valid Fluent"))
                    .expect("unique message ids");
            }
            bundle
        })
    }

    /// `key` is a message's id, or `id.attribute`. Fails if the message or one of its arguments is missing.
    pub fn try_format(self, key: &str, args: &FluentArgs) -> Result<String, String> {
        let (id, attribute) = key
            .split_once('.')
            .map_or((key, None), |(id, attribute)| (id, Some(attribute)));
        let bundle = self.bundle();
        let pattern = bundle.get_message(id).and_then(|message| match attribute {
            Some(name) => Some(message.get_attribute(name)?.value()),
            None => message.value(),
        });
        let mut errors = Vec::new();
        let text = bundle.format_pattern(
            pattern.ok_or_else(|| format!("no message `{key}` in {self:?}"))?,
            Some(args),
            &mut errors,
        );
        errors.first().map_or_else(
            || Ok(text.into_owned()),
            |error| Err(format!("message `{key}` in {self:?}: {error}")),
        )
    }

    pub fn format(self, key: &str, args: &FluentArgs) -> String {
        self.try_format(key, args).unwrap_or_else(|error| {
            debug_assert!(false, "{error}");
            tracing::error!("{error}");
            key.to_owned()
        })
    }

    pub fn text(self, key: &str) -> String {
        self.format(key, &FluentArgs::new())
    }
}
