//! How a course names cells with two numbers.

use crate::base::{Size, Snippet, Span, listed};
use crate::games::puzzle::{Coordinates, GridStep, MistakeKind, Numbering, Origin, OtherConvention, Settings, Step};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(in crate::games) struct Axes {
    pub(super) size: Size,
    column_first: bool,
    from_one: bool,
    from_bottom: bool,
}

impl Axes {
    pub(in crate::games) fn new(size: Size, settings: &Settings) -> Self {
        Self {
            size,
            column_first: settings.get() == Some(Coordinates::XY),
            from_one: settings.get() == Some(Origin::One),
            from_bottom: false,
        }
    }

    /// `x y` from 1 at the bottom left, as `.lup` files count.
    pub(in crate::games) fn from_bottom_left(size: Size) -> Self {
        Self { size, column_first: true, from_one: true, from_bottom: true }
    }

    pub(in crate::games) fn counts_from_bottom(self) -> bool {
        self.from_bottom
    }

    /// Where `text` names its columns and its rows in the other order than the course's, as in `col,row`.
    pub(in crate::games) fn named_otherwise(self, text: Snippet<'_>) -> Option<Span> {
        let (row, col) = (text.text.find("row")?, text.text.find("col")?);
        ((col < row) != self.column_first).then(|| text.slice(row.min(col), row.min(col) + 3).span())
    }

    pub(in crate::games) fn numbering(self) -> Numbering {
        Numbering { first: self.from_one.into(), from_bottom: self.from_bottom }
    }

    /// The mark on the cell that a pair names. Numbers far off the board stay far off it.
    pub(in crate::games) fn step(self, (first, second): (i64, i64)) -> Step {
        let from_zero = |number: i64| number.clamp(-30_000, 30_000) - i64::from(self.from_one);
        let (row, col) = if self.column_first { (second, first) } else { (first, second) };
        Step::mark_at(self.flip(from_zero(row)) as i16, from_zero(col) as i16)
    }

    pub(in crate::games) fn pair(self, step: Step) -> (i64, i64) {
        let GridStep::Mark { row, col } = step.on_grid() else { return (-1, -1) };
        let origin = i64::from(self.from_one);
        let (row, col) = (self.flip(row.into()) + origin, i64::from(col) + origin);
        if self.column_first { (col, row) } else { (row, col) }
    }

    pub(in crate::games) fn name(self, step: Step) -> String {
        let (first, second) = self.pair(step);
        format!("({first}, {second})")
    }

    pub(in crate::games) fn name_cell(self, cell: usize) -> String {
        self.name(Step::mark(self.size, cell))
    }

    fn flip(self, row: i64) -> i64 {
        if self.from_bottom { self.size.rows as i64 - 1 - row } else { row }
    }

    /// "(row, column) from 0 at the top left".
    pub(in crate::games) fn describe(self) -> String {
        let order = if self.column_first { "(column, row)" } else { "(row, column)" };
        let corner = if self.from_bottom { "bottom" } else { "top" };
        format!("{order} from {} at the {corner} left", u8::from(self.from_one))
    }

    /// What to change in pairs that follow `other`.
    fn advice(self, other: Self) -> String {
        let changes = [
            (self.column_first != other.column_first, "swap the two numbers"),
            (self.from_one && !other.from_one, "add 1 to each number"),
            (!self.from_one && other.from_one, "take 1 from each number"),
            (self.from_bottom != other.from_bottom, "count rows from the other end"),
        ];
        listed(those_that_hold(changes), 3)
    }

    /// The spec settings that turn these axes into `other`. None counts from the bottom: only a `.lup` level does.
    fn setting_for(self, other: Self) -> Option<String> {
        let order = if other.column_first { "coordinates: x-y" } else { "coordinates: row-col" };
        let origin = if other.from_one { "origin: 1" } else { "origin: 0" };
        let settings = [(self.column_first != other.column_first, order), (self.from_one != other.from_one, origin)];
        (!self.from_bottom && !other.from_bottom).then(|| those_that_hold(settings).collect::<Vec<_>>().join(", "))
    }

    /// Every other convention, the nearest first.
    pub(in crate::games) fn other_conventions(self) -> Vec<OtherConvention> {
        let mut other_conventions = Vec::new();
        for changes in [0b001, 0b010, 0b100, 0b011, 0b101, 0b110, 0b111] {
            let [swapped, shifted, flipped] = [0, 1, 2].map(|bit| changes >> bit & 1 == 1);
            let other = Self {
                column_first: self.column_first ^ swapped,
                from_one: self.from_one ^ shifted,
                from_bottom: self.from_bottom ^ flipped,
                ..self
            };
            let (given, wanted) = (other.describe(), self.describe());
            let message = format!("you gave cells as {given}. Give them as {wanted}: {}", self.advice(other));
            let mistakes = those_that_hold([
                (swapped, MistakeKind::SwappedAxes),
                (shifted, MistakeKind::Origin),
                (flipped, MistakeKind::FlippedAxis),
            ]);
            let convention = OtherConvention::of_steps(mistakes, message, move |step| other.step(self.pair(step)));
            other_conventions.push(OtherConvention { setting: self.setting_for(other), ..convention });
        }
        let last_col = self.size.cols as i16 - 1;
        let message = format!("you counted columns from the right. Give cells as {}", self.describe());
        let mirrored = move |step: Step| match step.on_grid() {
            GridStep::Mark { row, col } => Step::mark_at(row, last_col - col),
            _ => step,
        };
        other_conventions.push(OtherConvention::of_steps([MistakeKind::FlippedAxis], message, mirrored));
        other_conventions
    }
}

fn those_that_hold<T>(items: impl IntoIterator<Item = (bool, T)>) -> impl Iterator<Item = T> {
    items.into_iter().filter_map(|(holds, item)| holds.then_some(item))
}
