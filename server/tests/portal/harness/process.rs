//! The `berth` binary, with an empty environment and a home of its own.

use std::{
    fmt::Display,
    fs::{self, File},
    process::{Child, Command},
};

use axum::{
    Router,
    body::{Body, to_bytes},
    extract::Request,
    response::Response,
};
use jiff::Timestamp;
use tempfile::TempDir;

use super::{NOW, TestApp, browser::loopback_client, until};

/// A command that has not been run yet. Every endpoint is the simulator's.
pub struct Launch {
    app: TestApp,
    home: TempDir,
    command: Command,
}

impl Launch {
    pub fn new(app: &TestApp, subcommand: &str) -> Self {
        let home = TempDir::new().unwrap();
        let mut command = Command::new(env!("CARGO_BIN_EXE_berth"));
        command
            .arg(subcommand)
            .current_dir(&home)
            .env_clear()
            .env("HOME", home.path())
            .env("PATH", home.path())
            .env("BERTH_LISTEN", "127.0.0.1:0")
            .env("BERTH_DATABASE_URL", app.database_url())
            .env("BERTH_OAUTH_ISSUER", app.sim.origin())
            .env("BERTH_COMPUTE_ENDPOINT", app.sim.origin())
            .env("BERTH_RESOURCE_MANAGER_ENDPOINT", app.sim.origin());
        Self {
            app: app.clone(),
            home,
            command,
        }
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

    /// Runs it, and waits until it serves.
    pub async fn start(self) -> Process {
        // The binary keeps the real time, and must not find its tokens long expired.
        self.app.advance(Timestamp::now().duration_since(NOW));
        let mut process = self.run().await;
        let log = process.log();
        let word_after = |words| {
            Some(
                log.split_once(words)?
                    .1
                    .split_whitespace()
                    .next()?
                    .to_owned(),
            )
        };
        let public_url = word_after(READY).unwrap_or_else(|| panic!("it stopped: {log}"));
        process.app.public_url = public_url.parse().unwrap();
        process.app.router = forwarding_to(word_after("Listening on ").unwrap());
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

    async fn run(mut self) -> Process {
        let log = File::create(self.home.path().join(LOG)).unwrap();
        self.command.stdout(log.try_clone().unwrap()).stderr(log);
        let mut process = Process {
            child: self.command.spawn().unwrap(),
            app: self.app,
            home: self.home,
        };
        until(|| process.child.try_wait().unwrap().is_some() || process.log().contains(READY))
            .await;
        process
    }
}

const LOG: &str = "output.log";
const READY: &str = "Berth is ready at ";

/// A running `berth`, which is killed when this is dropped.
pub struct Process {
    /// Its browsers reach the process.
    pub app: TestApp,
    child: Child,
    home: TempDir,
}

impl Process {
    /// All that it has printed.
    pub fn log(&self) -> String {
        let bytes = fs::read(self.home.path().join(LOG)).unwrap();
        String::from_utf8_lossy(&bytes).into_owned()
    }
}

impl Drop for Process {
    fn drop(&mut self) {
        // Either fails only if it has already gone.
        _ = self.child.kill();
        _ = self.child.wait();
    }
}

fn forwarding_to(address: String) -> Router {
    let client = loopback_client();
    Router::new().fallback(async move |request: Request| {
        let (head, body) = request.into_parts();
        let request = client.request(head.method, format!("http://{address}{}", head.uri));
        let body = to_bytes(body, usize::MAX).await.unwrap();
        let answer = request
            .headers(head.headers)
            .body(body)
            .send()
            .await
            .unwrap();
        Response::from(answer).map(Body::new)
    })
}
