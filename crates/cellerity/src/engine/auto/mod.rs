use super::*;
pub(super) struct Auto(Box<dyn Engine>);
impl Auto {
    pub(super) fn new(e: Box<dyn Engine>, _: &Rule, _: &Options) -> Self {
        Auto(e)
    }
    pub(super) fn with_pattern(p: &Pattern, r: &Rule, o: &Options) -> Self {
        Auto(create(EngineKind::Dense, p, r, o).unwrap())
    }
}
impl Engine for Auto {
    fn kind(&self) -> EngineKind {
        self.0.kind()
    }
    fn advance(&mut self, run: &mut Run) -> Result<()> {
        self.0.advance(run)
    }
    fn state_counts(&self) -> Vec<Count> {
        self.0.state_counts()
    }
    fn bounding_box(&self) -> Option<Rect> {
        self.0.bounding_box()
    }
    fn pattern(&self) -> Result<Pattern> {
        self.0.pattern()
    }
    fn windowed(&self) -> Option<&dyn Windowed> {
        self.0.windowed()
    }
}
