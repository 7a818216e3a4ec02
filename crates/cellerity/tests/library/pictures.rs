//! Pictures and rasters, against the cells that they show.

use std::ops::ControlFlow;

use cellerity::PictureFormat::{Gif, Png, Svg};
use cellerity::{
    Count, EngineKind, Error, Options, Palette, Pattern, PictureFormat, Rect, Renderer, Rule, Soup,
    Theme, Universe, open_pattern,
};

type Rgb = [u8; 3];

#[derive(Clone, PartialEq)]
struct Image {
    width: usize,
    height: usize,
    pixels: Vec<Rgb>,
}

impl Image {
    fn of_png(bytes: &[u8]) -> Self {
        let mut decoder = png::Decoder::new(std::io::Cursor::new(bytes));
        decoder.set_transformations(png::Transformations::EXPAND);
        let mut reader = decoder.read_info().unwrap();
        let mut data = vec![0; reader.output_buffer_size().unwrap()];
        let info = reader.next_frame(&mut data).unwrap();
        let (width, height) = (info.width as usize, info.height as usize);
        Image { width, height, pixels: data.as_chunks().0.to_vec() }
    }

    /// Each frame as it is seen, with its delay.
    fn of_gif(bytes: &[u8]) -> Vec<(Self, u16)> {
        let mut decoder = gif::Decoder::new(bytes).unwrap();
        let colours: Vec<Rgb> = decoder.global_palette().unwrap().as_chunks().0.to_vec();
        let (width, height) = (usize::from(decoder.width()), usize::from(decoder.height()));
        let mut seen = Image { width, height, pixels: vec![[1, 2, 3]; width * height] };
        let mut frames = Vec::new();
        while let Some(frame) = decoder.read_next_frame().unwrap() {
            for (y, row) in (usize::from(frame.top)..).zip(frame.buffer.chunks(frame.width.into()))
            {
                for (x, &shade) in (usize::from(frame.left)..).zip(row) {
                    seen.pixels[y * width + x] = colours[usize::from(shade)];
                }
            }
            frames.push((seen.clone(), frame.delay));
        }
        frames
    }

    fn at(&self, x: usize, y: usize) -> Rgb {
        self.pixels[y * self.width + x]
    }

    fn count(&self, colour: Rgb) -> usize {
        self.pixels.iter().filter(|&&pixel| pixel == colour).count()
    }
}

fn bytes(picture: &Renderer, universe: &Universe, format: PictureFormat) -> Vec<u8> {
    let mut bytes = Vec::new();
    picture.write(universe, format, &mut bytes).unwrap();
    bytes
}

fn still(picture: &Renderer, universe: &Universe) -> Image {
    Image::of_png(&bytes(picture, universe, Png))
}

fn frames(picture: &Renderer, universe: &Universe, generations: u64) -> Vec<(Image, u16)> {
    let mut bytes = Vec::new();
    picture.write_animation(universe, generations, &mut bytes).unwrap();
    Image::of_gif(&bytes)
}

fn named(name: &str) -> Universe {
    Universe::read(open_pattern(name).unwrap(), None, &Options::default()).unwrap()
}

/// The same random cells as a board and as a tree.
fn on_two_engines(rule: &str, random: &mut fastrand::Rng) -> [Universe; 2] {
    let soup =
        Soup::new(random.u64(1..=200), random.u64(1..=150)).unwrap().with_seed(random.u64(..));
    let soup = soup.with_density(random.f64().powi(2)).unwrap();
    let start = Universe::from_soup(&soup, &rule.parse().unwrap(), &Options::default()).unwrap();
    let [right, down] = [(); 2].map(|()| if rule.contains(':') { 0 } else { random.i64(-70..70) });
    let pattern = start.pattern().unwrap().translated(right, down);
    [EngineKind::Dense, EngineKind::Tiles].map(|engine| {
        Universe::from_pattern(&pattern, start.rule(), &Options::default().with_engine(engine))
            .unwrap()
    })
}

/// The cells in each state, for each block of `area`.
fn count_blocks(universe: &Universe, area: &Rect, level: u32) -> Vec<Vec<u64>> {
    let [left, top] = [&area.x, &area.y].map(|at| at.to_i64().unwrap());
    let [columns, rows] =
        [&area.width, &area.height].map(|side| (side.to_u64().unwrap() >> level) as i64);
    let mut counts = vec![vec![0; universe.rule().states()]; (columns * rows) as usize];
    counts.iter_mut().for_each(|block| block[0] = 1 << (2 * level));
    for (x, y, state) in universe.pattern().unwrap().cell_states() {
        let [x, y] =
            [(x, left), (y, top)].map(|(at, start)| (at.to_i64().unwrap() - start) >> level);
        if (0..columns).contains(&x) && (0..rows).contains(&y) {
            let block = &mut counts[(y * columns + x) as usize];
            block[0] -= 1;
            block[usize::from(state)] += 1;
        }
    }
    counts
}

/// Each block has a shade of its commonest state, and more cells never make one fainter. Under a
/// cyclic rule it has the colour of its first cell.
fn assert_shows(universe: &Universe, area: &Rect, level: u32, colours: &[Rgb]) {
    let counts = count_blocks(universe, area, level);
    let (rule, palette) = (universe.rule(), Palette::new(universe.rule(), Theme::Light));
    let shade_of =
        |colour: Rgb| palette.shades().iter().position(|&shade| shade == colour).unwrap();
    let mut seen = Vec::new();
    assert_eq!(counts.len(), colours.len());
    if rule.is_cyclic() {
        let (cells, columns) =
            (universe.pattern().unwrap(), area.width.to_u64().unwrap() as i64 >> level);
        let [left, top] = [&area.x, &area.y].map(|at| at.to_i64().unwrap());
        let first =
            |at: i64| cells.get(left + ((at % columns) << level), top + ((at / columns) << level));
        return assert!((0..).zip(colours).all(|(at, &colour)| colour == palette.color(first(at))));
    }
    for (counts, &colour) in counts.iter().zip(colours) {
        let live: u64 = counts[1..].iter().sum();
        let state = (1..counts.len()).rev().max_by_key(|&state| counts[state]).unwrap();
        if live == 0 {
            assert_eq!(colour, palette.color(0));
            continue;
        }
        let [below, full] = [state - 1, state].map(|state| shade_of(palette.color(state as u8)));
        assert!((below + 1..=full).contains(&shade_of(colour)), "{rule}: {counts:?}");
        assert!(counts[0] > 0 || colour == palette.color(state as u8));
        seen.push((state, live, shade_of(colour)));
    }
    seen.sort_unstable();
    assert!(seen.is_sorted_by_key(|&(_, _, shade)| shade), "{rule}");
}

#[test]
fn a_pixel_shows_the_cells_in_it_on_every_engine() {
    let mut random = fastrand::Rng::with_seed(1);
    for case in 0..180 {
        let (rule, level) = (["B3/S23", "345/2/6", "313:T2048"][case % 3], case as u32 / 3 % 10);
        let universes = on_two_engines(rule, &mut random);
        let [width, height] = [(); 2].map(|()| random.u64(1..=(300 >> level).max(2)) << level);
        let window = Rect::new(random.i64(-200..0), random.i64(-150..0), width, height);
        let picture =
            Renderer::default().with_window(window.clone()).with_zoom(0.5f64.powi(level as i32));
        let [image, other] = universes.each_ref().map(|universe| still(&picture, universe));
        assert!(image == other, "case {case}");
        assert_shows(&universes[0], &window, level, &image.pixels);

        let any_zoom =
            Renderer::default().with_window(window).with_size(random.u32(1..90), random.u32(1..90));
        assert!(still(&any_zoom, &universes[0]) == still(&any_zoom, &universes[1]), "case {case}");
    }
}

#[test]
fn a_raster_shows_all_the_cells_asked_for() {
    let mut random = fastrand::Rng::with_seed(2);
    for case in 0..150 {
        let (rule, level) = (["B3/S23", "345/2/6", "313:T300"][case % 3], case as u32 / 3 % 10);
        let area = Rect::new(
            random.i64(-200..20),
            random.i64(-150..20),
            random.u64(1..400),
            random.u64(1..400),
        );
        for universe in on_two_engines(rule, &mut random) {
            let asked = universe.pattern_in(&area).unwrap();
            let Some(raster) = universe.raster(&area, level).unwrap() else {
                assert!(asked.is_empty());
                continue;
            };
            assert_eq!(asked.cropped(&raster.area), asked);
            let palette = Palette::new(universe.rule(), Theme::Light);
            let colours: Vec<_> =
                raster.shades.iter().map(|&shade| palette.shades()[usize::from(shade)]).collect();
            assert_shows(&universe, &raster.area, level, &colours);
        }
    }
}

#[test]
fn a_board_far_smaller_than_a_block_still_shows() {
    let area = Rect::new(-1000, -1000, 2000, 2000);
    for universe in on_two_engines("B3/S23:T300", &mut fastrand::Rng::with_seed(3)) {
        for level in [20, 41, 64, 1000] {
            let raster = universe.raster(&area, level).unwrap().unwrap();
            assert!(raster.shades.len() <= 4 && raster.shades.iter().any(|&shade| shade != 0));
        }
    }
}

#[test]
fn a_vast_pattern_is_drawn_by_its_different_squares() {
    let white = [255; 3];
    for generations in ["2^42", "2^1500"] {
        let mut gun = named("gosper-gun");
        gun.advance(generations.parse::<Count>().unwrap()).unwrap();
        let image = still(&Renderer::default().with_size(200, 200), &gun);
        assert!((20..180).all(|at| image.at(at, at) != white));
        assert!(image.count(white) > 200 * 195);
        let corner =
            still(&Renderer::default().with_window(Rect::new(0, 0, 2, 9)).with_zoom(1.0), &gun);
        assert_eq!(corner.count(white), 14, "the gun's left block");
    }
}

#[test]
fn the_default_picture_fits_the_cells_or_the_board() {
    let palette = Palette::new(&Rule::life(), Theme::Light);
    let glider = still(&Renderer::default(), &named("glider"));
    assert_eq!(
        (glider.width, glider.height, glider.count(palette.color(1))),
        (140, 140, 5 * 19 * 19)
    );
    let plain = still(&Renderer::default().with_grid(false).with_zoom(7.0), &named("glider"));
    assert_eq!((plain.count(palette.grid_color()), plain.count(palette.color(1))), (0, 5 * 7 * 7));

    let rule = "B3/S23:T100,40".parse().unwrap();
    let empty = Universe::from_pattern(&Pattern::default(), &rule, &Options::default()).unwrap();
    let board = still(&Renderer::default(), &empty);
    assert_eq!((board.width, board.height, board.count(palette.outside_color())), (1000, 400, 0));
    let framed = still(&Renderer::default().with_size(200, 200), &empty);
    assert_eq!(framed.count(palette.outside_color()), 200 * 120);
    let window = Renderer::default().with_window(Rect::new(0, 0, 2, 3)).with_size(30, 3);
    let part = still(&window, &named("glider"));
    assert_eq!(
        [palette.color(1), palette.outside_color()].map(|colour| part.count(colour)),
        [3, 84]
    );
}

#[test]
fn a_hexagonal_cells_six_neighbours_lie_evenly_round_it() {
    let rule: Rule = "B2/S34H".parse().unwrap();
    let picture = Renderer::default().with_window(Rect::new(-2, -2, 5, 5)).with_zoom(40.0);
    let middle_and_area = |(x, y): (i64, i64)| {
        let cell = Pattern::from_live_cells([(x, y)]).unwrap();
        let image =
            still(&picture, &Universe::from_pattern(&cell, &rule, &Options::default()).unwrap());
        let ink = Palette::new(&rule, Theme::Light).color(1);
        let inked: Vec<_> = (0..image.pixels.len()).filter(|&at| image.pixels[at] == ink).collect();
        let mean = |of: &dyn Fn(usize) -> usize| {
            inked.iter().map(|&at| of(at)).sum::<usize>() as f64 / inked.len() as f64
        };
        (mean(&|at| at % image.width), mean(&|at| at / image.width), inked.len())
    };
    let (x, y, area) = middle_and_area((0, 0));
    assert!(
        (1230..1386).contains(&area),
        "a hexagon 40 wide has 1386 pixels, less its edge: {area}"
    );
    for neighbour in [(-1, -1), (0, -1), (-1, 0), (1, 0), (0, 1), (1, 1)] {
        let (other_x, other_y, _) = middle_and_area(neighbour);
        assert!(((other_x - x).hypot(other_y - y) - 40.0).abs() < 0.5, "{neighbour:?}");
    }
    for (text, is_hexagonal) in
        [("345/2/4H", true), ("R2,C2,S6-9,B7-8,NH", true), ("B2/S34", false)]
    {
        assert_eq!(text.parse::<Rule>().unwrap().is_hexagonal(), is_hexagonal);
    }
}

#[test]
fn a_triangle_points_down_an_even_way_from_the_corner() {
    let picture = Renderer::default().with_window(Rect::new(-2, -2, 5, 4)).with_zoom(20.0);
    for (board, cell, points_down) in
        [("", (0, 0), true), ("", (-1, 0), false), ("", (1, -1), true), (":T10,8", (0, 0), false)]
    {
        let rule: Rule = format!("R1,C0,S3-4,B4-6,NL{board}").parse().unwrap();
        let cells = Pattern::from_live_cells([cell]).unwrap();
        let universe = Universe::from_pattern(&cells, &rule, &Options::default()).unwrap();
        let (image, ink) = (still(&picture, &universe), Palette::new(&rule, Theme::Light).color(1));
        let rows = image.pixels.chunks(image.width);
        let widths = rows.map(|row| row.iter().filter(|&&pixel| pixel == ink).count());
        let mut widths: Vec<_> = widths.filter(|&width| width > 0).collect();
        if points_down {
            widths.reverse();
        }
        // With sides of 40 it has 693 pixels, less its edge.
        let area: usize = widths.iter().sum();
        assert!(widths.is_sorted() && (560..693).contains(&area), "{rule} {cell:?}: {widths:?}");

        let svg = String::from_utf8(bytes(&picture, &universe, Svg)).unwrap();
        assert!(svg.contains(if points_down { "h40l-20 34.64z" } else { "h40l-20 -34.64z" }));
    }
}

#[test]
fn each_frame_of_a_gif_is_the_still_of_its_generation() {
    let picture = Renderer::default().with_window(Rect::new(-20, -15, 45, 30)).with_zoom(3.0);
    let mut acorn = named("acorn");
    let animation = frames(&picture.clone().with_step(4).with_fps(30.0), &acorn, 22);
    assert_eq!((animation.len(), acorn.generation()), (7, &0.into()));
    assert_eq!(animation.iter().take(6).map(|frame| frame.1).sum::<u16>(), 20);
    for ((frame, _), step) in animation.iter().zip([4, 4, 4, 4, 4, 2, 0]) {
        assert!(*frame == still(&picture, &acorn));
        assert!(*frame == Image::of_gif(&bytes(&picture, &acorn, Gif))[0].0);
        acorn.advance(step).unwrap();
    }
}

#[test]
fn a_lone_hexagon_or_triangle_shows_at_any_zoom() {
    for (at, zoom) in (0..96).flat_map(|at| [0.7, 1.01, 1.1, 1.5].map(|zoom| (at, zoom))) {
        let (rule, at) =
            (["B2/S34H", "R1,C0,S3-4,B4-6,NL"][at / 48].parse().unwrap(), at as i64 % 48);
        let cell = Pattern::from_live_cells([(at % 8, at / 8)]).unwrap();
        let universe = Universe::from_pattern(&cell, &rule, &Options::default()).unwrap();
        let renderer = Renderer::default().with_window(Rect::new(-3, -3, 14, 12)).with_zoom(zoom);
        assert!(
            still(&renderer, &universe).pixels.iter().any(|pixel| pixel[0] < 200),
            "{at}, {zoom}"
        );
    }
}

#[test]
fn the_default_step_does_not_freeze_an_oscillator() {
    for (name, generations) in [("blinker", 1000), ("pulsar", 1500)] {
        let frames = frames(&Renderer::default().with_zoom(1.0), &named(name), generations);
        assert!(frames.len() <= 501 && frames[0].0 != frames[1].0);
    }
}

#[test]
fn a_gif_has_room_for_the_whole_run_or_follows_it() {
    let (glider, ink) = (named("glider"), Palette::new(&Rule::life(), Theme::Light).color(1));
    let picture = Renderer::default().with_zoom(4.0);
    let fixed = frames(&picture, &glider, 80);
    assert_eq!((fixed.len(), fixed[0].0.width), (81, 4 * (23 + 4)));
    let followed = frames(&picture.with_follow(true), &glider, 80);
    assert_eq!(followed.len(), 80, "the last frame would repeat the first");
    assert!(followed[0].0.width <= 4 * (5 + 4) && followed[0].0 == followed[40].0);
    assert!(fixed.iter().chain(&followed).all(|(frame, _)| frame.count(ink) == 5 * 16));
}

#[test]
fn an_animation_reports_its_progress_and_can_be_cancelled() {
    let mut shares = Vec::new();
    let outcome =
        Renderer::default().write_animation_with(&named("acorn"), 50, Vec::new(), |done| {
            shares.push(done);
            if done < 0.5 { ControlFlow::Continue(()) } else { ControlFlow::Break(()) }
        });
    assert!(matches!(outcome, Err(Error::Cancelled)) && shares.is_sorted());
}

#[test]
fn an_svg_has_the_cells_and_keeps_a_name_as_text() {
    let mut universe = named("blinker");
    universe.metadata_mut().name = Some("</title><script>&\u{1b}".into());
    let picture = Renderer::default().with_zoom(10.0);
    let svg = String::from_utf8(bytes(&picture, &universe, Svg)).unwrap();
    assert!(svg.contains("<title>&lt;/title&gt;&lt;script&gt;&amp; </title>"), "{svg}");
    assert!(svg.contains(r#"d="M20 20h30v10h-30z""#), "{svg}");

    let mut plot = Vec::new();
    picture.write_plot(&universe, 10, Svg, &mut plot).unwrap();
    assert!(!String::from_utf8(plot).unwrap().contains("<script"));
}

#[test]
fn a_plot_has_a_point_for_each_step() {
    let (picture, mut acorn) = (Renderer::default().with_step(10), named("acorn"));
    let (mut svg, mut png) = (Vec::new(), Vec::new());
    picture.write_plot(&acorn, 300, Svg, &mut svg).unwrap();
    picture.write_plot(&acorn, 300, Png, &mut png).unwrap();
    let (svg, image) = (String::from_utf8(svg).unwrap(), Image::of_png(&png));
    let points = |line: &str| -> Vec<[f64; 2]> {
        let numbers = line.split("points=").nth(1).unwrap().split(['"', ',', ' ']);
        numbers.filter_map(|number| number.parse().ok()).collect::<Vec<_>>().as_chunks().0.to_vec()
    };
    let lines: Vec<_> =
        svg.lines().filter(|line| line.starts_with("<polyline")).map(points).collect();
    let (zero, curve) = (lines[0][0][1], lines.last().unwrap());
    assert_eq!(curve.len(), 31);
    let mut heights = Vec::new();
    for &[x, y] in curve {
        heights.push((zero - y) / acorn.population().to_u64().unwrap() as f64);
        assert!(image.at(x as usize, y as usize)[0] < 128);
        acorn.advance(10).unwrap();
    }
    assert!(heights.iter().all(|height| (height / heights[0] - 1.0).abs() < 0.01), "{heights:?}");
}

#[test]
fn a_rule_files_colours_are_used() {
    let table =
        "@RULE Spread\n@TABLE\nn_states:3\nneighborhood:vonNeumann\nsymmetries:none\n010001\n";
    let rule = Rule::from_rule_file(&format!("{table}@COLORS\n0 1 2 3\n1 255 0 0\n")).unwrap();
    let cells = Pattern::from_cell_states([(0, 0, 1), (2, 0, 2)]).unwrap();
    let universe = Universe::from_pattern(&cells, &rule, &Options::default()).unwrap();
    let image =
        still(&Renderer::default().with_window(Rect::new(0, 0, 3, 1)).with_zoom(1.0), &universe);
    assert_eq!(image.pixels[..2], [[255, 0, 0], [1, 2, 3]]);

    let white = Rule::from_rule_file(&format!("{table}@COLORS\n1 255 255 255\n")).unwrap();
    assert!(Palette::new(&white, Theme::Light).color(0)[0] < 50, "white cells need a dark ground");
}

/// CIELAB, as it is seen through a matrix on linear RGB.
fn as_seen(colour: Rgb, eyes: [[f64; 3]; 3]) -> [f64; 3] {
    let times = |matrix: [[f64; 3]; 3], by: [f64; 3]| {
        matrix.map(|row| (0..3).map(|at| row[at] * by[at]).sum::<f64>().clamp(0.0, 1.0))
    };
    let linear = colour.map(|part| (f64::from(part) / 255.0).powf(2.2));
    let to_xyz = [[0.434, 0.376, 0.190], [0.213, 0.715, 0.072], [0.018, 0.109, 0.873]];
    let [x, y, z] = times(to_xyz, times(eyes, linear))
        .map(|part| if part > 0.008856 { part.cbrt() } else { 7.787 * part + 0.138 });
    [116.0 * y - 16.0, 500.0 * (x - y), 200.0 * (y - z)]
}

#[test]
fn colour_blind_people_can_tell_the_states_apart() {
    // Usual sight, then Machado, Oliveira and Fernandes's protanopia, deuteranopia and tritanopia.
    let sights = [
        [[1.0, 0.0, 0.0], [0.0, 1.0, 0.0], [0.0, 0.0, 1.0]],
        [[0.152, 1.053, -0.205], [0.115, 0.786, 0.099], [-0.004, -0.048, 1.052]],
        [[0.367, 0.861, -0.228], [0.280, 0.673, 0.047], [-0.012, 0.043, 0.969]],
        [[1.256, -0.077, -0.179], [-0.078, 0.931, 0.148], [0.005, 0.691, 0.304]],
    ];
    let table =
        "@RULE Eight\n@TABLE\nn_states:8\nneighborhood:vonNeumann\nsymmetries:none\n010001\n";
    let names = [
        "Life",
        "BriansBrain",
        "345/2/6",
        "LifeHistory",
        "WireWorld",
        "RPS",
        "RPSLS",
        "R1/T1/C8/NN",
        "R1/T1/C4/NN/W-,2,3,1",
        "R1/T1/C8/NN/W-,2,3,4,5,6,7,1",
        // These have the colours of a lattice's species.
        "R1/T1/C21/NN/W-,2,3,4,5,6,7,8,9,10,11,12,13,14,15,16,17,18,19,20,1",
    ];
    let rules = names
        .map(|name| name.parse().unwrap())
        .into_iter()
        .chain([Rule::from_rule_file(table).unwrap()]);
    for (rule, theme) in
        rules.flat_map(|rule: Rule| [(rule.clone(), Theme::Light), (rule, Theme::Dark)])
    {
        let (palette, states) = (Palette::new(&rule, theme), rule.states() as u8);
        for (one, other) in (0..states).flat_map(|one| (0..one).map(move |other| (one, other))) {
            for eyes in sights {
                let [a, b] = [one, other].map(|state| as_seen(palette.color(state), eyes));
                let distance = (0..3).map(|at| (a[at] - b[at]).powi(2)).sum::<f64>().sqrt();
                assert!(distance > 12.0, "{rule}, {theme:?}: states {one} and {other}: {distance}");
            }
        }
    }
}

#[test]
fn every_state_of_the_largest_rules_has_its_own_shade() {
    for rule in ["/2/254", "/2/255", "/2/256", "R1/T1/C256/NN:T600"]
        .map(|text| text.parse::<Rule>().unwrap())
    {
        let states = (0..=u8::MAX).take(rule.states());
        let row =
            Pattern::from_cell_states(states.clone().map(|state| (i64::from(state), 0, state)))
                .unwrap();
        let universe = Universe::from_pattern(&row, &rule, &Options::default()).unwrap();
        let picture = Renderer::default().with_window(Rect::new(0, 0, 256, 1)).with_zoom(1.0);
        let (image, palette) = (still(&picture, &universe), Palette::new(&rule, Theme::Light));
        assert!(states.into_iter().all(|state| image.at(state.into(), 0) == palette.color(state)));
    }
}

#[test]
fn a_setting_out_of_range_is_named() {
    let (glider, usual) = (named("glider"), Renderer::default);
    for (picture, cause) in [
        (usual().with_size(0, 5), "cannot be 0 x 5"),
        (usual().with_size(20_000, 5), "from 1 to 16384"),
        (usual().with_zoom(f64::NAN), "a zoom must be"),
        (usual().with_zoom(-1.0), "a zoom must be"),
        (usual().with_zoom(8.0).with_window(Rect::new(0, 0, u64::MAX, 1)), "zoom out"),
        (usual().with_window(Rect::new(0, 0, 0, 1)), "at least one cell"),
        (usual().with_step(0), "at least one generation"),
        (usual().with_fps(0.0), "from 0.1 to 50"),
    ] {
        let error = picture.write_animation(&glider, 4, Vec::new()).unwrap_err().to_string();
        assert!(error.contains(cause), "{error}");
    }
    let error = usual().with_step(1).write_plot(&glider, u64::MAX, Png, Vec::new()).unwrap_err();
    assert!(error.to_string().contains("over a million steps"));
}

fn looped(picture: &Renderer, universe: &Universe) -> Vec<(Image, u16)> {
    let mut bytes = Vec::new();
    picture.write_loop(universe, &mut bytes).unwrap();
    Image::of_gif(&bytes)
}

fn under(rule: &str, name: &str) -> Universe {
    Universe::read(open_pattern(name).unwrap(), Some(&rule.parse().unwrap()), &Options::default())
        .unwrap()
}

#[test]
fn a_loop_is_what_a_longer_run_shows_again_and_again() {
    let plain = || Renderer::default().with_zoom(7.0);
    let block_ship =
        Universe::read(&b"x = 1, y = 1, rule = BBM\no!"[..], None, &Options::default());
    for (universe, picture, generations, count) in [
        (named("block"), plain(), 1, 1),
        (named("pulsar"), plain(), 3, 3),
        (named("pulsar"), plain().with_step(2), 6, 3),
        (named("pentadecathlon"), plain().with_step(6), 30, 5),
        (named("glider"), plain(), 4, 4),
        (named("lwss"), plain().with_step(3), 12, 4),
        (named("loafer"), plain().with_window(Rect::new(-3, -3, 15, 15)), 7, 7),
        (named("copperhead"), plain().with_zoom(2.5), 10, 10),
        (under("Life:T6,8", "glider"), plain(), 96, 96),
        (under("B0123478/S01234678", "blinker"), plain(), 2, 2),
        (under("B014/S2", "xq16_377"), plain(), 16, 16),
        (under("B2o/S2m34H", "xq4_3oe"), plain(), 4, 4),
        (under("B4/S456L", "xq3_6762"), plain(), 3, 3),
        (block_ship.unwrap(), plain(), 2, 2),
    ] {
        let (rule, once) = (universe.rule(), looped(&picture, &universe));
        assert_eq!(once.len(), count, "{rule}, {generations}");
        let followed = picture.with_follow(rule.topology().area().is_none());
        let thrice = frames(&followed, &universe, 3 * generations);
        assert_eq!(thrice.len(), 3 * count, "{rule}, {generations}");
        assert!(thrice.iter().zip(once.iter().cycle()).all(|(one, other)| one.0 == other.0));
    }
}

#[test]
fn a_long_period_takes_longer_steps_and_no_period_takes_100_generations() {
    let picture = Renderer::default().with_size(30, 30);
    assert_eq!(looped(&picture, &under("Life:T150", "glider")).len(), 600 / 5);
    let mut vast = named("gosper-gun");
    vast.advance(1u64 << 40).unwrap();
    let few = picture.clone().with_step(50);
    for (universe, picture) in [(named("r-pentomino"), picture), (vast, few)] {
        assert!(looped(&picture, &universe) == frames(&picture, &universe, 100));
    }
}
