use actix_web::{
    HttpResponse,
    http::StatusCode,
    web::{Bytes, Path, Query},
};
use serde::Deserialize;
use serde_json::{Value, json};

use crate::{
    accounts::Role,
    classes::holds,
    course::Wording,
    engine::{
        ModuleKind, Program,
        teaching::{Analysis, Extras},
    },
    playground::{self, MAX_SOURCE_BYTES, Mend},
    sandbox::{Workload, jobs::Analyze},
    web::{
        access::Visit,
        error::{Error, Result},
        forms::{parse, redirect},
        limits::Rate,
        views::{Voice, orders},
        visitor::Visitor,
    },
};

#[derive(Default, Deserialize)]
#[serde(default)]
struct Form {
    csrf: String,
    source: String,
    /// Left empty to tell from the syntax.
    module: String,
    mend: Option<Mend>,
    share: Option<String>,
    switch_to: Option<String>,
}

/// An admin can close it to learners, and a timed assignment closes it to its taker.
pub async fn check_open(visitor: &Visitor) -> Result<()> {
    let account = visitor.account();
    if visitor.site.settings().playground_closed
        && account.is_none_or(|user| user.role == Role::Learner)
    {
        return Err(Error::Told(StatusCode::FORBIDDEN, "playground-closed"));
    }
    if holds::is_being_timed(visitor.database(), account.map(|user| user.id)).await? {
        return Err(Error::Told(StatusCode::FORBIDDEN, "playground-during-exam"));
    }
    Ok(())
}

/// Runs a visitor's program, within the rate that their address is allowed.
pub async fn analyze(visitor: &Visitor, program: &Program) -> Result<Analysis> {
    visitor.limit(Rate::Playground)?;
    Ok(visitor
        .site
        .sandbox
        .run(
            Workload::Playground,
            Analyze(program.clone(), Extras::default()),
        )
        .await?)
}

fn page(
    visitor: &Visitor,
    source: &str,
    module: &str,
    result: Result<Value>,
) -> Result<HttpResponse> {
    let refusal = match &result {
        Err(Error::Refused(refusal)) => Some(refusal),
        _ => None,
    };
    let values = json!({
        "source": source,
        "module": module,
        "mends": Mend::offered(source, refusal.map(|refusal| refusal.cause)),
        "faulty_line": refusal.and_then(|refusal| refusal.line),
        "result": result.as_ref().ok(),
    });
    visitor.page_after(result.as_ref().err(), "playground.html", values)
}

pub async fn blank(visitor: Visit) -> Result<HttpResponse> {
    check_open(&visitor).await?;
    page(
        &visitor,
        &visitor.locale().text("playground-sample"),
        "",
        Ok(Value::Null),
    )
}

async fn run(visitor: &Visitor, form: &Form) -> Result<String> {
    visitor.check_csrf(&form.csrf)?;
    check_open(visitor).await?;
    if form.source.trim().is_empty() {
        return Err(Error::Told(
            StatusCode::UNPROCESSABLE_ENTITY,
            "empty-program",
        ));
    }
    if form.source.len() > MAX_SOURCE_BYTES {
        return Err(Error::Told(StatusCode::PAYLOAD_TOO_LARGE, "long-program"));
    }
    let name = match form.module.as_str() {
        "esm" => "main.mjs",
        "cjs" => "main.cjs",
        _ => "main.js",
    };
    let program = Program::new(name, &form.source);
    analyze(visitor, &program).await?;
    let id = playground::keep(&visitor.site.database, &program).await?;
    if form.share.is_some() {
        playground::share(&visitor.site.database, &id).await?;
    }
    Ok(id)
}

pub async fn submit(visitor: Visit, body: Bytes) -> Result<HttpResponse> {
    let mut form: Form = parse(&body)?;
    form.source = form.source.replace("\r\n", "\n");
    if let Some(mend) = form.mend {
        form.source = mend.apply(&form.source);
    }
    match run(&visitor, &form).await {
        Ok(id) => Ok(redirect(&format!("/playground/{id}#result"))),
        Err(Error::Told(_, "empty-program")) if form.switch_to.is_some() => {
            page(&visitor, "", &form.module, Ok(Value::Null))
        }
        Err(error) => page(&visitor, &form.source, &form.module, Err(error)),
    }
}

#[derive(Deserialize)]
pub struct Paging {
    from: Option<usize>,
}

pub async fn show(visitor: Visit, id: Path<String>, paging: Query<Paging>) -> Result<HttpResponse> {
    check_open(&visitor).await?;
    let (program, shared) = playground::find(&visitor.site.database, &id)
        .await?
        .ok_or(Error::NOT_FOUND)?;
    let result = analyze(&visitor, &program).await.map(|analysis| {
        let voice = Voice {
            lang: visitor.lang,
            wording: &Wording::default(),
        };
        let steps = format!("/playground/{id}/steps");
        let orders = match paging.from {
            Some(start) => orders::from(&analysis, start, &steps, voice),
            None => orders::all(&analysis, None, &steps, voice),
        };
        let link = shared.then(|| visitor.link(&format!("/playground/{id}")));
        json!({ "orders": orders, "link": link, "is_module": program.module == ModuleKind::Module })
    });
    let module = match program.name.as_str() {
        "main.mjs" => "esm",
        "main.cjs" => "cjs",
        _ => "",
    };
    page(&visitor, &program.source, module, result)
}
