//! Whether a job fits in any reservation.

use domain::{
    Keyword,
    fit::{FitField, FitRequest, Remedy, Verdict},
    launch::Access,
    links,
    loans::AMOUNT,
    query::Query,
    reservation::Kind,
    text,
};
use leptos::prelude::*;
use portal::fit::{AnywhereView, Candidate};

use super::{
    exports,
    verdict::{VerdictBadge, VerdictCard, figure, nothing_proven},
};
use crate::{
    context::{self, ServerError, signed_in},
    page::{Page, Route},
    ui::{
        AskForm, Document, Empty, Footer, GapNotices, Heading, Panel, SimpleTable, SizeFields, StaleNotice, TextField,
        WithinField, count_note, hedged, not_known, read_more, reservation_link, with_project,
    },
};

/// The best are first, so a longer table would only bury them.
const MOST_ROWS: usize = 100;

#[server(endpoint = "fit-anywhere")]
async fn load_anywhere(#[server(default)] query: Query) -> Result<AnywhereView, ServerError> {
    Ok(signed_in()?.fit().anywhere(&FitRequest::from_query(&query)).await?)
}

pub fn route() -> Route {
    Page::new(links::FIT, || load_anywhere(context::query()), draw)
        .csv("fit", exports::candidates)
        .mistaken_if(|view| view.mistake.is_some())
        .route()
}

fn draw(anywhere: AnywhereView) -> impl IntoView {
    let (kind, form) = (anywhere.kind, form(&anywhere));
    let tab = move |each: Kind, label: &'static str, query: Query| {
        view! {
            <a href=with_project(query).on(links::FIT) aria-current=(each == kind).then_some("page")>
                {label}
            </a>
        }
    };
    let opening = match anywhere.verdict {
        Some(verdict) => (form, answer(&anywhere, verdict)).into_any(),
        None => view! { <p class="lead">{lead(&anywhere)}</p>{form} }.into_any(),
    };
    let more = read_more(waiting(&anywhere), "The topology");
    let table = anywhere.mistake.is_none().then(|| table(&anywhere));
    let footer = table.is_some().then(|| view! { <Footer freshness=anywhere.freshness.clone() /> });
    view! {
        <Document title="Will it fit?">
            <Heading title="Will it fit?" />
            <nav class="tabs" aria-label="Kind of job">
                {tab(Kind::Tpu, "TPU slices", Query::default())}
                {tab(Kind::Gpu, "GPU VMs", Query::default().with("vms", ""))}
            </nav>
            <StaleNotice freshness=anywhere.freshness />
            {opening}
            {more}
            <GapNotices gaps=anywhere.gaps />
            {table}
            {footer}
        </Document>
    }
}

fn form(AnywhereView { kind, mistake, .. }: &AnywhereView) -> AnyView {
    let (kind, mistaken) = (*kind, mistake.as_ref().map(|mistake| mistake.field));
    let example = if kind == Kind::Tpu { "4x4x8, v6e-64 or 128" } else { "16, 64 GPUs or 1x72" };
    view! {
        <AskForm label="Will it fit?" button="Check the fit" mistake=mistake.clone()>
            <SizeFields kind example mistaken />
            {(kind == Kind::Gpu).then(|| view! { <WithinField /> })}
            <TextField field=FitField::Project label="Usable by project" placeholder="Any project" mistaken />
        </AskForm>
    }
    .into_any()
}

fn waiting(anywhere: &AnywhereView) -> usize {
    anywhere.reservations.iter().filter(|each| each.is_waiting()).count()
}

fn lead(anywhere: &AnywhereView) -> String {
    let roomiest = anywhere.reservations.first();
    let most = roomiest.and_then(|each| Some((&each.reference.name, each.headroom.largest.as_ref()?)));
    let lead = match most {
        Some((name, largest)) if waiting(anywhere) > 0 => {
            format!("The most that fits in the reservations read so far is {largest}, in {name}.")
        }
        Some((name, largest)) => format!("The most that fits now is {largest}, in {name}."),
        None => "Enter a size to check it against every reservation that you can see.".to_owned(),
    };
    hedged(lead, most.is_none(), &anywhere.gaps)
}

fn answer(anywhere: &AnywhereView, verdict: Verdict) -> AnyView {
    let agreeing = anywhere
        .reservations
        .iter()
        .filter(|each| each.answer.as_ref().is_some_and(|answer| answer.verdict == verdict));
    let agreeing: Vec<_> = agreeing.collect();
    let names = text::short_list(agreeing.iter().map(|each| &each.reference.name));
    let headline = match verdict {
        Verdict::Fits => format!("It fits now in {names}."),
        Verdict::MayFit => format!("It may fit in {names}."),
        Verdict::Unknown if waiting(anywhere) > 0 => "It does not fit in the reservations read so far.".to_owned(),
        Verdict::Unknown => {
            hedged("It does not fit in the reservations that could be checked.".to_owned(), true, &anywhere.gaps)
        }
        Verdict::No => "It does not fit anywhere now.".to_owned(),
    };
    let best = agreeing.first().filter(|_| verdict <= Verdict::MayFit);
    let action = best.map(|best| (if best.listing.is_some() { "Ask for access" } else { "See where" }, fit_link(best)));

    let reservations = |count| text::count_of(count, &format!("{} reservation", kinds(anywhere)));
    let project = anywhere.project.as_ref().map(|project| project.label().to_string()).unwrap_or_default();
    let is_tpu = anywhere.kind == Kind::Tpu;
    let left_out = [
        (
            anywhere.other_hardware,
            format!("that cannot form {}", if is_tpu { "this slice" } else { "an NVLink domain" }),
        ),
        (anywhere.without_access, format!("that {project} may not use")),
    ];
    let left_out =
        text::and_list(left_out.iter().filter(|(count, _)| *count > 0).map(|(count, why)| format!("{count} {why}")));
    let leaving_out = if left_out.is_empty() { left_out } else { format!(", leaving out {left_out}") };
    let checked =
        format!("Berth checked {}{leaving_out}.", reservations(anywhere.reservations.len() - waiting(anywhere)));
    let listed = from_catalog(anywhere);
    view! { <VerdictCard verdict headline action><p>{checked}{listed}</p></VerdictCard> }.into_any()
}

fn from_catalog(anywhere: &AnywhereView) -> Option<String> {
    let dates: Vec<_> = anywhere.reservations.iter().filter_map(|each| Some(each.listing.as_ref()?.read_at)).collect();
    let oldest = text::date_time(*dates.iter().min()?);
    Some(format!(
        " For {}, it used the catalog's figures from {oldest} or later. Those cannot prove a fit.",
        text::count_of(dates.len(), "reservation")
    ))
}

/// What the checked reservations hold. A number of VMs is asked of those without GPUs too.
fn kinds(anywhere: &AnywhereView) -> &'static str {
    let has_cpus = anywhere.reservations.iter().any(|each| each.hardware.kind() == Kind::Other);
    if has_cpus { "VM" } else { anywhere.kind.label() }
}

fn fit_link(candidate: &Candidate) -> String {
    if let Some(listing) = &candidate.listing {
        return with_project(Query::default().with_some(AMOUNT.name, listing.amount)).on(&links::listed(listing.id));
    }
    let query = candidate.answer.as_ref().map(|answer| answer.job.to_query());
    with_project(query.unwrap_or_default()).on(&links::fit(&candidate.reference))
}

fn table(anywhere: &AnywhereView) -> AnyView {
    let (is_asked, is_tpu) = (anywhere.verdict.is_some(), anywhere.kind == Kind::Tpu);
    let title = format!("{} reservations", kinds(anywhere));
    let count = match anywhere.reservations.len() {
        all @ ..=MOST_ROWS => count_note(all, all),
        all => format!("The best {MOST_ROWS} of {}", text::count_of(all, "reservation")),
    };
    let note = match &anywhere.project {
        Some(project) => format!("{count} for {}", project.label()),
        None => count,
    };
    let rows: Vec<_> = anywhere.reservations.iter().take(MOST_ROWS).map(row).collect();
    let body = if rows.is_empty()
        && let Some(unknown) = not_known(&anywhere.gaps)
    {
        unknown
    } else if rows.is_empty() {
        view! {
            <Empty title="No reservation to check">
                "Berth checks those of the owner projects on " <a href=links::HOME>"your list"</a>
                ". One that is shared with you shows only if you can read its owner project. The "
                <a href=links::CATALOG>"catalog"</a>" says what is free in those that other teams lend."
            </Empty>
        }
        .into_any()
    } else {
        let sizes = if is_tpu { ["Largest slice now", "Free chips"] } else { ["Most in one block", "Free VMs"] };
        let mut columns = vec!["Reservation", "Answer", "Hardware", sizes[0], sizes[1], "Why"];
        columns.retain(|column| is_asked || !["Answer", "Why"].contains(column));
        view! {
            <SimpleTable label="Reservations" stacked=is_asked columns=&columns numeric=&["Free chips", "Free VMs"]>{rows}</SimpleTable>
        }
        .into_any()
    };
    view! { <Panel title note>{body}</Panel> }.into_any()
}

fn row(candidate: &Candidate) -> AnyView {
    let Candidate { reference, hardware, access, answer, headroom, is_read, listing } = candidate;
    let none = if *is_read { nothing_proven(headroom) } else { "Not read" };
    let (largest, size) = headroom.largest.as_ref().map_or_else(|| (String::new(), none.to_owned()), figure);
    let (largest, size) = match listing {
        Some(listing) => {
            (listing.largest.as_ref().map_or("Unknown".to_owned(), |slice| slice.in_words()), String::new())
        }
        None => (largest, size),
    };
    let source = listing
        .as_ref()
        .map(|listing| view! { <span class="hint">{format!("From the catalog, {}", text::date_time(listing.read_at))}</span> });
    let doubt = access
        .filter(|access| *access == Access::Unknown)
        .map(|access| view! { <span class="hint">{access.label()}</span> });
    let why = answer.as_ref().map(|answer| {
        let notes = answer.remedy.iter().map(Remedy::summary).chain(answer.warnings.clone());
        let notes: Vec<_> = notes.map(|note| view! { <span class="hint">{note}</span> }).collect();
        view! { <td class="wraps why">{answer.reason.clone()}{notes}</td> }
    });
    view! {
        <tr>
            <th scope="row">{reservation_link(reference, fit_link(candidate))}{doubt}{source}</th>
            {answer.as_ref().map(|answer| answer.verdict).map(|verdict| view! { <td><VerdictBadge verdict /></td> })}
            <td>{hardware.label()}</td>
            <td>{largest}" "<span class="muted">{size}</span></td>
            <td class="numeric">{headroom.free.map_or_else(|| "?".to_owned(), text::number)}</td>
            {why}
        </tr>
    }
    .into_any()
}
