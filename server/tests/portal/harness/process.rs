//! The `berth` binary, with an empty environment and a home of its own.

use std::{
    fmt::Display,
    fs::{self, File},
    process::{Child, Command, ExitStatus},
};

use axum::{
    Router,
    body::{Body, to_bytes},
    extract::Request,
    http::StatusCode,
    response::{IntoResponse, Response},
};
use tempfile::TempDir;

use super::{SECRET_KEY, TestApp, browser::loopback_client, eventually, until};

/// A command that has not been run yet. Every endpoint is the simulator's.
pub struct Launch {
    app: TestApp,
    home: TempDir,
    command: Command,
}

impl Launch {
    pub fn new(app: &TestApp, subcommand: &str) -> Self {
        let home = TempDir::new().unwrap();
        let mut command = berth();
        command
            .arg(subcommand)
            .current_dir(&home)
            .env_clear()
            .env("HOME", home.path())
            .env("PATH", home.path())
            .env("BERTH_LISTEN", "127.0.0.1:0")
            .env("BERTH_DATABASE_URL", app.test_database().flag())
            // Tests poll.
            .env("BERTH_REQUESTS_PER_MINUTE", "1000000")
            .env("BERTH_OAUTH_ISSUER", app.sim.origin())
            .env("BERTH_COMPUTE_ENDPOINT", app.sim.origin())
            .env("BERTH_RESOURCE_MANAGER_ENDPOINT", app.sim.origin());
        Self {
            app: app.clone(),
            home,
            command,
        }
    }

    /// `berth serve`, which shares its sign-ins with `app` and with every other such launch.
    pub fn serve(app: &TestApp) -> Self {
        Self::new(app, "serve")
            .set("BERTH_PUBLIC_URL", &app.public_url.to_string())
            .set("BERTH_OAUTH_CLIENT_ID", sim::CLIENT_ID)
            .set("BERTH_OAUTH_CLIENT_SECRET", sim::CLIENT_SECRET)
            .set("BERTH_SECRET_KEY", SECRET_KEY)
            .set("BERTH_ALLOWED_DOMAIN", "example.org, Example.com")
            .set("BERTH_METRICS_LISTEN", "127.0.0.1:0")
    }

    pub fn set(mut self, variable: &str, value: &str) -> Self {
        self.command.env(variable, value);
        self
    }

    pub fn unset(mut self, variable: &str) -> Self {
        self.command.env_remove(variable);
        self
    }

    /// Puts a file in its home, which is also the folder that it runs in.
    pub fn with_file(self, path: &str, contents: impl Display) -> Self {
        let path = self.home.path().join(path);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, contents.to_string()).unwrap();
        self
    }

    /// Puts a shell script on its `PATH`, which holds nothing else.
    #[cfg(unix)]
    pub fn with_program(self, name: &str, script: &str) -> Self {
        use std::os::unix::fs::PermissionsExt;
        let launch = self.with_file(name, format!("#!/bin/sh\n{script}\n"));
        fs::set_permissions(
            launch.home.path().join(name),
            fs::Permissions::from_mode(0o700),
        )
        .unwrap();
        launch
    }

    /// Takes away root's right to write anywhere, which no other user has.
    #[cfg(target_os = "linux")]
    pub fn bound_by_file_modes(self) -> Self {
        use std::os::unix::fs::MetadataExt;
        match self.home.path().metadata().unwrap().uid() {
            0 => self.set(
                "WRAPPER",
                "/usr/bin/setpriv --bounding-set=-dac_override --inh-caps=-dac_override",
            ),
            _ => self,
        }
    }

    /// Runs it, and waits until it serves.
    pub async fn start(self) -> Process {
        self.app.catch_up();
        let mut process = self.run().await;
        let log = process.log();
        let word_after = |words| {
            Some(
                log.split_once(words)?
                    .1
                    .split(['\n', '"'])
                    .next()?
                    .to_owned(),
            )
        };
        let public_url = word_after(READY).unwrap_or_else(|| panic!("it stopped: {log}"));
        process.app.public_url = public_url.parse().unwrap();
        process.address = word_after("Listening on ").unwrap();
        process.metrics_url = word_after("Metrics are at ");
        process.app.router = forwarding_to(process.address.clone());
        process
    }

    /// Runs it, and gives what it said as it refused to start.
    pub async fn refusal(self) -> String {
        let mut process = self.run().await;
        let status = process.child.try_wait().unwrap();
        assert!(
            status.is_some_and(|status| !status.success()),
            "{}",
            process.log()
        );
        process.log()
    }

    /// Runs it to a successful end, and gives what it said.
    pub async fn output(self) -> String {
        let mut process = self.run().await;
        assert!(process.child.wait().unwrap().success(), "{}", process.log());
        process.log()
    }

    async fn run(mut self) -> Process {
        let log = File::create(self.home.path().join(LOG)).unwrap();
        self.command.stdout(log.try_clone().unwrap()).stderr(log);
        let mut process = Process {
            child: self.command.spawn().unwrap(),
            app: self.app,
            home: self.home,
            address: String::new(),
            metrics_url: None,
        };
        until(|| process.child.try_wait().unwrap().is_some() || process.log().contains(READY))
            .await;
        process
    }
}

/// The shell becomes Berth, for which a write past its file size limit then fails as on a full disk.
#[cfg(unix)]
fn berth() -> Command {
    let mut shell = Command::new("/bin/sh");
    shell.args(["-c", r#"trap '' XFSZ; exec $WRAPPER "$0" "$@""#, BINARY]);
    shell
}

#[cfg(not(unix))]
fn berth() -> Command {
    Command::new(BINARY)
}

const BINARY: &str = env!("CARGO_BIN_EXE_berth");
const LOG: &str = "output.log";
const READY: &str = "Berth is ready at ";

/// A running `berth`, which is killed when this is dropped.
pub struct Process {
    /// Its browsers reach the process.
    pub app: TestApp,
    /// The host and port on which it listens.
    pub address: String,
    metrics_url: Option<String>,
    child: Child,
    home: TempDir,
}

impl Process {
    /// All that it has printed.
    pub fn log(&self) -> String {
        let bytes = fs::read(self.home.path().join(LOG)).unwrap();
        String::from_utf8_lossy(&bytes).into_owned()
    }

    /// What Prometheus would read.
    pub async fn metrics(&self) -> String {
        let request = loopback_client().get(self.metrics_url.as_ref().unwrap());
        request.send().await.unwrap().text().await.unwrap()
    }

    /// The value of one series, given with its labels.
    pub async fn metric(&self, series: &str) -> f64 {
        let metrics = self.metrics().await;
        let value = (metrics.lines()).find_map(|line| line.strip_prefix(series)?.strip_prefix(' '));
        let value = value.unwrap_or_else(|| panic!("no {series} in {metrics}"));
        value.parse().unwrap()
    }

    pub fn id(&self) -> u32 {
        self.child.id()
    }

    /// `kill -9`.
    pub fn kill(&mut self) {
        self.child.kill().unwrap();
        self.child.wait().unwrap();
    }

    /// Sends SIGTERM, and does not wait.
    #[cfg(unix)]
    pub fn terminate(&self) {
        let kill = format!("kill -TERM {}", self.id());
        let sent = Command::new("/bin/sh").args(["-c", &kill]).status();
        assert!(sent.unwrap().success());
    }

    pub fn is_running(&mut self) -> bool {
        self.child.try_wait().unwrap().is_none()
    }

    pub async fn exit_status(&mut self) -> ExitStatus {
        eventually(async || self.child.try_wait().unwrap()).await
    }
}

impl Drop for Process {
    fn drop(&mut self) {
        // Either fails only if it has already gone.
        _ = self.child.kill();
        _ = self.child.wait();
    }
}

/// Acts as a load balancer, which answers 502 for a process that has gone.
fn forwarding_to(address: String) -> Router {
    let client = loopback_client();
    Router::new().fallback(async move |request: Request| {
        let (head, body) = request.into_parts();
        let request = client.request(head.method, format!("http://{address}{}", head.uri));
        let body = to_bytes(body, usize::MAX).await.unwrap();
        match request.headers(head.headers).body(body).send().await {
            Ok(answer) => Response::from(answer).map(Body::new),
            Err(_) => StatusCode::BAD_GATEWAY.into_response(),
        }
    })
}
