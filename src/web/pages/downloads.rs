//! A response that the browser saves as a file.

use actix_web::{
    HttpResponse,
    http::header::{Charset, ContentDisposition, DispositionParam, DispositionType, ExtendedValue},
};

pub fn download(name: &str, content_type: &'static str, body: Vec<u8>) -> HttpResponse {
    let name = name.replace(
        |letter: char| !letter.is_alphanumeric() && !" .-".contains(letter),
        "_",
    );
    let in_ascii = DispositionParam::Filename(name.replace(|letter: char| !letter.is_ascii(), "_"));
    let whole = DispositionParam::FilenameExt(ExtendedValue {
        charset: Charset::Ext("UTF-8".to_owned()),
        language_tag: None,
        value: name.into_bytes(),
    });
    let disposition = ContentDisposition {
        disposition: DispositionType::Attachment,
        parameters: vec![in_ascii, whole],
    };
    HttpResponse::Ok()
        .content_type(content_type)
        .insert_header(disposition)
        .body(body)
}
