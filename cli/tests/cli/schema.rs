use crate::support::throng;

#[test]
fn the_schema_describes_a_graph_file() {
    let schema = throng("schema").json();
    assert_eq!(schema["required"], serde_json::json!(["output"]));
    assert!(schema["properties"]["nodes"].is_object());
    assert_eq!(throng("schema --json").json(), schema);
}
