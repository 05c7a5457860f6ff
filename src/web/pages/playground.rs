use actix_web::{
    HttpRequest, HttpResponse,
    http::StatusCode,
    web::{Bytes, Path, Query},
};
use serde::Deserialize;
use serde_json::{Value, json};

use crate::{
    course::Wording,
    engine::{
        ModuleKind, Program,
        teaching::{Analysis, Extras},
    },
    playground::{self, MAX_SOURCE_BYTES, Mend},
    sandbox::jobs::Analyze,
    web::{
        error::{Error, Result},
        views::{Voice, orders},
        visitor::{Visit, Visitor, parse, redirect},
    },
};

const MOST_ADDRESSES_REMEMBERED: usize = 10_000;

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

/// Runs a visitor's program, within the rate that their address is allowed.
pub async fn analyze(visitor: &Visitor, request: &HttpRequest, program: &Program) -> Result<Analysis> {
    let rate = &visitor.site.playground_rate;
    if rate.len() > MOST_ADDRESSES_REMEMBERED {
        rate.retain_recent();
    }
    if request.peer_addr().is_some_and(|peer| rate.check_key(&peer.ip()).is_err()) {
        return Err(Error::Told(StatusCode::TOO_MANY_REQUESTS, "too-often"));
    }
    Ok(visitor.site.sandbox.run_for_visitor(Analyze(program.clone(), Extras::default())).await?)
}

fn page(visitor: &Visitor, source: &str, module: &str, result: Result<Value>) -> Result<HttpResponse> {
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
    page(&visitor, &visitor.locale().text("playground-sample"), "", Ok(Value::Null))
}

async fn run(visitor: &Visitor, request: &HttpRequest, form: &Form) -> Result<String> {
    visitor.check_csrf(&form.csrf)?;
    if form.source.trim().is_empty() {
        return Err(Error::Told(StatusCode::UNPROCESSABLE_ENTITY, "empty-program"));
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
    analyze(visitor, request, &program).await?;
    let id = playground::keep(&visitor.site.database, &program).await?;
    if form.share.is_some() {
        playground::share(&visitor.site.database, &id).await?;
    }
    Ok(id)
}

pub async fn submit(visitor: Visit, request: HttpRequest, body: Bytes) -> Result<HttpResponse> {
    let mut form: Form = parse(&body)?;
    form.source = form.source.replace("\r\n", "\n");
    if let Some(mend) = form.mend {
        form.source = mend.apply(&form.source);
    }
    match run(&visitor, &request, &form).await {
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

pub async fn show(
    visitor: Visit,
    id: Path<String>,
    paging: Query<Paging>,
    request: HttpRequest,
) -> Result<HttpResponse> {
    let (program, shared) = playground::find(&visitor.site.database, &id).await?.ok_or(Error::NOT_FOUND)?;
    let result = analyze(&visitor, &request, &program).await.map(|analysis| {
        let voice = Voice { lang: visitor.lang, wording: &Wording::default() };
        let steps = format!("/playground/{id}/steps");
        let orders = match paging.from {
            Some(start) => orders::from(&analysis, start, &steps, voice),
            None => orders::all(&analysis, None, &steps, voice),
        };
        let connection = request.connection_info();
        let link = shared.then(|| format!("{}://{}/playground/{id}", connection.scheme(), connection.host()));
        json!({ "orders": orders, "link": link, "is_module": program.module == ModuleKind::Module })
    });
    let module = match program.name.as_str() {
        "main.mjs" => "esm",
        "main.cjs" => "cjs",
        _ => "",
    };
    page(&visitor, &program.source, module, result)
}
