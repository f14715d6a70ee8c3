//! What `grade solve` prints. It reads back as a plan, since all else is in comments.

use super::{Ink, Paint};
use crate::assignment::Status;
use crate::base::{COST, counted, printable};
use crate::report::Solved;

/// `optimal, 86 moves`, or what is known short of that.
pub(crate) fn standing(solved: &Solved) -> String {
    let amount = |cost: Option<u64>| counted(cost.unwrap_or_default(), solved.unit);
    let below = if solved.unit == COST { "costs less than" } else { "has fewer than" };
    match (solved.status, solved.lower_bound) {
        (Status::Optimal, _) => format!("optimal, {}", amount(solved.cost)),
        (Status::Unsolvable, _) => "proved to have no solution".to_owned(),
        (Status::Bounded, bound) => {
            format!("{}, not proved optimal; no plan {below} {}", amount(solved.cost), bound.unwrap_or(0))
        }
        (Status::Unknown, None) => "no plan found".to_owned(),
        (Status::Unknown, Some(bound)) if solved.unit == COST => format!("no plan found; none {below} {bound}"),
        (Status::Unknown, bound) => format!("no plan found; none has fewer than {}", amount(bound)),
    }
}

/// The contents of a `.sol` file, if there is anything to put in one.
pub(crate) fn answer(solved: &Solved) -> Option<String> {
    let claim = (solved.status == Status::Unsolvable).then_some("unsolvable");
    solved.plan_in_own_words.as_deref().or(claim).map(|answer| format!("{answer}\n"))
}

pub(crate) fn text(levels: &[Solved], with_plans: bool, paint: Paint) -> String {
    let one = |solved: &Solved| {
        let ink = if solved.message.is_some() { Ink::Caution } else { Ink::Good };
        let obstacle = solved.message.as_ref().map(|why| format!(" ({why})")).unwrap_or_default();
        let heading = format!("// {}: {}{obstacle}", printable(&solved.level), standing(solved));
        format!("{}\n{}", paint.ink(ink, &heading), answer(solved).filter(|_| with_plans).unwrap_or_default())
    };
    levels.iter().map(one).collect()
}
