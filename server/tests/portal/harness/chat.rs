//! A chat service on loopback, which takes Berth's notifications.

use std::sync::{Arc, Mutex};

use axum::{Json, Router, http::StatusCode, routing::post};
use gcp::Webhook;
use portal::Notifications;
use serde_json::Value;
use tokio::{net::TcpListener, sync::watch};

use super::{Builder, TestApp, until};

pub struct Chat {
    pub url: String,
    /// `None` leaves calls unanswered.
    pub answer: watch::Sender<Option<StatusCode>>,
    calls: Arc<Mutex<Vec<Value>>>,
}

impl Chat {
    pub async fn start(answer: Option<StatusCode>) -> Self {
        let (answer, answers) = watch::channel(answer);
        let calls = Arc::<Mutex<Vec<Value>>>::default();
        let seen = Arc::clone(&calls);
        let receive = async move |Json(body): Json<Value>| {
            let mut answers = answers.clone();
            let at_once = *answers.borrow();
            seen.lock().unwrap().push(body);
            match at_once {
                Some(status) => status,
                None => answers.wait_for(Option::is_some).await.unwrap().unwrap(),
            }
        };
        let listener = TcpListener::bind("127.0.0.1:0").await.unwrap();
        let url = format!("http://{}/hook?key=hunter2", listener.local_addr().unwrap());
        tokio::spawn(
            axum::serve(listener, Router::new().route("/hook", post(receive))).into_future(),
        );
        Self { url, answer, calls }
    }

    pub async fn with_berth(answer: Option<StatusCode>) -> (Self, TestApp) {
        let chat = Self::start(answer).await;
        let app = chat.told_by(TestApp::builder()).start().await;
        (chat, app)
    }

    /// Makes this the webhook of the Berth that `builder` starts.
    pub fn told_by(&self, builder: Builder) -> Builder {
        let webhook = Webhook::new(&self.url).unwrap();
        builder.config(move |config| {
            config.options.notifications = Some(Notifications {
                webhook: Some(webhook.clone()),
                project_webhooks: Default::default(),
                public_url: config.public_url.clone(),
            });
        })
    }

    /// The texts so far, once there are at least `count`.
    pub async fn texts(&self, count: usize) -> Vec<String> {
        until(|| self.calls.lock().unwrap().len() >= count).await;
        let text = |body: &Value| {
            assert_eq!(body.as_object().unwrap().len(), 1, "{body}");
            body["text"].as_str().unwrap().to_owned()
        };
        self.calls.lock().unwrap().iter().map(text).collect()
    }
}
