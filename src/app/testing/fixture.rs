//! A vault in memory with a running core, driven through the same table of operations that hosts use.

use std::task::{Context, Waker};

use catena_notes::error::Result;
use catena_store::host::{FetchReply, ModelReply, ModelRequest};
use catena_store::session::Session;
use serde_json::{Value, json};

use super::{MemoryHost, block_on, models};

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

    /// With no model chosen.
    pub fn with(files: &str) -> Self {
        Self {
            host: MemoryHost::with(files),
            session: Session::default(),
        }
    }

    /// A core that has just started.
    pub fn on(host: MemoryHost) -> Self {
        let fixture = Self {
            host,
            session: Session::default(),
        };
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

    /// Chooses a hosted model, which answers each call with what `reply` makes of its task and prompt.
    pub fn script(&self, mut reply: impl FnMut(&str, &str) -> Value + 'static) {
        self.configure(json!({"model": {"provider": "anthropic", "name": "scripted"}}));
        self.model(move |request| {
            let text = models::says(reply(&request.task, &request.prompt))?.text;
            Ok(ModelReply {
                text,
                ..ModelReply::default()
            })
        });
    }

    pub async fn start(&self, operation: &str, request: Value) -> Result<Value> {
        let process = (operation != "configure")
            .then(|| self.new_process())
            .flatten();
        let session = process.as_ref().unwrap_or(&self.session);
        let result = crate::api::call(session, &self.host, operation, &request.to_string()).await?;
        Ok(serde_json::from_str(&result).unwrap())
    }

    pub fn call(&self, operation: &str, request: Value) -> Result<Value> {
        block_on(self.start(operation, request))
    }

    /// An operation that must succeed.
    pub fn run(&self, operation: &str, request: Value) -> Value {
        self.call(operation, request).unwrap()
    }

    /// Runs an operation, and `meanwhile` as soon as `is_time` holds, as a person or another operation would.
    pub fn interrupt(
        &self,
        operation: &str,
        request: Value,
        is_time: &dyn Fn() -> bool,
        meanwhile: &dyn Fn(),
    ) -> Result<Value> {
        let mut running = std::pin::pin!(self.start(operation, request));
        let mut context = Context::from_waker(Waker::noop());
        while !is_time() {
            assert!(
                running.as_mut().poll(&mut context).is_pending(),
                "{operation} ended first"
            );
        }
        meanwhile();
        block_on(running)
    }

    /// Has the make-believe network answer this address.
    pub fn serve(&self, url: &str, kind: &str, body: impl AsRef<[u8]>) {
        let reply = FetchReply {
            status: 200,
            content_type: Some(kind.into()),
            location: None,
        };
        let answer = (reply, body.as_ref().into());
        self.host.web.borrow_mut().insert(url.into(), answer);
    }

    pub fn compile(&self, paths: &[&str]) -> Value {
        self.run("compile", json!({"paths": paths}))
    }

    pub fn retract(&self, path: &str) -> Value {
        self.run("retract", json!({"paths": [path]}))
    }

    pub fn status(&self) -> Value {
        self.run("status", json!({}))
    }

    pub fn text(&self, path: &str) -> String {
        self.host
            .get(path)
            .unwrap_or_else(|| panic!("no {path} in {:#?}", self.host.files().keys()))
    }

    /// Every file of the wiki, in one string.
    pub fn wiki(&self) -> String {
        let files = self
            .host
            .files()
            .into_iter()
            .filter(|(path, _)| path.starts_with("wiki/"));
        files
            .map(|(path, text)| format!("=== {path}\n{text}"))
            .collect()
    }

    /// A person's edit.
    pub fn replace(&self, path: &str, old: &str, new: &str) {
        let text = self.text(path);
        assert!(text.contains(old), "{old} is not in {text}");
        self.host.put(path, text.replacen(old, new, 1));
    }

    pub fn replace_all(&self, path: &str, old: &str, new: &str) {
        let text = self.text(path);
        assert!(text.contains(old), "{old} is not in {text}");
        self.host.put(path, text.replace(old, new));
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
