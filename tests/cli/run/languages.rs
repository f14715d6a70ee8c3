//! Programs in other languages, confined, under the recipes of docs/languages.md.

use crate::parts::first;
use crate::run::{RUN, programs, run_and_grade};
use crate::support::{CORRIDOR, Scratch};

/// The course whose `run` key is the first example under this heading of the manual.
fn recipe(heading: &str, files: &[(&str, &str)]) -> Scratch {
    let (_, section) = include_str!("../../../docs/languages.md").split_once(&format!("## {heading}\n")).unwrap();
    let run = section.split_once("```yaml\n").unwrap().1.split_once("```").unwrap().0;
    let spec = format!("levels: [corridor.xsb]\n{run}");
    let scratch = Scratch::with(&[("specs/corridor.xsb", CORRIDOR), ("specs/hw.yaml", &spec)]);
    files.iter().for_each(|(name, text)| scratch.write(&format!("class/{name}"), text));
    scratch
}

#[test]
fn patterns_stand_for_the_students_files() {
    let scratch = programs(r#"build: [sh, -c, 'cat "$@" >plan', sh, "*.c"], command: [cat, "pla*"]"#, &[]);
    for (name, text) in [("flat/a.c", "r"), ("flat/-b.c", "rr"), ("deep/hw/src/a.c", "r r r"), ("deep/hw/README", "")] {
        scratch.write(&format!("class/{name}"), text);
    }
    assert_eq!(run_and_grade(&scratch, 0).all("submissions", "score"), ["10.0"; 2]);

    let scratch = programs(r#"command: [echo, "*.none", "a *", -cp, "*", "**/*.sh"]"#, &[("ada", "")]);
    scratch.write("class/ada/lib/deep/x.sh", "");
    scratch.grade(RUN).exits(0);
    assert_eq!(scratch.read("runs/ada/corridor.sol"), "*.none a * -cp * lib/deep/x.sh solve.sh\n");

    let scratch = programs(r#"build: [grep, -q, main, "*.c"], command: [cat]"#, &[]);
    ["a.c", "lib/b.c"].iter().for_each(|name| scratch.write(&format!("class/ada/{name}"), name));
    first(&run_and_grade(&scratch, 3), "ada", "undecided", "the build was not given lib/b.c");
}

/// A project's only folder was taken for a wrapper, and the failure that followed was a settled 0.
#[test]
fn a_folder_that_the_program_needs_is_not_unwrapped_into_a_zero() {
    for run in ["command: [sh, -c, 'sh solver/*.sh']", "command: [python3, -m, solver.main]"] {
        let scratch = programs(run, &[]);
        for folder in ["bare/solver", "wrapped/hw/solver"] {
            scratch.write(&format!("class/{folder}/main.sh"), "echo rrr");
            scratch.write(&format!("class/{folder}/main.py"), "print('rrr')");
        }
        assert_eq!(run_and_grade(&scratch, 0).all("submissions", "score"), ["10.0"; 2], "{run}");
    }

    let scratch = programs("command: [sh, solve.sh]", &[]);
    for (name, text) in [
        ("inside/solver/solve.sh", "cat solver/plan.dat"),
        ("inside/solver/plan.dat", "rrr"),
        ("beside/bin/solve.sh", "cat ../data/plan.dat"),
        ("beside/data/plan.dat", "rrr"),
        ("broken/solve/solve.sh", "exit 1 # solve.sh"),
    ] {
        scratch.write(&format!("class/{name}"), text);
    }
    let class = run_and_grade(&scratch, 3);
    first(&class, "inside", "undecided", "run inside solver/");
    first(&class, "beside", "undecided", "run inside bin/");
    assert_eq!(class.verdicts("broken"), "crashed");

    let scratch = programs("build: [grep, -q, absent, Main.java], command: [cat]", &[]);
    scratch.write("class/ada/solver/Main.java", "package solver; class Main {}");
    first(&run_and_grade(&scratch, 3), "ada", "undecided", "run inside solver/");
}

#[test]
fn mistakes_in_the_run_key_are_refused() {
    for (run, cause) in [
        ("command: [cat, '{board}']", "unknown slot `{board}`"),
        ("java: Solver, command: [cat]", "takes the place"),
        ("java: 'my solver'", "not the name of a class"),
    ] {
        programs(run, &[("ada", "")]).grade(RUN).refuses(cause);
    }
}

const JAVA: &str = r#"public class Solver { public static void main(String[] words) throws Exception {
    java.io.File.createTempFile("notes", null);
    if (new java.io.File(words[0]).length() > 0) System.out.println(PLAN); } }"#;

#[test]
#[ignore = "needs a JDK"]
fn java_runs_in_any_folder_and_package() {
    let packaged = format!("\u{feff}/* package old; */ package hw.search;\n{}", JAVA.replace("PLAN", "Plan.TEXT"));
    let files = [
        ("packaged/hw/src/main/java/hw/search/Solver.java", &*packaged),
        (
            "packaged/hw/src/main/java/hw/search/Plan.java",
            r#"package hw.search; class Plan { static String TEXT = "rrr"; }"#,
        ),
        ("packaged/hw/src/test/java/SolverTest.java", "import org.junit.Test; class SolverTest {}"),
        ("broken/Solver.java", JAVA),
        ("renamed/Main.java", "class Main {}"),
        ("hoards/Solver.java", &JAVA.replace("PLAN", "new long[1 << 28]")),
    ];
    let scratch = recipe("Java", &files);
    scratch.write("class/latin/Solver.java", [b"// caf\xe9\n", JAVA.replace("PLAN", "\"rrr\"").as_bytes()].concat());
    let class = run_and_grade(&scratch, 3);
    let verdicts = ["packaged", "latin", "broken", "renamed", "hoards"].map(|student| class.verdicts(student));
    assert_eq!(verdicts, ["optimal", "optimal", "build-failed", "undecided", "out-of-memory"]);

    let scratch = programs(r#"build: [javac, "*.java"], command: [java, Solver, "{level}"]"#, &[]);
    scratch.write(
        "class/ada/src/Solver.java",
        r#"class Solver { public static void main(String[] w) { System.out.print("rrr"); } }"#,
    );
    scratch.write("class/bo/src/hw/Solver.java", "package hw; class Solver {}");
    assert_eq!(run_and_grade(&scratch, 3).all("submissions", "score"), ["10.0", "null"]);
}

#[test]
#[ignore = "needs g++"]
fn the_recipe_for_cpp_works() {
    let main = "#include <cstdio>\n#include \"plan.h\"\nint main(int, char **w) { if (std::fopen(w[1], \"r\")) std::puts(plan()); }";
    let files = [
        ("ada/hw/src/main.cpp", main),
        ("ada/hw/include/plan.h", "const char *plan();"),
        ("ada/hw/src/lib/plan.cpp", "const char *plan() { return \"rrr\"; }"),
    ];
    assert_eq!(run_and_grade(&recipe("C++", &files), 0).verdicts("ada"), "optimal");
}

#[test]
#[ignore = "needs OCaml"]
fn the_recipe_for_ocaml_works() {
    let files = [
        ("ada/bin/main.ml", "let () = close_in (open_in Sys.argv.(1)); print_endline Plan.text"),
        ("ada/lib/plan.mli", "val text : string"),
        ("ada/lib/plan.ml", "let text = \"rrr\""),
    ];
    assert_eq!(run_and_grade(&recipe("OCaml", &files), 0).verdicts("ada"), "optimal");
}

#[test]
#[ignore = "needs Cargo on PATH"]
fn the_recipe_for_rust_works() {
    let files = [
        ("ada/hw/Cargo.toml", "[package]\nname = \"solver\"\nversion = \"0.1.0\"\nedition = \"2021\""),
        (
            "ada/hw/src/main.rs",
            "fn main() { std::fs::read(std::env::args().nth(1).unwrap()).unwrap(); println!(\"rrr\") }",
        ),
    ];
    assert_eq!(run_and_grade(&recipe("Rust", &files), 0).verdicts("ada"), "optimal");
}
