//! A team's page: what its project uses and may use, and what affects it.

use domain::{
    Keyword, access::reservation_in, launch::Access, links, names::ProjectRef, paging::PageNumber, problem::Problem,
    query::Query, text,
};
use leptos::prelude::*;
use portal::access::{HOLDINGS_PER_PAGE, Holding, Launch, ProjectView};
use uuid::Uuid;

use super::{exports, granted::GrantedPanel, launch_link, project_status};
use crate::{
    context::{self, ServerError, signed_in},
    page::{Page, Route},
    ui::{
        CoverageNote, Crumb, Document, Empty, Footer, Heading, HealthBadge, LaunchSettings, Meter, Notice, Pager,
        Panel, SimpleTable, StaleNotice, hedged, not_known, read_more, reservation_end, reservation_link, share_of,
        trend_link,
    },
};

#[server(endpoint = "project")]
async fn load_project(project: ProjectRef, #[server(default)] query: Query) -> Result<ProjectView, ServerError> {
    let launch = query.single("launch")?.map(reservation_in).transpose()?;
    let caller = signed_in()?;
    let mut view = caller.access().project(&project, launch, PageNumber::from_query(&query.paged())?).await?;
    if !query.is_export() {
        let shown: Vec<_> = view.owns.iter().chain(&view.may_use).map(|each| &each.reservation).collect();
        view.trends = caller.usage().trends(&shown, Some(&view.project.key())).await;
    }
    Ok(view)
}

pub fn route() -> Route {
    let load = || async { load_project(context::parameter("project")?, context::query()).await };
    Page::new(links::PROJECT, load, draw).csv("project", exports::holdings).route()
}

fn draw(loaded: ProjectView) -> impl IntoView {
    let found_nothing = loaded.owns.is_empty() && loaded.may_use.is_empty() && loaded.granted.is_empty();
    let lead = hedged(lead(&loaded), found_nothing, &loaded.coverage.gaps);
    let lead = text::joined([lead].into_iter().chain(project_status::summary(&loaded)), " ");
    let (attention, loans) = (project_status::attention(&loaded), project_status::loans(&loaded));
    let (related, may_use, owns) = (related_pages(&loaded), may_use(&loaded), owns(&loaded));
    let panels = if loaded.owns.is_empty() { [may_use, owns] } else { [owns, may_use] };
    let gaps = loaded.owns.iter().chain(&loaded.may_use).flat_map(|each| &each.use_gap);
    let more = read_more(gaps.filter(|gap| Problem::is_put_off(gap)).count(), "The use");
    let ProjectView { project, granted, launch, coverage, freshness, page, totals, .. } = loaded;
    let label = project.label();
    let tags = [project.name().map(str::to_owned), project.id().and(project.number()).map(|number| number.to_string())];
    let saved = granted
        .iter()
        .find(|request| launch.as_ref().is_some_and(|launch| launch.reservation == request.key.reservation));
    let is_asked_for = context::query().get("launch").is_some();
    let launch = is_asked_for.then(|| launch_settings(launch, &label, saved.map(|request| request.id)));
    view! {
        <Document title=label.to_string()>
            <Heading title=label.to_string() crumbs=vec![Crumb::new("Access", links::ACCESS)]>
                {tags.into_iter().flatten().map(|tag| view! { <span class="tag">{tag}</span> }).collect_view()}
            </Heading>
            <StaleNotice freshness=freshness.clone() />
            <p class="lead">{lead}</p>
            <CoverageNote coverage />
            {related}
            {launch}
            {attention}
            {loans}
            <GrantedPanel granted />
            {more}
            <div class="stack" id="table">
                {panels}
                <Pager page page_size=HOLDINGS_PER_PAGE rows=totals.owns + totals.may_use />
            </div>
            <Footer freshness />
        </Document>
    }
}

fn lead(ProjectView { project, totals, granted, coverage, .. }: &ProjectView) -> String {
    let label = project.label();
    let shared = totals.may_use - totals.unknown;
    let on_request = (!granted.is_empty())
        .then(|| format!("At your request, {label} was granted {}.", text::count_of(granted.len(), "reservation")));
    let found = match (totals.owns, shared) {
        (0, 0) if let Some(sentence) = on_request => return sentence,
        (0, 0) if coverage.covered.is_empty() => {
            return format!("You cannot see any reservation that {label} may use.");
        }
        (0, 0) => "has no access to any reservation".to_owned(),
        (0, shared) => format!("may use {}", text::count_of(shared, "reservation")),
        (owned, 0) => format!("owns {}", text::count_of(owned, "reservation")),
        (owned, shared) => format!("owns {} and may use {shared} more", text::count_of(owned, "reservation")),
    };
    let more = on_request.map(|sentence| format!(" {sentence}")).unwrap_or_default();
    format!("{label} {found} in the owner projects checked.{more}")
}

fn related_pages(ProjectView { project, totals, .. }: &ProjectView) -> AnyView {
    let about_it = Query::default().with("project", project.label());
    let [calendar, diagnose, history] =
        [links::CALENDAR, links::DIAGNOSE, links::HISTORY].map(|page| about_it.on(page));
    let is_consumer = totals.listed > 0;
    let may_onboard = context::caller().is_some_and(|caller| !caller.only_borrows());
    let (offboarding, onboarding) = (links::offboarding(project.label()), links::onboarding(project.label()));
    view! {
        <p class="links">
            <a href=diagnose>"Diagnose a launch"</a>
            <a href=calendar>"Calendar"</a>
            <a href=history>"Access history"</a>
            {is_consumer.then(|| view! { <a href=offboarding>"Review offboarding"</a> })}
            {may_onboard.then(|| view! { <a href=onboarding>"Onboard…"</a> })}
        </p>
    }
    .into_any()
}

fn may_use(view @ ProjectView { may_use, totals, granted, coverage, .. }: &ProjectView) -> AnyView {
    let body = match (may_use.is_empty(), coverage.is_partial()) {
        (true, _) if !granted.is_empty() || totals.may_use > 0 => return ().into_any(),
        (false, _) => table("May use", may_use, view),
        (true, _) if let Some(unknown) = not_known(&coverage.gaps) => unknown,
        (true, true) => view! {
            <Empty title="None that you can see">
                "Google shows a shared reservation only to those who can read its owner project. You can ask for \
                 one in the "
                <a href=links::CATALOG>"catalog"</a>"."
            </Empty>
        }
        .into_any(),
        (true, false) => view! {
            <Empty title="Nothing is shared with this project">"Add the project on the Sharing tab of a reservation."</Empty>
        }
        .into_any(),
    };
    view! { <Panel title="May use" note="Shared by other projects">{body}</Panel> }.into_any()
}

fn owns(view @ ProjectView { owns, owns_gap, totals, .. }: &ProjectView) -> AnyView {
    if owns.is_empty() && totals.owns > 0 {
        return ().into_any();
    }
    let table = (!owns.is_empty()).then(|| table("Owns", owns, view));
    let remark = match owns_gap {
        Some(problem) if owns.is_empty() => {
            Some(format!("The reservations of this project could not be listed. {}", problem.advice))
        }
        Some(problem) => Some(format!("Some reservations of this project could not be listed. {}", problem.advice)),
        None => owns.is_empty().then(|| "This project owns no reservations.".to_owned()),
    };
    view! {
        <Panel title="Owns">{table}{remark.map(|remark| view! { <p class="panel-body muted">{remark}</p> })}</Panel>
    }
    .into_any()
}

fn table(label: &'static str, holdings: &[Holding], view: &ProjectView) -> AnyView {
    let rows: Vec<_> = holdings.iter().map(|holding| row(holding, view)).collect();
    view! {
        <SimpleTable label stacked=true columns=&["Reservation", "Hardware", "Health", "This project uses", "Everyone uses", "Last 7 days", "Ends"] action="Launch">{rows}</SimpleTable>
    }
    .into_any()
}

fn row(Holding { reservation, access, used, unit, .. }: &Holding, view: &ProjectView) -> AnyView {
    let place = &reservation.reference;
    let caveat = matches!(access, Access::Organization | Access::Unknown)
        .then(|| view! { <span class="tag">{access.label()}</span> });
    let percent = share_of(reservation, used.as_ref().and_then(|used| used.amount));
    let amount = used.as_ref().map_or_else(|| "Unknown".to_owned(), |used| used.in_words(*unit));
    let health = reservation.health;
    view! {
        <tr>
            <th scope="row">{reservation_link(place, links::overview(place))}{caveat}</th>
            <td>{reservation.hardware.label()}</td>
            <td><HealthBadge health /></td>
            <td data-label="This project uses"><span class="use"><Meter percent />{amount}</span></td>
            <td data-label="Everyone uses">{reservation.use_in_words()}</td>
            <td data-label="Last 7 days">{trend_link(place, view.trends.get(place))}</td>
            <td data-label="Ends">{reservation_end(reservation, view.freshness.shown_at)}</td>
            <td>{launch_link(&view.project.label(), place)}</td>
        </tr>
    }
    .into_any()
}

/// The settings were `saved` with that request, for a person whom Google refuses the reservation.
fn launch_settings(launch: Option<Launch>, project: &ProjectRef, saved: Option<Uuid>) -> AnyView {
    let Some(Launch { reservation, settings }) = launch else {
        let title = "No launch settings: the reservation in this link is not one that this project may use";
        return view! { <div id="launch"><Notice title /></div> }.into_any();
    };
    let more = Query::default().with("project", project).on(&links::launch(&reservation));
    let remark = match saved {
        Some(request) => view! {
            "They were saved when your request was granted. "<a href=links::request(request)>"Choose a size"</a>
        }
        .into_any(),
        None => view! { <a href=more>"Choose a size or a block"</a> }.into_any(),
    };
    view! {
        <div class="stack" id="launch">
            <p>
                <strong>{format!("These settings start one VM of {project} on {}.", reservation.name)}</strong>" "
                {remark}
            </p>
            <LaunchSettings settings />
        </div>
    }
    .into_any()
}
