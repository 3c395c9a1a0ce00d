//! Reading a reservation whole, to find what Berth would pass over in silence.

mod vocabulary;

use std::collections::BTreeSet;

use domain::{
    names::ReservationRef,
    problem::{Problem, Result},
};
use serde_json::Value;
pub use vocabulary::Novelty;

use crate::{
    topology::{full_block, full_sub_block, sub_blocks_of},
    transport::Client,
    wire::topology::Wrapped,
};

/// What came of reading one reservation down to its sub-blocks.
#[derive(Debug, Default)]
pub struct Audit {
    pub blocks: usize,
    pub sub_blocks: usize,
    pub novelties: BTreeSet<Novelty>,
    /// What stopped it, if it did not reach the end.
    pub problem: Option<Problem>,
}

impl Client {
    /// It reads the full view of each block, and of the first sub-block in each.
    pub async fn audit(&self, reference: &ReservationRef) -> Audit {
        let mut audit = Audit::default();
        audit.problem = self.audit_into(reference, &mut audit).await.err();
        audit
    }

    async fn audit_into(&self, reference: &ReservationRef, audit: &mut Audit) -> Result<()> {
        let mut compare =
            |kind, reply: &Value| vocabulary::compare(kind, reply, &mut audit.novelties);
        compare("reservation", &self.reservation_json(reference).await?);
        // The typed reads prove that Berth can decode what the raw ones only look at.
        if !self.reservation(reference).await?.has_blocks() {
            return Ok(());
        }
        for block in self.blocks(reference).await? {
            let full: Wrapped<Value> = self.read(&full_block(reference, &block.name)).await?;
            compare("block", &full.resource);
            audit.blocks += 1;

            let listed: Vec<Value> = self.list(&sub_blocks_of(reference, &block.name)).await?;
            compare("subBlock", &listed.into());
            let sub_blocks = self.sub_blocks(reference, &block.name).await?;
            if let Some(first) = sub_blocks.first() {
                let call = full_sub_block(reference, &block.name, &first.name);
                compare(
                    "subBlock",
                    &self.read::<Wrapped<Value>>(&call).await?.resource,
                );
            }
            audit.sub_blocks += sub_blocks.len();
        }
        Ok(())
    }
}
