//! Picks the facts of a launch out of a pasted command, error or configuration.
//!
//! Only a value that follows a known flag or phrase, and has the form of its kind, is taken.

use std::sync::LazyLock;

use regex::bytes::{Regex, RegexBuilder};

use super::{
    Attempt, Cause,
    Parameter::{self, *},
    ReservationPath,
    attempt::{ANY_PLATFORM, NO_GPUS},
};
use crate::{Keyword, pasted, query::Query};

/// Short names for the parts that patterns share. `<end>` and `<stop>` refuse the start of a longer
/// word or path, such as a variable.
const PARTS: [(&str, &str); 10] = [
    ("<flag>", r#"[= ]"?"#),
    ("<key>", r#""? ?[:=] ?\[? ?"?"#),
    ("<path>", r"[a-z0-9][a-z0-9:./-]*[a-z0-9]"),
    (
        "<project>",
        r"(?:[a-z0-9.-]+\.[a-z]+:)?[a-z0-9][a-z0-9-]{4,29}",
    ),
    ("<zone>", r"[a-z]+-[a-z]+\d{1,2}-(?:[a-z]|ai\d[a-z])"),
    (
        "<machine>",
        r"[a-z][a-z0-9]{1,6}-[a-z]{4,9}-\d[a-z0-9-]{0,20}",
    ),
    ("<device>", r#"--(?:tpu|device|accelerator)-type[= ]"?"#),
    ("<model>", r#"provisioning[-_]?model"?(?: ?[:=] ?| )"?"#),
    ("<end>", r"(?:[^\w$.-]|\.(?: |$)|$)"),
    ("<stop>", r"(?:[^\w$./:-]|[.:/](?: |$)|$)"),
];

/// A parameter, a pattern and the value that it gives. The first that gives a valid value wins.
#[rustfmt::skip]
const RULES: &[(Parameter, &str, &str)] = &[
    // Cluster Toolkit's node pool has the owner apart from the name.
    (Reservation, r#"specific_reservations.{1,12}?name<key>(<path>)"?,? project<key>(<project>)<end>"#, "projects/${2}/reservations/${1}"),
    (Reservation, r#"--reservation="?(<path>)<stop>"#, "$1"),
    (Reservation, r#"--reservation "?([a-z0-9]+[/-]<path>|[a-z0-9]+-\w)<stop>"#, "$1"),
    (Reservation, r#"--reservation "?([a-z0-9]+)"?(?: --| error|$)"#, "$1"),
    (Reservation, r"(?:reservation_name|specific_reservations.{1,12}?name)<key>(<path>)<stop>", "$1"),
    (Reservation, r#"reservation-name"?,? "?values<key>(?:- )?(<path>)<stop>"#, "$1"),
    (Reservation, r"(projects/<project>/reservations/<path>)<stop>", "$1"),
    // An error names where Google looked, with a zone that the launch's own path did not have.
    (Reservation, r"projects/(<project>)/zones/<zone>/reservations/(<path>)<stop>", "projects/${1}/reservations/${2}"),
    (Reservation, r#"(?:reservations?:?|reservationaffinity":) [\["]{1,2}(<path>)[\]"]"#, "$1"),
    (Reservation, r"specified reservation ([a-z0-9]+-<path>)<stop>", "$1"),

    (Project, r"\[xpk\] working on (?:args\.project=)?\x22?(<project>)<end>", "$1"),
    (Project, r"--project<flag>(<project>)<end>", "$1"),
    (Project, r#"\b(?:project_id<key>|project ?= ?"|not found in ")(<project>)<end>"#, "$1"),
    (Project, r#"projects/(<project>)/(?:zones|locations)/[a-z0-9-]+(?:"|/instance|/clusters|/operations)"#, "$1"),

    (Zone, r"(?:--node-locations<flag>|node_locations<key>)(<zone>)<end>", "$1"),
    (Zone, r"--zone<flag>(<zone>)<end>", "$1"),
    (Zone, r#"(?:zones?<key>|zones/|zone "?|--location<flag>|location<key>)(<zone>)<end>"#, "$1"),
    (Zone, r#"[ "](<zone>)<end>"#, "$1"),

    (MachineType, r"<device>tpu7x-", "tpu7x-standard-4t"),
    (MachineType, r"<device>v6e-", "ct6e-standard-4t"),
    (MachineType, r"<device>v(4|5)p?-", "ct${1}p-hightpu-4t"),
    (MachineType, r"<device>v5litepod-", "ct5lp-hightpu-4t"),
    (MachineType, r"<device>h100-80gb-8", "a3-highgpu-8g"),
    (MachineType, r"<device>h100-mega-80gb-8", "a3-megagpu-8g"),
    (MachineType, r"<device>h200-141gb-8", "a3-ultragpu-8g"),
    (MachineType, r"<device>b200-8", "a4-highgpu-8g"),
    (MachineType, r"<device>gb200-4", "a4x-highgpu-4g"),
    // Not xpk's `--default-pool-cpu-machine-type`.
    (MachineType, r"(?:^|[^a-z-]|--)(?:machine[-_ ]?types?|vmtype)(?:<key>|<flag>|/)(<machine>)<end>", "$1"),

    (Provisioning, r"<model>(standard|spot)\b", "$1"),
    (Provisioning, r"<model>(reservation|flex)[-_](bound|start)\b", "${1}-${2}"),
    (Provisioning, r"--(?:spot|preemptible)(?: |$)|\b(?:spot|preemptible)<key>true", "spot"),
    (Provisioning, r"--flex(?:-start)?(?: |$)", "flex-start"),

    (Shape, r"<device>((?:tpu7x|v\d[a-z]*)-\d{1,5}(?:x\d{1,3}){0,2})<end>", "$1"),
    (Shape, r"topology(?:<key>|<flag>)(\d{1,3}(?:x\d{1,3}){1,2})<end>", "$1"),
    (Slices, r"num.(?:slices|cubes)(?:<key>|<flag>)(\d{1,4})<end>", "$1"),
    (Vms, r"(?:--(?:num-nodes|size|count)<flag>|(?:node_count(?:_static)?|target_size)<key>)(\d{1,4})<end>", "$1"),
    (Vms, r"required (\d{1,4}) and short of", "$1"),

    (Gpus, r#"--accelerator<flag>type="?(nvidia-[a-z0-9-]{1,30})"?,count=(\d{1,2})"#, "${1}:${2}"),
    (Gpus, r#"--accelerator<flag>count=(\d{1,2}),type="?(nvidia-[a-z0-9-]{1,30})"#, "${2}:${1}"),
    (Gpus, r#"--accelerator<flag>type="?(nvidia-[a-z0-9-]{1,30})"#, "${1}:1"),
    (LocalSsds, r"local.ssd.count(?:<key>|<flag>)(\d{1,2})<end>", "$1"),
    (CpuPlatform, r"min.cpu.platform(?:<key>|<flag>)((?:intel|amd|ampere) [a-z]{3,12}(?: (?:lake|bridge|rapids))?)\b", "$1"),

    (Tool, r"\[xpk\]|\bxpk(?:\.py)? (?:cluster|workload)", "xpk"),
    (Tool, r"\b(?:gcluster|ghpc)\b|blueprint_name|reservation_name:|specific_reservations:|resume\.py|modules/embedded", "toolkit"),
    (Tool, r"googleapi: error|google_co(?:mpute|ntainer)_|\bterraform\b|reservation_affinity \{", "terraform"),
    (Tool, r"gcloud.(?:alpha.|beta.)?container", "gke"),
    (Tool, r"gcloud.(?:alpha.|beta.)?compute", "compute"),
];

/// What an error says, in Google's and the tools' words. The first that matches wins.
#[rustfmt::skip]
const ERRORS: &[(Cause, &str)] = &[
    (Cause::NoQuota, r"quota.{1,80}exceeded|insufficient .{0,20}quota"),
    (Cause::NoPermission, r#"required "[a-z.]+" permission|permission.denied"#),
    (Cause::Stockout, r"resource_pool_exhausted|stockout|the zone .{1,100} does not have enough resources"),
    (Cause::NotTargetable, r"can ?not be targeted"),
    (Cause::WrongPath, r"reservation.{0,40}malformed|malformed.{0,40}reservation"),
    (Cause::NotShared, r"not shared with|not (?:allowed|authorized) to (?:use|consume)"),
    (Cause::WrongScheduling, r"requires? (?:an )?(?:onhostmaintenance|instanceterminationaction)|scheduling\.(?:onhostmaintenance|instanceterminationaction)"),
    (Cause::WrongProvisioning, r"provisioning model|scheduling\.provisioningmodel|must (?:be|use) reservation_bound"),
    (Cause::WrongMachine, r#"(?:not|n"t) (?:have )?match.{0,80}reservation|reservation.{0,120}(?:(?:not|n"t) (?:have )?match|mismatch)"#),
    (Cause::NotStarted, r"reservation.{0,120}(?:has not (?:yet )?started|is not ready)"),
    (Cause::Ended, r"reservation.{0,120}(?:has ended|(?:has|is) expired)"),
    (Cause::NoRoom, r"not have (?:enough|available|sufficient) (?:resources|capacity)|(?:insufficient|not enough) capacity|is insufficient for"),
    (Cause::NotFound, r"reservation.{0,200}(?:not found|not exist)|find (?:the )?reservation"),
];

static VALUE_PATTERNS: LazyLock<Vec<Regex>> =
    LazyLock::new(|| RULES.iter().map(|(_, source, _)| compile(source)).collect());
static ERROR_PATTERNS: LazyLock<Vec<Regex>> =
    LazyLock::new(|| ERRORS.iter().map(|(_, source)| compile(source)).collect());

macro_rules! patterns {
    ($($(#[$doc:meta])* $name:ident = $source:literal;)*) => {
        $($(#[$doc])* static $name: LazyLock<Regex> = LazyLock::new(|| compile($source));)*
    };
}

patterns! {
    /// Terminal colours, escaped line ends, and the frame that Terraform draws.
    NOISE = r"\x1b\[[0-9;]*m|\\[nt]|\|";
    /// xpk reads the reservation first. That command's project is the owner, and not the VMs'.
    DESCRIBE = r"reservations describe (<path>) --project=(<project>)";
    FAILURE = r"error|exception|failed|invalid value|could not fetch";
    CREATE = r"gcloud.(?:alpha.|beta.)?(?:compute|container)[a-z .-]{1,50}create|xpk(?:\.py)? (?:cluster|workload) create|(?:gcluster|ghpc) (?:create|deploy)|\[xpk\]|googleapi: error|reservation_affinity|specific_reservations? ?[{:]|reservation-name.{1,4}values ?=|reservation_name ?[:=]";
    /// A command whose flags say all there is to say of a VM.
    WHOLE_COMMAND = r"gcloud (?:alpha |beta )?compute (?:instances|instance-templates) (?:bulk )?create .*--machine-type";
}

fn compile(source: &str) -> Regex {
    let source = PARTS
        .iter()
        .fold(source.to_owned(), |source, (name, part)| {
            source.replace(name, part)
        });
    RegexBuilder::new(&source)
        .unicode(false)
        .build()
        .expect("the patterns are constants")
}

/// Pasted text on one line and in lower case, with one kind of quote. A search box drops line ends too.
pub(super) struct Text(String);

impl Text {
    pub fn new(pasted: &str) -> Self {
        let plain = pasted::plain(pasted);
        let plain = NOISE.replace_all(plain.as_bytes(), b" ".as_slice());
        let letter = |letter: char| match letter {
            '\\' => None,
            '\'' | '`' | '‘' | '’' | '“' | '”' => Some('"'),
            _ => Some(letter.to_ascii_lowercase()),
        };
        // Chat and documents turn two hyphens into a dash.
        let plain = String::from_utf8_lossy(&plain).replace(['—', '–'], "--");
        let plain: String = plain.chars().filter_map(letter).collect();
        let line = plain.split_whitespace().collect::<Vec<_>>().join(" ");
        let line = DESCRIBE.replace_all(
            line.as_bytes(),
            b"projects/${2}/reservations/${1}".as_slice(),
        );
        Self(String::from_utf8_lossy(&line).into_owned())
    }

    /// Whether it is a launch command or an error, and not a name or a link to search for.
    pub fn is_about_a_launch(&self) -> bool {
        self.0.contains(' ') && (CREATE.is_match(self.0.as_bytes()) || self.error().is_some())
    }

    pub fn parameters(&self) -> Query {
        let mut query = Query::default();
        for ((field, _, template), pattern) in RULES.iter().zip(VALUE_PATTERNS.iter()) {
            if query.get(field.keyword()).is_none() {
                query = query.with_some(field.keyword(), self.value(*field, pattern, template));
            }
        }
        if WHOLE_COMMAND.is_match(self.0.as_bytes()) {
            let disks = ["--local-ssd=", "--local-ssd "].map(|flag| self.0.matches(flag).count());
            let disks = (disks[0] + disks[1]).to_string();
            let defaults = [
                (Provisioning, "standard"),
                (Gpus, NO_GPUS),
                (LocalSsds, &disks),
                (CpuPlatform, ANY_PLATFORM),
            ];
            for (field, value) in defaults {
                if query.get(field.keyword()).is_none() {
                    query = query.with(field.keyword(), value);
                }
            }
        }
        query.with_some(Error.keyword(), self.error().map(Keyword::keyword))
    }

    fn value(&self, field: Parameter, pattern: &Regex, template: &str) -> Option<String> {
        pattern.captures_iter(self.0.as_bytes()).find_map(|found| {
            let mut value = Vec::new();
            found.expand(template.as_bytes(), &mut value);
            let value = String::from_utf8(value).ok()?;
            if field == Reservation {
                return Some(value.parse::<ReservationPath>().ok()?.to_string());
            }
            let (_, mistakes) =
                Attempt::from_query(&Query::default().with(field.keyword(), &value));
            mistakes.is_empty().then_some(value)
        })
    }

    /// Only what follows the first sign of a failure counts, so that a command is not taken for its error.
    fn error(&self) -> Option<Cause> {
        let text = self.0.as_bytes();
        let text = &text[FAILURE.find(text).map_or(0, |found| found.start())..];
        let mut errors = ERRORS.iter().zip(ERROR_PATTERNS.iter());
        errors
            .find(|(_, pattern)| pattern.is_match(text))
            .map(|((cause, _), _)| *cause)
    }
}
