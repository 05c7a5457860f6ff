//! The site's cookies.

use actix_web::{
    HttpRequest, HttpResponse,
    cookie_0_18::{Cookie as HttpCookie, SameSite, time::Duration},
};

use crate::{accounts::sessions::Token, web::PublicAddress};

/// The longest that browsers keep one.
const LIFETIME: Duration = Duration::days(400);

#[derive(Clone, Copy)]
pub enum Cookie {
    Session,
    /// Tells one browser from others, for kept forms and for the accounts that have signed in on it.
    Browser,
    Language,
    /// Set by `local-time.js`.
    Zone,
}

impl Cookie {
    /// With the `__Host-` prefix, a browser takes a cookie only over HTTPS and from this very host.
    fn name(self, address: &PublicAddress) -> &'static str {
        match self {
            Self::Session if address.is_secure() => "__Host-loopquiz_session",
            Self::Session => "loopquiz_session",
            Self::Browser if address.is_secure() => "__Host-loopquiz_browser",
            Self::Browser => "loopquiz_browser",
            Self::Language => "loopquiz_lang",
            Self::Zone => "loopquiz_zone",
        }
    }

    pub fn read(self, address: &PublicAddress, request: &HttpRequest) -> Option<String> {
        Some(request.cookie_0_18(self.name(address))?.value().to_owned())
    }

    pub fn read_token(self, address: &PublicAddress, request: &HttpRequest) -> Option<Token> {
        Token::parse(&self.read(address, request)?)
    }

    pub fn set(self, address: &PublicAddress, response: &mut HttpResponse, value: &str) {
        let cookie = HttpCookie::build((self.name(address), value))
            .path("/")
            .http_only(true)
            .same_site(SameSite::Lax)
            .secure(address.is_secure())
            .max_age(LIFETIME)
            .build();
        response
            .add_cookie_0_18(&cookie)
            .expect("our values are plain ASCII");
    }

    pub fn is_set_by(self, address: &PublicAddress, response: &HttpResponse) -> bool {
        response
            .cookies_0_18()
            .any(|cookie| cookie.name() == self.name(address))
    }
}
