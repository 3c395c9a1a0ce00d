//! The dates that are coming, across reservations or for one project.

use std::{
    cmp::Reverse,
    collections::{BTreeMap, BTreeSet},
};

use domain::{
    calendar::{self, CalendarOptions, Entry, EntryKind, Timeline},
    fleet::Gap,
    loans::{Borrowed, Loan, LoanState},
    names::ReservationRef,
    paging::PageNumber,
    problem::Result,
    projects::Project,
    reservation::Reservation,
    text,
    topology::Block,
};
use serde::{Deserialize, Serialize};
use tokio::time::{Instant, timeout_at};

use crate::{
    Freshness,
    loans::Loans,
    reader::{Holdings, Reader},
    store,
    tasks::spawn,
};

/// The most reservations whose blocks are listed, a call each, for windows of their own.
const MOST_OPENED: usize = 20;
const MOST_LOANS: usize = 2_000;

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct CalendarView {
    /// Soonest first, and only the page that was asked for.
    pub entries: Vec<Entry>,
    /// How many there are, on all pages.
    pub matching: usize,
    /// How many of each kind are within `days` from now.
    pub within_days: BTreeMap<EntryKind, usize>,
    /// How many have passed, and are still reported.
    pub overdue: usize,
    /// The first that has not passed.
    pub next: Option<Entry>,
    #[serde(skip)]
    pub timeline: Timeline,
    /// The owner projects whose reservations could not be listed in full.
    pub gaps: Vec<Gap>,
    /// A sentence for each other thing that is left out.
    pub left_out: Vec<String>,
    pub options: CalendarOptions,
    pub freshness: Freshness,
}

pub struct Calendars<'a> {
    pub(crate) reader: &'a Reader,
}

impl Calendars<'_> {
    pub async fn list(&self, options: CalendarOptions) -> Result<CalendarView> {
        let (reader, now) = (self.reader, self.reader.now());
        let name = async {
            let asked = options.project.as_ref()?;
            Some(
                reader
                    .names_in_time(BTreeSet::from([asked.clone()]))
                    .await
                    .get(asked),
            )
        };
        let (holdings, project) = tokio::join!(reader.fleet(), name);
        let (holdings, project) = (holdings?, project.as_ref());
        let (mut freshness, mut left_out) = (holdings.freshness.clone(), Vec::new());
        let owns =
            |reference: &ReservationRef| project.is_none_or(|it| it.answers_to(&reference.project));

        let all = holdings.reservations();
        let may_use = |each: &Reservation| project.map_or(Some(true), |it| each.sharing.admits(it));
        let mut shown = all.clone();
        shown.retain(|each| owns(&each.reference) || may_use(each) == Some(true));
        let unknown = all
            .iter()
            .filter(|each| !owns(&each.reference) && may_use(each).is_none());
        left_out.extend(about(
            unknown.copied(),
            "Google does not say who may use",
            "so they are left out",
        ));
        if let Some(project) = project.filter(|it| it.number().is_none() && !all.is_empty()) {
            left_out.push(format!(
                "The project {} could not be looked up, so reservations shared with it are left out. Check its ID, or enter its number.",
                project.label()
            ));
        }

        let deadline = Instant::now() + reader.patience();
        let (contracts, blocks, loans) = tokio::join!(
            reader.contracts(&holdings, deadline),
            self.blocks_of(&shown, deadline, &mut freshness),
            self.loans(&holdings, project)
        );
        let (of_loans, loans_left_out) = loans?;
        let mut entries = Vec::new();
        for each in &shown {
            let blocks = blocks.get(&each.reference).map_or(&[][..], Vec::as_slice);
            entries.extend(Entry::of_reservation(contracts.applied_to(each), blocks));
        }
        for future in &contracts.futures {
            let target = future.target();
            let exists = all
                .binary_search_by_key(&&target, |each| &each.reference)
                .is_ok();
            let is_shared =
                |project: &Project| future.consumers.iter().any(|each| project.answers_to(each));
            if owns(&target) || project.is_some_and(is_shared) {
                entries.extend(Entry::of_future(future, exists, now));
            }
        }
        entries.extend(of_loans);

        let announcing = shown
            .iter()
            .copied()
            .filter(|each| each.maintenance.progress().is_some());
        let dated = entries
            .iter()
            .filter(|each| each.kind == EntryKind::Maintenance);
        let dated = BTreeSet::from_iter(dated.map(|each| &each.reservation));
        let undated = announcing
            .clone()
            .filter(|each| !dated.contains(&each.reference));
        left_out.extend(about(
            undated,
            "Google gives no date for the maintenance of",
            "so it is not shown",
        ));
        let unopened = announcing
            .filter(|each| has_several_blocks(each) && !blocks.contains_key(&each.reference));
        left_out.extend(about(
            unopened,
            "The blocks were not read for",
            "so there may be more maintenance windows",
        ));
        let is_undated =
            |each: &&Reservation| each.commitment_details.len() < each.commitments.len();
        let unlisted = shown
            .iter()
            .map(|each| contracts.applied_to(each))
            .filter(is_undated);
        left_out.extend(about(
            unlisted,
            "The commitments are unknown for",
            "so their ends are not shown",
        ));
        left_out.extend(unread("commitments", &contracts.commitment_gaps));
        left_out.extend(unread("future reservations", &contracts.future_gaps));
        left_out.extend(loans_left_out);

        let mut entries = calendar::in_order(entries);
        let timeline = Timeline::of(&entries, options.kind, options.days, now);
        entries.retain(|each| options.kind.is_none_or(|kind| kind == each.kind));
        let mut within_days = BTreeMap::new();
        for each in entries
            .iter()
            .filter(|each| options.days.holds(each, now) && !each.is_overdue(now))
        {
            *within_days.entry(each.kind).or_default() += 1;
        }
        Ok(CalendarView {
            matching: entries.len(),
            overdue: entries.iter().filter(|each| each.is_overdue(now)).count(),
            next: entries.iter().find(|each| !each.is_overdue(now)).cloned(),
            entries: options.page.of(entries),
            gaps: holdings.gaps.clone(),
            freshness: freshness.and(&contracts.freshness),
            within_days,
            timeline,
            left_out,
            options,
        })
    }

    /// The blocks of the largest `reservations` that have maintenance, and more than one block.
    async fn blocks_of(
        &self,
        reservations: &[&Reservation],
        deadline: Instant,
        freshness: &mut Freshness,
    ) -> BTreeMap<ReservationRef, Vec<Block>> {
        let mut wanted = reservations.to_vec();
        wanted.retain(|each| each.maintenance.progress().is_some() && has_several_blocks(each));
        wanted.sort_by_key(|each| Reverse(each.blocks.total));
        wanted.truncate(MOST_OPENED);
        let start = |each: &&Reservation| {
            let (reader, reference) = (self.reader.clone(), each.reference.clone());
            spawn(async move { reader.blocks(&reference).await })
        };
        let reads: Vec<_> = wanted.iter().map(start).collect();
        let mut found = BTreeMap::new();
        for (each, read) in wanted.iter().zip(reads) {
            if let Ok(Ok(read)) = timeout_at(deadline, read).await
                && let Some(blocks) = freshness.absorb(read, &mut None)
            {
                found.insert(each.reference.clone(), blocks.to_vec());
            }
        }
        found
    }

    /// The loans on the reservations in `holdings`, and the person's own, with what is left out.
    async fn loans(
        &self,
        holdings: &Holdings,
        project: Option<&Project>,
    ) -> Result<(Vec<Entry>, Vec<String>)> {
        let (reader, now) = (self.reader, self.reader.now());
        let (db, first) = (reader.store(), PageNumber::<MOST_LOANS>::FIRST);
        let borrowers = store::loans::borrowers(db).await?;
        let (member, is_partial) = Loans { reader }.member_among(borrowers).await?;
        let lent = store::loans::lent_by(db, &holdings.owners(), None, now)
            .page(first)
            .await?;
        let yours = store::loans::borrowed_by(db, &reader.person, member.projects())
            .page(first)
            .await?;

        let all = holdings.reservations();
        let listed = |reference: &ReservationRef| {
            let index = all.binary_search_by_key(&reference, |each| &each.reference);
            index.ok().map(|index| all[index])
        };
        let is_readable =
            |loan: &&Loan| listed(&loan.key.reservation).is_some_and(|it| loan.key.is(it));
        let readable = lent.batch.rows.iter().filter(is_readable);
        let is_wanted = |loan: &Borrowed| {
            let concerns = |project: &Project| {
                project.answers_to(&loan.key.reservation.project)
                    || loan.project.answers_to(&project.key())
            };
            loan.state == LoanState::Active && project.is_none_or(concerns)
        };
        let mut entries = Vec::new();
        for loan in readable
            .chain(&yours.batch.rows)
            .map(Borrowed::from)
            .filter(is_wanted)
        {
            entries.extend(Entry::of_loan(&loan, now));
            if listed(&loan.key.reservation).is_none() {
                entries.extend(Entry::of_borrowed(&loan));
            }
        }

        let is_damaged = !lent.batch.damaged.is_empty() || !yours.batch.damaged.is_empty();
        let left_out = [
            (lent.matching > MOST_LOANS).then(|| {
                let newest = text::part_of(MOST_LOANS as u64, lent.matching as u64, "loan");
                format!("Only the newest {newest} are included.")
            }),
            is_damaged.then(|| "Some stored loans could not be read.".to_owned()),
            (is_partial || yours.matching > MOST_LOANS)
                .then(|| "Some loans to your own projects may be missing.".to_owned()),
        ];
        Ok((entries, left_out.into_iter().flatten().collect()))
    }
}

fn has_several_blocks(reservation: &Reservation) -> bool {
    reservation.blocks.total.is_some_and(|blocks| blocks > 1)
}

/// A sentence that names `reservations`, if there are any.
fn about<'a>(
    reservations: impl Iterator<Item = &'a Reservation>,
    cause: &str,
    effect: &str,
) -> Option<String> {
    let names = text::short_list(reservations.map(|each| &each.reference.name));
    (!names.is_empty()).then(|| format!("{cause} {names}, {effect}."))
}

fn unread(what: &str, gaps: &[Gap]) -> Option<String> {
    let (owners, why) = (
        text::short_list(gaps.iter().map(|gap| &gap.project)),
        &gaps.first()?.problem,
    );
    Some(format!("The {what} of {owners} could not be read. {why}"))
}
