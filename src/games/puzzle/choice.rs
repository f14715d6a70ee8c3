//! Replay decides which reading of a file is graded, and what that reading passes over decides whether it is in doubt.
//!
//! | The reading | It is in doubt if |
//! |---|---|
//! | The plain plan, which solves the level | Text among its steps, or next in their order, could be a step |
//! | Another plan, which solves it | The same; or some plan fails or costs otherwise, since hedging must earn nothing |
//! | The plain plan, else a claim, else the first plan | Anything else in the file could be part of an answer |

use super::{
    Answer, Confidence, Note, OnIllegal, Passage, Plan, Puzzle, Reading, Readings, Replay, Role, Seen, WrittenPlan,
};
use crate::base::{ParseError, Span, counted, quoted};

impl Readings<'_> {
    /// The reading that counts if none solves the level.
    pub(crate) fn plain(self) -> Reading {
        self.decide(Trials { level: None, steps: 0, untried: None }).0
    }

    /// The reading that counts, and its replay if it has been run.
    pub(crate) fn choose(self, puzzle: &dyn Puzzle, on_illegal: OnIllegal) -> (Reading, Option<Replay<'_>>) {
        self.decide(Trials { level: Some((puzzle, on_illegal)), steps: 0, untried: None })
    }

    fn decide<'p>(self, mut trials: Trials<'p>) -> (Reading, Option<Replay<'p>>) {
        let Self { file, plans, mut notes, no_plan, overflow } = self;
        let is_sole = matches!(&plans[..], [plan] if plan.splits.is_empty() && plan.whole.meanings.len() == 1)
            && notes.iter().all(|note| matches!(note.seen, Seen::Information | Seen::Comment));
        let in_order = [Role::Plain, Role::Near, Role::Other, Role::Incidental].into_iter();
        let in_order = in_order.flat_map(|role| plans.iter().filter(move |plan| plan.role == role));
        let mut tried: Vec<Trial<'_, 'p>> = in_order.flat_map(|plan| trials.split(plan)).collect();
        let is_plain_solved = tried.first().is_some_and(|first| first.is_whole_plain() && first.cost.is_some());
        let claim = notes.iter().find(|note| note.seen.is_claim()).map(|note| note.span);
        let place = |is_wanted: &dyn Fn(&Trial<'_, 'p>) -> bool| tried.iter().position(is_wanted);
        let graded = place(&|it| it.cost.is_some() && (is_plain_solved || it.doubt().is_none()))
            .or_else(|| place(&|it| it.cost.is_some()))
            .or_else(|| place(&|it| it.role() == Role::Plain || it.role() < Role::Incidental && claim.is_none()));
        let graded = graded.map(|place| tried.remove(place));

        // Incidental steps have a note already.
        tried.retain(|other| other.role() != Role::Incidental || other.cost.is_some());
        notes.retain(|note| {
            graded.as_ref().is_none_or(|it| it.role() != Role::Incidental || note.span != it.passage.span)
        });
        let is_repeat = |other| graded.as_ref().is_some_and(|graded| graded.includes(other, trials.level));
        let seen = |other| if is_repeat(other) { Seen::Repeat } else { Seen::OtherPlan };
        notes.extend(tried.iter().map(|other| Note { span: other.passage.span, seen: seen(other) }));
        let first = |is_wanted: fn(Seen) -> bool| notes.iter().find(|note| is_wanted(note.seen));
        let untried = overflow.or(trials.untried).filter(|_| trials.level.is_some() && !is_plain_solved);
        let too_many = untried.map(|span| ParseError::new(span, "the file holds too many plans to try them all"));
        let unused = || too_many.clone().or(first(Seen::could_matter).map(|note| note.doubt(file)));

        let (warning, doubt) = match &graded {
            Some(graded) if graded.cost.is_some() => graded.weigh_solution(&tried, too_many.clone()),
            Some(graded) => {
                let message = "the file also has a plan, so this claim of no solution does not count";
                let doubt = graded.doubt().or(graded.passage.doubt_if_failed.clone()).or_else(unused);
                (claim.map(|span| ParseError::new(span, message)), doubt)
            }
            // An empty plan that fails may only be what is left of one that we could not read.
            None if claim.is_none()
                && no_plan.is_none()
                && trials.level.is_some_and(|it| !it.0.start().is_solved()) =>
            {
                (None, unused().or(first(Seen::is_unexplained).map(|note| note.doubt(file))))
            }
            None => (None, unused()),
        };
        let warnings = warning.or_else(|| graded.as_ref()?.wrong_length()).into_iter().collect();
        let (answer, replay) = match (graded, claim) {
            (Some(graded), _) => (graded.plan.map_or_else(Answer::Unreadable, Answer::Plan), graded.replay),
            (None, Some(_)) if let Some(note) = first(|seen| matches!(seen, Seen::Failure | Seen::Limit { .. })) => {
                let rest = "shows that the search was cut short, so this is no claim that there is no solution";
                let message = format!("{} {rest}", quoted(note.text(file).text));
                (Answer::Unreadable(ParseError::new(note.span, message)), None)
            }
            (None, Some(claim)) => (Answer::Claim(claim), None),
            (None, None) => (no_plan.map_or(Answer::Plan(Plan::default()), Answer::Absent), None),
        };
        let is_sole = is_sole && matches!(answer, Answer::Plan(_));
        (Reading { answer, warnings, doubt, notes, is_sole }, replay)
    }
}

/// A passage under the meaning that solves the level, or else under its first.
struct Trial<'t, 'p> {
    written: &'t WrittenPlan<'t>,
    passage: &'t Passage<'t>,
    plan: Result<Plan, ParseError>,
    replay: Option<Replay<'p>>,
    /// The cost, if it solves the level.
    cost: Option<u64>,
    is_guess: bool,
}

impl Trial<'_, '_> {
    fn role(&self) -> Role {
        self.written.role
    }

    fn is_whole_plain(&self) -> bool {
        self.role() == Role::Plain && std::ptr::eq(self.passage, &self.written.whole)
    }

    /// A message at its first line, which names it between `before` and `after`.
    fn remark(&self, before: &str, after: &str) -> ParseError {
        let line = self.passage.first_line;
        ParseError::new(line.span(), format!("{before}the plan that starts with {}{after}", quoted(line.text)))
    }

    fn doubt(&self) -> Option<ParseError> {
        self.passage.doubt.clone().or_else(|| self.is_guess.then(|| self.remark("", " can be read in several ways")))
    }

    /// The warning and the doubt that go with this solution, beside `others`.
    fn weigh_solution(&self, others: &[Self], doubt: Option<ParseError>) -> (Option<ParseError>, Option<ParseError>) {
        let last_rival = if self.is_whole_plain() { Role::Near } else { self.role().max(Role::Other) };
        let rival = others.iter().find(|other| other.cost != self.cost && other.role() <= last_rival).map(|rival| {
            let solves = self.remark("", " solves the level, but ").message;
            let fate = rival.cost.map_or(" does not", |_| " costs otherwise");
            rival.remark(&solves, fate).help("hand in only one, or label only one `solution:`")
        });
        let taken = || (self.role() != Role::Plain).then(|| self.remark("graded ", ", and passed over any other text"));
        let warning = others.first().map(|other| other.remark("passed over ", "")).or_else(taken);
        let doubt = self.doubt().or(rival).or(doubt);
        (warning.filter(|_| doubt.is_none()), doubt)
    }

    /// Whether `other` has this plan's steps or the first of them, or solves the level at the same cost.
    fn includes(&self, other: &Self, level: Option<(&dyn Puzzle, OnIllegal)>) -> bool {
        let (Ok(own), Ok(others)) = (&self.plan, &other.plan) else { return false };
        let is_set = level.is_some_and(|(puzzle, _)| !puzzle.plan_kind().ordered);
        let set = |plan: &Plan| plan.steps().iter().copied().collect::<std::collections::HashSet<_>>();
        let is_alike = own.steps().starts_with(others.steps()) || is_set && set(own) == set(others);
        is_alike || self.cost.is_some() && self.cost == other.cost
    }

    /// The number above the steps may also be their cost.
    fn wrong_length(&self) -> Option<ParseError> {
        let ((length, span), steps) = (self.written.declared_length?, self.plan.as_ref().ok()?.len() as u64);
        let message = format!("the declared length is {length}, but the plan has {}", counted(steps, "step"));
        (length != steps && Some(length) != self.cost).then(|| ParseError::new(span, message))
    }
}

struct Trials<'p> {
    /// With no level, nothing is replayed and so nothing solves it.
    level: Option<(&'p dyn Puzzle, OnIllegal)>,
    /// How many steps have been read. No more is tried past [`Plan::MAX_STEPS`].
    steps: usize,
    /// The first passage that was not tried.
    untried: Option<Span>,
}

impl<'p> Trials<'p> {
    fn run<'t>(&mut self, written: &'t WrittenPlan<'t>, passage: &'t Passage<'t>) -> Trial<'t, 'p> {
        let unplayed = |plan| Trial { written, passage, plan, replay: None, cost: None, is_guess: false };
        let (mut first, mut first_error) = (None::<Trial<'t, 'p>>, None);
        for meaning in &passage.meanings {
            if self.steps > Plan::MAX_STEPS {
                self.untried.get_or_insert(passage.first_line.span());
                break;
            }
            let mut plan = Plan::default();
            let confidence = meaning(&mut plan);
            if first.as_ref().is_some_and(|first| first.plan.as_ref().is_ok_and(|known| known.steps() == plan.steps()))
            {
                continue;
            }
            self.steps += plan.len();
            first_error = first_error.or(confidence.as_ref().err().cloned());
            let Some(confidence) = confidence.ok().filter(|_| !plan.is_empty()) else { continue };
            let replay = self.level.map(|(puzzle, rule)| Replay::run(puzzle, plan.steps().iter().copied(), rule));
            let cost = replay.as_ref().and_then(Replay::solving_cost);
            let is_guess = confidence == Confidence::Guess
                || confidence == Confidence::Fallback && (first.is_some() || cost.is_none());
            let trial = Trial { replay, cost, is_guess, ..unplayed(Ok(plan)) };
            if cost.is_some() {
                return trial;
            }
            if first.is_none() && !(confidence == Confidence::Guess && first_error.is_some()) {
                first = Some(trial);
            }
        }
        first.unwrap_or_else(|| Trial { is_guess: true, ..unplayed(first_error.map_or(Ok(Plan::default()), Err)) })
    }

    /// The plans that some steps make: their parts if the whole does not solve the level and a part does.
    fn split<'t>(&mut self, written: &'t WrittenPlan<'t>) -> Vec<Trial<'t, 'p>> {
        let solves_surely = |trial: &Trial<'_, '_>| trial.cost.is_some() && trial.doubt().is_none();
        let mut found = vec![self.run(written, &written.whole)];
        let is_settled = solves_surely(&found[0]) || self.level.is_none();
        for split in written.splits.iter().filter(|_| !is_settled) {
            let parts: Vec<_> = split.iter().map(|part| self.run(written, part)).collect();
            if parts.iter().all(solves_surely) {
                return parts;
            }
            if found.iter().all(|trial| trial.cost.is_none()) && parts.iter().any(|part| part.cost.is_some()) {
                found = parts;
            }
        }
        found
    }
}
