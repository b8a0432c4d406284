//! The scripted model for the Node tests: reads `{task, input, subjects}` as JSON, and prints its reply as JSON.

use serde_json::Value;

fn main() {
    let request: Value =
        serde_json::from_reader(std::io::stdin().lock()).expect("the request is JSON");
    let task = request["task"]
        .as_str()
        .expect("the request names its task");
    let subjects = request["subjects"].as_array().into_iter().flatten();
    let subjects: Vec<&str> = subjects.filter_map(Value::as_str).collect();
    match scripted_model::reply(task, &request["input"], &subjects) {
        Some(reply) => print!("{reply}"),
        None => panic!("the task {task} has no script"),
    }
}
