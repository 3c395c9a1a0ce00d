//! One request: where it stands, and once granted, how to launch.

use domain::{
    Keyword,
    launch::LaunchRequest,
    links,
    loans::{Term, TermsForm},
    query::Query,
    requests::{AccessRequest, DECLINE_REASON, RequestState},
    text,
};
use leptos::prelude::*;
use portal::requests::{RequestView, no_such_request};
use uuid::Uuid;

use super::{StateBadge, decide::actions};
use crate::{
    context::{self, ServerError, signed_in},
    page::{Page, Route},
    ui::{
        Crumb, Document, Fact, Facts, Glyph, Heading, LaunchSettings, NotSaved, Notice, Panel, RecordFooter, Time,
        last_day, size_form, whereabouts,
    },
};

#[server(endpoint = "request")]
pub async fn load_request(id: Uuid, #[server(default)] query: Query) -> Result<RequestView, ServerError> {
    let (launch, reason) = (LaunchRequest::from_query(&query), query.lines(DECLINE_REASON.name));
    Ok(signed_in()?.requests().get(id, &launch, reason.as_deref(), &TermsForm::from_query(&query)).await?)
}

pub fn route() -> Route {
    let load = || async { load_request(context::id_parameter(no_such_request)?, context::query()).await };
    Page::new(links::REQUEST, load, draw).route()
}

fn draw(view: RequestView) -> impl IntoView {
    let state = view.request.state;
    if state == RequestState::Approving {
        context::reload_after(2);
    }
    let may_ask_again = view.is_mine && !state.is_open() && state != RequestState::Granted;
    let too_late = (state != RequestState::Pending)
        .then(|| "The request was already decided or withdrawn.".to_owned())
        .or_else(|| view.request.why_too_late(view.shown_at).filter(|_| view.mistakes.is_empty()));
    let not_saved = view! { <NotSaved mistakes=&view.mistakes why=too_late /> };
    let (lead, notices, facts, actions) = (lead(&view.request), notices(&view), facts(&view), actions(&view));
    let RequestView { request, launch, launch_mistake, shown_at, .. } = view;
    let has_commands = launch.as_ref().is_none_or(|settings| !settings.recipes.is_empty());
    let size =
        request.launch_facts.as_ref().filter(|_| has_commands).map(|facts| size_form(&facts.hardware, launch_mistake));
    let title = format!("{} on {}", request.project.label(), request.key.reservation.name);
    let layout = if actions.is_some() { "with-aside" } else { "stack" };
    let with_state = format!("{}: {title}", state.label());
    view! {
        <Document title=with_state>
            <Heading title crumbs=vec![Crumb::new("Requests", links::REQUESTS)]>
                <StateBadge state />
                <span class="spacer"></span>
                {request.loan.map(|loan| view! { <a class="button" href=links::loan(loan.id)>"See the loan"</a> })}
                {may_ask_again.then(|| view! { <a class="button" href=links::CATALOG>"Browse the catalog"</a> })}
            </Heading>
            <p class="lead" role="status">{lead}</p>
            {not_saved}
            {notices}
            <div class=layout>{facts}{actions}</div>
            {size}
            {launch.map(|settings| view! { <LaunchSettings settings /> })}
            <RecordFooter>
                {format!("As of {}.", text::date_time(shown_at))}
                {(state == RequestState::Granted).then_some(" The launch settings were saved when it was granted.")}
            </RecordFooter>
        </Document>
    }
}

fn lead(request: &AccessRequest) -> String {
    let (project, name) = (request.project.label(), &request.key.reservation.name);
    let by = request.decision.as_ref().map_or("Someone", |decision| &decision.by.email);
    let until = request.term.map_or(request.until, Term::last_day);
    let until = until.map(|_| format!(" until {}", last_day(request))).unwrap_or_default();
    let amount = request.terms_now().amount_in_words().map(|amount| format!("{amount} of "));
    let (whole, name) = (name, format!("{}{name}", amount.unwrap_or_default()));
    match request.state {
        RequestState::Pending => format!("{} asks for {project} to use {name}{until}.", request.requester.email),
        RequestState::Approving => format!("{by} approved it, and Google is applying the change."),
        RequestState::Granted => format!("{by} granted {project} the use of {name}{until}."),
        RequestState::Declined => format!("{by} declined this request."),
        RequestState::Withdrawn => format!("{by} withdrew this request."),
        RequestState::Ended => format!("It was granted, but {project} no longer has access to {whole}."),
        RequestState::Lapsed => format!("{whole} ended or was deleted before anyone decided."),
    }
}

fn notices(RequestView { request, may_decide, is_overdue, shown_at, .. }: &RequestView) -> AnyView {
    let declined = request.decision.as_ref().and_then(|decision| decision.reason.clone()).map(|reason| {
        view! { <Notice title="Why it was declined"><p>{reason}</p></Notice> }
    });
    let failed = request.change.filter(|_| request.state == RequestState::Pending).map(|change| {
        let link = may_decide.then(|| view! { " "<a href=links::change(change)>"See what happened"</a> });
        view! {
            <Notice glyph=Glyph::Warning title="It was approved, but the change did not finish">
                <p>"The request is waiting for a decision again."{link}</p>
            </Notice>
        }
    });
    let overdue = is_overdue.then(|| {
        let removal = links::loan_removal(&request.key.reservation, &request.project);
        let link = may_decide.then(|| view! { " "<a href=removal>"Review its removal"</a> });
        view! {
            <Notice glyph=Glyph::Clock title="This loan is past its last day" strong=true>
                <p>"Access stays until an owner removes it. You can ask to extend it on the page of the loan."{link}</p>
            </Notice>
        }
    });
    let too_late = request.why_too_late(*shown_at).filter(|_| request.state == RequestState::Pending).map(|why| {
        let own = "Its last day has passed. Withdraw it, and ask again with a new day.";
        let (title, advice) = ("This request can no longer be granted", if *may_decide { why } else { own.to_owned() });
        view! { <Notice glyph=Glyph::Clock title strong=true><p>{advice}</p></Notice> }
    });
    (declined, failed, overdue, too_late).into_any()
}

fn facts(RequestView { request, may_decide, shown_at, .. }: &RequestView) -> AnyView {
    let (now, last_day) = (*shown_at, last_day(request));
    let AccessRequest { key, project, requester, reason, created_at, decision, change, .. } = request.clone();
    let amount = match (request.terms().amount_in_words(), request.terms_now().amount_in_words()) {
        (Some(asked), now) if now.as_ref() != Some(&asked) => {
            Some(format!("{} (asked for {asked})", now.as_deref().unwrap_or("No amount")))
        }
        (_, now) => now,
    };
    // The terms of a loan that has ended are no longer known here.
    let (amount_label, day_label) = match request.state {
        RequestState::Ended => ("Requested amount", "Requested last day"),
        _ => ("Amount", "Last day"),
    };
    let decided = if request.state == RequestState::Withdrawn { "Withdrawn" } else { "Decided" };
    let place = format!(" {}", whereabouts(&key.reservation));
    let name = key.reservation.name.to_string();
    // Google would refuse the requester these pages.
    let (name, change) = match may_decide {
        true => (view! { <a class="name" href=links::overview(&key.reservation)>{name}</a> }.into_any(), change),
        false => (view! { <span class="name">{name}</span> }.into_any(), None),
    };
    view! {
        <Panel title="Request">
            <Facts>
                <Fact label="Project">
                    <a class="name" href=links::project(project.label())>{project.label().to_string()}</a>
                    <span class="muted">{format!(" {}", project.key())}</span>
                </Fact>
                <Fact label="Reservation">{name}<span class="muted">{place}</span></Fact>
                <Fact label="Reason" value=Some(reason) />
                {amount.map(|amount| view! { <Fact label=amount_label value=Some(amount) /> })}
                <Fact label=day_label value=Some(last_day) />
                <Fact label="Asked by" value=Some(requester.email) />
                <Fact label="Asked"><Time at=created_at now /></Fact>
                {decision.map(|decision| view! { <Fact label=decided><Time at=decision.at now /></Fact> })}
                {change.map(|id| view! { <Fact label="Change"><a href=links::change(id)>"See the change"</a></Fact> })}
            </Facts>
        </Panel>
    }
    .into_any()
}
