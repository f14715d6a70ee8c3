//! One pass over a file, which gathers its steps and notes what every other line is.

use super::fields::{Field, Form, fields};
use super::passages::{Heading, Line, Run, passages};
use super::prose::classify;
use super::spelling::Notation;
use super::vocabulary::{Label, MAX_LABEL, words};
use crate::base::{ParseError, Snippet, Span, quoted};
use crate::games::puzzle::{Note, Readings, Seen};

/// The readings of `text`, apart from the boards that it draws at `drawn`, which are in order.
pub(in crate::games) fn find_readings<'a>(
    notation: &'a dyn Notation,
    text: Snippet<'a>,
    drawn: &[Span],
) -> Readings<'a> {
    let mut scan =
        Scan { notation, text, lines: Vec::new(), after_blank: false, says_empty: false, depth: 0, in_header: false };
    let mut drawn = drawn;
    for line in text.lines() {
        drawn = &drawn[drawn.iter().take_while(|span| span.end <= line.start).count()..];
        let boards = &drawn[..drawn.iter().take_while(|span| span.start <= line.span().end).count()];
        match notation.bare_steps(line.text) {
            _ if !boards.is_empty() => scan.take_drawn(line.trim(), boards),
            Some(count) if !scan.in_header => scan.take_bare(line, count),
            _ if line.is_blank() => scan.after_blank = true,
            _ => scan.take(line.trim()),
        }
    }
    let mut readings = passages(notation, text, scan.lines);
    let has_board = readings.notes.iter().any(|note| note.seen == Seen::Board);
    let is_text =
        |note: &&Note| !(note.is_comment(text) || note.seen == Seen::Board || note.seen == Seen::Rule && has_board);
    let likeliest = readings.notes.iter().filter(is_text).min_by_key(|note| !note.seen.could_matter());
    readings.no_plan = likeliest.filter(|_| !scan.says_empty).map(|note| {
        let (found, example) = (quoted(note.text(text).text), notation.example());
        ParseError::new(note.span, format!("found no plan in {found}"))
            .help(format!("write {example}, or `no solution`"))
    });
    readings
}

pub(in crate::games) fn without_comment(line: Snippet<'_>) -> Snippet<'_> {
    let line = line.trim();
    let bytes = line.text.as_bytes();
    let opens_comment = |&at: &usize| match bytes[at] {
        // `Step #1` and `#1 Up` are numbering.
        b'#' => !bytes.get(at + 1).is_some_and(u8::is_ascii_digit),
        b'/' => bytes.get(at + 1) == Some(&b'/'),
        b';' => at == 0,
        _ => false,
    };
    (0..bytes.len()).find(opens_comment).map_or(line, |at| line.before(at).trim())
}

struct Scan<'a> {
    notation: &'a dyn Notation,
    text: Snippet<'a>,
    lines: Vec<Line<'a>>,
    after_blank: bool,
    /// Whether the file has `[]`, `0` or `path:`, which with no steps is the empty plan.
    says_empty: bool,
    /// How many brackets are open.
    depth: usize,
    /// Whether they hold a list such as `"walls": [`.
    in_header: bool,
}

impl<'a> Scan<'a> {
    fn push(&mut self, text: Snippet<'a>, seen: Seen, run: Option<Run<'a>>) {
        // One short row or lone word may be anything, but several make a board or a plan.
        let seen = match (self.lines.last().filter(|last| last.run.is_none()).map(|last| last.seen), seen) {
            (Some(Seen::Row | Seen::Symbols), Seen::Row) => Seen::Symbols,
            (Some(Seen::Word | Seen::Steps), Seen::Word) => Seen::Steps,
            _ => seen,
        };
        let after_blank = std::mem::take(&mut self.after_blank);
        self.lines.push(Line { text, seen, run, after_blank, in_brackets: self.depth > 0, group: None });
    }

    /// Most plans have a bare step on each line. Those are kept as one stretch of text.
    #[inline]
    fn take_bare(&mut self, line: Snippet<'a>, count: usize) {
        if let Some(Line { text, run: Some(run), .. }) = self.lines.last_mut()
            && (run.is_bare && count == 1 && text.span().end + 1 == line.start)
        {
            *text = self.text.slice(text.start - self.text.start, line.span().end - self.text.start);
            (run.steps, run.count) = (*text, run.count + 1);
        } else {
            self.push(line, Seen::Steps, Some(Run { is_bare: count == 1, ..Run::new(line, count) }));
        }
    }

    /// A line with some of a board on it may also have a step, as in `Up [1, 2, 0, 3]`.
    fn take_drawn(&mut self, line: Snippet<'a>, boards: &[Span]) {
        let starts = [line.start].into_iter().chain(boards.iter().map(|board| board.end));
        let ends = boards.iter().map(|board| board.start).chain([line.span().end]);
        let mut outside = starts.zip(ends).map(|(start, end)| Note { span: Span { start, end }, seen: Seen::Text });
        let first = self.lines.len();
        if outside.any(|part| part.text(line).text.contains(char::is_alphabetic)) {
            self.take(line);
        }
        self.lines[first..].iter_mut().filter(|line| line.run.is_none()).for_each(|line| line.seen = Seen::Board);
        if self.lines.len() == first {
            self.push(line, Seen::Board, None);
        }
    }

    fn take(&mut self, whole_line: Snippet<'a>) {
        // A row of walls is no comment.
        let has_text = whole_line.text.contains(char::is_alphabetic) || whole_line.text.starts_with(char::is_numeric);
        let line = if has_text { without_comment(whole_line) } else { whole_line };
        let fields = fields(line, self.notation);
        let is_plan = |field: &Field<'_>| field.form == Form::Clear && (field.has_colon || field.label.text.is_empty());
        let seen = (!fields.iter().any(is_plan)).then(|| classify(line, self.notation.claims()));
        match seen {
            _ if line.text.is_empty() => {}
            _ if self.in_header => self.push(line, Seen::Information, None),
            Some(seen) if seen.is_claim() || seen == Seen::Failure => self.push(line, seen, None),
            Some(seen) if fields.is_empty() => self.take_text(line, seen),
            _ => fields.into_iter().enumerate().for_each(|(nth, field)| self.take_field(line, field, nth > 0)),
        }
        let count = |brackets: &[u8]| line.text.bytes().filter(|byte| brackets.contains(byte)).count();
        self.depth = (self.depth + count(b"[({")).saturating_sub(count(b"])}"));
        let opens_header = line.text.ends_with('[') && matches!(Label::of(line.text), Label::Header | Label::Statistic);
        self.in_header = (self.in_header || opens_header) && !line.text.starts_with(']');
        if line.text.len() < whole_line.text.len() {
            self.take_comment(whole_line.after(line.text.len()).trim(), !line.text.is_empty());
        }
    }

    fn take_comment(&mut self, comment: Snippet<'a>, follows_text: bool) {
        match fields(comment, self.notation).into_iter().find(|field| self.information(field, false).is_none()) {
            // Steps that are commented out beside others may have been meant.
            Some(Field { label, form: Form::Clear, .. }) if follows_text && label.text.is_empty() => {
                self.push(comment, Seen::Step, None)
            }
            // Level files keep their saved solution in a comment.
            Some(Field { label, has_colon: true, steps, count, .. }) if Label::of(label.text) == Label::Answer => {
                self.push(comment, Seen::Steps, Some(Run { heading: Heading::Incidental, ..Run::new(steps, count) }));
            }
            Some(_) => self.push(comment, Seen::Steps, None),
            None if let seen = classify(comment, &[])
                && seen.could_matter() =>
            {
                self.push(comment, seen, None)
            }
            None if follows_text => {}
            None => self.push(comment, Seen::Comment, None),
        }
    }

    /// What a field is that only happens to spell steps: a name, a setting or a statistic.
    fn information(&self, field: &Field<'_>, follows_steps: bool) -> Option<Seen> {
        let &Field { label, has_colon, steps, count, form, remark, .. } = field;
        let could_be_name = form == Form::NearMiss || self.notation.could_be_name(steps, count);
        // `Nodes: 1,234` and `12 nodes left`.
        let is_figure =
            could_be_name || !steps.text.contains(char::is_alphabetic) || !has_colon && form == Form::Sentence;
        match Some(label.text).filter(|label| !label.is_empty()).map(Label::of) {
            Some(Label::Header) if could_be_name || count <= 4 && (has_colon || !follows_steps) => {
                Some(Seen::Information)
            }
            Some(Label::Statistic) if count == 1 && is_figure => Some(Seen::Information),
            kind => (could_be_name && !has_colon && (kind.is_some() || remark.is_some())).then_some(Seen::Text),
        }
    }

    fn take_field(&mut self, line: Snippet<'a>, field: Field<'a>, follows_steps: bool) {
        let Field { label, has_colon, steps, count, form, remark, stray, has_spare_signs } = field;
        // A program's output starts on the line of its last question.
        let is_prompt = label.text.trim_end_matches(|c: char| c != '?' && !c.is_alphabetic()).ends_with('?');
        let kind = (!label.text.is_empty() && !is_prompt).then(|| Label::of(label.text));
        let is_phrase = form == Form::Sentence || kind.is_some() && !has_colon;
        let is_prose =
            form == Form::Prose || count == 2 && is_phrase && (kind, form) != (Some(Label::Answer), Form::Clear);
        if let Some(seen) = self.information(&field, follows_steps).or(is_prose.then_some(Seen::Steps)) {
            return self.push(line, seen, None);
        }
        let is_name =
            form != Form::NearMiss && kind != Some(Label::Answer) && self.notation.could_be_name(steps, count);
        let heading = match kind {
            _ if count == 1 && is_phrase => Heading::Other,
            None => Heading::None,
            Some(Label::Answer) => Heading::Answer,
            _ if is_name => Heading::Incidental,
            _ => Heading::Other,
        };
        // Lines of one step each belong together if their labels are alike.
        let names_step = kind == Some(Label::Step) && count == 1;
        let is_shared = names_step || self.notation.labels_vary() && heading == Heading::Other;
        let words = words(label.text).filter(|word| !is_shared && !word.is_number());
        let key = (count == 1 && heading != Heading::None).then(|| words.map(|word| word.text).collect());
        // Unknown words beside steps could be steps in another notation, unless a colon or a bracket sets them off.
        let is_aside = |remark: &Snippet<'_>| {
            line.before(remark.start - line.start).text.ends_with('(') || remark.text.contains([':', '='])
        };
        let beside = [kind.filter(|_| !has_colon).map(|_| label), remark.filter(|remark| !is_aside(remark))];
        let unknown = beside.into_iter().flatten().find(|&text| classify(text, &[]) != Seen::Information);
        let (unknown, is_near_miss) = (unknown.or(has_spare_signs.then_some(steps)), form == Form::NearMiss);
        let seen = match (names_step, is_name) {
            (true, _) => Seen::Step,
            (_, true) => Seen::Text,
            _ => Seen::Steps,
        };
        let run = Run { heading, key, is_name, is_near_miss, stray, unknown, ..Run::new(steps, count) };
        self.push(line, seen, Some(run));
    }

    /// A line with no step.
    fn take_text(&mut self, line: Snippet<'a>, seen: Seen) {
        let is_nothing = |text: &str| text.chars().all(|c| c.is_whitespace() || "[](){}\"'*,;".contains(c));
        let (label, value) =
            line.text.split_once([':', '=']).map_or((line.text, None), |(label, value)| (label, Some(value)));
        let kind = Some(label).filter(|label| label.len() < MAX_LABEL).map(Label::of);
        let is_answer = kind == Some(Label::Answer) && value.map_or_else(|| words(label).count() == 1, is_nothing);
        let is_zero = value.unwrap_or(label).trim() == "0"
            && (value.is_none() || matches!(kind, Some(Label::Answer | Label::Statistic)));
        let is_empty = is_zero
            || is_answer && value.is_some()
            || is_nothing(line.text) && line.text.contains(['[', '(', '{', '"', '\'']);
        self.says_empty |= is_empty;
        let follows_steps = !self.after_blank
            && self.lines.last().is_some_and(|last| last.run.as_ref().is_some_and(|run| run.count > 0));
        let continues = self.notation.continues_steps(line, self.depth > 0)
            && (seen != Seen::Number || follows_steps || self.depth > 0);
        let heading = |heading| Some(Run { heading, ..Run::new(line.after(line.text.len()), 0) });
        match seen {
            _ if continues => self.push(line, Seen::Information, Some(Run::new(line, 0))),
            _ if is_answer => self.push(line, Seen::Information, heading(Heading::Answer)),
            _ if line.text.ends_with('[') && value.is_some() => {
                self.push(line, Seen::Information, heading(Heading::Other))
            }
            seen => self.push(line, if is_empty { Seen::Information } else { seen }, None),
        }
    }
}
