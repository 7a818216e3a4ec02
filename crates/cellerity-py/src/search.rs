//! The results of a soup search, as a value.

use std::path::PathBuf;
use std::sync::{Mutex, PoisonError};

use cellerity_player::text::{find_in_words, search_report};
use pyo3::exceptions::PyBaseException;
use pyo3::prelude::*;

use crate::analysis::{Limits, Object, named};
use crate::call::{Report, abandonable, detached, watched};
use crate::error::raise;
use crate::files;
use crate::rule::Rule;
use crate::universe::Options;

#[pyclass(module = "cellerity._native", frozen, eq)]
#[derive(PartialEq)]
pub(crate) struct Search(pub(crate) cellerity::Search);

impl Search {
    fn soup_names(&self, texts: &[String]) -> Vec<String> {
        texts.iter().map(|text| self.0.soup_name(text)).collect()
    }
}

#[pymethods]
impl Search {
    #[new]
    fn new(rule: &Rule, symmetry: &str, limits: Limits) -> PyResult<Self> {
        raise(cellerity::Search::new(&rule.0, raise(symmetry.parse())?, &limits.get()).map(Self))
    }

    #[staticmethod]
    fn load(py: Python, path: PathBuf) -> PyResult<Self> {
        abandonable(py, true, move |call| {
            files::open(call, &path, |file| cellerity::Search::read(file).map(Self))
        })
    }

    #[staticmethod]
    fn parse(py: Python, json: &str) -> PyResult<Self> {
        detached(py, || raise(cellerity::Search::read(json.as_bytes()).map(Self)))
    }

    fn with_rule(&self, rule: &Rule) -> PyResult<Self> {
        raise(self.0.clone().with_rule(&rule.0).map(Self))
    }

    fn save(this: Py<Self>, py: Python, path: PathBuf) -> PyResult<()> {
        abandonable(py, true, move |call| {
            let search = &this.get().0;
            let includes =
                |old| cellerity::Search::read(old).is_ok_and(|old| search.includes(&old));
            files::save_results(call, &path, includes, |output| search.write(output))
        })
    }

    fn report(this: Py<Self>, py: Python, path: PathBuf) -> PyResult<()> {
        abandonable(py, true, move |call| {
            let html = cellerity_web::report(&search_report(&this.get().0));
            files::save(call, &path, |output| Ok(output.write_all(html.as_bytes())?))
        })
    }

    fn json(&self, py: Python) -> PyResult<String> {
        detached(py, || files::to_json(|json| self.0.write(json)))
    }

    /// Returns the search with the soups that were finished, and whatever stopped it. `report` is
    /// given the search so far.
    fn run(
        &self,
        py: Python,
        seed: &str,
        numbers: (u64, u64),
        options: &Options,
        report: Report,
    ) -> (Self, Option<Py<PyBaseException>>) {
        let mut search = self.0.clone();
        let outcome = watched(py, report, |watcher| {
            let watch = |so_far: &cellerity::Search| watcher.look(|| Self(so_far.clone()));
            raise(search.run_with(seed, numbers.0..numbers.1, &options.0, watch))
        });
        (Self(search), outcome.err().map(|failure| failure.into_value(py)))
    }

    fn merged(&self, py: Python, other: &Self) -> PyResult<Self> {
        let mut sum = self.0.clone();
        let options =
            cellerity::Options::default().with_warnings(|warning| crate::warnings::add(warning));
        watched(py, None, |watcher| {
            raise(sum.merge_with(&other.0, &options, || watcher.look(|| ())))
        })?;
        Ok(Self(sum))
    }

    fn resumed(&self, saved: &Self, seed: &str, numbers: (u64, u64)) -> PyResult<Self> {
        let mut sum = self.0.clone();
        raise(sum.resume(&saved.0, seed, numbers.0..numbers.1).map(|()| Self(sum)))
    }

    fn first_asked(&self) -> u64 {
        self.0.asked().map_or(0, |(_, first, _)| first)
    }

    fn rule(&self) -> Rule {
        Rule(self.0.rule().clone())
    }

    fn symmetry(&self) -> String {
        self.0.symmetry().to_string()
    }

    fn soups(&self) -> u64 {
        self.0.soups()
    }

    fn missing(&self, seed: &str, numbers: (u64, u64)) -> u64 {
        self.0.missing(seed, numbers.0..numbers.1)
    }

    fn objects(&self) -> Vec<Object> {
        named(self.0.objects(), self.0.rule())
    }

    fn samples(&self, apgcode: &str) -> Vec<String> {
        self.soup_names(self.0.samples(apgcode))
    }

    fn longest_lived(&self) -> Vec<(String, u64)> {
        let soups = self.0.longest_lived().iter();
        soups.map(|(text, lifespan)| (self.0.soup_name(text), *lifespan)).collect()
    }

    /// Each limit, its number of soups, and the first of them.
    fn cut_off(&self) -> Vec<(String, u64, Vec<String>)> {
        let limits = self.0.cut_off();
        limits
            .map(|(limit, soups, texts)| (limit.to_string(), soups, self.soup_names(texts)))
            .collect()
    }
}

type News = Box<dyn FnMut(&cellerity::Search) -> Vec<(String, String)> + Send>;

#[pyclass(module = "cellerity._native", frozen)]
pub(crate) struct SearchWatcher(Mutex<News>);

#[pymethods]
impl SearchWatcher {
    /// What `search` has found already is no news.
    #[new]
    fn new(py: Python, search: Py<Search>, wanted: Vec<String>) -> PyResult<Self> {
        abandonable(py, !wanted.is_empty(), move |_| {
            let mut news = raise(search.get().0.watcher(wanted))?;
            news(&search.get().0);
            Ok(Self(Mutex::new(Box::new(news))))
        })
    }

    /// Each new find's apgcode, the name of its soup, and the whole in words.
    fn news(&self, search: &Search) -> Vec<(String, String, String)> {
        let finds = self.0.lock().unwrap_or_else(PoisonError::into_inner)(&search.0);
        let told = |(code, soup): (String, String)| {
            let words = find_in_words(&search.0, &code, &soup);
            (code, search.0.soup_name(&soup), words)
        };
        finds.into_iter().map(told).collect()
    }
}
