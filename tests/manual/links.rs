//! Links between pages, to headings and to files.

use crate::pages::{Page, root};

/// The targets of a page's links and images, less those on the web.
fn targets(page: &Page) -> Vec<String> {
    // Every second piece between backticks is code, where `a[0](b)` is no link.
    let text: String = page.prose.join("\n").split('`').step_by(2).collect();
    let all = text.split("](").skip(1).map(|rest| rest.split(')').next().unwrap());
    all.filter(|target| !target.starts_with("https://")).map(str::to_owned).collect()
}

/// The anchors that GitHub gives to a page's headings.
fn anchors(page: &Page) -> Vec<String> {
    let headings = page.prose.iter().filter(|line| line.starts_with('#'));
    let anchor = |heading: &String| {
        let words = heading.trim_start_matches('#').trim().to_lowercase().replace(' ', "-");
        words.chars().filter(|&c| c.is_alphanumeric() || c == '-' || c == '_').collect()
    };
    headings.map(anchor).collect()
}

fn resolves(page: &Page, target: &str) -> bool {
    let (file, anchor) = target.split_once('#').unwrap_or((target, ""));
    let path = if file.is_empty() { root().join(&page.name) } else { page.folder().join(file) };
    path.exists() && (anchor.is_empty() || anchors(&Page::read(path.to_str().unwrap())).iter().any(|it| it == anchor))
}

#[test]
fn every_link_resolves() {
    let mut broken = Vec::new();
    for page in Page::all() {
        let lost = targets(&page).into_iter().filter(|target| !resolves(&page, target));
        broken.extend(lost.map(|target| format!("{}: {target}", page.name)));
    }
    assert!(broken.is_empty(), "{broken:#?}");
}

#[test]
fn the_readme_links_every_page() {
    let linked = targets(&Page::read("README.md"));
    for page in Page::all() {
        assert!(page.name == "README.md" || linked.contains(&page.name), "{}", page.name);
    }
}
