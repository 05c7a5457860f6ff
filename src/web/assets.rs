//! The embedded style sheets and scripts, under a path that changes whenever any of them does.

use std::sync::LazyLock;

use actix_web::{HttpResponse, web::Path};
use rust_embed::Embed;
use sha2::{Digest, Sha256};

#[derive(Embed)]
#[folder = "static"]
struct Files;

/// The sheets in `static/css`, joined in the order of their names.
const STYLE_SHEET: &str = "style.css";

pub static PREFIX: LazyLock<String> = LazyLock::new(|| {
    let hashes = Files::iter().filter_map(|path| Files::get(&path)).map(|file| file.metadata.sha256_hash());
    format!("/static/{}", hex::encode(&hashes.fold(Sha256::new(), Sha256::chain_update).finalize()[..4]))
});

static JOINED_SHEETS: LazyLock<Vec<u8>> = LazyLock::new(|| {
    let mut paths: Vec<_> = Files::iter().filter(|path| path.starts_with("css/")).collect();
    paths.sort();
    paths.iter().filter_map(|path| Files::get(path)).flat_map(|file| file.data.into_owned()).collect()
});

pub async fn serve(path: Path<(String, String)>) -> HttpResponse {
    let (_version, path) = path.into_inner();
    let body = if path == STYLE_SHEET {
        Some(JOINED_SHEETS.clone())
    } else {
        Files::get(&path).map(|file| file.data.into_owned())
    };
    let Some(body) = body else { return HttpResponse::NotFound().finish() };
    let kind = match path.rsplit('.').next() {
        Some("css") => "text/css; charset=utf-8",
        Some("svg") => "image/svg+xml",
        _ => "text/javascript; charset=utf-8",
    };
    HttpResponse::Ok()
        .content_type(kind)
        .insert_header(("Cache-Control", "public, max-age=31536000, immutable"))
        .body(body)
}
