//! Where each part of the flowchart goes.
//!
//! Questions run down a spine and outcomes stand to their right. An answer that skips questions
//! goes round by a lane on the left, so no two lines cross.

use domain::{
    Keyword,
    chooser::{ChooserAnswer, ChooserQuestion, Next},
};

const MARGIN: i32 = 4;
const BEND: i32 = 10;
const ARROW: i32 = 5;
/// Keeps an arrow's tip off the border of its box.
const CLEARANCE: i32 = 3;
pub const PILL_HEIGHT: i32 = 26;

#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Layout {
    pub class: &'static str,
    spine_x: i32,
    question_width: i32,
    gap: i32,
    outcome_width: i32,
    node_height: i32,
    row_gap: i32,
    pub pill_width: i32,
    pub line_height: i32,
    /// How many letters of the widest system font fit on a line of a question, and of an outcome.
    pub letters: (usize, usize),
}

pub const WIDE: Layout = Layout {
    class: "wide",
    spine_x: 84,
    question_width: 330,
    gap: 120,
    outcome_width: 210,
    node_height: 48,
    row_gap: 50,
    pill_width: 48,
    line_height: 18,
    letters: (38, 26),
};

pub const NARROW: Layout = Layout {
    class: "narrow",
    spine_x: 46,
    question_width: 126,
    gap: 62,
    outcome_width: 104,
    node_height: 62,
    row_gap: 52,
    pill_width: 36,
    line_height: 15,
    letters: (16, 11),
};

#[derive(Clone, Copy)]
pub struct Rectangle {
    pub x: i32,
    pub y: i32,
    pub width: i32,
    pub height: i32,
}

impl Rectangle {
    pub fn centre(self) -> (i32, i32) {
        (self.x + self.width / 2, self.y + self.height / 2)
    }
}

pub struct Edge {
    /// SVG path data, arrowhead included.
    pub path: String,
    pub pill_centre: (i32, i32),
}

impl Layout {
    pub fn view_box(self) -> String {
        let last = self.outcome_in_row(ChooserQuestion::ALL.len() as i32);
        format!("0 0 {} {}", last.x + last.width + MARGIN, last.y + last.height + MARGIN)
    }

    pub fn question(self, question: ChooserQuestion) -> Rectangle {
        Rectangle {
            x: self.spine_x,
            y: self.top_of(question as i32),
            width: self.question_width,
            height: self.node_height,
        }
    }

    /// The box of the outcome that this answer leads to: beside its question for a yes, else a row down.
    pub fn outcome(self, question: ChooserQuestion, answer: ChooserAnswer) -> Rectangle {
        self.outcome_in_row(question as i32 + i32::from(answer == ChooserAnswer::No))
    }

    pub fn edge(self, question: ChooserQuestion, answer: ChooserAnswer) -> Edge {
        let from = self.question(question);
        match (question.next(answer), answer) {
            (Next::Ask(next), _) if next as i32 == question as i32 + 1 => down(from, self.question(next)),
            (Next::Ask(next), _) => self.round_the_left(from, self.question(next)),
            (Next::Choose(_), ChooserAnswer::Yes) => across(from, self.outcome(question, answer)),
            (Next::Choose(_), ChooserAnswer::No) => self.down_and_across(from, self.outcome(question, answer)),
        }
    }

    fn top_of(self, row: i32) -> i32 {
        MARGIN + row * (self.node_height + self.row_gap)
    }

    fn outcome_in_row(self, row: i32) -> Rectangle {
        let x = self.spine_x + self.question_width + self.gap;
        Rectangle { x, y: self.top_of(row), width: self.outcome_width, height: self.node_height }
    }

    fn round_the_left(self, from: Rectangle, to: Rectangle) -> Edge {
        let lane = MARGIN + self.pill_width / 2;
        let (start, end) = (from.centre().1, to.centre().1);
        let path = format!("M{} {start}H{}q-{BEND} 0 -{BEND} {BEND}{}", from.x, lane + BEND, turn_right_into(to, end));
        Edge { path, pill_centre: (lane, self.pill_below(from)) }
    }

    fn down_and_across(self, from: Rectangle, to: Rectangle) -> Edge {
        let x = from.centre().0;
        let path = format!("M{x} {}{}", from.y + from.height, turn_right_into(to, to.centre().1));
        Edge { path, pill_centre: (x, self.pill_below(from)) }
    }

    fn pill_below(self, from: Rectangle) -> i32 {
        short_of_arrow(from.y + from.height, from.y + from.height + self.row_gap)
    }
}

fn down(from: Rectangle, to: Rectangle) -> Edge {
    let (x, start) = (from.centre().0, from.y + from.height);
    let path = format!("M{x} {start}V{}m-{ARROW} -{ARROW}l{ARROW} {ARROW}l{ARROW} -{ARROW}", to.y - CLEARANCE);
    Edge { path, pill_centre: (x, short_of_arrow(start, to.y)) }
}

fn across(from: Rectangle, to: Rectangle) -> Edge {
    let (start, y) = (from.x + from.width, from.centre().1);
    Edge { path: format!("M{start} {y}{}", right_into(to)), pill_centre: (short_of_arrow(start, to.x), y) }
}

fn turn_right_into(to: Rectangle, y: i32) -> String {
    format!("V{}q0 {BEND} {BEND} {BEND}{}", y - BEND, right_into(to))
}

fn right_into(to: Rectangle) -> String {
    format!("H{}m-{ARROW} -{ARROW}l{ARROW} {ARROW}l-{ARROW} {ARROW}", to.x - CLEARANCE)
}

/// The middle of what a line has left once its arrowhead is drawn.
fn short_of_arrow(start: i32, end: i32) -> i32 {
    (start + end - CLEARANCE - ARROW) / 2
}

/// SVG does not wrap text.
pub fn wrap(text: &str, letters: usize) -> Vec<String> {
    let mut lines: Vec<String> = Vec::new();
    for word in text.split(' ') {
        match lines.last_mut() {
            Some(line) if line.len() + 1 + word.len() <= letters => *line = format!("{line} {word}"),
            _ => lines.push(word.to_owned()),
        }
    }
    lines
}
