//! LEGUP's Light Up XML: a `<board>` with its size, and a `<cell>` for each wall or bulb.

use roxmltree::Node;

use super::{ParsedGrid, SavedBoard};
use crate::base::{ParseError, Size, Snippet, Sorting};
use crate::games::akari::board::{Square, check_size};
use crate::games::level_text::Xml;

/// The level and its bulbs, or `None` if the file is in another format. A saved proof is not read.
pub(super) fn read(file: Snippet<'_>) -> Option<Result<SavedBoard, ParseError>> {
    let roots = ["<Legup", "<edu.rpi.legup.Legup"];
    let xml = roots.into_iter().find_map(|root| Xml::find(file, root).filter(|xml| xml.text.contains(root)))?;
    Some(Xml::parse(xml).and_then(|xml| level(&xml)))
}

fn level(xml: &Xml<'_>) -> Result<SavedBoard, ParseError> {
    let error = |node: Node<'_, '_>, message: &str| ParseError::new(xml.span(node), message);
    let is_ours =
        |puzzle: &Node<'_, '_>| puzzle.attribute("name").is_some_and(|name| name.eq_ignore_ascii_case("LightUp"));
    let board = xml.named(None, "puzzle").find(is_ours).and_then(|puzzle| xml.named(Some(puzzle), "board").next());
    let board =
        board.ok_or_else(|| ParseError::new(xml.text.before(1).span(), "this LEGUP file has no Light Up board"))?;
    let number = |node: Node<'_, '_>, name: &str| node.attribute(name)?.trim().parse::<usize>().ok();
    let side = |name: &str| number(board, "size").or(number(board, name));
    let (rows, cols) =
        side("height").zip(side("width")).ok_or_else(|| error(board, "this board needs a `width` and a `height`"))?;
    let size = Size { rows, cols };
    check_size(size).map_err(|message| error(board, &message))?;
    let (mut squares, mut bulbs, mut cells) = (vec![Square::White; size.area()], Vec::new(), String::new());
    for cell in xml.named(Some(board), "cell") {
        let place = number(cell, "x").zip(number(cell, "y")).filter(|&(x, y)| x < cols && y < rows);
        let (x, y) = place
            .ok_or_else(|| error(cell, &format!("this cell needs an `x` and a `y` on the {size} board, from 0")))?;
        let value = cell.attribute("value").unwrap_or_default().trim();
        let square = match value.parse::<i8>() {
            Ok(clue @ 0..=4) => Square::Clue(clue.unsigned_abs()),
            Ok(-1) => Square::Wall,
            Ok(-4..=-2) => Square::White,
            _ => return Err(error(cell, "a cell's `value` is a clue from 0 to 4, -1 for a wall, or -4 for a bulb")),
        };
        let before = std::mem::replace(&mut squares[size.cell(y, x)], square);
        if before != Square::White && before != square {
            return Err(error(cell, "this cell is listed twice, with different values"));
        }
        bulbs.extend((value == "-4").then(|| (size.cell(y, x), xml.span(cell))));
        if square != Square::White {
            cells += &format!("<cell value=\"{value}\" x=\"{x}\" y=\"{y}\"/>\n");
        }
    }
    bulbs.order_by_key(|&(cell, _)| cell);
    let text = format!(
        "<Legup version=\"2.0.0\">\n<puzzle name=\"LightUp\">\n<board height=\"{rows}\" width=\"{cols}\">\n\
         <cells>\n{cells}</cells>\n</board>\n</puzzle>\n</Legup>\n"
    );
    Ok(SavedBoard { level: ParsedGrid::new(size, squares, text, xml.span(board))?, span: xml.text.span(), bulbs })
}
