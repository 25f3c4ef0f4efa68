//! Finding elements by their local names.

use roxmltree::{Document, Node};

#[derive(Clone, Copy)]
pub(super) struct Element<'a>(Node<'a, 'a>);

impl<'a> Element<'a> {
    pub fn root(document: &'a Document<'a>) -> Self {
        Self(document.root())
    }

    pub fn name(self) -> &'a str {
        self.0.tag_name().name()
    }

    pub fn children(self) -> impl Iterator<Item = Self> {
        self.0.children().filter(Node::is_element).map(Self)
    }

    /// The elements below it, at any depth, that have one of `names`, which bars part.
    pub fn all(self, names: &str) -> impl Iterator<Item = Self> {
        let below = self.0.descendants().skip(1).map(Self);
        below.filter(move |element| names.split('|').any(|name| name == element.name()))
    }

    /// The first element on a `path` such as `A/B|C`, whose steps may pass over levels.
    pub fn find(self, path: &str) -> Option<Self> {
        path.split('/').try_fold(self, |element, names| element.all(names).next())
    }

    /// All the text within it.
    pub fn pieces(self) -> impl Iterator<Item = &'a str> {
        self.0.descendants().filter(Node::is_text).filter_map(|node| node.text())
    }

    /// That text, with single spaces.
    pub fn content(self) -> String {
        self.pieces().collect::<String>().split_whitespace().collect::<Vec<_>>().join(" ")
    }

    /// The text at `path`; empty if there is none.
    pub fn text(self, path: &str) -> String {
        self.find(path).map(Self::content).unwrap_or_default()
    }

    /// The text of one of its own children.
    pub fn own_text(self, names: &[&str]) -> String {
        let child = self.children().find(|child| names.contains(&child.name()));
        child.map(Self::content).unwrap_or_default()
    }

    /// One item for each of `paths`.
    pub fn row(self, paths: &[&str]) -> Vec<String> {
        paths.iter().map(|path| self.text(path)).collect()
    }

    /// A subfield for each element called `names`, or a single item if there are no `paths`.
    pub fn rows(self, names: &str, paths: &[&str]) -> Vec<Vec<String>> {
        let row = |element: Self| {
            if paths.is_empty() { vec![element.content()] } else { element.row(paths) }
        };
        self.all(names).map(row).collect()
    }
}

/// A subfield, unless all its items are empty.
pub(super) fn filled(row: Vec<String>) -> Option<Vec<String>> {
    row.iter().any(|item| !item.is_empty()).then_some(row)
}
