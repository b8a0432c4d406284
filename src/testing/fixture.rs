//! A vault in memory with a running core, driven through the same table of operations that hosts use.

use serde_json::{Value, json};

use super::{MemoryHost, block_on, models};
use crate::error::Result;
use crate::host::{ModelReply, ModelRequest};
use crate::session::Session;

pub struct Fixture {
    pub host: MemoryHost,
    pub session: Session,
}

impl Fixture {
    /// With a model that is faithful about these subjects.
    pub fn new(files: &str, subjects: &'static [&'static str]) -> Self {
        let fixture = Self::on(MemoryHost::with(files));
        fixture.model(move |request| models::says(models::faithful(request, subjects)));
        fixture
    }

    /// A core that has just started.
    pub fn on(host: MemoryHost) -> Self {
        let fixture = Self { host, session: Session::default() };
        fixture.configure(json!({}));
        fixture
    }

    /// These settings, over a scripted language model.
    pub fn configure(&self, mut settings: Value) {
        if settings.get("model").is_none() {
            settings["model"] = json!({"provider": "compatible", "name": "scripted"});
        }
        self.call("configure", settings).unwrap();
    }

    pub fn model(&self, model: impl FnMut(&ModelRequest) -> Result<ModelReply> + 'static) {
        self.host.model.replace(Some(Box::new(model)));
    }

    pub async fn start(&self, operation: &str, request: Value) -> Result<Value> {
        let result = crate::api::call(&self.session, &self.host, operation, &request.to_string()).await?;
        Ok(serde_json::from_str(&result).unwrap())
    }

    pub fn call(&self, operation: &str, request: Value) -> Result<Value> {
        block_on(self.start(operation, request))
    }

    pub fn compile(&self, paths: &[&str]) -> Value {
        self.call("compile", json!({"paths": paths})).unwrap()
    }

    pub fn retract(&self, path: &str) -> Value {
        self.call("retract", json!({"paths": [path]})).unwrap()
    }

    pub fn status(&self) -> Value {
        self.call("status", json!({})).unwrap()
    }

    pub fn text(&self, path: &str) -> String {
        self.host.get(path).unwrap_or_else(|| panic!("no {path} in {:#?}", self.host.files().keys()))
    }

    /// Every file of the wiki, in one string.
    pub fn wiki(&self) -> String {
        let files = self.host.files().into_iter().filter(|(path, _)| path.starts_with("wiki/"));
        files.map(|(path, text)| format!("=== {path}\n{text}")).collect()
    }

    /// A person's edit.
    pub fn replace(&self, path: &str, old: &str, new: &str) {
        let text = self.text(path);
        assert!(text.contains(old), "{old} is not in {text}");
        self.host.put(path, text.replacen(old, new, 1));
    }

    pub fn rename(&self, from: &str, to: &str) {
        self.host.put(to, self.text(from));
        self.host.remove(from);
    }

    /// The model calls since this was last asked.
    pub fn calls(&self) -> Vec<ModelRequest> {
        self.host.requests.take()
    }
}
