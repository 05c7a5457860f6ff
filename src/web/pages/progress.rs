use actix_web::{HttpResponse, web::Query};
use serde::Deserialize;

use crate::{
    practice::free,
    web::{access::Visit, error::Result, views::progress},
};

#[derive(Deserialize)]
pub struct Paging {
    pub before: Option<i64>,
}

pub async fn show(visitor: Visit, paging: Query<Paging>) -> Result<HttpResponse> {
    let (own, holds) = free::own_progress(visitor.database(), visitor.user_id()).await?;
    let mut values =
        progress::report(&visitor, visitor.user_id(), &own, &holds, paging.before).await?;
    values["next"] = progress::next(&visitor.catalog, &own, &holds, visitor.lang);
    visitor.page("progress/own.html", values)
}
