//! The messages of each language, read from the embedded `locales/` folder.

use std::sync::LazyLock;

use fluent_bundle::{FluentArgs, FluentResource, concurrent::FluentBundle};
use rust_embed::Embed;

use super::Lang;

#[derive(Embed)]
#[folder = "locales"]
struct Files;

type Bundle = FluentBundle<FluentResource>;

/// A language that has messages. English has only those that the command line prints.
#[derive(Clone, Copy, Debug, PartialEq, Eq, clap::ValueEnum)]
pub enum Locale {
    En,
    Ru,
    Uk,
}

impl From<Lang> for Locale {
    fn from(lang: Lang) -> Self {
        match lang {
            Lang::Ru => Self::Ru,
            Lang::Uk => Self::Uk,
        }
    }
}

fn file_text(path: &str) -> String {
    let file = Files::get(path);
    file.map(|file| String::from_utf8_lossy(&file.data).into_owned())
        .unwrap_or_default()
}

impl Locale {
    fn code(self) -> &'static str {
        match self {
            Self::En => "en",
            Self::Ru => "ru",
            Self::Uk => "uk",
        }
    }

    /// A whole Markdown page from this language's folder.
    pub fn document(self, name: &str) -> String {
        file_text(&format!("{}/{name}", self.code()))
    }

    fn load(self) -> Bundle {
        let language = self.code().parse().expect("a language code");
        let mut bundle = FluentBundle::new_concurrent(vec![language]);
        bundle.set_use_isolating(false);
        for path in Files::iter() {
            if path.starts_with(self.code()) && path.ends_with(".ftl") {
                let resource = FluentResource::try_new(file_text(&path)).expect("valid Fluent");
                bundle.add_resource(resource).expect("unique message ids");
            }
        }
        bundle
    }

    fn bundle(self) -> &'static Bundle {
        static EN: LazyLock<Bundle> = LazyLock::new(|| Locale::En.load());
        static RU: LazyLock<Bundle> = LazyLock::new(|| Locale::Ru.load());
        static UK: LazyLock<Bundle> = LazyLock::new(|| Locale::Uk.load());
        match self {
            Self::En => &EN,
            Self::Ru => &RU,
            Self::Uk => &UK,
        }
    }

    /// The message with this id, or `id.attribute`. Fails if it or an argument is missing.
    pub fn try_format(self, key: &str, args: &FluentArgs) -> Result<String, String> {
        let bundle = self.bundle();
        let pattern = match key.split_once('.') {
            Some((id, attribute)) => bundle
                .get_message(id)
                .and_then(|message| message.get_attribute(attribute))
                .map(|attribute| attribute.value()),
            None => bundle.get_message(key).and_then(|message| message.value()),
        };
        let pattern = pattern.ok_or_else(|| format!("no message `{key}` in {self:?}"))?;
        let mut errors = Vec::new();
        let text = bundle.format_pattern(pattern, Some(args), &mut errors);
        match errors.first() {
            Some(error) => Err(format!("message `{key}` in {self:?}: {error}")),
            None => Ok(text.into_owned()),
        }
    }

    /// The same message, or its key if it is missing, which fails a debug build.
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
