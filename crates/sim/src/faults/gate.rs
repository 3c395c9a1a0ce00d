//! Where held calls wait, so that tests can order events without sleeping.

use tokio::sync::{oneshot, watch};

#[derive(Default)]
pub struct Gate {
    /// One sender for each held call. Dropping it releases the call.
    waiting: watch::Sender<Vec<oneshot::Sender<()>>>,
}

impl Gate {
    /// Counts a call as held from now on. The future ends at the next release.
    pub fn join(&self) -> impl Future<Output = ()> + use<> {
        let (sender, released) = oneshot::channel();
        self.waiting.send_modify(|waiting| waiting.push(sender));
        async move { _ = released.await }
    }

    pub async fn holding(&self, count: usize) {
        // This fails only when the sender is gone, and `self` owns it.
        _ = self
            .waiting
            .subscribe()
            .wait_for(|waiting| waiting.len() >= count)
            .await;
    }

    pub fn release(&self) {
        self.waiting.send_modify(Vec::clear);
    }
}
