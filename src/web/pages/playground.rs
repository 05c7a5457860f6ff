//! The playground: any program, with every order that it can print.

use actix_web::{HttpResponse, ResponseError, web::Path};
use serde::{Deserialize, Serialize};

use crate::{
    answering::playground::{self, Keep, Run},
    course::Wording,
    engine::{ModuleKind, Program, teaching::Analysis},
    ids::ProgramId,
    playground::Repair,
    text,
    web::{
        error::{Error, Result},
        forms::{Form, Outcome},
        roles::Anyone,
        views::{Translator, orders::Orders},
        visitor::Visitor,
    },
};

const TEMPLATE: &str = "playground.html";
const TARGET: &str = "/playground";

#[derive(Default, Serialize, Deserialize)]
#[serde(default)]
struct Fields {
    source: String,
    /// `None` to tell it from the syntax.
    module: Option<ModuleKind>,
}

#[derive(Default, Deserialize)]
#[serde(rename_all = "kebab-case")]
enum Action {
    #[default]
    Run,
    Share,
    Repair(Repair),
}

#[derive(Serialize)]
struct PlaygroundPage {
    #[serde(flatten)]
    fields: Fields,
    /// Why the program has no result, as HTML.
    problem: Option<String>,
    repairs: Vec<Repair>,
    faulty_line: Option<u32>,
    result: Option<RunResult>,
}

#[derive(Serialize)]
struct RunResult {
    orders: Orders,
    link: Option<String>,
    is_module: bool,
}

#[derive(Deserialize)]
struct Paging {
    from: Option<usize>,
}

impl Fields {
    /// The form's fields, with the repair made if its action is one.
    fn read(form: &Form) -> Result<Self> {
        let mut fields: Self = form.fields()?;
        fields.source = text::with_plain_line_ends(&fields.source);
        if let Action::Repair(repair) = form.action()? {
            fields.source = repair.apply(&fields.source);
        }
        Ok(fields)
    }

    fn returned(visitor: &Visitor) -> Option<Self> {
        Self::read(visitor.returned_form(TARGET)?).ok()
    }

    fn of(program: &Program) -> Self {
        let mut kinds = [ModuleKind::Module, ModuleKind::CommonJs].into_iter();
        Self {
            source: program.source.clone(),
            module: kinds.find(|kind| file_name(Some(*kind)) == program.name),
        }
    }

    fn program(&self) -> Program {
        Program::new(file_name(self.module), &self.source)
    }
}

fn file_name(module: Option<ModuleKind>) -> &'static str {
    match module {
        Some(ModuleKind::Module) => "main.mjs",
        Some(ModuleKind::CommonJs) => "main.cjs",
        None => "main.js",
    }
}

impl PlaygroundPage {
    fn new(visitor: &Visitor, fields: Fields, error: Option<&Error>) -> Self {
        let refusal = match error {
            Some(Error::Refused(refusal)) => Some(refusal),
            _ => None,
        };
        Self {
            problem: error.map(|error| error.message(visitor.lang).to_html()),
            repairs: Repair::offered(&fields.source, refusal.map(|refusal| refusal.cause)),
            faulty_line: refusal.and_then(|refusal| refusal.line),
            result: None,
            fields,
        }
    }
}

pub async fn blank(visitor: Anyone) -> Result<HttpResponse> {
    playground::check_open(visitor.site(), &visitor.caller).await?;
    let sample = || Fields {
        source: visitor.locale().text("playground-sample"),
        module: None,
    };
    let fields = Fields::returned(&visitor).unwrap_or_else(sample);
    visitor.render(
        TEMPLATE,
        &PlaygroundPage::new(&visitor, fields, visitor.form_error()),
    )
}

pub async fn send(visitor: Anyone, form: Form) -> Result<Outcome> {
    let keep = match form.action()? {
        Action::Run | Action::Repair(_) => Keep::ForADay,
        Action::Share => Keep::Shared,
    };
    let id = playground::submit(
        visitor.site(),
        &visitor.caller,
        &Fields::read(&form)?.program(),
        keep,
    )
    .await?;
    Ok(Outcome::go_to(format!("/playground/{id}#result")))
}

pub async fn show(visitor: Anyone, id: Path<ProgramId>) -> Result<HttpResponse> {
    let Run {
        program,
        shared,
        analysis,
    } = playground::open(visitor.site(), &visitor.caller, &id).await?;
    // A program that has been edited since has no result yet.
    if let Some(fields) = Fields::returned(&visitor)
        && (visitor.form_error().is_some() || fields.program() != program)
    {
        return visitor.render(
            TEMPLATE,
            &PlaygroundPage::new(&visitor, fields, visitor.form_error()),
        );
    }
    let fields = Fields::of(&program);
    let analysis = match analysis.map_err(Error::from) {
        Ok(analysis) => analysis,
        Err(error) => {
            let page = PlaygroundPage::new(&visitor, fields, Some(&error));
            return visitor.render_with_status(error.status_code(), TEMPLATE, &page);
        }
    };
    let result = RunResult {
        orders: orders(&visitor, &analysis)?,
        link: shared.then(|| visitor.link(visitor.path())),
        is_module: program.module == ModuleKind::Module,
    };
    visitor.render(
        TEMPLATE,
        &PlaygroundPage {
            result: Some(result),
            ..PlaygroundPage::new(&visitor, fields, None)
        },
    )
}

fn orders(visitor: &Visitor, analysis: &Analysis) -> Result<Orders> {
    let translator = Translator {
        lang: visitor.lang,
        wording: &Wording::default(),
    };
    let steps = Some(format!("{}/steps", visitor.path()));
    Ok(match visitor.query::<Paging>()?.from {
        Some(start) => Orders::page(analysis, start, steps, translator),
        None => Orders::summary(analysis, None, steps, translator),
    })
}
