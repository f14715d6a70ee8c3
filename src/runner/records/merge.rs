//! Adding the students of one `grade run` to those that the folder already has.

use std::collections::{HashMap, HashSet};

use super::{ClassRecord, RunFolder, StudentEntry};
use crate::base::safe_names;
use crate::intake::FileSummary;
use crate::platforms::Layout;

impl ClassRecord {
    /// Takes in the students of `old` that this record does not replace, and gives every student a folder.
    /// This record's students keep their places. Only those that `is_given` replace an earlier entry. Work that was
    /// once replaced from another download comes back only if its students `are_named`.
    ///
    /// # Errors
    /// The two are from different platforms, whose ids cannot be told apart.
    pub(crate) fn add_to(
        &mut self,
        old: Option<Self>,
        is_given: impl Fn(&StudentEntry) -> bool,
        are_named: bool,
    ) -> Result<(), String> {
        if let Some(old) = old {
            self.keep(old, is_given, are_named)?;
        }
        let taken = self.students.iter().map(|it| if it.folder.is_empty() { &it.person.id } else { &it.folder });
        let names = safe_names(&taken.map(String::as_str).chain([RunFolder::RECORDS]).collect::<Vec<_>>());
        for (student, name) in self.students.iter_mut().zip(names).filter(|(student, _)| student.folder.is_empty()) {
            student.folder = name;
        }
        Ok(())
    }

    fn keep(&mut self, old: Self, is_given: impl Fn(&StudentEntry) -> bool, are_named: bool) -> Result<(), String> {
        let places: HashMap<String, usize> =
            self.students.iter().enumerate().map(|(place, student)| (student.person.id.clone(), place)).collect();
        let teams = self.students.iter().filter(|student| is_given(student) && student.has_work());
        let teammates: HashSet<String> = teams.flat_map(|it| &it.teammates).map(|mate| mate.id.clone()).collect();
        let mut kept = HashSet::new();
        for mut earlier in old.students {
            earlier.settings = earlier.settings.or(Some(old.settings.clone())).filter(|own| *own != self.settings);
            match places.get(&earlier.person.id).map(|&place| &mut self.students[place]) {
                Some(later) if is_given(later) && later.outranks(&earlier, are_named) => {
                    later.inherit(&mut earlier);
                    later.folder = earlier.folder;
                    // A plain folder says nothing of who a student is on the platform.
                    if !is_platform(self.layout) && is_platform(old.layout) {
                        (later.person, later.teammates) = (earlier.person, earlier.teammates);
                        later.return_as = earlier.return_as;
                    }
                }
                Some(later) => {
                    kept.insert(earlier.person.id.clone());
                    *later = earlier;
                }
                None if teammates.contains(&earlier.person.id) => {}
                None => {
                    kept.insert(earlier.person.id.clone());
                    earlier.teammates.retain(|mate| !teammates.contains(&mate.id));
                    self.students.push(earlier);
                }
            }
        }
        if is_platform(self.layout) && is_platform(old.layout) && self.layout != old.layout && !kept.is_empty() {
            let (old, new) = (old.layout.name(), self.layout.name());
            return Err(format!("this folder holds runs of a {old} download, and this is a {new} one"));
        }
        if !is_platform(self.layout) && is_platform(old.layout) {
            self.layout = old.layout;
        } else if self.layout == Layout::Single && self.students.len() > 1 {
            self.layout = Layout::Folders;
        }
        if kept.is_empty() {
            return Ok(());
        }
        let is_kept = |student: &Option<String>| student.as_ref().is_some_and(|student| kept.contains(student));
        self.attention.retain(|item| !is_kept(&item.student));
        self.strays.retain(|record| !is_kept(&record.student));
        let holds = |student: &Option<String>| student.is_none() || is_kept(student);
        let items = old.attention.into_iter().filter(|item| holds(&item.student) && !self.attention.contains(item));
        self.attention.extend(items.collect::<Vec<_>>());
        let strays = old.strays.into_iter().filter(|record| holds(&record.student) && !self.strays.contains(record));
        self.strays.extend(strays.collect::<Vec<_>>());
        Ok(())
    }
}

impl StudentEntry {
    /// A digest of the program, and of the files to mark.
    fn work(&self) -> String {
        let files = self.originals.iter().flatten().map(|file| file.digest.as_str());
        RunFolder::digest(self.program.as_deref().into_iter().chain(files).collect::<String>().as_bytes())
    }

    /// An empty folder takes the place of no work, and running the class's download again undoes no late work.
    fn outranks(&self, earlier: &Self, is_named: bool) -> bool {
        let was_replaced = self.source != earlier.source && earlier.replaced.contains(&self.work());
        (self.has_work() || !earlier.has_work()) && (is_named || !was_replaced)
    }

    /// Remembers what this replaces. A program that comes alone does not take away the report that came before.
    fn inherit(&mut self, earlier: &mut Self) {
        self.replaced = std::mem::take(&mut earlier.replaced);
        let is_from_elsewhere = self.source != earlier.source;
        if is_from_elsewhere && earlier.work() != self.work() && !self.replaced.contains(&earlier.work()) {
            self.replaced.push(earlier.work());
        }
        let is_alone = |files: &&mut Vec<FileSummary>| files.iter().all(|file| !file.is_prose);
        if let Some(files) = self.originals.as_mut().filter(is_alone).filter(|_| !self.replaced.is_empty()) {
            files.extend(earlier.originals.take().into_iter().flatten().filter(|file| file.is_prose));
        }
    }

    fn has_work(&self) -> bool {
        self.program.is_some() || self.doubt.is_some()
    }
}

fn is_platform(layout: Layout) -> bool {
    !matches!(layout, Layout::Folders | Layout::Git | Layout::Single)
}
