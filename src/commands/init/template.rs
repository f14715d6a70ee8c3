//! `grade init --template`: assignments that are ready to set.

use super::{SCHEMA_FILE, spec_path, write};
use crate::base::{Diagnostic, Errors, listed};
use crate::commands::Context;
use crate::report::Started;

/// What differs from game to game in the search homework.
struct SearchTemplate {
    /// Each level's file, its rows, and its weights if it has some. On the first, a depth-first search that remembers
    /// only its own path needs under 1,000 expansions, in whichever order it takes the four moves.
    levels: [(&'static str, &'static str, &'static str); 6],
    /// The staff's heuristic, and then the skeleton's `heuristic`.
    python: &'static str,
    /// The name of the staff's heuristic, which fits no band.
    given: &'static str,
    /// What fits the first band on each board.
    enough: &'static str,
    bands: &'static str,
}

impl SearchTemplate {
    fn game(&self) -> &'static str {
        let extension = self.levels[0].0.rsplit('.').next();
        extension.and_then(crate::games::with_extension).map_or("", |game| game.name())
    }

    fn of(game: Option<&str>) -> Result<&'static Self, Diagnostic> {
        let game = game.unwrap_or(SEARCH_TEMPLATES[0].game());
        SEARCH_TEMPLATES.iter().find(|it| it.game() == game).ok_or_else(|| {
            let help = format!("it has some for {}", listed(SEARCH_TEMPLATES.iter().map(Self::game), usize::MAX));
            Diagnostic::new(format!("the search template has no boards for {game}")).help(help)
        })
    }

    fn spec(&self) -> String {
        let entry = |(file, _, weights)| match weights {
            "" => format!("  - '../levels/@NAME@/{file}'\n"),
            _ => format!("  - {{path: '../levels/@NAME@/{file}', weights: {weights}}}\n"),
        };
        let spec = include_str!("search/spec.yaml").replace("@LEVELS@\n", &self.levels.map(entry).concat());
        spec.replace("@BANDS@", self.bands).replace("@GIVEN@", self.given).replace("@ENOUGH@", self.enough)
    }
}

/// The first is the default.
const SEARCH_TEMPLATES: [SearchTemplate; 3] = [
    SearchTemplate {
        levels: [
            ("small.tiles", "5 2 3/1 4 0", ""),
            ("medium.tiles", "1 2 4/7 5 3/0 8 6", ""),
            ("heavy.tiles", "4 1 0/7 2 3/5 8 6", "face"),
            ("square.tiles", "7 4 5/1 2 3/6 8 0", ""),
            ("oblong.tiles", "4 7 0 3/2 6 1 5", ""),
            ("weighted.tiles", "5 8 4/7 0 1/6 3 2", "{5: 2, 8: 3}"),
        ],
        python: include_str!("search/tiles.py"),
        given: "misplaced",
        enough: "plain Manhattan distance",
        bands: "[{within: 500, share: 1}, {within: 1000, share: 0.5}]",
    },
    SearchTemplate {
        levels: [
            ("small.xsb", "######/#.  @#/## $ #/##   #/######", ""),
            ("medium.xsb", "######/#   ##/##$ .#/#@ $ #/#  . #/######", ""),
            ("heavy.xsb", "######/#    #/#  $.#/#. $ #/#  @##/######", "[1, 5]"),
            ("square.xsb", "########/#  #   #/#   $  #/#      #/#  $  .#/#.    @#/#    # #/########", ""),
            ("oblong.xsb", "###########/#.@ #     #/#       $ #/#  $      #/#  .   #  #/###########", ""),
            ("weighted.xsb", "########/#@     #/#    . #/#.   $ #/#  $#  #/#      #/#     ##/########", "[1, 2]"),
        ],
        python: include_str!("search/sokoban.py"),
        given: "misplaced",
        enough: "plain Manhattan distance",
        bands: "[{within: 1000, share: 1}]",
    },
    SearchTemplate {
        levels: [
            ("small.maze", include_str!("search/mazes/small.maze"), ""),
            ("medium.maze", include_str!("search/mazes/medium.maze"), ""),
            ("heavy.maze", include_str!("search/mazes/heavy.maze"), ""),
            ("square.maze", include_str!("search/mazes/square.maze"), ""),
            ("oblong.maze", include_str!("search/mazes/oblong.maze"), ""),
            ("weighted.maze", include_str!("search/mazes/weighted.maze"), ""),
        ],
        python: include_str!("search/maze.py"),
        given: "nearest",
        enough: "the walk to the farthest goal",
        bands: "[{within: farthest, share: 1}, {within: manhattan, share: 0.5}]",
    },
];

/// Rush Hour is a puzzle whose rules are a Python file.
const RUSH_HOUR_BOARDS: [(&str, &str); 3] = [
    ("1-side-street.level", "....CC\n....BB\nXX..AD\n....AD\n.....E\n.....E\n"),
    ("2-crossing.level", ".....H\nCCFF.H\n.XX..H\nG.DAAA\nG.DB..\nEE.BII\n"),
    ("3-gridlock.level", "...B..\n...B..\n.XXB.G\n.FA..G\n.FAHHD\nCCCEED\n"),
];

/// Taquin asks for a board class, parity and A*, graded by tests and on these levels.
const TAQUIN_BOARDS: [(&str, &str); 5] = [
    ("two.tiles", "2 3\n0 1\n"),
    ("three.tiles", "1 6 0\n8 3 7\n5 4 2\n"),
    ("four.tiles", "6 2 4 8\n1 10 3 0\n5 9 15 11\n13 7 14 12\n"),
    ("three-more.tiles", "4 5 1\n8 3 2\n7 6 0\n"),
    ("five.tiles", "1 2 3 4 5\n6 7 8 9 10\n11 12 14 18 0\n17 23 13 19 15\n16 21 22 24 20\n"),
];

/// The students' own file comes first.
const TAQUIN_SKELETON: [(&str, &str); 5] = [
    ("plateau.py", include_str!("taquin/plateau.py")),
    ("given.py", include_str!("taquin/given.py")),
    ("test_plateau.py", include_str!("taquin/test_plateau.py")),
    ("test_parity.py", include_str!("taquin/test_parity.py")),
    ("test_doctests.py", include_str!("taquin/test_doctests.py")),
];

pub(crate) fn from_template(context: &Context<'_>, template: &str, name: &str) -> Result<Started, Errors> {
    let start = |spec: &str, boards: &[(&str, &str)], files| {
        // The name stands between single quotes.
        let spec = spec.replace("@NAME@", &name.replace('\'', "''"));
        let spec = format!("# yaml-language-server: $schema={SCHEMA_FILE}\n{spec}");
        let boards = boards.iter().map(|&(file, text)| (file.to_owned(), text.to_owned())).collect();
        write(context, name, spec_path(name)?, boards, files, &|_| spec.clone())
    };
    let skeleton = |(file, text): (&str, &str)| (format!("skeleton/{name}/{file}"), text.to_owned());
    match template {
        "rush-hour" => {
            let rules = vec![(format!("rules/{name}.py"), include_str!("rush_hour/puzzle.py").to_owned())];
            let started = start(include_str!("rush_hour/spec.yaml"), &RUSH_HOUR_BOARDS, rules)?;
            Ok(Started { skeleton: None, rules: started.skeleton, ..started })
        }
        "taquin" => start(include_str!("taquin/spec.yaml"), &TAQUIN_BOARDS, TAQUIN_SKELETON.map(skeleton).into()),
        _ => {
            let search = SearchTemplate::of(context.flags.game)?;
            let python = search.python;
            let (given, heuristic) = python.split_at(python.find("\n\ndef heuristic").unwrap_or(python.len()));
            let own = include_str!("search/search.py").replace("@GIVEN@", search.given) + heuristic;
            let boards = search.levels.map(|(file, rows, _)| (file, rows.trim_end().replace('/', "\n") + "\n"));
            let boards = boards.each_ref().map(|(file, text)| (*file, text.as_str()));
            start(&search.spec(), &boards, [("search.py", &*own), ("given.py", given)].map(skeleton).into())
        }
    }
}
