//! The middleware before every form's handler: checks the form, runs it once, and replies.

use std::rc::Rc;

use actix_web::{
    HttpMessage, HttpRequest, HttpResponse, ResponseError,
    body::BoxBody,
    dev::{ServiceRequest, ServiceResponse},
    http::header,
    middleware::Next,
};
use serde::{Deserialize, Serialize};

use super::{
    Form, KEPT_FORM, KeptForm, NOTICE, Notice, Outcome, Save,
    csrf::{self, SentToken},
    reading,
    repeats::{NewSession, Success},
};
use crate::{
    accounts::Role,
    i18n::Lang,
    web::{
        error::{Error, Fault, Result},
        local_address::LocalAddress,
        visitor::{Visitor, cookies::Cookie},
    },
};

/// The hidden fields and buttons that any form can have.
#[derive(Default, Deserialize)]
#[serde(default)]
struct Envelope {
    csrf: String,
    /// The address of the form's page.
    from: Option<String>,
    leave: Option<Leave>,
    /// The id of a kept form that this one says yes to.
    confirms: Option<String>,
}

/// A button that leaves the form without sending it, and comes back to what was typed.
#[derive(Clone, Copy, Deserialize)]
enum Leave {
    #[serde(rename = "to-ru")]
    Russian,
    #[serde(rename = "to-uk")]
    Ukrainian,
    #[serde(rename = "to-sign-in")]
    SignIn,
}

/// What `forms.js` gets in place of a redirect.
#[derive(Default, Serialize)]
struct ScriptReply {
    /// Where the browser would have gone.
    location: Option<String>,
    #[serde(flatten)]
    save: Save,
    problem: Option<ScriptProblem>,
}

#[derive(Serialize)]
struct ScriptProblem {
    code: String,
    message: String,
    /// Whether sending the same again may well work.
    is_passing: bool,
    /// A fresh token, if the form may be sent again with it.
    csrf: Option<String>,
}

/// One form on its way through.
struct Exchange {
    visitor: Rc<Visitor>,
    form: Form,
    envelope: Envelope,
    csrf: SentToken,
    target: LocalAddress,
    is_from_script: bool,
}

pub async fn handle(
    mut request: ServiceRequest,
    next: Next<BoxBody>,
) -> actix_web::Result<ServiceResponse> {
    let exchange = match Exchange::begin(&mut request).await {
        Ok(exchange) => exchange,
        Err(error) if is_from_script(request.request()) => {
            let problem = Some(ScriptProblem::new(
                &error,
                Visitor::of(request.request()).lang,
            ));
            let reply = ScriptReply {
                problem,
                ..ScriptReply::default()
            };
            return Ok(request.into_response(HttpResponse::build(error.status_code()).json(reply)));
        }
        Err(error) => return Ok(request.error_response(error)),
    };
    // A second click drops the first connection, and that must not stop its form halfway.
    let task = actix_web::rt::spawn(exchange.run(request, next));
    task.await
        .map_err(|panic| Error::from(anyhow::Error::from(panic)))?
}

fn is_from_script(request: &HttpRequest) -> bool {
    request
        .headers()
        .get(header::ACCEPT)
        .is_some_and(|accepted| accepted == "application/json")
}

impl ScriptProblem {
    fn new(error: &Error, lang: Lang) -> Self {
        let code = match error {
            Error::Unconfirmed(_) => "unconfirmed".to_owned(),
            _ => error.code(),
        };
        Self {
            code,
            message: error.message(lang).to_string(),
            is_passing: error.is(Fault::Database) || error.is(Fault::EngineBusy),
            csrf: None,
        }
    }
}

impl Exchange {
    async fn begin(request: &mut ServiceRequest) -> Result<Self> {
        let visitor = Visitor::of(request.request());
        let form = reading::read(&visitor, request).await?;
        let envelope: Envelope = form.fields()?;
        let csrf = SentToken::parse(&envelope.csrf);
        // Another site's form is not even kept, or that site could fill in our pages.
        let address = &visitor.app.address;
        let is_genuine = csrf.is_from(&visitor.caller.token, csrf.account);
        if address.is_cross_site(request.request())
            || (!is_genuine && address.may_be_cross_site(request.request()))
        {
            return Err(Fault::StaleForm.into());
        }
        Ok(Self {
            form,
            envelope,
            csrf,
            target: LocalAddress::of_request(request.request()),
            is_from_script: is_from_script(request.request()),
            visitor,
        })
    }

    async fn run(
        mut self,
        request: ServiceRequest,
        next: Next<BoxBody>,
    ) -> actix_web::Result<ServiceResponse> {
        let app = self.visitor.app.clone();
        let fingerprint = self.form.fingerprint(self.target.path());
        let turn = app.repeats.wait_for_turn(&self.visitor.caller.token).await;
        if let Some(success) = turn.earlier_success(fingerprint) {
            return Ok(request.into_response(self.reply_to_success(&success)));
        }
        let (request, result) = self.carry_out(request, next).await?;
        let success = match result {
            Ok(Outcome::GoTo(address)) => Success {
                location: address.to_string(),
                session: None,
            },
            Ok(Outcome::GoWithSession(address, token)) => Success {
                location: address.to_string(),
                session: Some(NewSession {
                    token,
                    browser: self.visitor.caller.browser.clone(),
                }),
            },
            Ok(Outcome::GoWithForm(address)) => {
                return Ok(ServiceResponse::new(request, self.go_with_form(address)));
            }
            Ok(Outcome::Saved(save)) => {
                return Ok(ServiceResponse::new(request, self.reply_to_save(save)));
            }
            Err(error) => return Ok(ServiceResponse::new(request, self.reply_to_failure(error))),
        };
        // Back must not offer to send again what has now been carried out.
        let page = self.page_as_it_was();
        for id in [self.envelope.confirms.as_deref(), page.parameter(KEPT_FORM)]
            .into_iter()
            .flatten()
        {
            if self.visitor.find_kept_form(id).is_some() {
                app.kept_forms.remove(id);
            }
        }
        let response = self.reply_to_success(&success);
        app.repeats.remember(turn, fingerprint, success);
        Ok(ServiceResponse::new(request, response))
    }

    /// Calls the handler, unless the form is not to be acted on.
    async fn carry_out(
        &mut self,
        request: ServiceRequest,
        next: Next<BoxBody>,
    ) -> actix_web::Result<(HttpRequest, Result<Outcome>)> {
        // A session that has ended is as signed out as it can be.
        if self.target.path() == "/sign-out" && self.visitor.caller.user.is_none() {
            return Ok((request.into_parts().0, Ok(Outcome::go_to("/"))));
        }
        if let Err(error) = self
            .check_sender()
            .and_then(|()| self.take_up_confirmed_form())
        {
            return Ok((request.into_parts().0, Err(error)));
        }
        if self.envelope.leave.is_some() {
            return Ok((request.into_parts().0, Ok(Outcome::GoWithForm(self.page()))));
        }
        request.extensions_mut().insert(self.form.clone());
        let (request, mut response) = next.call(request).await?.into_parts();
        let outcome = response.extensions_mut().remove::<Outcome>();
        Ok((
            request,
            outcome.ok_or_else(|| Error::behind(&response).unwrap_or(Fault::Internal.into())),
        ))
    }

    fn check_sender(&self) -> Result<()> {
        let caller = &self.visitor.caller;
        // Otherwise an answer would silently become a guest's, or the next user's.
        if self.csrf.account.is_some() && self.csrf.account != caller.account_id() {
            return Err(Fault::SessionEnded.into());
        }
        if self.envelope.leave.is_none() && !self.csrf.is_from(&caller.token, caller.account_id()) {
            return Err(Fault::StaleForm.into());
        }
        Ok(())
    }

    /// A "yes" stands for the form that raised the question.
    fn take_up_confirmed_form(&mut self) -> Result<()> {
        let Some(id) = &self.envelope.confirms else {
            return Ok(());
        };
        let kept = self.visitor.find_kept_form(id).ok_or(Fault::Expired)?;
        if kept.confirmation().is_none() || kept.target.path() != self.target.path() {
            return Err(Fault::Expired.into());
        }
        self.form = kept.form.confirmed();
        Ok(())
    }

    /// The address of the form's page as it was, with any earlier kept form.
    fn page_as_it_was(&self) -> LocalAddress {
        LocalAddress::given(self.envelope.from.as_deref().unwrap_or(self.target.path()))
    }

    fn page(&self) -> LocalAddress {
        self.page_as_it_was().without(KEPT_FORM).without(NOTICE)
    }

    /// Keeps the form, and returns an address with its id added.
    fn keep(&self, address: LocalAddress, failure: Option<Error>) -> LocalAddress {
        let account = self.visitor.caller.account();
        let kept = KeptForm {
            form: self.form.clone(),
            target: self.target.clone(),
            from: self.page(),
            failure,
            browser_hash: self.visitor.caller.browser.hash(),
            owner: self.csrf.account.or(account.map(|account| account.id)),
        };
        let is_instructors = account.is_some_and(|account| account.role >= Role::Instructor);
        address.with(
            KEPT_FORM,
            self.visitor.app.kept_forms.keep(kept, is_instructors),
        )
    }

    /// The error that the form's page was showing.
    fn error_on_page(&self) -> Option<Error> {
        let earlier = self
            .visitor
            .find_kept_form(self.page_as_it_was().parameter(KEPT_FORM)?)?;
        earlier.error().cloned()
    }

    fn go_with_form(&self, address: LocalAddress) -> HttpResponse {
        let in_language = |lang: Lang| {
            self.keep(address.clone(), self.error_on_page())
                .with("lang", lang.code())
        };
        let location = match self.envelope.leave {
            None => self.keep(address, None),
            Some(Leave::Russian) => in_language(Lang::Ru),
            Some(Leave::Ukrainian) => in_language(Lang::Uk),
            Some(Leave::SignIn) => Visitor::sign_in_then(&self.keep(address, None)),
        };
        self.with_browser_cookie(self.redirect(location.to_string()))
    }

    fn reply_to_success(&self, success: &Success) -> HttpResponse {
        let mut response = self.redirect(success.location.clone());
        if let Some(session) = &success.session {
            let address = &self.visitor.app.address;
            Cookie::Session.set(address, &mut response, session.token.secret());
            // Even if the browser has it, so that it lasts as long from each sign-in.
            Cookie::Browser.set(address, &mut response, session.browser.secret());
        }
        response
    }

    fn reply_to_save(&self, save: Save) -> HttpResponse {
        if !self.is_from_script {
            return HttpResponse::NoContent().finish();
        }
        HttpResponse::Ok().json(ScriptReply {
            save,
            ..ScriptReply::default()
        })
    }

    fn reply_to_failure(&self, error: Error) -> HttpResponse {
        let status = error.status_code();
        let mut problem = ScriptProblem::new(&error, self.visitor.lang);
        if error.is(Fault::StaleForm) {
            let caller = &self.visitor.caller;
            problem.csrf = Some(csrf::new_token(&caller.token, caller.account_id()));
        }
        let location = self.address_after(error);
        let mut response = if self.is_from_script {
            let reply = ScriptReply {
                location: Some(location.to_string()),
                problem: Some(problem),
                save: Save::default(),
            };
            HttpResponse::build(status).json(reply)
        } else {
            location.redirect()
        };
        // For the log, since a redirect's own status does not tell.
        response.extensions_mut().insert(status);
        self.with_browser_cookie(response)
    }

    /// Keeps a form that was not carried out, and says where its sender goes.
    fn address_after(&self, error: Error) -> LocalAddress {
        match error {
            Error::Unconfirmed(_) => self.keep(LocalAddress::new("/confirm"), Some(error)),
            Error::Fault(Fault::SessionEnded | Fault::SignInNeeded) => {
                let back = self.keep(self.page(), Some(Fault::WaitedForSignIn.into()));
                Visitor::sign_in_then(&back).with(NOTICE, Notice::SignInAgain)
            }
            _ => self.keep(self.page(), Some(error)),
        }
    }

    fn redirect(&self, location: String) -> HttpResponse {
        if self.is_from_script {
            return HttpResponse::Ok().json(ScriptReply {
                location: Some(location),
                ..ScriptReply::default()
            });
        }
        HttpResponse::SeeOther()
            .insert_header((header::LOCATION, location))
            .finish()
    }

    fn with_browser_cookie(&self, mut response: HttpResponse) -> HttpResponse {
        if !self.visitor.has_browser_cookie {
            Cookie::Browser.set(
                &self.visitor.app.address,
                &mut response,
                self.visitor.caller.browser.secret(),
            );
        }
        response
    }
}
