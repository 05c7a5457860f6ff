//! Every route. The role that one needs is the type of its handler's first argument.

use actix_web::{
    HttpResponse, Route, Scope,
    http::Method,
    middleware::from_fn,
    web::{self, ServiceConfig},
};

use super::{api, assets, error::Error, pages::*, visitor};

const API: &str = "/api/v1";

type Table = Vec<(Method, &'static str, Route)>;

macro_rules! table {
    ($($method:ident $path:literal => $handler:path,)*) => {
        vec![$((Method::$method, $path, web::method(Method::$method).to($handler))),*]
    };
}

fn plain() -> Table {
    table! {
        GET "/healthz" => health,
        GET "/static/{version}/{path:.*}" => assets::serve,
    }
}

fn calls() -> Table {
    table! {
        POST "/exercises/{id}/attempts" => api::create_attempt,
        GET "/exercises/{id}" => api::show_exercise,
        GET "/exercises" => api::list_exercises,
        GET "/lessons" => api::list_lessons,
        GET "/attempts" => api::list_attempts,
        POST "/practice" => api::draw_problem,
        GET "/progress" => api::show_progress,
        POST "/accounts" => api::create_account,
        POST "/tokens" => api::create_token,
        DELETE "/tokens" => api::revoke_token,
        GET "/openapi.json" => api::describe,
    }
}

/// They are tried in order, so those of an exam come first. The methods of one path stand together.
fn pages() -> Table {
    table! {
        GET "/assignments/{id}/questions/{question}" => question::show,
        POST "/assignments/{id}/questions/{question}" => question::submit,
        GET "/attempts/{id}" => attempt::show,
        GET "/exercises/{id}" => exercise::show,
        POST "/exercises/{id}" => exercise::submit,
        GET "/assignments/{id}" => assignment::show,
        POST "/assignments/{id}/start" => assignment::start,
        POST "/assignments/{id}/hand-in" => assignment::hand_in,
        POST "/attempts/{id}/reveal" => attempt::reveal,
        GET "/attempts/{id}/steps" => steps::of_attempt,
        GET "/" => course::overview,
        HEAD "/" => course::overview,
        GET "/lessons/{id}" => course::lesson,
        GET "/lessons/{id}/examples/{name}/steps" => steps::of_example,
        GET "/cheat-sheet" => course::cheat_sheet,
        GET "/search" => search::show,
        GET "/progress" => progress::show,
        POST "/continue" => practice::go_on,
        GET "/practice" => practice::menu,
        POST "/practice" => practice::draw,
        POST "/quizzes" => quiz::start,
        GET "/quizzes/{id}" => quiz::show,
        POST "/quizzes/{id}" => quiz::submit,
        GET "/playground" => playground::blank,
        POST "/playground" => playground::submit,
        GET "/playground/{id}" => playground::show,
        GET "/playground/{id}/steps" => steps::of_playground,
        GET "/{door:sign-up|sign-in}" => entrance::form,
        POST "/{door:sign-up|sign-in}" => entrance::enter,
        POST "/sign-out" => entrance::leave,
        GET "/pass/{code}" => entrance::pass_form,
        POST "/pass/{code}" => entrance::redeem,
        GET "/join" => joining::ask_for_code,
        GET "/join/{code}" => joining::form,
        POST "/join/{code}" => joining::join,
        GET "/r/{code}" => vote::show,
        POST "/r/{code}" => vote::submit,
        GET "/account" => account::show,
        POST "/account/password" => account::change_password,
        POST "/account/sessions" => account::end_sessions,
        GET "/account/data" => account::download_data,
        POST "/account/delete" => account::delete,
        GET "/teach" => teach::home::show,
        GET "/teach/bank" => teach::bank::list,
        GET "/teach/exercises/{id}" => teach::exercise::show,
        GET "/teach/exercises/{id}/steps" => steps::of_bank,
        POST "/teach/exercises/{id}/present" => teach::room::open,
        GET "/teach/exercises/{id}/regrade" => teach::regrade::dry_run,
        POST "/teach/exercises/{id}/regrade" => teach::regrade::apply,
        GET "/teach/lessons" => teach::bank::lessons,
        POST "/teach/lessons" => teach::items::new_lesson,
        POST "/teach/lessons/{id}/up" => teach::items::move_up,
        POST "/teach/exercises" => teach::items::new_exercises,
        POST "/teach/{subject:exercise|lesson}s/{id}/edit" => teach::items::edit,
        POST "/teach/{subject:exercise|lesson}s/{id}/copy" => teach::items::copy,
        POST "/teach/{subject:exercise|lesson}s/{id}/archive" => teach::items::archive,
        GET "/teach/drafts/{id}" => teach::editor::show,
        POST "/teach/drafts/{id}" => teach::editor::submit,
        GET "/teach/files" => teach::files::show,
        POST "/teach/files" => teach::files::import,
        GET "/teach/files/course.zip" => teach::files::export,
        GET "/teach/rooms/{code}" => teach::room::show,
        POST "/teach/rooms/{code}" => teach::room::set_stage,
        POST "/teach/classes" => teach::home::new_class,
        GET "/teach/classes/{class}" => teach::class::show,
        GET "/teach/classes/{class}/settings" => teach::class::settings,
        POST "/teach/classes/{class}/settings" => teach::class::change,
        GET "/teach/classes/{class}/members" => teach::members::list,
        GET "/teach/classes/{class}/members/{member}" => teach::members::show,
        POST "/teach/classes/{class}/members/{member}" => teach::members::change,
        GET "/teach/classes/{class}/roster" => teach::roster::form,
        POST "/teach/classes/{class}/roster" => teach::roster::preview,
        POST "/teach/classes/{class}/enrol" => teach::roster::enrol,
        POST "/teach/classes/{class}/codes" => teach::roster::reissue,
        GET "/teach/classes/{class}/insight" => teach::insight::show,
        GET "/teach/classes/{class}/gradebook" => teach::gradebook::show,
        GET "/teach/classes/{class}/gradebook.{format:xlsx|csv}" => teach::gradebook::export,
        GET "/teach/classes/{class}/assignments/{id}" => teach::gradebook::of_assignment,
        GET "/teach/classes/{class}/assignments/{id}/edit" => teach::assignment::form,
        POST "/teach/classes/{class}/assignments/{id}/edit" => teach::assignment::store,
        GET "/teach/classes/{class}/assignments/{id}/preview/{number}" => teach::preview::show,
        POST "/teach/classes/{class}/assignments/{id}/preview/{number}" => teach::preview::submit,
        GET "/teach/classes/{class}/assignments/{id}/members/{member}" => teach::sitting::show,
        POST "/teach/classes/{class}/assignments/{id}/members/{member}" => teach::sitting::change,
        GET "/admin" => admin::settings,
        POST "/admin" => admin::change_settings,
        GET "/admin/users" => admin::users,
        POST "/admin/users" => admin::invite,
        GET "/admin/users/{id}" => admin::user,
        POST "/admin/users/{id}" => admin::change_user,
    }
}

async fn health() -> HttpResponse {
    HttpResponse::Ok().json(serde_json::json!({ "status": "ok" }))
}

/// One resource for each path, so that a wrong method is told from a wrong path.
fn resources(table: Table) -> Vec<actix_web::Resource> {
    let (mut resources, mut routes) = (Vec::new(), table.into_iter().peekable());
    while let Some((_, path, first)) = routes.next() {
        let others = std::iter::from_fn(|| routes.next_if(|(_, other, _)| *other == path));
        resources.push(
            others.fold(web::resource(path).route(first), |resource, (.., route)| {
                resource.route(route)
            }),
        );
    }
    resources
}

fn scope(prefix: &str, table: Table) -> Scope {
    web::scope(prefix)
        .service(resources(table))
        .default_service(web::to(async || Err::<HttpResponse, _>(Error::NOT_FOUND)))
}

pub fn configure(config: &mut ServiceConfig) {
    config
        .service(resources(plain()))
        .service(scope(API, calls()).wrap(from_fn(api::word_errors)))
        .service(scope("", pages()).wrap(from_fn(visitor::welcome)));
}

/// Such as `GET /lessons/{id}`.
pub fn route_list() -> Vec<String> {
    let named = |(prefix, table): (&'static str, Table)| {
        table
            .into_iter()
            .map(move |(method, path, _)| format!("{method} {prefix}{path}"))
    };
    [("", plain()), (API, calls()), ("", pages())]
        .into_iter()
        .flat_map(named)
        .collect()
}
