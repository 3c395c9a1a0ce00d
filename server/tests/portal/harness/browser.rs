//! A browser without JavaScript. It reaches Berth's router and the simulator, and nothing else.

use std::{
    collections::BTreeMap,
    sync::{Arc, Mutex},
};

use axum::{
    body::{Body, to_bytes},
    extract::Request,
    http::{HeaderMap, HeaderName, HeaderValue, Method, header},
};
use domain::{links, query::Query};
use serde_json::Value;
use tower::ServiceExt;
use tower_sessions::cookie::Cookie;
use url::{Position, Url};

use super::{POLLING_PAUSE, Page, TestApp, form::Form, page::Row};

pub struct Browser {
    app: TestApp,
    cookies: Arc<Mutex<BTreeMap<String, String>>>,
}

impl Browser {
    pub(super) fn new(app: TestApp) -> Self {
        let cookies = Arc::default();
        Self { app, cookies }
    }

    /// The same browser, with its requests going to another replica.
    pub fn on(&self, replica: &TestApp) -> Self {
        Self {
            app: replica.clone(),
            cookies: Arc::clone(&self.cookies),
        }
    }

    /// The same browser, holding a cookie from an earlier visit.
    pub fn with_cookie(self, name: &str, value: &str) -> Self {
        let mut cookies = self.cookies.lock().unwrap();
        cookies.insert(name.to_owned(), value.to_owned());
        drop(cookies);
        self
    }

    /// The `Cookie` header that it would send now.
    pub fn cookies(&self) -> String {
        let cookies = self.cookies.lock().unwrap();
        let pairs = cookies
            .iter()
            .map(|(name, value)| format!("{name}={value}"));
        pairs.collect::<Vec<_>>().join("; ")
    }

    /// What must never be shown or logged: its cookies, and how codes and tokens begin.
    pub fn secrets(&self) -> Vec<String> {
        let prefixes = ["ya29.sim-", "1//sim-", "%2F%2Fsim-", "4/sim-", "4%2Fsim-"];
        let cookies = self.cookies.lock().unwrap();
        cookies
            .values()
            .cloned()
            .chain(prefixes.map(String::from))
            .collect()
    }

    /// Asks for a page that makes no call to Google.
    pub async fn is_signed_in(&self) -> bool {
        let page = self.get(links::SEARCH).await;
        assert!(matches!(page.status, 200 | 303), "{page}");
        page.status == 200
    }

    /// A request with the headers that a browser sends from one of Berth's own pages.
    pub fn request(&self, method: Method, address: &str) -> Outgoing<'_> {
        let origin = self.app.public_url.url();
        let is_write = method != Method::GET;
        let request = Request::builder().method(method).uri(address);
        let outgoing = Outgoing {
            browser: self,
            request: request.body(Body::empty()).unwrap(),
        }
        .header("host", &origin[Position::BeforeHost..Position::AfterPort])
        .header("sec-fetch-site", "same-origin")
        .header("cookie", &self.cookies());
        if is_write {
            outgoing.header("origin", &self.app.public_url.to_string())
        } else {
            outgoing
        }
    }

    /// The answer to one GET, which may be a redirect.
    pub async fn get(&self, address: &str) -> Page {
        self.request(Method::GET, address).send().await
    }

    /// The answer to one POST of form data, as an island or a program would send it.
    pub async fn post(&self, address: &str, encoded: &str) -> Page {
        self.request(Method::POST, address)
            .form(encoded)
            .send()
            .await
    }

    /// Follows redirects, for as long as they stay within Berth.
    pub async fn follow(&self, mut page: Page) -> Page {
        for _ in 0..10 {
            match page.header("location").filter(|to| to.starts_with('/')) {
                Some(to) => page = self.get(to).await,
                None => return page,
            }
        }
        panic!("{} redirects without end", page.address);
    }

    /// Opens the link whose text is `label`.
    pub async fn click(&self, page: &Page, label: &str) -> Page {
        self.follow(self.get(&page.link(label)).await).await
    }

    /// The JSON export of the page at `address`, which must succeed.
    pub async fn json(&self, address: &str) -> Value {
        self.export(address, "json").await.json()
    }

    /// The CSV export of the page at `address`, which must succeed.
    pub async fn csv(&self, address: &str) -> Vec<Row> {
        self.export(address, "csv").await.csv()
    }

    async fn export(&self, address: &str, format: &str) -> Page {
        let joint = if address.contains('?') { '&' } else { '?' };
        let export = self.get(&format!("{address}{joint}format={format}")).await;
        export.assert_status(200);
        export
    }

    /// The request that pressing the form's button makes.
    pub fn press(&self, form: &Form) -> Outgoing<'_> {
        let request = if form.is_post {
            self.request(Method::POST, &form.action)
                .form(&form.encoded())
        } else {
            let path = form.action.split(['?', '#']).next().unwrap();
            self.request(Method::GET, &format!("{path}?{}", form.encoded()))
        };
        let referer = format!("{}{}", self.app.public_url, form.page);
        request
            .header("accept", "text/html")
            .header("referer", &referer)
    }

    /// Sends the form, and follows redirects.
    pub async fn submit(&self, form: &Form) -> Page {
        self.follow(self.press(form).send().await).await
    }

    /// The review of a change to the reservation at `path`, such as `add=team-vision`.
    pub async fn review(&self, path: &str, query: &str) -> Page {
        self.get(&format!("{path}/sharing/review?{query}")).await
    }

    /// Presses Apply, waits for the change to end, and gives the page that the browser is then on.
    pub async fn apply(&self, review: &Page) -> Page {
        self.submit_and_wait(&review.form("Apply")).await
    }

    /// As [`Self::apply`], for a form that has been filled in.
    pub async fn submit_and_wait(&self, form: &Form) -> Page {
        let answer = self.press(form).send().await;
        self.app.changes_finished().await;
        let mut page = self.follow(answer).await;
        // A change in another process can be followed only by reloading, as the page asks.
        while page.header("refresh").is_some() {
            tokio::time::sleep(POLLING_PAUSE).await;
            page = self.get(&page.address).await;
        }
        page
    }

    /// Goes through sign-in, and gives the callback's answer.
    pub async fn sign_in(&self, email: &str) -> Page {
        let authorization = self.begin_sign_in(links::HOME).await;
        self.get(&self.consent(&authorization, email).await).await
    }

    /// Where Berth sends the browser to sign in.
    pub async fn begin_sign_in(&self, next: &str) -> Url {
        let redirect = self.get(&links::login(next)).await;
        redirect.location().parse().unwrap()
    }

    /// Chooses an account at the issuer, and gives the address that it sends the browser back to.
    pub async fn consent(&self, authorization: &Url, email: &str) -> String {
        let issuer = authorization.origin().ascii_serialization();
        assert_eq!(issuer, self.app.sim.origin());
        let hint = Query::default().with("login_hint", email);
        let request = loopback_client().get(format!("{authorization}&{hint}"));
        let answer = request.send().await.unwrap();
        let location = answer.headers().get(header::LOCATION);
        let callback = location
            .expect("the issuer knows the account")
            .to_str()
            .unwrap();
        let address = callback.strip_prefix(&self.app.public_url.to_string());
        address
            .expect("the issuer sends the browser to Berth")
            .to_owned()
    }

    fn keep_cookies(&self, headers: &HeaderMap) {
        let mut cookies = self.cookies.lock().unwrap();
        for line in headers.get_all(header::SET_COOKIE) {
            let cookie = Cookie::parse(line.to_str().unwrap()).unwrap();
            if cookie.max_age().is_some_and(|age| age.is_zero()) {
                cookies.remove(cookie.name());
            } else {
                cookies.insert(cookie.name().to_owned(), cookie.value().to_owned());
            }
        }
    }
}

/// A client for plain HTTP that uses no proxy and follows no redirect.
pub(super) fn loopback_client() -> reqwest::Client {
    let builder = reqwest::Client::builder().no_proxy().tls_certs_only([]);
    builder
        .redirect(reqwest::redirect::Policy::none())
        .build()
        .unwrap()
}

/// A request that has not been sent yet.
#[must_use]
pub struct Outgoing<'a> {
    browser: &'a Browser,
    request: Request,
}

impl Outgoing<'_> {
    /// Sets a header. An empty value removes it.
    pub fn header(mut self, name: &'static str, value: &str) -> Self {
        let (name, headers) = (HeaderName::from_static(name), self.request.headers_mut());
        match value {
            "" => headers.remove(name),
            _ => headers.insert(name, HeaderValue::from_bytes(value.as_bytes()).unwrap()),
        };
        self
    }

    pub fn form(mut self, encoded: &str) -> Self {
        *self.request.body_mut() = encoded.to_owned().into();
        self.header("content-type", "application/x-www-form-urlencoded")
    }

    pub fn json(mut self, body: &Value) -> Self {
        *self.request.body_mut() = body.to_string().into();
        self.header("content-type", "application/json")
    }

    pub async fn send(self) -> Page {
        let address = self.request.uri().to_string();
        let router = self.browser.app.router.clone();
        let (head, body) = router.oneshot(self.request).await.unwrap().into_parts();
        self.browser.keep_cookies(&head.headers);
        let body = to_bytes(body, usize::MAX).await.unwrap();
        Page::new(address, head, String::from_utf8_lossy(&body).into_owned())
    }
}
