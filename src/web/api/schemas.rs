//! Schemas for the enums of lower layers, which know nothing of OpenAPI. Each lists the enum itself.

use serde::Serialize;
use strum::IntoEnumIterator;
use utoipa::openapi::{
    Object, ObjectBuilder, Required, Type,
    path::{Parameter, ParameterBuilder, ParameterIn},
    schema::SchemaType,
};

use crate::{
    course::{Difficulty, KindName},
    engine::{ModuleKind, teaching::Concept},
    i18n::{Lang, id_of},
    progress::Reason,
    web::error::Error,
};

fn one_of(values: impl IntoIterator<Item = impl Serialize>) -> Object {
    let names = values.into_iter().map(id_of);
    ObjectBuilder::new()
        .schema_type(Type::String)
        .enum_values(Some(names))
        .build()
}

pub fn concept() -> Object {
    one_of(Concept::ALL)
}

pub fn kind() -> Object {
    one_of(KindName::iter())
}

pub fn module() -> Object {
    one_of([ModuleKind::CommonJs, ModuleKind::Module])
}

pub fn reason() -> Object {
    one_of(Reason::iter())
}

pub fn error_code() -> Object {
    one_of(Error::all_codes())
}

pub fn difficulty() -> Object {
    let numbers = Difficulty::iter().map(|difficulty| Some(u8::from(difficulty)));
    ObjectBuilder::new()
        .schema_type(SchemaType::Array(vec![Type::Integer, Type::Null]))
        .enum_values(Some(numbers.chain([None])))
        .description(Some("Left out, it follows the caller's level"))
        .build()
}

pub fn lang_parameter() -> Parameter {
    ParameterBuilder::new()
        .name("lang")
        .parameter_in(ParameterIn::Query)
        .required(Required::False)
        .description(Some(
            "Otherwise the site's default, or that of `Accept-Language`",
        ))
        .schema(Some(one_of(Lang::ALL)))
        .build()
}
