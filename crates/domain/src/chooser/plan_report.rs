//! What a cluster plan comes to, for the page, the spreadsheet and the Markdown.

use jiff::Timestamp;
use serde::{Deserialize, Serialize};

use super::{
    Attribute, Citation, ClusterPlan, Needs, Note, Recommendation, Source, plan::PartitionName,
};
use crate::{Keyword, text};

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct PlanReport {
    pub partitions: Vec<PartitionReport>,
    pub sources: Vec<Citation>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct PartitionReport {
    pub name: PartitionName,
    pub needs: Needs,
    #[serde(flatten)]
    pub recommendation: Recommendation,
}

impl PlanReport {
    pub fn new(plan: ClusterPlan, now: Timestamp) -> Self {
        let report = |(name, needs)| PartitionReport {
            recommendation: Recommendation::new(&needs, now),
            name,
            needs,
        };
        Self {
            partitions: plan.partitions.into_iter().map(report).collect(),
            sources: Citation::all(),
        }
    }

    pub fn plan(&self) -> ClusterPlan {
        let partitions = self
            .partitions
            .iter()
            .map(|partition| (partition.name.clone(), partition.needs.clone()));
        ClusterPlan {
            partitions: partitions.collect(),
        }
    }

    pub fn to_markdown(&self) -> String {
        let row = |cells: [String; 8]| format!("| {} |", cells.join(" | "));
        let mut lines = vec![
            "# Cluster plan\n".to_owned(),
            row(PartitionReport::HEADINGS.map(str::to_owned)),
            row(PartitionReport::HEADINGS.map(|_| "---".to_owned())),
        ];
        let partitions = self.partitions.iter();
        lines.extend(partitions.clone().map(|partition| row(partition.summary())));
        lines.extend(partitions.map(PartitionReport::next_steps_in_markdown));
        let Citation {
            product,
            url,
            checked_on,
        } = Source::ClusterDirector.citation();
        lines.push(format!("\nFacts are [{product}'s]({url}) unless marked otherwise, as checked on {checked_on}.\n"));
        lines.join("\n")
    }
}

impl PartitionReport {
    pub const HEADINGS: [&str; 8] = [
        "Partition",
        "Machine",
        "Amount",
        "Option",
        "Provisioning model",
        "Quota",
        "Billing",
        "Pricing",
    ];

    /// A cell under each of [`Self::HEADINGS`].
    pub fn summary(&self) -> [String; 8] {
        let needs = &self.needs;
        let amount = [
            needs.size_in_words(),
            needs.days_in_words(),
            needs.start.map(|start| format!("from {start}")),
        ];
        let amount: Vec<_> = amount.into_iter().flatten().collect();
        let option = self.recommendation.recommended;
        let fact = |attribute: Attribute| {
            option.map_or_else(
                || "–".to_owned(),
                |option| attribute.of(option, needs.machine),
            )
        };
        [
            self.name.to_string(),
            needs
                .machine
                .map_or("Not chosen", Keyword::label)
                .to_owned(),
            if amount.is_empty() {
                "Not given".to_owned()
            } else {
                amount.join(", ")
            },
            option.map_or("Not decided", Keyword::label).to_owned(),
            fact(Attribute::ProvisioningModel),
            fact(Attribute::Quota),
            fact(Attribute::Billing),
            fact(Attribute::Pricing),
        ]
    }

    fn next_steps_in_markdown(&self) -> String {
        let recommendation = &self.recommendation;
        let mut blocks = vec![
            format!("\n## Next steps for {}", self.name),
            recommendation.summary.clone(),
        ];
        blocks.extend(
            recommendation
                .warnings()
                .iter()
                .map(|warning| format!("> {warning}")),
        );
        if let Some(guidance) = &recommendation.guidance {
            let steps = (1..)
                .zip(&guidance.steps)
                .map(|(number, step)| format!("{number}. {}", in_markdown(step)));
            let fine_print = guidance
                .fine_print
                .iter()
                .map(|note| format!("- {}", in_markdown(note)));
            blocks.push(text::joined(steps, "\n"));
            blocks.push(format!("At the end: {}", guidance.at_the_end));
            blocks.push(text::joined(fine_print, "\n"));
        }
        blocks.retain(|block| !block.is_empty());
        blocks.join("\n\n")
    }
}

fn in_markdown(note: &Note) -> String {
    match &note.link {
        Some(link) => format!("{} [{}]({})", note.attributed_text(), link.label, link.url),
        None => note.attributed_text(),
    }
}
