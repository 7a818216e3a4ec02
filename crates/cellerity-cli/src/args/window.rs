//! A coordinate or a rectangle of cells, as a flag gives it.

use anyhow::{Context, Result, bail};
use cellerity::{Coordinate, Count, Rect};

pub(crate) fn parse_coordinate(text: &str) -> Result<Coordinate> {
    let (sign, distance) = text.strip_prefix('-').map_or(("", text), |rest| ("-", rest));
    let distance: Count =
        distance.parse().ok().with_context(|| format!("{text:?} is not a coordinate"))?;
    Ok(format!("{sign}{distance}").parse()?)
}

pub(crate) fn parse_window(text: &str) -> Result<Rect> {
    let [x, y, width, height] = text.split(',').map(str::trim).collect::<Vec<_>>()[..] else {
        bail!("expected left, top, width and height, such as -10,-10,80,50");
    };
    let [x, y] = [parse_coordinate(x)?, parse_coordinate(y)?];
    Ok(Rect { x, y, width: width.parse()?, height: height.parse()? })
}
