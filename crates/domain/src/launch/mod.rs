//! The settings that start a job on a reservation, for each tool that can.
//!
//! They are a function of [`LaunchFacts`] and [`Choices`] alone, so they can be shown to someone
//! whom Google does not let read the reservation.

mod access;
mod choices;
mod compute;
mod facts;
mod gke;
mod place;
mod request;
mod room;
mod target;
mod terraform;
mod toolkit;
mod xpk;

pub use access::Access;
pub use choices::Choices;
pub use facts::LaunchFacts;
pub use place::Place;
pub use request::LaunchRequest;
pub use room::Room;
use serde::{Deserialize, Serialize};
use target::{Target, TpuMachine};
pub use terraform::terraform;

use crate::{Keyword, keywords, text};

keywords! {
    pub enum Tool {
        Compute = ("compute", "gcloud"),
        Gke = ("gke", "GKE node pool"),
        Xpk = ("xpk", "xpk"),
        Toolkit = ("toolkit", "Cluster Toolkit"),
    }
}

/// Text to paste into a shell or a file.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Snippet {
    pub title: String,
    pub text: String,
}

impl Snippet {
    fn new(title: impl Into<String>, text: impl ToString) -> Self {
        Self {
            title: title.into(),
            text: text.to_string(),
        }
    }
}

/// How to launch with one tool.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Recipe {
    pub tool: Tool,
    pub snippets: Vec<Snippet>,
    pub notes: Vec<String>,
}

/// A tool that Berth gives no settings for.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Omission {
    pub tool: Tool,
    pub reason: String,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Settings {
    /// What every tool calls the reservation. `None` when it cannot be named.
    pub path: Option<String>,
    pub recipes: Vec<Recipe>,
    pub omitted: Vec<Omission>,
    /// Why they may be incomplete.
    pub warning: Option<String>,
}

const INCOMPLETE: &str = "They were saved without the reservation's Local SSDs, minimum CPU platform, placement \
    policy and location hint. A VM that differs in any of these does not use the reservation, and may be billed on \
    demand. Ask the owner for the settings on the reservation's Launch page.";

pub fn settings(facts: &LaunchFacts, choices: &Choices) -> Settings {
    let target = Target {
        facts,
        choices,
        number: None,
    };
    let mut settings = Settings {
        path: target.path(),
        recipes: Vec::new(),
        omitted: Vec::new(),
        warning: facts.vm_properties.is_none().then(|| INCOMPLETE.to_owned()),
    };
    for &tool in Tool::ALL {
        let recipe = match tool {
            Tool::Compute => for_each_place(target, compute::recipe),
            Tool::Gke => for_each_place(target, gke::recipe),
            Tool::Xpk => xpk::recipe(target),
            Tool::Toolkit => for_each_place(target, toolkit::recipe),
        };
        match recipe {
            Ok(recipe) => settings.recipes.push(recipe),
            Err(reason) => settings.omitted.push(Omission { tool, reason }),
        }
    }
    settings
}

/// One path aims at one block, so slices in several blocks get settings for each.
fn for_each_place(
    target: Target,
    recipe: fn(Target) -> Result<Recipe, String>,
) -> Result<Recipe, String> {
    let mut whole = recipe(target)?;
    if !matches!(target.choices.place, Place::Blocks { .. }) {
        return Ok(whole);
    }
    (whole.snippets, whole.notes) = (Vec::new(), Vec::new());
    for (number, choices) in (1..).zip(&target.choices.by_place()) {
        let part = recipe(Target {
            choices,
            number: Some(number),
            ..target
        })?;
        let place = text::capitalized(&choices.place.to_string());
        let titled = |Snippet { title, text }| Snippet::new(format!("{place}: {title}"), text);
        whole.snippets.extend(part.snippets.into_iter().map(titled));
        for note in part.notes {
            if !whole.notes.contains(&note) {
                whole.notes.push(note);
            }
        }
    }
    Ok(whole)
}
