//! `grade schema`.

use crate::assignment::spec_schema;
use crate::render;

pub(crate) fn schema() -> String {
    render::json::text(&spec_schema())
}
