//! Level files as courses write them, through the readers of all games.

use crate::assignment::Spec;
use crate::base::{Source, yaml};
use crate::games::Collection;
use crate::games::puzzle::{ParsedLevel, Settings};

const PORCH: &str = "######\n#@$ .#\n# $ .#\n######\n";
const EIGHT: &str = "2 8 3\n1 6 4\n7 0 5\n";
const SNAIL: &str = "2 8 3\n1 6 4\n7 0 5\n\n1 2 3\n8 0 4\n7 6 5\n";
const ROOM: &str = "..1.\n#...\n..#.\n";

fn settings(keys: &str) -> Settings {
    yaml::read::<Spec>(&Source::new("", &format!("{{levels: [], {keys}}}"))).unwrap().settings()
}

/// The levels of a file whose name settles no game, or the first message.
fn read(text: &str, keys: &str) -> Result<Vec<ParsedLevel>, String> {
    let source = Source::new("a.txt", text);
    let levels =
        Collection::read(&source, &settings(keys)).map_err(|error| format!("{error} ({:?})", error.help))?.levels;
    levels.into_iter().map(|level| level.map_err(|error| error.in_source(&source).to_string())).collect()
}

fn identities(text: &str, keys: &str) -> Result<Vec<String>, String> {
    Ok(read(text, keys)?.iter().map(|level| level.puzzle.identity()).collect())
}

/// Expects each file to be the `plain` level, with no warning, and its own text to read back as it.
#[track_caller]
fn all_mean(plain: (&str, &str), files: &[(&str, &str)]) {
    let wanted = identities(plain.0, plain.1);
    assert!(wanted.is_ok(), "{wanted:?}");
    let fault = |&(text, keys): &(&str, &str)| match read(text, keys) {
        Err(message) => Some(format!("{text}\n-> {message}")),
        Ok(_) if identities(text, keys) != wanted => Some(format!("{text}\n-> {:?}", identities(text, keys))),
        Ok(levels) if !levels[0].warnings.is_empty() => Some(format!("{text}\n-> {:?}", levels[0].warnings)),
        Ok(levels) if identities(&levels[0].text, keys) != wanted => {
            Some(format!("{text}\n-> students get\n{}", levels[0].text))
        }
        Ok(_) => None,
    };
    let faults: Vec<String> = files.iter().filter_map(fault).collect();
    assert!(faults.is_empty(), "{}", faults.join("\n\n"));
}

const DIGITS: &str = "symbols: {0: floor, 1: wall, 2: box, 3: player, 4: goal}";

#[test]
fn sokoban_in_every_spelling() {
    all_mean(
        (PORCH, ""),
        &[
            ("######\n#@$ .# ; the top row\n# $ .#  // and the other\n######", ""),
            ("######\n#@$ .#\n; a remark\n# $ .#\n######", ""),
            ("   012345\n 0 ######\n 1 #@$ .#\n 2 # $ .#\n 3 ######", ""),
            ("4: ######\n3: #@$ .#\n2: # $ .#\n1: ######", ""),
            ("6 4\n######\n#@$ .#\n# $ .#\n######", ""),
            ("4 6 2\n######\n#@$ .#\n# $ .#\n######\nTitle: Porch 2\nMoves: 9", ""),
            ("size: 6x4\nboxes: 2\n######\n#@$ .#\n# $ .#\n######", ""),
            ("30 2\n######\n#@$ .#\n# $ .#\n######", "weights: none"),
            ("#,#,#,#,#,#\n#,@,$,,.,#\n#,,$,,.,#\n#,#,#,#,#,#\n,,,,,", ""),
            ("#\t#\t#\t#\t#\t#\n#\t@\t$\t\t.\t#\n#\t\t$\t\t.\t#\n#\t#\t#\t#\t#\t#", ""),
            ("\"######\",,\n\"#@$ .#\",,\n\"# $ .#\",,\n\"######\",,", ""),
            ("level = [\n  \"######\",\n  \"#@$ .#\",  # top\n  \"# $ .#\",\n  \"######\",\n]", ""),
            ("{\"name\": \"Porch\", \"rows\": 4, \"map\": [\"######\", \"#@$ .#\", \"# $ .#\", \"######\"]}", ""),
            (";(9)\n(setq p1 '((1 1 1 1 1 1)\n\t(1 3 2 0 4 1)\n\t(1 0 2 0 4 1)\n\t(1 1 1 1 1 1)))", DIGITS),
            ("[[1,1,1,1,1,1],[1,3,2,0,4,1],[1,0,2,0,4,1],[1,1,1,1,1,1]]", DIGITS),
            ("4 6\n1  1  1  1  1  1\n1  3  2  0  4  1\n1  0  2  0  4  1\n1  1  1  1  1  1", DIGITS),
            ("111111\n132041\n102041\n111111", DIGITS),
            (
                "ww ww ww ww ww ww\nww me ox - . ww\nww - ox - . ww\nww ww ww ww ww ww",
                "symbols: {ww: wall, me: player, ox: box}",
            ),
            ("6 4\n16 1 1 1 2 1 3 1 4 1 5 1 6 2 1 2 6 3 1 3 6\n4 1 4 2 4 3 4 4 4 5 4 6\n2 2 3 3 3\n2 2 5 3 5\n2 2", ""),
            ("6\n4\nWWWWWW\nW+B .W // top\nW B .W\nWWWWWW", ""),
            ("9 9 9\n######\n#@$ .#\n# $ .#\n######", r"extract_level: '(?s)\n(.*)'"),
        ],
    );
}

#[test]
fn sokoban_under_a_courses_rules() {
    all_mean(
        (PORCH, "weights: [30, 2]"),
        &[
            ("30 2\n######\n#@$ .#\n# $ .#\n######", "weights: header"),
            ("Porch\n30, 2\n6 4\n\n######\n#@$ .#\n# $ .#\n######", "weights: header"),
            ("30 2\n6 4\nWWWWWW\nW+B .W\nW B .W\nWWWWWW", "weights: header"),
            ("{\"weights\": [30, 2], \"map\": [\"######\", \"#@$ .#\", \"# $ .#\", \"######\"]}", "weights: header"),
        ],
    );
    all_mean(
        ("#####\n#@$.#\n#####", "weights: [5]"),
        &[("5\n#####\n#@$.#\n#####", "weights: header"), ("5\n5\n3\n#####\n#@$.#\n#####", "weights: header")],
    );
    assert_ne!(identities(PORCH, "weights: [30, 2]"), identities(PORCH, "weights: [2, 30]"));
    assert_eq!(identities(PORCH, "weights: face"), identities(PORCH, ""));
    let fragile = identities("######\n#&$~.#\n######", "symbols: {'~': fragile, '&': player-on-fragile}");
    assert!(fragile.unwrap()[0].contains("#&$~.#"));
    assert!(identities("######\n#@$..#\n######", "spare_goals: true").is_ok());
}

#[test]
fn tiles_in_every_spelling() {
    all_mean(
        (EIGHT, ""),
        &[
            ("8\n-1\n2 8 3\n1 6 4\n7 0 5", ""),
            ("8\n2 8 3\n1 6 4\n7 0 5", ""),
            ("3\n3\n2 8 3 // top\n1 6 4\n7 9 5", ""),
            ("A*\nwith time\n3x3\nBlack:\n2,8,3\n1,6,4\n7,_,5", ""),
            ("283\n164\n705", ""),
            ("283 164 705", ""),
            ("3\n2 8 3\n1 6 4\n7 9 5", "symbols: {9: blank}"),
            ("3\n2-8-3-1-6-4-7-0-5", ""),
            ("setState 283 164 7b5", "symbols: {b: blank}"),
            ("2 8 3\n1 6 4\n7 -1 5", "symbols: {-1: blank}"),
            ("2 8 3\n1 6 4\n7   5", ""),
            ("Start: 2, 8, 3, 1, 6, 4, 7, 0, 5", ""),
            ("start = [[2, 8, 3],\n         [1, 6, 4],\n         [7, None, 5]]", ""),
            ("((2 8 3) (1 6 4) (7 0 5))", ""),
            ("int b[3][3] = {\n{2,8,3},\n{1,6,4},\n{7,0,5}\n};", ""),
            ("[2, 8, 3, 1, 6, 4, 7, 0, 5]", ""),
            ("[\n[\n2,\n8,\n3\n],\n[\n1,\n6,\n4\n],\n[\n7,\n0,\n5\n]\n]", ""),
            (
                "SAVEFILE:41:Simon Tatham's Portable Puzzle Collection\nGAME    :7:Fifteen\nPARAMS  :3:3x3\nDESC    :17:2,8,3,1,6,4,7,0,5",
                "",
            ),
        ],
    );
    let fifteen = [
        "12345A68907BDEFC",
        "1234 5a68 907b defc",
        "1234\n5A68\n907B\nDEFC",
        "1 2 3 4\n5 A 6 8\n9 0 7 B\nD E F C",
        "1 2 3 4 5 10 6 8 9 16 7 11 13 14 15 12",
    ];
    all_mean(("1 2 3 4\n5 10 6 8\n9 0 7 11\n13 14 15 12", ""), &fifteen.map(|text| (text, "")));
    all_mean(
        ("3 2\n3 2\n5 0\n1 4\n\n2 3\n0 4\n1 5", ""),
        &[("3 2\n5 0\n1 4\n\n2 3\n0 4\n1 5", ""), ("3 2\n5 0\n1 4\n2 3\n0 4\n1 5", "")],
    );
}

#[test]
fn a_drawn_goal_is_never_taken_for_another_level() {
    all_mean(
        (SNAIL, ""),
        &[
            ("2 8 3\n1 6 4\n7 0 5\n\nThe goal state for this puzzle is:\n1 2 3\n8 0 4\n7 6 5", ""),
            ("Estado inicial\n2 8 3\n1 6 4\n7 0 5\nEstado objetivo\n1 2 3\n8 0 4\n7 6 5", ""),
            ("Goal\n1 2 3\n8 0 4\n7 6 5\nInitial state\n2 8 3\n1 6 4\n7 0 5", ""),
            ("Start:\n2 8 3 1 6 4 7 0 5\nGoal:\n1 2 3 8 0 4 7 6 5", ""),
            ("Start: 283164705\nGoal: 123804765", ""),
            ("{\"start\": [[2,8,3],[1,6,4],[7,0,5]], \"goal\": [[1,2,3],[8,0,4],[7,6,5]]}", ""),
            (EIGHT, "goal: [1, 2, 3, 8, 0, 4, 7, 6, 5]"),
            (EIGHT, "goal: [[1, 2, 3], [8, 0, 4], [7, 6, 5]]"),
            ("8\n4\n2 8 3\n1 6 4\n7 0 5", r"goal: Snail, extract_level: '(?s)^.*?\n.*?\n(.*)'"),
        ],
    );
    assert_eq!(read(&format!("{EIGHT}Five moves from the goal:\n{EIGHT}"), "").unwrap().len(), 2);
}

const SAVE: &str = "SAVEFILE:41:Simon Tatham's Portable Puzzle Collection\nGAME    :8:Light Up\nPARAMS  :6:4x3b20\n\
                    DESC    :7:b1aBeBa\nAUXINFO :6:secret\nSTATEPOS:1:2\nMOVE    :4:L3,0\n";
const LEGUP: &str = "<Legup><puzzle name=\"LightUp\"><board height=\"3\" width=\"4\"><cells><cell value=\"1\" x=\"2\" y=\"0\"/>\
                     <cell value=\"-1\" x=\"0\" y=\"1\"/><cell value=\"-1\" x=\"2\" y=\"2\"/><cell value=\"-4\" x=\"3\" y=\"0\"/>\
                     </cells></board></puzzle></Legup>";

#[test]
fn akari_in_every_spelling() {
    all_mean(
        (ROOM, ""),
        &[
            ("..1. // top\n#... ; middle row\n..#.", ""),
            ("  0 1 2 3\n0 ..1.\n1 #...\n2 ..#.", ""),
            ("1: ..1.\n2: #...\n3: ..#.", ""),
            ("# Start of puzzle\n4 3\n__1_\n#___\n__#_\n# End of puzzle", ""),
            ("3x4\nW W B1 W\nB W W W\nW W B W", "symbols: {W: white}"),
            ("[[-2, -2, 1, -2], [-1, -2, -2, -2], [-2, -2, -1, -2]]", "symbols: {-2: white, -1: wall}"),
            ("9 9 1 9\n-1 9 9 9\n9 9 -1 9", "symbols: {9: white, -1: wall}"),
            ("grid = ['..1.', '#...', '..#.']", ""),
            ("{{6,6,1,7},\n {5,6,6,8},\n {6,6,5,8}}", ""),
            (",,1,\nx,,,\n,,x,", "symbols: {'': white}"),
            ("3 4 0\nbb1b\nwbbb\nbbwb", r"symbols: {b: white, w: wall}, extract_level: '(?s)\n(.*)'"),
            (SAVE, ""),
            (LEGUP, ""),
            (&LEGUP.replace("Legup", "edu.rpi.legup.Legup").replace("puzzle", "edu.rpi.legup.puzzle"), ""),
        ],
    );
    all_mean(
        ("..1\n#..\n...", ""),
        &[("3\n__1\n#__\n___", ""), ("3x3\n..1\nx..\n...", ""), ("## A room\n..1\n#..\n...", "")],
    );
}

#[test]
fn a_line_that_could_be_a_row_or_a_rule_is_refused_with_its_place() {
    let cases = [
        ("#####\n# . #\n#@$ #\n#   # spare row\n#####", "", ":4:7: this line could be a row"),
        ("1 #####\n3 #@$.#\n7 #####", "", ":1:1: each row starts with a number"),
        ("30 2\n######\n#@$ .#\n# $ .#\n######", "", ":1:1: these numbers could be the boxes' weights"),
        ("1.5 2\n\n######\n#@$ .#\n# $ .#\n######", "weights: header", ":1:1: a weight is a whole number"),
        (
            "1 2 3\n######\n#@$ .#\n# $ .#\n######",
            "weights: header",
            ":1:1: this line has 3 weights, but the board has 2 boxes",
        ),
        (PORCH, "weights: header", "no line of weights"),
        (PORCH, "weights: [1, 2], metric: pushes", "do not go with `metric: pushes`"),
        ("9 9 9\n######\n#@$ .#\n# $ .#\n######", "", ":1:1: these numbers are not the size of the 4x6 board"),
        ("rows: 5\n######\n#@$ .#\n# $ .#\n######", "", ":1:1: this line does not fit"),
        ("######\n#@$..#\n######", "", "`spare_goals: true`"),
        ("######\n#@$.@#\n######", "", "no rule for several players"),
        ("#####\n#@$.#\n#####\npull: true", "", ":4:1: this line asks for pulling"),
        ("3 3\n4 1 1 1 2\n1 2 2\n1 2 3\n2 1", "", ":2:1: this line announces 4 walls, but lists 2"),
        ("[[1,1,1,1,1],\n[1,3,2,4,1],\n[1,1,1,1,1],", DIGITS, ":3:1: the matrix breaks off"),
        ("mode: wrap-around\n2 8 3\n1 6 4\n7 0 5", "", ":1:1: this line asks for wrapped edges"),
        ("Diagonal moves: yes\n2 8 3\n1 6 4\n7 0 5", "", "diagonal moves"),
        ("1,2,3\n4,7,_\n5,6,_", "", "2 blanks, and grade has no rule"),
        ("0 1 2\n3 4 5\n6 7 8 last row", "", ":3:7: this line could be a row"),
        ("1 2 3\n4 5 6", "", "has no blank"),
        ("3\n2 8 3\n1 6 4\n7 9 5", "", "set `symbols: {9: blank}`"),
        ("8\n0\n2 8 3\n1 6 4\n7 0 5", "", ":2:1: these lines are not the size"),
        ("2 8 3\n1 6 4\n7 5", "", ":3:1: this row has 2 cells"),
        (EIGHT, "goal: [1, 2, 3, 0]", "the spec's `goal` has 4 cells"),
        ("..1.\n#...\n..#. last row", "", ":3:"),
        ("WWWW\n..1.\n#...", "game: akari", ":1:1: this line could be a row"),
        ("..1.\n#...\n// the lower half\n..#.\n....", "", ":3:1: this line stands inside a board"),
        ("3 4 0\n..1.\n#...\n..#.", "", ":1:1: these numbers are not the size"),
        ("pzprv3\nlightup\n1\n2\n. 1\n. 2", "", ":6:1: this row is past"),
        ("x\n..1.\n#.?.\n..#.", r"extract_level: '(?s)\n(.*)'", ":3:3: `?` is not an Akari symbol"),
        (ROOM, "extract_level: 'board: (.*)'", "`extract_level` matches nothing"),
    ];
    let fault = |&(text, keys, cause): &(&str, &str, &str)| {
        let found = identities(text, keys);
        (!found.as_ref().is_err_and(|message| message.contains(cause))).then(|| format!("{text}\n-> {found:?}"))
    };
    let faults: Vec<String> = cases.iter().filter_map(fault).collect();
    assert!(faults.is_empty(), "{}", faults.join("\n\n"));
}

#[test]
fn a_line_that_may_matter_draws_one_warning() {
    for (text, cause) in [
        (format!("Red: 5\n{EIGHT}"), "unknown field `red`"),
        (format!("Red: 5, 6\n{EIGHT}"), "unknown field `red`"),
        (format!("goal: snail\n\nPuzzle\n{EIGHT}"), "rules are set in the spec"),
        (format!("; pulling is allowed\n{PORCH}"), "speaks of pulling"),
        ("283164705\n012345678".to_owned(), "the first one's goal"),
    ] {
        let warnings: Vec<_> = read(&text, "").unwrap().into_iter().flat_map(|level| level.warnings).collect();
        assert!(matches!(&warnings[..], [only] if only.message.contains(cause)), "{text}\n{warnings:?}");
    }
}

#[test]
fn symbols_are_suggested_only_for_something_like_a_board() {
    assert!(identities("QQQQQ\nQpcgQ\nQQQQQ", "").unwrap_err().contains("symbols"));
    assert!(
        !identities("Dear students,\nthe boards will follow.\nYours, the staff", "").unwrap_err().contains("symbols")
    );
}

#[test]
fn students_get_no_solution() {
    for (text, keys, secret) in [
        ("2 8 3 # uuldr\n1 6 4\n7 0 5\n# solution: uuldr\n\n1 2 3\n8 0 4\n7 6 5", "", "uuldr"),
        ("2 8 3\n1 6 4\n7 0 5\nGoal (uuldr):\n1 2 3\n8 0 4\n7 6 5", "", "uuldr"),
        ("#####\n#@$.# ; go right\n#####\nSolution: right", "", "right"),
        ("{\"map\": [\"#####\", \"#@$.#\", \"#####\"], \"solution\": \"right\"}", "", "right"),
        ("; right\nsolution: right\n#####\n#@$.#\n#####\nright", r"extract_level: '((?:^#.*\n)+)'", "right"),
        ("..1L\n#..+\n..#+", "", "+"),
        ("{{6,6,1,7},\n {5,6,6,8},\n {6,6,5,8}}", "", "8"),
        (SAVE, "", "secret"),
        (SAVE, "", "MOVE"),
        (LEGUP, "", "-4"),
    ] {
        let given = read(text, keys).unwrap().remove(0).text;
        assert!(!given.contains(secret), "{given}");
        assert_eq!(identities(&given, keys), identities(text, keys));
    }
}

#[test]
fn students_programs_get_the_lines_that_they_expect() {
    for (text, keys) in [
        ("30 2\n######\n#@$ .#\n# $ .#\n######\n", "weights: header"),
        ("6 4\n######\n#@$ .#\n# $ .#\n######\n", ""),
        ("8\n-1\n2 8 3\n1 6 4\n7 0 5\n", ""),
        ("3\n 2  8  3\n 1  6  4\n 7  0  5\n", ""),
        ("3 4 0\n..1.\n#...\n..#.\n", r"extract_level: '(?s)\n(.*)'"),
    ] {
        assert_eq!(read(text, keys).unwrap()[0].text, text);
    }
}

/// Spoils each row of each board in turn. The result must be the same board, or a refusal.
#[test]
fn no_row_is_lost_to_a_remark() {
    for board in [PORCH, "@$ .\n $ .\n#  #\n", SNAIL, "0 1 2\n3 4 5\n6 7 8\n", ROOM, "...\n...\n.1.\n...\n"] {
        let wanted = identities(board, "");
        let rows: Vec<&str> = board.lines().collect();
        for place in (0..rows.len()).filter(|&place| !rows[place].is_empty()) {
            for remark in [" // note", " ; note", " # note", " <- note", " (note)", " note", "?", " -- a note"] {
                let line = |(at, row): (usize, &&str)| format!("{row}{}\n", if at == place { remark } else { "" });
                let text: String = rows.iter().enumerate().map(line).collect();
                let found = identities(&text, "");
                assert!(found.is_err() || found == wanted, "{text}\n-> {found:?}");
            }
        }
    }
}
