//! The embedded style sheets and scripts, under a path that changes whenever any of them does.

use std::{collections::HashMap, io::Read, sync::LazyLock};

use actix_web::{
    HttpResponse,
    http::header::{self, AcceptEncoding, ContentEncoding, Encoding},
    web::{Bytes, Header, Path},
};
use flate2::{Compression, read::GzEncoder};
use rust_embed::Embed;
use sha2::{Digest, Sha256};

#[derive(Embed)]
#[folder = "static"]
struct Files;

/// The sheets in `static/css`, joined in the order of their names.
const STYLE_SHEET: &str = "style.css";

pub static PREFIX: LazyLock<String> = LazyLock::new(|| {
    let hashes = Files::iter()
        .filter_map(|path| Files::get(&path))
        .map(|file| file.metadata.sha256_hash());
    format!(
        "/static/{}",
        hex::encode(&hashes.fold(Sha256::new(), Sha256::chain_update).finalize()[..4])
    )
});

/// Each file as it is and compressed. A whole school fetches them in the same second.
static ASSETS: LazyLock<HashMap<String, [Bytes; 2]>> = LazyLock::new(|| {
    let (mut paths, mut files) = (
        Files::iter().collect::<Vec<_>>(),
        HashMap::<String, Vec<u8>>::new(),
    );
    paths.sort();
    for (path, file) in paths
        .iter()
        .filter_map(|path| Some((path, Files::get(path)?)))
    {
        files
            .entry(
                if path.starts_with("css/") {
                    STYLE_SHEET
                } else {
                    path
                }
                .to_owned(),
            )
            .or_default()
            .extend(&*file.data);
    }
    let both = |(path, plain): (String, Vec<u8>)| {
        let mut packed = Vec::new();
        GzEncoder::new(&plain[..], Compression::best())
            .read_to_end(&mut packed)
            .expect("it reads from memory");
        (path, [plain.into(), packed.into()])
    };
    files.into_iter().map(both).collect()
});

pub async fn serve(
    path: Path<(String, String)>,
    accepted: Option<Header<AcceptEncoding>>,
) -> HttpResponse {
    let Some([plain, packed]) = ASSETS.get(&path.1) else {
        return HttpResponse::NotFound().finish();
    };
    let mut response = HttpResponse::Ok();
    response
        .insert_header((header::CACHE_CONTROL, "public, max-age=31536000, immutable"))
        .insert_header((header::VARY, "Accept-Encoding"));
    response.content_type(match path.1.rsplit('.').next() {
        Some("css") => "text/css; charset=utf-8",
        Some("svg") => "image/svg+xml",
        _ => "text/javascript; charset=utf-8",
    });
    if accepted
        .and_then(|accepted| accepted.negotiate([Encoding::gzip(), Encoding::identity()].iter()))
        == Some(Encoding::gzip())
    {
        return response
            .insert_header(ContentEncoding::Gzip)
            .body(packed.clone());
    }
    response.body(plain.clone())
}
