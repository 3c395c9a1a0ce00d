//! One loan: its terms, how the reservation was last seen, and how to launch.

use domain::{
    launch::LaunchRequest,
    links,
    loans::{ASK_REASON, Borrowed, LoanState, NEW_LAST_DAY, Term, Wanted},
    problem::Problem,
    query::Query,
    requests::day_in_words,
    text,
};
use leptos::{prelude::*, server_fn::ServerFn};
use portal::loans::{LoanView, no_such_loan};
use uuid::Uuid;

use crate::{
    context::{self, ServerError, signed_in},
    page::{Page, Route},
    ui::{
        Crumb, Document, Fact, Facts, Glyph, Heading, HealthBadge, LaunchSettings, MAY_END_SOONER, NOT_ENFORCED,
        NotSaved, Notice, Panel, RecordFooter, TextInput, Time, amount_in_words, finish_form, hidden_inputs,
        last_day_in_words, loan_badge, maintenance_in_words, next_step, size_form, whereabouts,
    },
};

#[server(endpoint = "loan")]
async fn load_loan(id: Uuid, #[server(default)] query: Query) -> Result<LoanView, ServerError> {
    let extension = query.lines(NEW_LAST_DAY.name).map(|until| [until, ASK_REASON.typed_in(&query)]);
    Ok(signed_in()?.loans().get(id, &LaunchRequest::from_query(&query), extension).await?)
}

#[server(endpoint = "extend_loan")]
async fn extend_loan(
    id: Uuid,
    #[server(default)] until: String,
    #[server(default)] reason: String,
) -> Result<(), ServerError> {
    let form = Query::default().with(NEW_LAST_DAY.name, &until).with(ASK_REASON.name, &reason);
    back_to(id, signed_in()?.loans().ask_to_extend(id, &until, &reason).await, &form)
}

#[server(endpoint = "give_back_loan")]
async fn give_back_loan(id: Uuid) -> Result<(), ServerError> {
    back_to(id, signed_in()?.loans().give_back(id).await, &Query::default())
}

#[server(endpoint = "withdraw_loan_request")]
async fn withdraw_loan_request(id: Uuid) -> Result<(), ServerError> {
    back_to(id, signed_in()?.loans().withdraw(id).await, &Query::default())
}

#[server(endpoint = "decline_loan_request")]
async fn decline_loan_request(id: Uuid) -> Result<(), ServerError> {
    back_to(id, signed_in()?.loans().decline(id).await, &Query::default())
}

fn back_to(id: Uuid, outcome: Result<(), Problem>, typed: &Query) -> Result<(), ServerError> {
    let page = links::loan(id);
    finish_form(outcome.map(|()| page.clone()), typed, &page)
}

pub fn route() -> Route {
    let load = || async { load_loan(context::id_parameter(no_such_loan)?, context::query()).await };
    Page::new(links::LOAN, load, draw).route()
}

fn draw(view: LoanView) -> impl IntoView {
    let (loan, now) = (&view.loan, view.shown_at);
    let (project, name, is_active) =
        (loan.project.label(), &loan.key.reservation.name, loan.state == LoanState::Active);
    let title = format!("{project} on {name}");
    let lead = match loan.terms() {
        _ if !is_active => format!("This loan has ended. {project} was removed from {name}, or the reservation ended."),
        terms if terms.is_standing() => format!("{project} has standing access to {name}."),
        terms => format!("{project} may use {name}: {}.", terms.in_words()),
    };
    let not_saved =
        view! { <NotSaved mistakes=&view.mistakes why=(!is_active).then(|| "The loan has ended.".to_owned()) /> };
    let crumbs = vec![match view.may_read {
        true => Crumb::new(name, links::sharing(&loan.key.reservation)),
        false => Crumb::new("Your capacity", links::HOME),
    }];
    let step = (view.may_edit && is_active).then(|| next_step(loan));
    let step =
        step.map(|(label, href)| view! { <span class="spacer"></span><a class="button primary" href=href>{label}</a> });
    let (badge, notice, facts) = (loan_badge(loan, now), is_active.then(|| notice(&view)), facts(&view));
    let actions = (view.is_borrower && is_active).then(|| actions(&view));
    let LoanView { machine, launch, launch_mistake, .. } = view;
    let has_commands = launch.as_ref().is_none_or(|settings| !settings.recipes.is_empty());
    let size = machine.filter(|_| has_commands).map(|machine| size_form(&machine, launch_mistake));
    view! {
        <Document title=format!("Loan: {title}")>
            <Heading title crumbs>{badge}{step}</Heading>
            <p class="lead" role="status">{lead}</p>
            {not_saved}
            {notice}
            <div class="with-aside">{facts}{actions}</div>
            <div class="stack" id="launch">{size}{launch.map(|settings| view! { <LaunchSettings settings /> })}</div>
            <RecordFooter>{NOT_ENFORCED}</RecordFooter>
        </Document>
    }
}

fn notice(LoanView { loan, is_borrower, may_edit, shown_at, .. }: &LoanView) -> AnyView {
    let overdue = loan.until.and_then(|day| Term::Until(day).overdue_since(*shown_at)).map(|day| {
        let title = format!("The last day was {}", day_in_words(day));
        let link = may_edit.then(|| view! { " "<a href=links::loan_removal(&loan.key.reservation, &loan.project)>"Review its removal"</a> });
        view! { <Notice glyph=Glyph::Clock title strong=true><p>"Access stays until an owner removes it."{link}</p></Notice> }
    });
    let asked = loan.asked.clone().map(|asked| {
        if !loan.is_waiting {
            let what = asked.until.map_or("to accept the return".to_owned(), |day| format!("to extend it until {}", day_in_words(day)));
            return view! { <Notice title=format!("An owner declined {what}") /> }.into_any();
        }
        let title = format!("{} {}", asked.by, asked.deed("the loan"));
        let next = match asked.wanted {
            Wanted::Extension => "The last day stays as it is until an owner answers.",
            Wanted::Return => "An owner can remove the project once its VMs are stopped or deleted.",
        };
        let withdraw = is_borrower.then(|| button_form(WithdrawLoanRequest::PATH, loan.id, "Withdraw"));
        let decline = may_edit.then(|| decline_form(loan.id, asked.wanted));
        let reason = asked.reason.map(|reason| format!("“{reason}” "));
        view! { <Notice glyph=Glyph::Clock title><p>{reason}{next}</p><div class="actions">{withdraw}{decline}</div></Notice> }.into_any()
    });
    (overdue, asked).into_any()
}

fn button_form(action: &'static str, id: Uuid, label: &'static str) -> AnyView {
    view! { <form class="actions" method="post" action=action>{hidden_inputs([("id", id)])}<button>{label}</button></form> }.into_any()
}

pub fn decline_form(id: Uuid, wanted: Wanted) -> AnyView {
    let label = if wanted == Wanted::Extension { "Decline extension" } else { "Keep the loan" };
    button_form(DeclineLoanRequest::PATH, id, label)
}

fn facts(LoanView { loan, may_end_sooner, shown_at, .. }: &LoanView) -> AnyView {
    let (now, amount, last_day, maintenance) =
        (*shown_at, amount_in_words(loan), last_day_in_words(loan), maintenance_in_words(loan.last_seen.as_ref()));
    let Borrowed { state, key, hardware, reservation_ends_at, last_seen, .. } = loan.clone();
    let place = format!(" {}", whereabouts(&key.reservation));
    let seen = (state == LoanState::Active).then(|| match last_seen {
        Some(seen) => view! {
            <Fact label="Health"><HealthBadge health=seen.health /></Fact>
            <Fact label="Maintenance" value=Some(maintenance) />
            <Fact label="Reservation ends" value=Some(text::end_date(reservation_ends_at)) hint=may_end_sooner.then_some(MAY_END_SOONER) />
            <Fact label="Last seen"><Time at=seen.read_at now /></Fact>
        }
        .into_any(),
        None => {
            view! { <Fact label="Health" value=Some("Unknown until Berth next reads the reservation".to_owned()) /> }
                .into_any()
        }
    });
    view! {
        <Panel title="Loan">
            <Facts>
                <Fact label="Reservation"><span class="name">{key.reservation.name.to_string()}</span><span class="muted">{place}</span></Fact>
                <Fact label="Hardware" value=hardware />
                <Fact label="Amount" value=Some(amount) />
                <Fact label="Last day" value=Some(last_day) />
                {seen}
            </Facts>
        </Panel>
    }
    .into_any()
}

fn actions(LoanView { loan, mistakes, .. }: &LoanView) -> AnyView {
    let (id, mistakes, also) = (loan.id, mistakes.clone(), mistakes.clone());
    let extend = loan.until.map(|_| {
        view! {
            <Panel title="Extend the loan">
                <form class="panel-body stack" method="post" action=ExtendLoan::PATH>
                    {hidden_inputs([("id", id)])}
                    <TextInput field=NEW_LAST_DAY kind="date" hint="In UTC." mistakes />
                    <TextInput field=ASK_REASON hint=format!("Up to {} characters.", ASK_REASON.limit) mistakes=also />
                    <button>"Ask to extend"</button>
                </form>
            </Panel>
        }
    });
    let is_given_back = loan.waiting().is_some_and(|asked| asked.wanted == Wanted::Return);
    let give_back = (!is_given_back).then(|| {
        view! {
            <Panel title="Finished?">
                <div class="panel-body stack">
                    <p>"Tell the owners that they can remove your project. Stop or delete your VMs first."</p>
                    {button_form(GiveBackLoan::PATH, id, "Give it back")}
                </div>
            </Panel>
        }
    });
    view! { <div class="stack">{extend}{give_back}</div> }.into_any()
}
