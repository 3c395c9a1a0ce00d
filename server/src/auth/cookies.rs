use axum::http::{HeaderMap, HeaderName, header};
use jiff::SignedDuration;
use tower_sessions::cookie::{Cookie, SameSite, time::Duration};

#[derive(Clone, Copy)]
pub enum Purpose {
    Session,
    /// Ties a sign-in to the browser that began it.
    Browser,
}

#[derive(Clone, Copy)]
pub struct Cookies {
    /// False on plain-HTTP loopback, where some browsers drop a `Secure` cookie.
    pub secure: bool,
}

impl Cookies {
    pub fn get(self, headers: &HeaderMap, purpose: Purpose) -> Option<String> {
        let lines = headers
            .get_all(header::COOKIE)
            .iter()
            .map(|line| String::from_utf8_lossy(line.as_bytes()));
        let name = self.name(purpose);
        let mut cookies = lines.flat_map(Cookie::split_parse).flatten();
        cookies
            .find(|cookie| cookie.name() == name)
            .map(|cookie| cookie.value().to_owned())
    }

    pub fn set(
        self,
        purpose: Purpose,
        value: String,
        lifetime: SignedDuration,
    ) -> [(HeaderName, String); 1] {
        let cookie = Cookie::build((self.name(purpose), value))
            .path("/")
            .http_only(true)
            .secure(self.secure)
            // Strict would withhold it on the way back from the issuer.
            .same_site(SameSite::Lax)
            .max_age(Duration::seconds(lifetime.as_secs()));
        [(header::SET_COOKIE, cookie.to_string())]
    }

    pub fn remove(self, purpose: Purpose) -> [(HeaderName, String); 1] {
        self.set(purpose, String::new(), SignedDuration::ZERO)
    }

    fn name(self, purpose: Purpose) -> String {
        let prefix = if self.secure { "__Host-" } else { "" };
        match purpose {
            Purpose::Session => format!("{prefix}berth_session"),
            Purpose::Browser => format!("{prefix}berth_browser"),
        }
    }
}
