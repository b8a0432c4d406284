//! A host in memory, whose writes can be made to fail.

use std::cell::{Cell, RefCell};
use std::collections::BTreeMap;
use std::rc::Rc;
use std::task::Poll;

use async_trait::async_trait;
use catena_formats::pdf::PdfText;
use catena_notes::error::{Error, ErrorCode, Result};
use catena_store::host::proposal::{Decision, Proposal};
use catena_store::host::{
    Checkout, CloneRequest, FetchReply, FetchRequest, FileStat, FolderEntry, Host, MailFolder,
    MailListing, MergeCommit, ModelEvent, ModelLimits, ModelReply, ModelRequest, Now, Progress,
};
use catena_store::settings::ModelChoice;

use super::caches::Caches;

pub type Model = Box<dyn FnMut(&ModelRequest) -> Result<ModelReply>>;
pub type Reviewer = Box<dyn FnMut(&Proposal) -> Decision>;

/// The files, which several hosts can share.
#[derive(Clone, Default)]
pub struct Disk {
    /// Each file's bytes, and the tick at which it was written.
    pub files: BTreeMap<String, (Vec<u8>, u64)>,
    pub state: BTreeMap<String, Vec<u8>>,
    pub dead_holders: Vec<String>,
    /// The merges in git's history, the latest first.
    pub merges: Vec<MergeCommit>,
    pub(super) ticks: u64,
}

impl Disk {
    pub fn put(&mut self, path: &str, bytes: Option<&[u8]>) {
        self.ticks += 1;
        match bytes {
            Some(bytes) => self.files.insert(path.into(), (bytes.into(), self.ticks)),
            None => self.files.remove(path),
        };
    }
}

#[derive(Default)]
pub struct MemoryHost {
    pub disk: Rc<RefCell<Disk>>,
    pub name: String,
    pub model: RefCell<Option<Model>>,
    pub reviewer: RefCell<Option<Reviewer>>,
    pub requests: RefCell<Vec<ModelRequest>>,
    /// What the model's server lists, and how often it was asked.
    pub limits: Cell<Option<ModelLimits>>,
    pub look_ups: Cell<usize>,
    /// What the model pushes here is told to the core before its reply.
    pub events: Rc<RefCell<Vec<ModelEvent>>>,
    /// The calls in flight now, and the most that ever were.
    pub progress: RefCell<Vec<Progress>>,
    pub in_flight: Cell<usize>,
    pub most_in_flight: Cell<usize>,
    /// How much longer than a write a call takes, in turns.
    pub latency: Cell<u32>,
    pub cancelled: Rc<Cell<bool>>,
    /// Writes so far, to files and to state, without the record of spend.
    pub writes: Cell<usize>,
    /// The write with this number fails, and so does every later one.
    pub fail_from: Cell<Option<usize>>,
    /// The first failing write leaves half of its bytes behind, as a full disk does.
    pub tears: Cell<bool>,
    /// A file answers to its name in any case, as on most Mac and Windows disks.
    pub ignores_case: Cell<bool>,
    /// What any PDF holds, and how often one was opened.
    pub pdf: RefCell<PdfText>,
    pub pdfs_opened: Cell<usize>,
    /// A make-believe network: each name's addresses, each URL's reply, and the URLs that were asked for.
    pub addresses: RefCell<BTreeMap<String, Vec<String>>>,
    pub web: RefCell<BTreeMap<String, (FetchReply, Vec<u8>)>>,
    pub fetched: RefCell<Vec<String>>,
    /// The latest commit of any repository, and how many checkouts have not been deleted.
    pub checkout: RefCell<Option<Checkout>>,
    pub open_checkouts: Cell<usize>,
    /// Any mail folder: its validity, and its messages by number.
    pub mail: RefCell<(u32, BTreeMap<u32, String>)>,
    /// Files that cannot be written, and files that cannot be read.
    pub read_only: RefCell<Vec<String>>,
    pub unreadable: RefCell<Vec<String>>,
    /// The paths that were read, in order.
    pub reads: RefCell<Vec<String>>,
    /// What exports have handed over.
    pub exported: RefCell<BTreeMap<String, String>>,
    pub caches: Caches,
}

impl MemoryHost {
    /// A vault from a fixture in which each `=== path` line starts a file.
    pub fn with(fixture: &str) -> Self {
        let host = Self::default();
        for file in format!("\n{fixture}").split("\n=== ").skip(1) {
            let (path, text) = file.split_once('\n').unwrap_or((file, ""));
            host.put(path.trim(), format!("{}\n", text.trim_end_matches('\n')));
        }
        host
    }

    pub fn put(&self, path: &str, bytes: impl AsRef<[u8]>) {
        self.disk.borrow_mut().put(path, Some(bytes.as_ref()));
    }

    fn name_on_disk(&self, path: &str) -> String {
        if !self.ignores_case.get() {
            return path.into();
        }
        let disk = self.disk.borrow();
        disk.files
            .keys()
            .find(|name| name.eq_ignore_ascii_case(path))
            .map_or(path, String::as_str)
            .into()
    }

    pub fn remove(&self, path: &str) {
        self.disk.borrow_mut().put(path, None);
    }

    pub fn get(&self, path: &str) -> Option<String> {
        self.disk
            .borrow()
            .files
            .get(path)
            .map(|(bytes, _)| String::from_utf8_lossy(bytes).into_owned())
    }

    /// Every file's text.
    pub fn files(&self) -> BTreeMap<String, String> {
        let disk = self.disk.borrow();
        disk.files
            .iter()
            .map(|(path, (bytes, _))| (path.clone(), String::from_utf8_lossy(bytes).into()))
            .collect()
    }

    fn store(
        &self,
        bytes: Option<&[u8]>,
        put: impl FnOnce(&mut Disk, Option<&[u8]>),
    ) -> Result<()> {
        let number = self.writes.replace(self.writes.get() + 1);
        let Some(first) = self.fail_from.get().filter(|first| number >= *first) else {
            put(&mut self.disk.borrow_mut(), bytes);
            return Ok(());
        };
        if let Some(bytes) = bytes.filter(|_| number == first && self.tears.get()) {
            put(&mut self.disk.borrow_mut(), Some(&bytes[..bytes.len() / 2]));
        }
        Err(Error::new(ErrorCode::Io, "No space left on device"))
    }
}

/// Lets other operations run, as real I/O would.
async fn take_turns() {
    let mut waited = false;
    std::future::poll_fn(|context| {
        context.waker().wake_by_ref();
        if std::mem::replace(&mut waited, true) {
            Poll::Ready(())
        } else {
            Poll::Pending
        }
    })
    .await;
}

#[async_trait(?Send)]
impl Host for MemoryHost {
    async fn list(&self) -> Result<Vec<FileStat>> {
        let stat = |(path, (bytes, tick)): (&String, &(Vec<u8>, u64))| FileStat {
            path: path.clone(),
            modified: *tick as f64,
            size: bytes.len() as f64,
        };
        Ok(self.disk.borrow().files.iter().map(stat).collect())
    }

    async fn read(&self, paths: &[String]) -> Result<Vec<Option<Vec<u8>>>> {
        take_turns().await;
        self.reads.borrow_mut().extend_from_slice(paths);
        if let Some(path) = paths
            .iter()
            .find(|path| self.unreadable.borrow().contains(path))
        {
            return Err(Error::new(ErrorCode::Io, format!("Cannot read {path}.")));
        }
        let disk = self.disk.borrow();
        Ok(paths
            .iter()
            .map(|path| {
                disk.files
                    .get(&self.name_on_disk(path))
                    .map(|(bytes, _)| bytes.clone())
            })
            .collect())
    }

    async fn write(
        &self,
        path: &str,
        expected: Option<&[u8]>,
        text: Option<&[u8]>,
    ) -> Result<bool> {
        take_turns().await;
        let path = &self.name_on_disk(path);
        if self.is_read_only(path).await {
            return Err(Error::new(ErrorCode::Io, format!("Cannot write {path}.")));
        }
        if self
            .disk
            .borrow()
            .files
            .get(path)
            .map(|(bytes, _)| bytes.as_slice())
            != expected
        {
            return Ok(false);
        }
        self.store(text, |disk, bytes| disk.put(path, bytes))
            .map(|()| true)
    }

    async fn is_read_only(&self, path: &str) -> bool {
        self.read_only
            .borrow()
            .iter()
            .any(|known| path.starts_with(known))
    }

    fn export_piece(&self, path: &str, text: &str) -> Result<()> {
        *self.exported.borrow_mut().entry(path.into()).or_default() += text;
        Ok(())
    }

    async fn read_state(&self, name: &str) -> Result<Option<Vec<u8>>> {
        Ok(self.disk.borrow().state.get(name).cloned())
    }

    async fn write_state(&self, name: &str, bytes: Option<&[u8]>) -> Result<()> {
        take_turns().await;
        if self.caches.are_eager() && name.starts_with("index/") {
            let state = &mut self.disk.borrow_mut().state;
            state.remove(name);
            state.extend(bytes.map(|bytes| (name.into(), bytes.into())));
            return Ok(());
        }
        let writes = self.writes.get();
        let result = self.store(bytes, |disk, bytes| {
            match bytes {
                Some(bytes) => disk.state.insert(name.into(), bytes.into()),
                None => disk.state.remove(name),
            };
        });
        if name.starts_with("spend/") && result.is_ok() {
            self.writes.set(writes);
        }
        result
    }

    async fn list_state(&self, folder: &str) -> Result<Vec<String>> {
        take_turns().await;
        let disk = self.disk.borrow();
        let names = disk
            .state
            .keys()
            .filter_map(|name| name.strip_prefix(folder)?.strip_prefix('/'));
        Ok(names
            .filter(|name| !name.contains('/'))
            .map(String::from)
            .collect())
    }

    fn holder(&self) -> String {
        format!("host-{}", self.name)
    }

    async fn is_alive(&self, holder: &str) -> bool {
        !self
            .disk
            .borrow()
            .dead_holders
            .iter()
            .any(|dead| dead == holder)
    }

    async fn complete(
        &self,
        request: &ModelRequest,
        on_event: &dyn Fn(ModelEvent),
    ) -> Result<ModelReply> {
        self.in_flight.set(self.in_flight.get() + 1);
        self.most_in_flight
            .set(self.most_in_flight.get().max(self.in_flight.get()));
        self.sleep(1 + self.latency.get()).await;
        self.in_flight.set(self.in_flight.get() - 1);
        self.requests.borrow_mut().push(request.clone());
        let reply = self
            .model
            .borrow_mut()
            .as_mut()
            .expect("the test expects no model call")(request);
        self.events.take().into_iter().for_each(on_event);
        if let Ok(reply) = &reply {
            on_event(ModelEvent::Text {
                text: reply.text.clone(),
            });
        }
        reply
    }

    async fn describe_model(&self, _: &ModelChoice) -> Result<Option<ModelLimits>> {
        self.look_ups.set(self.look_ups.get() + 1);
        Ok(self.limits.get())
    }

    fn now(&self) -> Now {
        Now {
            milliseconds: 1_773_057_600_000.0 + self.disk.borrow().ticks as f64,
            date: "2026-03-09".into(),
        }
    }

    async fn sleep(&self, milliseconds: u32) {
        for _ in 0..milliseconds {
            take_turns().await;
        }
    }

    fn progress(&self, progress: &Progress) {
        self.progress.borrow_mut().push(progress.clone());
    }

    async fn checkpoint(&self) -> Result<()> {
        if self.cancelled.get() {
            Err(Error::new(ErrorCode::Cancelled, "Cancelled."))
        } else {
            Ok(())
        }
    }

    async fn review(&self, proposal: &Proposal) -> Result<Decision> {
        Ok(self
            .reviewer
            .borrow_mut()
            .as_mut()
            .expect("the test expects no review")(proposal))
    }

    async fn pdf_text(&self, _bytes: &[u8], _max_pages: usize) -> Result<PdfText> {
        self.pdfs_opened.set(self.pdfs_opened.get() + 1);
        Ok(self.pdf.borrow().clone())
    }

    async fn pdf_pictures(&self, _bytes: &[u8], pages: &[u32]) -> Result<Vec<Option<Vec<u8>>>> {
        Ok(pages
            .iter()
            .map(|page| Some([b"\x89PNG", &page.to_be_bytes()[..], b"IEND"].concat()))
            .collect())
    }

    async fn look_up(&self, name: &str) -> Result<Vec<String>> {
        Ok(self
            .addresses
            .borrow()
            .get(name)
            .cloned()
            .unwrap_or_default())
    }

    async fn fetch(&self, request: &FetchRequest) -> Result<(FetchReply, Vec<u8>)> {
        self.fetched.borrow_mut().push(request.url.clone());
        let missing = (
            FetchReply {
                status: 404,
                ..FetchReply::default()
            },
            Vec::new(),
        );
        Ok(self
            .web
            .borrow()
            .get(&request.url)
            .cloned()
            .unwrap_or(missing))
    }

    async fn check_out(&self, request: &CloneRequest) -> Result<Option<Checkout>> {
        let latest = self.checkout.borrow().clone();
        let latest = latest.filter(|latest| Some(&latest.commit) != request.known.as_ref());
        self.open_checkouts
            .set(self.open_checkouts.get() + usize::from(latest.is_some()));
        Ok(latest)
    }

    async fn delete_checkout(&self, _: &str) {
        self.open_checkouts.set(self.open_checkouts.get() - 1);
    }

    async fn list_mail(&self, _: &MailFolder) -> Result<MailListing> {
        let (validity, messages) = &*self.mail.borrow();
        Ok(MailListing {
            validity: *validity,
            uids: messages.keys().copied().collect(),
        })
    }

    async fn read_mail(
        &self,
        _: &MailFolder,
        uids: &[u32],
        _: usize,
    ) -> Result<Vec<Option<Vec<u8>>>> {
        let (_, messages) = &*self.mail.borrow();
        Ok(uids
            .iter()
            .map(|uid| messages.get(uid).map(|text| text.clone().into_bytes()))
            .collect())
    }

    async fn browse(&self, folder: &str) -> Result<Option<Vec<FolderEntry>>> {
        let disk = self.disk.borrow();
        let inside = disk
            .files
            .keys()
            .filter_map(|path| path.strip_prefix(folder)?.strip_prefix('/'));
        let names: BTreeMap<&str, bool> = inside
            .map(|path| {
                path.split_once('/')
                    .map_or((path, false), |(name, _)| (name, true))
            })
            .collect();
        let entries = names.iter().map(|(name, is_folder)| FolderEntry {
            name: (*name).into(),
            is_folder: *is_folder,
        });
        Ok((!names.is_empty()).then(|| entries.collect()))
    }

    async fn merges(&self, _folder: &str, known: &[String]) -> Vec<MergeCommit> {
        let mut merges = self.disk.borrow().merges.clone();
        merges.retain(|merge| !known.contains(&merge.id));
        merges
    }

    async fn load(&self, path: &str, max_bytes: usize) -> Result<Option<Vec<u8>>> {
        match self.disk.borrow().files.get(path) {
            Some((bytes, _)) if bytes.len() > max_bytes => {
                Err(Error::new(ErrorCode::TooLarge, "is too large."))
            }
            found => Ok(found.map(|(bytes, _)| bytes.clone())),
        }
    }
}
