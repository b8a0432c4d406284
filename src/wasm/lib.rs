//! The core as a wasm module: it turns a JavaScript object into a host, and calls the API.
//!
//! This is the only crate that knows JavaScript, and it must never decide anything.

#![cfg(target_arch = "wasm32")]

mod allocator;
mod values;

use std::rc::Rc;

use async_trait::async_trait;
use catena_formats::pdf::PdfText;
use catena_notes::error::{Error, ErrorCode, Result};
use catena_store::host::proposal::{Decision, Proposal};
use catena_store::host::{
    Checkout, CloneRequest, EmbedRequest, FetchReply, FetchRequest, FileStat, FolderEntry, Host,
    MailFolder, MailListing, MergeCommit, ModelEvent, ModelLimits, ModelReply, ModelRequest, Now,
    Progress,
};
use catena_store::session::Session;
use catena_store::settings::ModelChoice;
use futures_util::StreamExt;
use futures_util::future::join;
use js_sys::{Array, Float32Array, Float64Array, Promise, Reflect, Uint8Array};
use wasm_bindgen::prelude::*;
use wasm_bindgen_futures::future_to_promise;

use crate::values::{bytes_from_js, error_to_js, from_js, plain_from_js, request_from_js, to_js};

#[wasm_bindgen(typescript_custom_section)]
const OPERATIONS: &str = catena_app::api::TYPESCRIPT;

#[wasm_bindgen(typescript_custom_section)]
const HOST: &str = r#"
/** `src/store/host` describes each method. To fail with a code, throw an error that has a `code` and a `message`. */
export interface Host {
    list(): Promise<FileStat[]>;
    read(paths: string[]): Promise<(Uint8Array | null)[]>;
    write(path: string, expected: Uint8Array | undefined, text: Uint8Array | undefined): Promise<boolean>;
    isReadOnly(path: string): Promise<boolean>;
    exportPiece(path: string, bytes: Uint8Array): void;
    readState(name: string): Promise<Uint8Array | null>;
    writeState(name: string, bytes: Uint8Array | undefined): Promise<void>;
    listState(folder: string): Promise<string[]>;
    holder(): string;
    isAlive(holder: string): Promise<boolean>;
    complete(request: ModelRequest, onEvent: (event: ModelEvent) => void): Promise<ModelReply>;
    describeModel(choice: ModelChoice): Promise<ModelLimits | null>;
    embed(request: EmbedRequest): Promise<Float32Array[]>;
    now(): Now;
    sleep(milliseconds: number): Promise<void>;
    progress(progress: Progress): void;
    checkpoint(): Promise<void>;
    review(proposal: Proposal): Promise<Decision>;
    pdfText(bytes: Uint8Array, maxPages: number): Promise<PdfText>;
    pdfPictures(bytes: Uint8Array, pages: number[]): Promise<(Uint8Array | null)[]>;
    lookUp(name: string): Promise<string[]>;
    fetch(request: FetchRequest): Promise<[FetchReply, Uint8Array]>;
    checkOut(request: CloneRequest): Promise<Checkout | null>;
    deleteCheckout(folder: string): Promise<void>;
    /** A host that lacks these two names mail as `unavailable` in its requests. */
    listMail?(folder: MailFolder): Promise<MailListing>;
    readMail?(folder: MailFolder, uids: number[], maxBytes: number): Promise<(Uint8Array | null)[]>;
    merges(folder: string, known: string[]): Promise<MergeCommit[]>;
    browse(folder: string): Promise<FolderEntry[] | null>;
    load(path: string, maxBytes: number): Promise<Uint8Array | null>;
}
"#;

#[wasm_bindgen]
#[derive(Default)]
pub struct Core {
    session: Rc<Session>,
}

#[wasm_bindgen]
impl Core {
    #[wasm_bindgen(constructor)]
    pub fn new() -> Self {
        console_error_panic_hook::set_once();
        let core = Self::default();
        core.session.memos.build.set(env!("CATENA_BUILD"));
        core
    }

    /// Resolves to the operation's result, or rejects with a `CoreError`.
    #[wasm_bindgen(unchecked_return_type = "Promise<unknown>")]
    pub fn call(&self, host: JsHost, name: String, request: JsValue) -> Promise {
        let session = Rc::clone(&self.session);
        let operation = async move {
            let request = request_from_js(request)?;
            to_js(&catena_app::api::perform(&session, &host, &name, request).await?)
        };
        future_to_promise(async move {
            let result = operation.await;
            result.map_err(|error| error_to_js(&error))
        })
    }
}

type Thrown<T> = std::result::Result<T, JsValue>;

#[wasm_bindgen]
extern "C" {
    #[wasm_bindgen(typescript_type = "Host")]
    pub type JsHost;

    /// `plugin/core/core.ts` adds it to each host: the paths of `list` in one string, and their times and sizes in one array.
    #[wasm_bindgen(method, catch, js_name = packedList)]
    async fn js_list(this: &JsHost) -> Thrown<JsValue>;
    #[wasm_bindgen(method, catch, js_name = read)]
    async fn js_read(this: &JsHost, paths: JsValue) -> Thrown<JsValue>;
    #[wasm_bindgen(method, catch, js_name = write)]
    async fn js_write(
        this: &JsHost,
        path: &str,
        expected: Option<Uint8Array>,
        text: Option<Uint8Array>,
    ) -> Thrown<JsValue>;
    #[wasm_bindgen(method, catch, js_name = isReadOnly)]
    async fn js_is_read_only(this: &JsHost, path: &str) -> Thrown<JsValue>;
    #[wasm_bindgen(method, catch, js_name = exportPiece)]
    fn js_export_piece(this: &JsHost, path: &str, bytes: Uint8Array) -> Thrown<()>;
    #[wasm_bindgen(method, catch, js_name = readState)]
    async fn js_read_state(this: &JsHost, name: &str) -> Thrown<JsValue>;
    #[wasm_bindgen(method, catch, js_name = writeState)]
    async fn js_write_state(
        this: &JsHost,
        name: &str,
        bytes: Option<Uint8Array>,
    ) -> Thrown<JsValue>;
    #[wasm_bindgen(method, catch, js_name = listState)]
    async fn js_list_state(this: &JsHost, folder: &str) -> Thrown<JsValue>;
    #[wasm_bindgen(method, js_name = holder)]
    fn js_holder(this: &JsHost) -> String;
    #[wasm_bindgen(method, catch, js_name = isAlive)]
    async fn js_is_alive(this: &JsHost, holder: &str) -> Thrown<JsValue>;
    #[wasm_bindgen(method, catch, js_name = complete)]
    async fn js_complete(this: &JsHost, request: JsValue, on_event: JsValue) -> Thrown<JsValue>;
    #[wasm_bindgen(method, catch, js_name = describeModel)]
    async fn js_describe_model(this: &JsHost, choice: JsValue) -> Thrown<JsValue>;
    #[wasm_bindgen(method, catch, js_name = embed)]
    async fn js_embed(this: &JsHost, request: JsValue) -> Thrown<JsValue>;
    #[wasm_bindgen(method, js_name = now)]
    fn js_now(this: &JsHost) -> JsValue;
    #[wasm_bindgen(method, catch, js_name = sleep)]
    async fn js_sleep(this: &JsHost, milliseconds: u32) -> Thrown<JsValue>;
    #[wasm_bindgen(method, catch, js_name = progress)]
    fn js_progress(this: &JsHost, progress: JsValue) -> Thrown<()>;
    #[wasm_bindgen(method, catch, js_name = checkpoint)]
    async fn js_checkpoint(this: &JsHost) -> Thrown<JsValue>;
    #[wasm_bindgen(method, catch, js_name = review)]
    async fn js_review(this: &JsHost, proposal: JsValue) -> Thrown<JsValue>;
    #[wasm_bindgen(method, catch, js_name = pdfText)]
    async fn js_pdf_text(this: &JsHost, bytes: Uint8Array, max_pages: usize) -> Thrown<JsValue>;
    #[wasm_bindgen(method, catch, js_name = pdfPictures)]
    async fn js_pdf_pictures(this: &JsHost, bytes: Uint8Array, pages: JsValue) -> Thrown<JsValue>;
    #[wasm_bindgen(method, catch, js_name = lookUp)]
    async fn js_look_up(this: &JsHost, name: &str) -> Thrown<JsValue>;
    #[wasm_bindgen(method, catch, js_name = fetch)]
    async fn js_fetch(this: &JsHost, request: JsValue) -> Thrown<JsValue>;
    #[wasm_bindgen(method, catch, js_name = checkOut)]
    async fn js_check_out(this: &JsHost, request: JsValue) -> Thrown<JsValue>;
    #[wasm_bindgen(method, catch, js_name = deleteCheckout)]
    async fn js_delete_checkout(this: &JsHost, folder: &str) -> Thrown<JsValue>;
    #[wasm_bindgen(method, catch, js_name = listMail)]
    async fn js_list_mail(this: &JsHost, folder: JsValue) -> Thrown<JsValue>;
    #[wasm_bindgen(method, catch, js_name = readMail)]
    async fn js_read_mail(
        this: &JsHost,
        folder: JsValue,
        uids: JsValue,
        max_bytes: usize,
    ) -> Thrown<JsValue>;
    #[wasm_bindgen(method, catch, js_name = merges)]
    async fn js_merges(this: &JsHost, folder: &str, known: JsValue) -> Thrown<JsValue>;
    #[wasm_bindgen(method, catch, js_name = browse)]
    async fn js_browse(this: &JsHost, folder: &str) -> Thrown<JsValue>;
    #[wasm_bindgen(method, catch, js_name = load)]
    async fn js_load(this: &JsHost, path: &str, max_bytes: usize) -> Thrown<JsValue>;
}

#[async_trait(?Send)]
impl Host for JsHost {
    async fn list(&self) -> Result<Vec<FileStat>> {
        let packed: Array = self.js_list().await.map_err(from_thrown)?.unchecked_into();
        let paths =
            String::from_utf8(bytes_from_js(packed.get(0)).unwrap_or_default()).unwrap_or_default();
        let numbers = packed.get(1).unchecked_into::<Float64Array>().to_vec();
        let stat = |(path, &[modified, size]): (&str, &[f64; 2])| FileStat {
            path: path.into(),
            modified,
            size,
        };
        Ok(paths
            .split('\0')
            .zip(numbers.as_chunks().0)
            .map(stat)
            .collect())
    }

    async fn read(&self, paths: &[String]) -> Result<Vec<Option<Vec<u8>>>> {
        let files: Array = self
            .js_read(to_js(&paths)?)
            .await
            .map_err(from_thrown)?
            .unchecked_into();
        Ok(files.iter().map(bytes_from_js).collect())
    }

    async fn write(
        &self,
        path: &str,
        expected: Option<&[u8]>,
        text: Option<&[u8]>,
    ) -> Result<bool> {
        Ok(self
            .js_write(
                path,
                expected.map(Uint8Array::from),
                text.map(Uint8Array::from),
            )
            .await
            .map_err(from_thrown)?
            .is_truthy())
    }

    async fn is_read_only(&self, path: &str) -> bool {
        self.js_is_read_only(path)
            .await
            .is_ok_and(|answer| answer.is_truthy())
    }

    fn export_piece(&self, path: &str, text: &str) -> Result<()> {
        self.js_export_piece(path, text.as_bytes().into())
            .map_err(from_thrown)
    }

    async fn read_state(&self, name: &str) -> Result<Option<Vec<u8>>> {
        Ok(bytes_from_js(
            self.js_read_state(name).await.map_err(from_thrown)?,
        ))
    }

    async fn write_state(&self, name: &str, bytes: Option<&[u8]>) -> Result<()> {
        self.js_write_state(name, bytes.map(Uint8Array::from))
            .await
            .map_err(from_thrown)?;
        Ok(())
    }

    async fn list_state(&self, folder: &str) -> Result<Vec<String>> {
        from_js(&self.js_list_state(folder).await.map_err(from_thrown)?)
    }

    fn holder(&self) -> String {
        self.js_holder()
    }

    async fn is_alive(&self, holder: &str) -> bool {
        // When in doubt, leave the lock with its holder.
        self.js_is_alive(holder)
            .await
            .map_or(true, |alive| alive.is_truthy())
    }

    async fn complete(
        &self,
        request: &ModelRequest,
        on_event: &dyn Fn(ModelEvent),
    ) -> Result<ModelReply> {
        let request = to_js(&request.for_the_wire())?;
        // The callback may outlive this future, so it owns only a channel, and JavaScript's collector owns it.
        let (sender, events) = futures_channel::mpsc::unbounded();
        let closer = sender.clone();
        let callback =
            Closure::<dyn Fn(JsValue)>::new(move |event| drop(sender.unbounded_send(event)));
        let call = async {
            let reply = self.js_complete(request, callback.into_js_value()).await;
            closer.close_channel();
            reply
        };
        let listen = events.for_each(|event| {
            if let Ok(event) = from_js(&event) {
                on_event(event);
            }
            std::future::ready(())
        });
        from_js(&join(call, listen).await.0.map_err(from_thrown)?)
    }

    async fn describe_model(&self, choice: &ModelChoice) -> Result<Option<ModelLimits>> {
        from_js(
            &self
                .js_describe_model(to_js(choice)?)
                .await
                .map_err(from_thrown)?,
        )
    }

    async fn embed(&self, request: &EmbedRequest) -> Result<Vec<Vec<f32>>> {
        let vectors: Array = self
            .js_embed(to_js(request)?)
            .await
            .map_err(from_thrown)?
            .unchecked_into();
        Ok(vectors
            .iter()
            .map(|vector| vector.unchecked_into::<Float32Array>().to_vec())
            .collect())
    }

    fn now(&self) -> Now {
        from_js(&self.js_now()).expect("the host tells the time")
    }

    async fn sleep(&self, milliseconds: u32) {
        // A sleep that ends early only means an earlier look at the lock.
        let _ = self.js_sleep(milliseconds).await;
    }

    fn progress(&self, progress: &Progress) {
        // A view that fails to draw must not fail the operation.
        if let Ok(progress) = to_js(progress) {
            let _ = self.js_progress(progress);
        }
    }

    async fn checkpoint(&self) -> Result<()> {
        self.js_checkpoint().await.map_err(from_thrown)?;
        Ok(())
    }

    async fn review(&self, proposal: &Proposal) -> Result<Decision> {
        from_js(
            &self
                .js_review(to_js(proposal)?)
                .await
                .map_err(from_thrown)?,
        )
    }

    async fn pdf_text(&self, bytes: &[u8], max_pages: usize) -> Result<PdfText> {
        plain_from_js(
            &self
                .js_pdf_text(bytes.into(), max_pages)
                .await
                .map_err(from_thrown)?,
        )
    }

    async fn pdf_pictures(&self, bytes: &[u8], pages: &[u32]) -> Result<Vec<Option<Vec<u8>>>> {
        let pictures: Array = self
            .js_pdf_pictures(bytes.into(), to_js(&pages)?)
            .await
            .map_err(from_thrown)?
            .unchecked_into();
        Ok(pictures.iter().map(bytes_from_js).collect())
    }

    async fn look_up(&self, name: &str) -> Result<Vec<String>> {
        from_js(&self.js_look_up(name).await.map_err(from_thrown)?)
    }

    async fn fetch(&self, request: &FetchRequest) -> Result<(FetchReply, Vec<u8>)> {
        let reply: Array = self
            .js_fetch(to_js(request)?)
            .await
            .map_err(from_thrown)?
            .unchecked_into();
        Ok((
            from_js(&reply.get(0))?,
            bytes_from_js(reply.get(1)).unwrap_or_default(),
        ))
    }

    async fn check_out(&self, request: &CloneRequest) -> Result<Option<Checkout>> {
        from_js(
            &self
                .js_check_out(to_js(request)?)
                .await
                .map_err(from_thrown)?,
        )
    }

    async fn delete_checkout(&self, folder: &str) {
        // The system empties its temporary folder in the end.
        let _ = self.js_delete_checkout(folder).await;
    }

    async fn list_mail(&self, folder: &MailFolder) -> Result<MailListing> {
        from_js(
            &self
                .js_list_mail(to_js(folder)?)
                .await
                .map_err(from_thrown)?,
        )
    }

    async fn read_mail(
        &self,
        folder: &MailFolder,
        uids: &[u32],
        max_bytes: usize,
    ) -> Result<Vec<Option<Vec<u8>>>> {
        let messages: Array = self
            .js_read_mail(to_js(folder)?, to_js(&uids)?, max_bytes)
            .await
            .map_err(from_thrown)?
            .unchecked_into();
        Ok(messages.iter().map(bytes_from_js).collect())
    }

    async fn merges(&self, folder: &str, known: &[String]) -> Vec<MergeCommit> {
        let found = self
            .js_merges(folder, to_js(&known).unwrap_or_default())
            .await;
        from_js(&found.unwrap_or_default()).unwrap_or_default()
    }

    async fn browse(&self, folder: &str) -> Result<Option<Vec<FolderEntry>>> {
        from_js(&self.js_browse(folder).await.map_err(from_thrown)?)
    }

    async fn load(&self, path: &str, max_bytes: usize) -> Result<Option<Vec<u8>>> {
        Ok(bytes_from_js(
            self.js_load(path, max_bytes).await.map_err(from_thrown)?,
        ))
    }
}

/// Anything thrown without one of our codes is a failure of the file system.
fn from_thrown(thrown: JsValue) -> Error {
    let field = |name: &str| {
        Reflect::get(&thrown, &name.into())
            .ok()
            .and_then(|value| value.as_string())
    };
    let code = field("code").and_then(|code| serde_json::from_value(code.into()).ok());
    let message = field("message").or_else(|| thrown.as_string());
    Error::new(
        code.unwrap_or(ErrorCode::Io),
        message.unwrap_or_else(|| "The host failed without a reason.".into()),
    )
}
