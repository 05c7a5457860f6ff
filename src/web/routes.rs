//! Every route. The role that a page needs is the type of its handler's first argument.

use actix_web::{
    FromRequest, Handler, HttpResponse, Resource, Responder, Route, Scope,
    http::Method,
    middleware::from_fn,
    web::{self, Json, ServiceConfig},
};
use serde::Serialize;

use super::{
    api, assets,
    error::{Error, Result},
    forms::{self, Outcome},
    pages::*,
    visitor,
};

const API: &str = "/api/v1";

struct Entry {
    method: Method,
    path: &'static str,
    route: Route,
}

fn route<H, Args>(method: Method, path: &'static str, handler: H) -> Entry
where
    H: Handler<Args, Output: Responder + 'static>,
    Args: FromRequest + 'static,
{
    Entry {
        route: web::method(method.clone()).to(handler),
        method,
        path,
    }
}

/// A form's route. It takes only a handler that returns an `Outcome`, so none can go around `forms`.
fn form<H, Args>(path: &'static str, handler: H) -> Entry
where
    H: Handler<Args, Output = Result<Outcome>>,
    Args: FromRequest + 'static,
{
    Entry {
        route: web::post().to(handler).wrap(from_fn(forms::handle)),
        method: Method::POST,
        path,
    }
}

macro_rules! entry {
    (FORM, $path:literal, $handler:path) => {
        form($path, $handler)
    };
    ($method:ident, $path:literal, $handler:path) => {
        route(Method::$method, $path, $handler)
    };
}

/// The methods of one path must stand together.
macro_rules! table {
    ($($method:ident $path:literal => $handler:path,)*) => {
        vec![$(entry!($method, $path, $handler)),*]
    };
}

fn plain() -> Vec<Entry> {
    table! {
        GET "/healthz" => health,
        GET "/static/{version}/{path:.*}" => assets::serve,
    }
}

fn calls() -> Vec<Entry> {
    table! {
        POST "/exercises/{id}/attempts" => api::attempts::create_attempt,
        GET "/exercises/{id}" => api::course::show_exercise,
        GET "/exercises" => api::course::list_exercises,
        GET "/lessons" => api::course::list_lessons,
        GET "/attempts" => api::attempts::list_attempts,
        POST "/practice" => api::progress::draw_problem,
        GET "/progress" => api::progress::show_progress,
        POST "/accounts" => api::accounts::create_account,
        POST "/tokens" => api::accounts::create_token,
        DELETE "/tokens" => api::accounts::revoke_token,
        GET "/openapi.json" => api::describe,
    }
}

/// They are tried in order, so those of an exam come first.
fn pages() -> Vec<Entry> {
    table! {
        GET "/assignments/{assignment}/questions/{question}" => question::show,
        FORM "/assignments/{assignment}/questions/{question}" => question::send,
        GET "/assignments/{id}/clock" => assignment::clock,
        GET "/attempts/{id}" => attempt::show,
        GET "/exercises/{id}" => exercise::show,
        FORM "/exercises/{id}" => exercise::send,
        GET "/assignments/{id}" => assignment::show,
        FORM "/assignments/{id}/start" => assignment::start,
        FORM "/assignments/{id}/hand-in" => assignment::hand_in,
        FORM "/attempts/{id}/reveal" => attempt::give_up,
        GET "/attempts/{id}/steps" => steps::of_attempt,

        GET "/" => course::home,
        HEAD "/" => course::home,
        GET "/lessons/{id}" => course::lesson,
        GET "/lessons/{id}/examples/{name}/steps" => steps::of_example,
        GET "/cheat-sheet" => course::cheat_sheet,
        GET "/search" => search::show,
        GET "/progress" => progress::show,
        FORM "/continue" => practice::go_on,
        GET "/practice" => practice::menu,
        FORM "/practice" => practice::draw,
        FORM "/quizzes" => quiz::start,
        GET "/quizzes/{id}" => quiz::show,
        FORM "/quizzes/{id}" => quiz::send,
        GET "/playground" => playground::blank,
        FORM "/playground" => playground::send,
        GET "/playground/{id}" => playground::show,
        GET "/playground/{id}/steps" => steps::of_playground,
        GET "/r/{code}" => vote::show,
        FORM "/r/{code}" => vote::send,
        GET "/confirm" => confirmation::show,

        GET "/sign-up" => signing_in::sign_up_page,
        FORM "/sign-up" => signing_in::sign_up,
        GET "/sign-in" => signing_in::sign_in_page,
        FORM "/sign-in" => signing_in::sign_in,
        FORM "/sign-out" => signing_in::sign_out,
        GET "/pass/{code}" => signing_in::password_page,
        FORM "/pass/{code}" => signing_in::set_password,
        GET "/join" => joining::ask_for_code,
        GET "/join/{code}" => joining::show,
        FORM "/join/{code}" => joining::join,
        GET "/account" => account::show,
        FORM "/account/password" => account::change_password,
        FORM "/account/sessions" => account::end_sessions,
        GET "/account/data" => account::download_data,
        FORM "/account/delete" => account::delete,

        GET "/teach" => teach::home::show,
        GET "/teach/bank" => teach::bank::exercises,
        FORM "/teach/exercises" => teach::publications::new_exercises,
        GET "/teach/exercises/{id}" => teach::exercise::show,
        GET "/teach/exercises/{id}/steps" => steps::of_bank,
        FORM "/teach/exercises/{id}/present" => teach::room::open,
        FORM "/teach/exercises/{id}/put-in-course" => teach::publications::put_in_course,
        GET "/teach/exercises/{id}/regrade" => teach::regrade::dry_run,
        FORM "/teach/exercises/{id}/regrade" => teach::regrade::apply,
        GET "/teach/lessons" => teach::bank::lessons,
        FORM "/teach/lessons" => teach::publications::new_lesson,
        FORM "/teach/lessons/{id}/up" => teach::publications::move_up,
        FORM "/teach/{subject:exercise|lesson}s/{id}/edit" => teach::publications::edit,
        FORM "/teach/{subject:exercise|lesson}s/{id}/copy" => teach::publications::copy,
        FORM "/teach/{subject:exercise|lesson}s/{id}/archive" => teach::publications::archive,
        GET "/teach/drafts/{id}" => teach::editor::show,
        FORM "/teach/drafts/{id}" => teach::editor::send,
        GET "/teach/files" => teach::files::show,
        FORM "/teach/files" => teach::files::import,
        GET "/teach/files/course.zip" => teach::files::export,
        GET "/teach/rooms/{code}" => teach::room::show,
        FORM "/teach/rooms/{code}" => teach::room::set_stage,

        FORM "/teach/classes" => teach::home::new_class,
        GET "/teach/classes/{class}" => teach::class::show,
        GET "/teach/classes/{class}/settings" => teach::class::settings,
        FORM "/teach/classes/{class}/settings" => teach::class::change,
        GET "/teach/classes/{class}/members" => teach::members::list,
        GET "/teach/classes/{class}/members/{member}" => teach::members::show,
        FORM "/teach/classes/{class}/members/{member}" => teach::members::change,
        GET "/teach/classes/{class}/roster" => teach::roster::show,
        FORM "/teach/classes/{class}/roster" => teach::roster::send,
        GET "/teach/classes/{class}/enrol" => teach::roster::preview,
        FORM "/teach/classes/{class}/enrol" => teach::roster::enrol,
        GET "/teach/classes/{class}/codes" => teach::roster::codes,
        FORM "/teach/classes/{class}/codes" => teach::roster::reissue,
        GET "/teach/classes/{class}/insight" => teach::insight::show,
        GET "/teach/classes/{class}/gradebook" => teach::gradebook::show,
        GET "/teach/classes/{class}/gradebook.{format:xlsx|csv}" => teach::gradebook::export,
        GET "/teach/classes/{class}/assignments/new" => teach::planning::blank,
        FORM "/teach/classes/{class}/assignments/new" => teach::planning::create,
        GET "/teach/classes/{class}/assignments/0/edit" => teach::planning::moved_to_new,
        GET "/teach/classes/{class}/assignments/{id}" => teach::gradebook::of_assignment,
        FORM "/teach/classes/{class}/assignments/{id}" => teach::timing::change,
        GET "/teach/classes/{class}/assignments/{id}/edit" => teach::planning::show,
        FORM "/teach/classes/{class}/assignments/{id}/edit" => teach::planning::change,
        GET "/teach/classes/{class}/assignments/{id}/preview/{number}" => teach::preview::show,
        FORM "/teach/classes/{class}/assignments/{id}/preview/{number}" => teach::preview::send,
        GET "/teach/classes/{class}/assignments/{id}/members/{member}" => teach::sitting::show,
        FORM "/teach/classes/{class}/assignments/{id}/members/{member}" => teach::sitting::change,

        GET "/admin" => admin::settings,
        FORM "/admin" => admin::change_settings,
        GET "/admin/users" => admin::users,
        FORM "/admin/users" => admin::invite,
        GET "/admin/users/{id}" => admin::user,
        FORM "/admin/users/{id}" => admin::change_user,
    }
}

#[derive(Serialize)]
struct Health {
    status: &'static str,
}

async fn health() -> Json<Health> {
    Json(Health { status: "ok" })
}

/// One resource for each path, so that a wrong method is told from a wrong path.
fn resources(table: Vec<Entry>) -> Vec<Resource> {
    let mut resources = Vec::new();
    let mut entries = table.into_iter().peekable();
    while let Some(first) = entries.next() {
        let mut resource = web::resource(first.path).route(first.route);
        while let Some(other) = entries.next_if(|other| other.path == first.path) {
            resource = resource.route(other.route);
        }
        resources.push(resource);
    }
    resources
}

fn scope(prefix: &str, table: Vec<Entry>) -> Scope {
    let not_found = async || Err::<HttpResponse, _>(Error::NOT_FOUND);
    web::scope(prefix)
        .service(resources(table))
        .default_service(web::to(not_found))
}

pub fn configure(config: &mut ServiceConfig) {
    config
        .service(resources(plain()))
        .service(scope(API, calls()).wrap(from_fn(api::word_errors)))
        .service(scope("", pages()).wrap(from_fn(visitor::identify)));
}

/// Every route, such as `GET /lessons/{id}`, for the tests that go through them all.
pub fn route_list() -> Vec<String> {
    let mut list = Vec::new();
    for (prefix, table) in [("", plain()), (API, calls()), ("", pages())] {
        list.extend(
            table
                .iter()
                .map(|entry| format!("{} {prefix}{}", entry.method, entry.path)),
        );
    }
    list
}
