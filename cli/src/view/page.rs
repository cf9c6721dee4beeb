//! The page's files, which are part of the binary. No request ever names a file on disk.

macro_rules! embed {
    ($($name:literal,)+) => {
        &[$(($name, include_str!(concat!("page/", $name))),)+]
    };
}

const FILES: &[(&str, &str)] = embed![
    "dom.js",
    "graph/cards.js",
    "graph/diagram.js",
    "graph/layout.js",
    "graph/pan.js",
    "icon.svg",
    "index.html",
    "link.js",
    "main.js",
    "panels/actions.js",
    "panels/fields.js",
    "panels/node.js",
    "panels/pad.js",
    "panels/parameters.js",
    "panels/readouts.js",
    "panels/setting.js",
    "panels/status.js",
    "panels/transport.js",
    "protocol.js",
    "scene/bones.js",
    "scene/camera.js",
    "scene/crowd.js",
    "scene/gl.js",
    "scene/handles.js",
    "scene/math.js",
    "scene/renderer.js",
    "scene/shaders.js",
    "scene/viewport.js",
    "style/base.css",
    "style/frame.css",
    "style/graph.css",
    "style/inspector.css",
];

/// The media type and the text of the file at a request's path.
pub fn file(path: &str) -> Option<(&'static str, &'static str)> {
    let wanted = if path == "/" { "index.html" } else { path.strip_prefix('/')? };
    let &(name, text) = FILES.iter().find(|&&(name, _)| name == wanted)?;
    let kind = match name.rsplit_once('.')?.1 {
        "html" => "text/html; charset=utf-8",
        "css" => "text/css; charset=utf-8",
        "svg" => "image/svg+xml",
        _ => "text/javascript; charset=utf-8",
    };
    Some((kind, text))
}
