//! The listings, requests and changes that the demo starts with.
//!
//! They are made by the real use cases, with the clock turned back. Each change is first undone
//! in the simulator, so that the world ends as `berth sim` has it, apart from what the requester borrows.

use std::{collections::HashMap, sync::Arc};

use async_trait::async_trait;
use domain::{
    catalog::Offer,
    loans::TermsForm,
    names::{ProjectRef, ReservationRef},
    paging::PageNumber,
    problem::{Problem, Result},
    requests::{AskForm, day_of},
    sharing::SharingRequest,
    signin::Person,
};
use gcp::credentials::{AccessToken, TokenSource};
use jiff::{SignedDuration, Timestamp};
use portal::{
    Caller, Clock, Options, Portal,
    changes::Application,
    store::{Store, unavailable},
};
use sim::{
    Account, Simulator,
    demo::{OWNER, REQUESTER, TEAM_EVALS, TEAM_RANKING, TEAM_ROBOTICS, TEAM_SPEECH, VIEWER},
};
use uuid::Uuid;

use crate::Config;

/// A reservation's owner project, zone and name.
type Place = [&'static str; 3];

const TRAIN: Place = ["ml-infra-prod", "us-central1-c", "ironwood-train"];
const SERVE: Place = ["ml-infra-prod", "us-east5-b", "trillium-serve"];
const RACKS: Place = ["gpu-platform", "us-central1-b", "a4x-pretrain"];
const DEV: Place = ["ml-infra-dev", "us-central1-c", "ironwood-dev"];
const V4: Place = ["ml-infra-dev", "us-central2-b", "v4-pool"];
const A4: Place = ["gpu-platform", "europe-west4-b", "a4-inference"];

/// A project, and who asks for it.
type Team = (&'static str, &'static str);

const EVALS: Team = ("team-evals", VIEWER);
const RANKING: Team = ("team-ranking", VIEWER);
const SPEECH: Team = ("team-speech", VIEWER);
const ROBOTICS: Team = ("team-robotics", REQUESTER);

/// The notes in the catalog.
const LISTINGS: [(Place, &str); 5] = [
    (
        TRAIN,
        "For runs of a sub-block or more that have a launch date.",
    ),
    (
        SERVE,
        "Spare serving capacity. Production traffic comes first.",
    ),
    (V4, "Good for regression tests and small experiments."),
    (
        A4,
        "Lent by the month, for inference that must stay in Europe.",
    ),
    (
        DEV,
        "One sub-block is usually free. Ask for up to four weeks.",
    ),
];

pub async fn enact(config: &Config, simulator: &Simulator) -> Result<()> {
    let mut chosen = sim::Settings::default();
    simulator.configure(|settings| std::mem::swap(settings, &mut chosen));
    let store = Store::open(&config.database_url)
        .await
        .map_err(unavailable)?;
    let mut past = Past {
        config,
        simulator,
        store,
        listings: HashMap::new(),
    };
    past.list().await?;
    past.unfold().await?;
    past.lend_to_requester().await?;
    super::past_usage::enact(&past.caller(OWNER, 0)).await?;
    super::past_events::enact(config, &past.store).await?;
    past.store.close().await;
    simulator.configure(|settings| *settings = chosen);
    simulator.clear_calls();
    Ok(())
}

struct Past<'a> {
    config: &'a Config,
    simulator: &'a Simulator,
    store: Store,
    listings: HashMap<Place, Uuid>,
}

impl Past<'_> {
    async fn list(&mut self) -> Result<()> {
        let owner = self.caller(OWNER, 40);
        for (place, note) in LISTINGS {
            let contact = match place {
                A4 => "gpu-platform@example.com",
                _ => "#ml-infra",
            };
            let (note, contact) = (note.to_owned(), contact.to_owned());
            let (reservation, offer) = (reference(place)?, Offer { note, contact });
            let id = owner.catalog().publish(&reservation, &offer).await?;
            self.listings.insert(place, id);
        }
        Ok(())
    }

    async fn unfold(&self) -> Result<()> {
        let why = "Rerunning the benchmark suite on 32 chips.";
        let loan = self.ask(34, V4, EVALS, why, ("32", Some(30))).await?;
        let why = "Lent for the benchmark rerun.";
        self.share(33, V4, TEAM_EVALS, why, Some(loan)).await?;

        let why = "Speech pretraining moves here from v5p.";
        self.share(21, TRAIN, TEAM_SPEECH, why, None).await?;

        let why = "Serving the new ranker in Europe, on 3 VMs.";
        let granted = self.ask(13, A4, RANKING, why, ("3 VMs", Some(70))).await?;
        let why = "Lent for the European launch.";
        self.share(12, A4, TEAM_RANKING, why, Some(granted)).await?;

        let why = "A first run of the grasping policy, on one sub-block.";
        let declined = self.ask(6, TRAIN, ROBOTICS, why, ("4x4x4", None)).await?;
        let why = "This pool is full until the release. Try ironwood-dev.";
        self.caller(OWNER, 5)
            .requests()
            .decline(declined, why)
            .await?;

        let why = "Serving the vision model for a warehouse pilot, on 2 VMs.";
        self.ask(2, A4, ROBOTICS, why, ("2 VMs", Some(45))).await?;
        let why = "Load tests of streaming recognition, on 64 chips.";
        self.ask(1, SERVE, SPEECH, why, ("64", Some(14))).await?;

        // Opening the catalog brings its figures up to date.
        self.caller(OWNER, 0)
            .catalog()
            .list(None, PageNumber::FIRST)
            .await
            .map(drop)
    }

    /// The requester has a loan and standing access, each with a borrower's view. Another team overruns.
    async fn lend_to_requester(&self) -> Result<()> {
        let why = "Serving the navigation model in the test warehouse.";
        let granted = self.ask(10, SERVE, ROBOTICS, why, ("64", Some(40))).await?;
        self.share(
            9,
            SERVE,
            TEAM_ROBOTICS,
            "Lent for the warehouse trial.",
            Some(granted),
        )
        .await?;
        self.share(
            8,
            RACKS,
            TEAM_ROBOTICS,
            "For simulation runs between pretraining jobs.",
            None,
        )
        .await?;
        self.simulator.edit(|world| {
            let [project, zone, name] = SERVE;
            if let Some(serve) = world.reservation_mut(project, zone, name) {
                serve.blocks[0].sub_blocks[2].occupy(
                    TEAM_ROBOTICS,
                    16..20,
                    Some("robotics-serve-0003"),
                );
            }
        });
        let owner = self.caller(OWNER, 0);
        for place in [SERVE, RACKS] {
            owner.borrowed().set_view(&reference(place)?, true).await?;
        }
        let terms = TermsForm {
            amount: Some("256".to_owned()),
            until: None,
        };
        owner
            .loans()
            .edit(
                &reference(SERVE)?,
                &RANKING.0.parse()?,
                &terms,
                "#search-ranking",
            )
            .await
    }

    async fn ask(
        &self,
        days_ago: i64,
        place: Place,
        (project, email): Team,
        reason: &str,
        (amount, for_days): (&str, Option<i64>),
    ) -> Result<Uuid> {
        let until = for_days.map(|days| day_of(ago(days_ago - days)).to_string());
        let form = AskForm {
            project: project.to_owned(),
            reason: reason.to_owned(),
            terms: TermsForm {
                amount: Some(amount.to_owned()),
                until,
            },
        };
        self.caller(email, days_ago)
            .requests()
            .create(self.listings[&place], &form)
            .await
    }

    async fn share(
        &self,
        days_ago: i64,
        place: Place,
        consumer: u64,
        reason: &str,
        grants: Option<Uuid>,
    ) -> Result<()> {
        let [project, zone, name] = place;
        self.simulator.edit(|world| {
            let reservation = world.reservation_mut(project, zone, name);
            reservation.map(|reservation| reservation.consumers.remove(&consumer))
        });
        let portal = self.portal(days_ago);
        let (owner, reservation) = (acting_as(&portal, OWNER), reference(place)?);
        let add: ProjectRef = consumer.to_string().parse()?;
        let request = SharingRequest {
            add: vec![add],
            ..SharingRequest::default()
        };
        let review = owner
            .sharing()
            .review(&reservation, &request)
            .await?
            .map_err(|_| refused("review"))?;
        let application = Application {
            change_id: review.change_id,
            fingerprint: review.fingerprint,
            reason: reason.to_owned(),
            reservation,
            request,
        };
        let applied = match grants {
            Some(id) => {
                owner
                    .requests()
                    .approve(id, application, TermsForm::default())
                    .await?
            }
            None => owner.changes().apply(application).await?,
        };
        portal.finish_changes().await;
        applied.map(drop).map_err(|_| refused("change"))
    }

    fn caller(&self, email: &str, days_ago: i64) -> Caller {
        acting_as(&self.portal(days_ago), email)
    }

    /// It has no webhook, so nobody is told of what never happened.
    fn portal(&self, days_ago: i64) -> Arc<Portal> {
        Portal::new(
            self.config.google.clone(),
            self.store.clone(),
            Clock::new(move || ago(days_ago)),
            Vec::new(),
            Options::default(),
        )
    }
}

fn acting_as(portal: &Arc<Portal>, email: &str) -> Caller {
    let person = Person {
        sub: Account::new(email).subject,
        email: email.to_owned(),
    };
    let name = email.split('@').next().unwrap_or_default();
    let token = AccessToken::new(format!("sim-{name}"));
    portal.caller(person, Arc::new(FixedToken(token)))
}

struct FixedToken(AccessToken);

#[async_trait]
impl TokenSource for FixedToken {
    async fn token(&self, _rejected: Option<&AccessToken>) -> Result<AccessToken> {
        Ok(self.0.clone())
    }
}

fn ago(days: i64) -> Timestamp {
    Timestamp::now() - SignedDuration::from_hours(24 * days)
}

fn reference([project, zone, name]: Place) -> Result<ReservationRef> {
    Ok(ReservationRef::parse(project, zone, name)?)
}

fn refused(what: &str) -> Problem {
    Problem::invalid(format!("A {what} that the demo starts with was refused."))
}
