//! SIGTERM.

use std::{io::Write, net::TcpStream};

use super::{THREE_STEPS, assert_three_steps_applied, begin_and_hold, serving};
use crate::harness::until;

#[tokio::test]
async fn a_running_change_finishes_first() {
    let (app, mut berth, owner) = serving().await;
    let address = begin_and_hold(&app, &owner, THREE_STEPS).await;

    berth.terminate();
    until(|| TcpStream::connect(&berth.address).is_err()).await;

    assert!(berth.is_running());
    app.sim.release_operations();
    assert!(berth.exit_status().await.success());
    assert_three_steps_applied(&app);
    assert_eq!(owner.on(&app).json(&address).await["state"], "done");
}

#[tokio::test]
async fn a_second_signal_does_not_wait() {
    let (app, mut berth, owner) = serving().await;
    begin_and_hold(&app, &owner, THREE_STEPS).await;

    berth.terminate();
    until(|| berth.log().contains("A second signal")).await;
    berth.terminate();

    assert_eq!(berth.exit_status().await.code(), Some(1));
    assert!(berth.log().contains("without waiting for running changes"));
}

#[tokio::test]
async fn a_stalled_client_does_not_keep_berth_alive() {
    let (_app, mut berth, owner) = serving().await;
    let mut stalled = TcpStream::connect(&berth.address).unwrap();
    stalled
        .write_all(b"GET /health HTTP/1.1\r\nHost: be")
        .unwrap();
    // Connections are taken up in order, so by the end of this Berth has the stalled one.
    berth.app.viewer().await;
    assert!(owner.is_signed_in().await);

    berth.terminate();

    assert!(berth.exit_status().await.success());
}
