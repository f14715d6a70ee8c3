use serde_json::json;

use crate::base::Source;
use crate::games::Collection;
use crate::games::puzzle::{Settings, Symbol};

/// The game, and the identity of each level or why it is refused.
fn read(name: &str, text: &str, settings: &Settings) -> (&'static str, Vec<Result<String, String>>) {
    let Ok(Collection { game, levels }) = Collection::read(&Source::new(name, text), settings) else {
        return ("", Vec::new());
    };
    let outcomes = levels.into_iter().map(|level| level.map(|it| it.puzzle.identity()).map_err(|error| error.message));
    (game.name(), outcomes.collect())
}

fn only(text: &str, settings: &Settings) -> Result<String, String> {
    let (_, mut levels) = read("a.maze", text, settings);
    assert_eq!(levels.len(), 1, "{text}: {levels:?}");
    levels.remove(0)
}

#[test]
fn each_way_to_write_a_maze_gives_the_same_one_with_or_without_its_extension() {
    let framed = [
        "#####\n#S.G#\n#.#.#\n#####",
        "%%%%%\n%P .%\n%G%o%  \n%%%%%",
        "%%%%%\n%S G%\n% % %\n%%%%%",
        "XXXXX\nXS GX\nX X X\nXXXXX\n\n",
        "█████\n█A B█\n█ █ █\n█████",
        "# # # # #\n# S   E #\n#   #   #\n# # # # #",
        "Maze A\n4 5\n#####\n#S.G#\n#.#.#\n#####\n     \n; 100%% solved",
        "#3\n5\n4\n#####  // top\n#S.G#\n#.#.#\n#####",
        "maze = [\n  '#####',\n  '#S G#',\n  '# # #',\n  '#####',\n]",
        "#,#,#,#,#\n#,S,,G,#\n#,,#,,#\n#,#,#,#,#\n,,,,",
    ];
    let open = [
        "S.#\n.5.\n#.G",
        "    S.#  \n    .5.  \n    #.G  \n         ",
        "3 3\nS . #\n. 5 .\n# . G",
        "S;.;#\n.;5;.\n#;.;G\n;;",
        "[['S', 1, '#'], [1, 5, 1], ['#', 1, 'G']]",
    ];
    let bare = ["    \n A# \n  #B", "    \n S# \n  #G"];
    for texts in [&framed[..], &open, &bare] {
        let wanted = only(texts[0], &Settings::default());
        assert!(wanted.is_ok(), "{wanted:?}");
        for (name, text) in texts.iter().flat_map(|text| [("a.maze", text), ("a.txt", text)]) {
            assert_eq!(read(name, text, &Settings::default()), ("maze", vec![wanted.clone()]), "{name}\n{text}");
        }
    }
    assert_eq!(only("A  \n ##\n  B", &Settings::default()), only("A\n ##\n  B", &Settings::default()));
    assert_eq!(read("a.maze", "S.G\n\nSecond\nG..\n..S\n", &Settings::default()).1.iter().flatten().count(), 2);
}

#[test]
fn the_spec_gives_symbols_their_meaning() {
    let plain = |text| only(text, &Settings::default()).unwrap();
    assert_eq!(only("SB.\n.G.\n..E", &Settings::of("weights", json!({"B": 7, "G": 2}))), Ok(plain("S7.\n.2.\n..G")));
    let symbols = [("0".to_owned(), Symbol::Floor), ("1".to_owned(), Symbol::Wall)].into();
    assert_eq!(only("S 0 1\n1 0 G", &Settings { symbols, ..Settings::default() }), Ok(plain("S.#\n#.G")));
}

#[test]
fn what_could_be_read_in_two_ways_is_refused_with_its_cause() {
    for (text, cause) in [
        ("S.S.G", "second start"),
        ("#S..#", "no goal"),
        ("S.?G", "`?` is no cell"),
        ("S.B.G", "`B` is no cell"),
        ("S#G\n.X.", "`X` is no cell"),
        ("S 0 1\n1 0 G", "could be floor and wall"),
        ("~~~~\nS##G\n....", "`~` is no cell"),
        ("S##G\n....\nwmwm", "`w` is no cell"),
        ("S91\n1G1\n11", "has 2 cells"),
        ("7 7\nS.G\n...", "not the size"),
        ("diagonal: true\nS.#\n..G", "diagonal moves"),
        (&format!("S{}G", ".".repeat(2047)), "limit of 2048x2048"),
        (&format!("S{}", "G".repeat(1001)), "limit of 1000"),
    ] {
        let refusal = only(text, &Settings::default()).unwrap_err();
        assert!(refusal.contains(cause), "{text}: {refusal}");
    }
}

#[test]
fn other_games_in_the_letters_of_mazes_are_no_mazes() {
    for text in [
        "######\n#A B.#\n######",
        "#######\n#S B G#\n#######",
        "######\n#R BS#\n######",
        "%%%%%%\n%P b.%\n%%%%%%",
        "12345A68907B",
        "1 2 3 4\n5 6 7 8\n9 A B 0",
        "S A 1\nA G 2",
        "Set A\n\n..B\n.1.\n...",
    ] {
        assert_ne!(read("a.txt", text, &Settings::default()).0, "maze", "{text}");
    }
    let (game, levels) = read("a.txt", "#####\n#S~G#\n#####", &Settings::default());
    assert!(game == "maze" && levels[0].is_err());
}
