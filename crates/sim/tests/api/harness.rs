//! A simulator with a pinned clock, and a client to call it with.

use std::ops::Deref;

use jiff::{SignedDuration, Timestamp};
use reqwest::{Client, Method, RequestBuilder, redirect::Policy};
use serde_json::{Map, Value, json};
use sim::{Reservation, Simulator, Size, World};

pub const PROD: &str = "/compute/v1/projects/ml-infra-prod";
pub const TRAIN: &str =
    "/compute/v1/projects/ml-infra-prod/zones/us-central1-c/reservations/ironwood-train";
pub const SERVE: &str =
    "/compute/v1/projects/ml-infra-prod/zones/us-east5-b/reservations/trillium-serve";
pub const DEV: &str =
    "/compute/v1/projects/ml-infra-dev/zones/us-central1-c/reservations/ironwood-dev";

pub fn now() -> Timestamp {
    "2027-01-04T12:00:00Z".parse().unwrap()
}

pub fn hours_later(hours: i64) -> Timestamp {
    now() + SignedDuration::from_hours(hours)
}

pub fn reservation(project: &str, zone: &str, name: &str) -> String {
    format!("/compute/v1/projects/{project}/zones/{zone}/reservations/{name}")
}

pub fn dev(world: &mut World) -> &mut Reservation {
    world
        .reservation_mut("ml-infra-dev", "us-central1-c", "ironwood-dev")
        .unwrap()
}

#[derive(Debug)]
pub struct Reply {
    pub status: u16,
    pub body: Value,
}

impl Reply {
    pub async fn to(request: RequestBuilder) -> Self {
        let response = request.send().await.unwrap();
        Self {
            status: response.status().as_u16(),
            body: response.json().await.unwrap_or_default(),
        }
    }

    #[track_caller]
    pub fn ok(self) -> Value {
        assert_eq!(self.status, 200, "{}", self.body);
        self.body
    }

    /// Asserts an error's status and reason, and some text in its message.
    #[track_caller]
    pub fn refused(self, status: u16, reason: &str, text: &str) {
        let error = &self.body["error"];
        assert_eq!(
            (self.status, error["errors"][0]["reason"].as_str()),
            (status, Some(reason)),
            "{self:?}"
        );
        assert!(error["message"].as_str().unwrap().contains(text), "{error}");
    }
}

/// Calls the simulator as the owner, unless told otherwise.
#[derive(Clone)]
pub struct Google {
    sim: Simulator,
    pub http: Client,
    token: String,
}

impl Deref for Google {
    type Target = Simulator;

    fn deref(&self) -> &Simulator {
        &self.sim
    }
}

impl Google {
    pub async fn start() -> Self {
        Self::of_size(Size::Normal).await
    }

    pub async fn of_size(size: Size) -> Self {
        let sim = Simulator::start(World::demo(size, now()), ([127, 0, 0, 1], 0).into())
            .await
            .unwrap();
        sim.set_now(now());
        let http = Client::builder()
            .no_proxy()
            .tls_certs_only([])
            .redirect(Policy::none());
        Self {
            sim,
            http: http.build().unwrap(),
            token: "sim-owner".into(),
        }
    }

    pub fn with_token(&self, token: &str) -> Self {
        Self {
            token: token.into(),
            ..self.clone()
        }
    }

    pub fn url(&self, path: &str) -> String {
        format!("{}{path}", self.origin())
    }

    pub fn request(&self, method: Method, path: &str) -> RequestBuilder {
        self.http
            .request(method, self.url(path))
            .bearer_auth(&self.token)
    }

    pub async fn get(&self, path: &str) -> Reply {
        Reply::to(self.request(Method::GET, path)).await
    }

    pub async fn post(&self, path: &str, body: Value) -> Reply {
        Reply::to(self.request(Method::POST, path).json(&body)).await
    }

    pub fn patch_request(&self, reservation: &str, patch: &Patch) -> RequestBuilder {
        let mut body = patch.body.clone();
        body["name"] = reservation.rsplit('/').next().into();
        let paths: Vec<_> = patch.paths.iter().map(|path| ("paths", path)).collect();
        self.request(Method::PATCH, reservation)
            .query(&paths)
            .json(&body)
    }

    pub async fn patch(&self, reservation: &str, patch: Patch) -> Reply {
        Reply::to(self.patch_request(reservation, &patch)).await
    }

    pub async fn wait(&self, operation: &Value) -> Value {
        let path = operation["selfLink"]
            .as_str()
            .unwrap()
            .replace("https://www.googleapis.com", "");
        Reply::to(self.request(Method::POST, &format!("{path}/wait")))
            .await
            .ok()
    }

    /// Makes a change that must succeed, and returns the reservation afterwards.
    pub async fn change(&self, reservation: &str, patch: Patch) -> Value {
        let done = self.wait(&self.patch(reservation, patch).await.ok()).await;
        assert!(
            done["status"] == "DONE" && done["error"].is_null(),
            "{done}"
        );
        self.get(reservation).await.ok()
    }
}

/// A mask and body, as Google's guide gives them.
pub struct Patch {
    pub paths: Vec<String>,
    pub body: Value,
}

impl Patch {
    pub fn add(projects: &[impl ToString]) -> Self {
        let map: Map<_, _> = projects
            .iter()
            .map(|it| (it.to_string(), json!({"projectId": it.to_string()})))
            .collect();
        let body = json!({"shareSettings": {"shareType": "SPECIFIC_PROJECTS", "projectMap": map}});
        Self {
            body,
            ..Self::remove(projects)
        }
    }

    pub fn share(projects: &[impl ToString]) -> Self {
        Self::add(projects).and_path("shareSettings.shareType")
    }

    pub fn remove(projects: &[impl ToString]) -> Self {
        let paths = projects
            .iter()
            .map(|it| format!("shareSettings.projectMap.{}", it.to_string()));
        Self {
            paths: paths.collect(),
            body: json!({}),
        }
    }

    pub fn local() -> Self {
        let body = json!({"shareSettings": {"shareType": "LOCAL"}});
        Self {
            paths: vec!["shareSettings.shareType".into()],
            body,
        }
    }

    pub fn vertex(value: &str) -> Self {
        let body = json!({"reservationSharingPolicy": {"serviceShareType": value}});
        Self {
            paths: vec!["reservationSharingPolicy.serviceShareType".into()],
            body,
        }
    }

    pub fn and_path(mut self, path: &str) -> Self {
        self.paths.push(path.into());
        self
    }
}

pub fn items(list: &Value) -> &[Value] {
    list["items"].as_array().map_or(&[], Vec::as_slice)
}
