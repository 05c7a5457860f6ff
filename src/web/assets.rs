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

/// A file as it is and compressed. A whole school fetches them in the same second.
struct Asset {
    plain: Bytes,
    gzipped: Bytes,
}

static ASSETS: LazyLock<HashMap<String, Asset>> = LazyLock::new(|| {
    let mut paths: Vec<_> = Files::iter().collect();
    paths.sort();
    let mut contents: HashMap<String, Vec<u8>> = HashMap::new();
    for path in &paths {
        let file = Files::get(path).expect("it is listed");
        let served_as = if path.starts_with("css/") {
            STYLE_SHEET
        } else {
            path
        };
        contents
            .entry(served_as.to_owned())
            .or_default()
            .extend(&*file.data);
    }
    contents
        .into_iter()
        .map(|(path, plain)| (path, Asset::new(plain)))
        .collect()
});

impl Asset {
    fn new(plain: Vec<u8>) -> Self {
        let mut gzipped = Vec::new();
        GzEncoder::new(&plain[..], Compression::best())
            .read_to_end(&mut gzipped)
            .expect("it reads from memory");
        Self {
            plain: plain.into(),
            gzipped: gzipped.into(),
        }
    }
}

fn content_type(path: &str) -> &'static str {
    match path.rsplit('.').next() {
        Some("css") => "text/css; charset=utf-8",
        Some("svg") => "image/svg+xml",
        _ => "text/javascript; charset=utf-8",
    }
}

pub async fn serve(
    path: Path<(String, String)>,
    accepted: Option<Header<AcceptEncoding>>,
) -> HttpResponse {
    let (_version, path) = path.into_inner();
    let Some(asset) = ASSETS.get(&path) else {
        return HttpResponse::NotFound().finish();
    };
    let mut response = HttpResponse::Ok();
    response
        .insert_header((header::CACHE_CONTROL, "public, max-age=31536000, immutable"))
        .insert_header((header::VARY, "Accept-Encoding"))
        .content_type(content_type(&path));
    let offered = [Encoding::gzip(), Encoding::identity()];
    if accepted.and_then(|accepted| accepted.negotiate(offered.iter())) == Some(Encoding::gzip()) {
        return response
            .insert_header(ContentEncoding::Gzip)
            .body(asset.gzipped.clone());
    }
    response.body(asset.plain.clone())
}
