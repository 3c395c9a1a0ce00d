//! The network between Berth and a test's PostgreSQL, which can lose connections without a word.

use std::sync::{
    Arc,
    atomic::{AtomicBool, Ordering},
};

use tokio::{
    io::{self, AsyncReadExt, AsyncWriteExt},
    net::{TcpListener, TcpStream},
};
use url::Url;

use super::Database;

/// The first byte of the messages that begin a prepared statement: Parse and Bind.
const STATEMENT_TAGS: &[u8] = b"PB";

pub struct Relay {
    /// For `--database-url`.
    pub url: String,
    is_losing: Arc<AtomicBool>,
}

impl Relay {
    pub async fn to(database: &Database) -> Self {
        let (server, _) = database.require_postgres();
        let server = server.socket_addrs(|| Some(5432)).unwrap()[0];
        let listener = TcpListener::bind("127.0.0.1:0").await.unwrap();
        let address = listener.local_addr().unwrap();
        let mut url: Url = database.flag().parse().unwrap();
        url.set_ip_host(address.ip()).unwrap();
        url.set_port(Some(address.port())).unwrap();
        url.query_pairs_mut().append_pair("sslmode", "disable");

        let is_losing = Arc::new(AtomicBool::new(false));
        let shared = Arc::clone(&is_losing);
        tokio::spawn(async move {
            while let Ok((client, _)) = listener.accept().await {
                let server = TcpStream::connect(server).await.unwrap();
                tokio::spawn(carry(client, server, Arc::clone(&shared)));
            }
        });
        Self {
            url: url.into(),
            is_losing,
        }
    }

    /// A connection that starts a statement during `meanwhile` stays open, and silent for good.
    pub async fn losing_connections<T>(&self, meanwhile: impl Future<Output = T>) -> T {
        self.is_losing.store(true, Ordering::Relaxed);
        let outcome = meanwhile.await;
        self.is_losing.store(false, Ordering::Relaxed);
        outcome
    }
}

async fn carry(
    mut client: TcpStream,
    mut server: TcpStream,
    is_losing: Arc<AtomicBool>,
) -> io::Result<()> {
    let (mut from_client, mut to_client) = client.split();
    let (mut from_server, mut to_server) = server.split();
    let requests = async {
        let mut bytes = [0; 8192];
        while let length @ 1.. = from_client.read(&mut bytes).await? {
            if is_losing.load(Ordering::Relaxed) && STATEMENT_TAGS.contains(&bytes[0]) {
                return io::copy(&mut from_client, &mut io::sink()).await;
            }
            to_server.write_all(&bytes[..length]).await?;
        }
        Ok(0)
    };
    tokio::select! {
        sent = requests => sent.map(drop),
        answered = io::copy(&mut from_server, &mut to_client) => answered.map(drop),
    }
}
