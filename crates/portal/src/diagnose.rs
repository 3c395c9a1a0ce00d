//! Why a launch failed, judged by what the person may see.

use std::collections::BTreeSet;

use domain::{
    borrowed::{BorrowedReservation, outline},
    diagnose::{Attempt, Diagnosis, Evidence, Known, Parameter},
    fleet::Gap,
    forms::Mistake,
    launch::LaunchRequest,
    names::ReservationRef,
    paging::PageNumber,
    problem::{ProblemKind, Result},
    query::Query,
    reservation::Reservation,
    topology::Topology,
};
use serde::{Deserialize, Serialize};

use crate::{Freshness, borrowed::Borrowed, loans::Loans, reader::Reader, store};

/// The most listings that are read for one name.
const MOST_LISTINGS: usize = 50;

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct DiagnosisView {
    /// Empty when there is nothing to check, or there are `mistakes`.
    #[serde(flatten)]
    pub diagnosis: Diagnosis,
    pub understood: Attempt,
    pub mistakes: Vec<Mistake<Parameter>>,
    /// Owner projects that could not be read, for a reason other than a missing permission.
    pub gaps: Vec<Gap>,
    pub freshness: Freshness,
}

/// Failed launches.
#[derive(Clone, Copy)]
pub struct Diagnoses<'a> {
    pub(crate) reader: &'a Reader,
}

impl Diagnoses<'_> {
    /// Checks the launch that `query` describes.
    pub async fn diagnose(&self, query: &Query) -> Result<DiagnosisView> {
        let (understood, mistakes) = Attempt::from_query(query);
        let mut view = DiagnosisView {
            diagnosis: Diagnosis::default(),
            understood: understood.clone(),
            mistakes,
            gaps: Vec::new(),
            freshness: Freshness::of_nothing(self.reader.now()),
        };
        if !understood.is_blank() && view.mistakes.is_empty() {
            let mut evidence = self.gather(&understood, &mut view).await?;
            self.look_closer(&understood, &mut evidence, &mut view)
                .await?;
            view.diagnosis = Diagnosis::new(&understood, &evidence);
        }
        Ok(view)
    }

    /// Every reservation that the person may know of. It costs a list for each owner project.
    async fn gather(&self, attempt: &Attempt, view: &mut DiagnosisView) -> Result<Evidence> {
        let (reader, path) = (self.reader, attempt.reservation.as_ref());
        let looked_in = path.and_then(|path| path.owner.as_ref().or(attempt.project.as_ref()));
        let mut owners = reader.owners().await?;
        owners.extend(looked_in.cloned());
        let wanted = looked_in
            .into_iter()
            .chain(&attempt.project)
            .cloned()
            .collect();
        let (holdings, names) = tokio::join!(reader.holdings(owners), reader.names_in_time(wanted));
        let holdings = holdings?;
        let covered = BTreeSet::from_iter(
            holdings
                .coverage()
                .covered
                .iter()
                .map(|each| holdings.own_name_of(each)),
        );
        let looked_in = looked_in.map(|project| holdings.own_name_of(project));

        let mut evidence = Evidence {
            project: attempt.project.as_ref().map(|project| names.get(project)),
            is_listed: looked_in
                .as_ref()
                .is_some_and(|project| covered.contains(project)),
            looked_in: looked_in.map(|project| names.get(&project)),
            known: holdings
                .reservations()
                .into_iter()
                .map(Known::read)
                .collect(),
            survey: None,
            starts_at: None,
            now: reader.now(),
        };
        view.freshness = holdings.freshness;
        view.gaps = holdings
            .gaps
            .into_iter()
            .filter(|gap| !gap.problem.is_refusal())
            .collect();
        let Some(path) = path else {
            return Ok(evidence);
        };

        // Where Google has listed a project, it knows better than what Berth stored.
        let is_unlisted = |place: &ReservationRef| !covered.contains(&place.project);
        let store = reader.store();
        let borrowed = Borrowed { reader }.yours().await?.reservations;
        for each in borrowed
            .iter()
            .filter(|each| is_unlisted(&each.key.reservation))
        {
            evidence.entry(&each.key.reservation).add_borrowed(each);
        }
        let listings =
            store::listings::current(store, None, Some(path.name.as_str()), evidence.now).await?;
        for listing in listings
            .page(PageNumber::<MOST_LISTINGS>::FIRST)
            .await?
            .batch
            .rows
        {
            let place = &listing.key.reservation;
            if is_unlisted(place) || evidence.known.iter().any(|known| known.reference == *place) {
                evidence.entry(place).add_listing(&listing);
            }
        }
        let named = evidence.named(attempt).map(|known| &known.reference);
        if let Some(viewed) = borrowed
            .iter()
            .find(|each| each.has_view && Some(&each.key.reservation) == named)
            && let Some(map) = self.map_of(viewed).await
        {
            evidence.entry(&viewed.key.reservation).has_capacity = Some(true);
            evidence.survey = Some(map);
        }
        if evidence.named(attempt).is_none()
            && let Some((owner, zone)) = evidence.looked_in.as_ref().zip(attempt.zone.clone())
        {
            let place = ReservationRef {
                project: owner.label(),
                zone,
                name: path.name.clone(),
            };
            let ended = self.ended(place, evidence.is_listed).await?;
            evidence.known.extend(ended);
        }
        Ok(evidence)
    }

    /// The map in a borrower's view, if it is current.
    async fn map_of(&self, borrowed: &BorrowedReservation) -> Option<(Reservation, Topology)> {
        let (place, project) = (&borrowed.key.reservation, Some(borrowed.project.key()));
        let any_size = LaunchRequest::from_query(&Query::default());
        let view = Borrowed {
            reader: self.reader,
        }
        .view(place, project, &any_size)
        .await
        .ok()?
        .view?;
        let topology = view
            .topology
            .filter(|topology| !view.is_stale && !topology.blocks.is_empty())?;
        Some((
            outline(
                borrowed.launch_facts.as_ref()?,
                borrowed.last_seen.as_ref()?,
            ),
            topology,
        ))
    }

    /// Google deletes a reservation at its end. Those who can list its project, and its
    /// borrowers, may still learn when that was.
    async fn ended(&self, place: ReservationRef, can_list: bool) -> Result<Option<Known>> {
        let (reader, store) = (self.reader, self.reader.store());
        let any_size = LaunchRequest::from_query(&Query::default());
        for loan in store::ended::loans(store, &place, reader.now()).await? {
            if can_list
                || (Loans { reader })
                    .get(loan.id, &any_size, None)
                    .await
                    .is_ok()
            {
                let hardware = loan.launch_facts.map(|facts| facts.hardware);
                return Ok(loan
                    .reservation_ends_at
                    .map(|end| Known::ended(place, end, hardware)));
            }
        }
        if !can_list {
            return Ok(None);
        }
        Ok(store::ended::deleted_at(store, &place)
            .await?
            .map(|end| Known::ended(place, end, None)))
    }

    /// Reads the blocks and the commitments of the reservation that was meant, or else when it starts.
    async fn look_closer(
        &self,
        attempt: &Attempt,
        evidence: &mut Evidence,
        view: &mut DiagnosisView,
    ) -> Result<()> {
        let Some(named) = evidence
            .named(attempt)
            .filter(|named| named.is_readable)
            .cloned()
        else {
            return Ok(());
        };
        if named.has_capacity == Some(false) {
            evidence.starts_at = self.reader.start_time(&named.reference).await;
            return Ok(());
        }
        match self.reader.survey_with_end(&named.reference).await {
            Ok(mut survey) => {
                let known = evidence.entry(&named.reference);
                known.ends_at = survey.reservation.ends_at;
                known.doubt_about_end = survey.reservation.doubt_about_end();
                let job = attempt.job_on(&named.hardware).ok().flatten();
                self.reader.look_closer(&mut survey, job.as_ref()).await;
                view.freshness = survey.freshness.and(&view.freshness);
                evidence.survey = Some((survey.reservation, survey.topology));
            }
            Err(problem) if problem.kind == ProblemKind::SignedOut => return Err(problem),
            Err(problem) => view.gaps.push(Gap {
                project: named.reference.project,
                problem,
            }),
        }
        Ok(())
    }
}
