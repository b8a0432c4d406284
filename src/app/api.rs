//! The table of operations that hosts can call.

use catena_notes::error::{Error, ErrorCode, Result};
use catena_notes::message;
use catena_store::host::{Host, NoRequest};
use catena_store::session::Session;
use catena_store::settings::{ModelChoice, Settings};
use erased_serde::Serialize;
use futures_util::future::LocalBoxFuture;
use serde_json::Value;

/// Boxed, so that each operation stays a function of its own. Inlined they are one of 280 KB, which a JavaScript engine
/// takes most of a second and 80 MB to optimise.
type Running<'a> = LocalBoxFuture<'a, Result<Box<dyn Serialize>>>;

/// Makes `start`, and the TypeScript interface that types it, from one list.
macro_rules! operations {
    ($($name:ident($request:ident) -> $result:literal = $function:path;)*) => {
        pub const TYPESCRIPT: &str = concat!(
            "export interface Operations {\n",
            $("    ", stringify!($name), ": { request: ", stringify!($request), "; result: ", $result, " };\n",)*
            "}",
        );

        fn start<'a>(session: &'a Session, host: &'a dyn Host, name: &str, request: Value) -> Result<Running<'a>> {
            match name {
                $(stringify!($name) => {
                    let request: $request = serde_json::from_value(request).map_err(|cause| bad_request(name, &cause))?;
                    Ok(Box::pin(async move {
                        Ok(Box::new($function(session, host, request).await?) as Box<dyn Serialize>)
                    }))
                })*
                _ => Err(Error::new(ErrorCode::Usage, message!(no_such_operation, "There is no operation called {name}.", name))),
            }
        }
    };
}

/// Runs an operation. Its result can be serialised into any form.
pub async fn perform(
    session: &Session,
    host: &dyn Host,
    name: &str,
    request: Value,
) -> Result<Box<dyn Serialize>> {
    let result = start(session, host, name, request)?.await?;
    catena_store::session::refresh::keep_memos(session, host).await;
    Ok(result)
}

use catena_compile::report::{CompileRequest, RetractRequest};
use catena_compile::select::SourceFilesRequest;
use catena_compile::select::status::{CorrectRequest, ResolveRequest};
use catena_store::change::report::{UndoRequest, WriteRequest};

use crate::add::AddRequest;
use crate::adopt::AdoptRequest;
use crate::ask::add_passages::AddPassagesRequest;
use crate::ask::conversations::ConversationRequest;
use crate::ask::nodes::NodesRequest;
use crate::ask::report::AskRequest;
use crate::ask::save::SaveAnswerRequest;
use crate::ask::tools::ToolRequest;
use crate::check_claims::CheckClaimsRequest;
use crate::eval::report::EvalRequest;
use crate::export::ExportRequest;
use crate::follow::{FollowRequest, RefreshRequest, UnfollowRequest};
use crate::graph::types::{GraphPathRequest, GraphReportRequest, GraphRequest};
use crate::index::{IndexChanges, IndexRequest, LinksRequest};
use crate::lint::dismissals::DismissRequest;
use crate::lint::report::LintRequest;
use crate::memory::MemoryRequest;
use crate::note::NoteRequest;
use crate::note::source::QuoteRequest;
use crate::pages::create::CreateRequest;
use crate::pages::merge::MergeRequest;
use crate::pages::rebuild::RebuildRequest;
use crate::pages::rename::RenameRequest;
use crate::pages::revise::{CompareRequest, ReviseRequest};
use crate::pages::split::{PageRequest, SplitRequest};
use crate::preview::PassagesRequest;
use crate::research::{QueriesRequest, WebSearchRequest};
use crate::reviews::ReviewRequest;
use crate::search::SearchRequest;
use crate::upkeep::InitRequest;

operations! {
    configure(Settings) -> "Required<Settings>" = configure;

    index_notes(IndexRequest) -> "Indexed" = crate::index::index;
    update_index(IndexChanges) -> "null" = crate::index::update_index;
    index_documents(NoRequest) -> "null" = catena_compile::documents::index_documents;
    links(LinksRequest) -> "NoteLinks[]" = crate::index::links;
    places(NoRequest) -> "Places" = crate::reading::places;
    search(SearchRequest) -> "SearchReport" = crate::search::search;
    embed(NoRequest) -> "EmbedReport" = crate::search::embed;

    graph(GraphRequest) -> "GraphInsight" = crate::graph::graph;
    graph_path(GraphPathRequest) -> "GraphPath" = crate::graph::graph_path;
    graph_report(GraphReportRequest) -> "GraphReport" = crate::graph::note::write;
    ask(AskRequest) -> "Answer" = crate::ask::ask;
    save_answer(SaveAnswerRequest) -> "SavedReport" = crate::ask::save::save_answer;
    add_passages(AddPassagesRequest) -> "SavedReport" = crate::ask::add_passages::add_passages;
    answer_nodes(NodesRequest) -> "AnswerNode[]" = crate::ask::nodes::answer_nodes;
    conversations(NoRequest) -> "ConversationEntry[]" = crate::ask::conversations::list;
    conversation(ConversationRequest) -> "Conversation" = crate::ask::conversations::open;
    delete_conversation(ConversationRequest) -> "null" = crate::ask::conversations::delete;
    tools(NoRequest) -> "Tool[]" = crate::ask::tools::tools;
    call_tool(ToolRequest) -> "string[]" = crate::ask::tools::call_tool;
    memories(NoRequest) -> "MemoryEntry[]" = crate::memory::memories;
    remember(MemoryRequest) -> "MemoryReport" = crate::memory::remember;
    forget(MemoryRequest) -> "MemoryReport" = crate::memory::forget;
    evaluate(EvalRequest) -> "Evaluation" = crate::eval::evaluate;
    export(ExportRequest) -> "Export" = crate::export::export;

    lint(LintRequest) -> "LintReport" = crate::lint::lint;
    dismiss(DismissRequest) -> "Changed" = crate::lint::dismissals::dismiss;
    adopt(AdoptRequest) -> "AdoptReport" = crate::adopt::adopt;
    rebuild_page(RebuildRequest) -> "PageReport" = crate::pages::rebuild::rebuild;
    revise(ReviseRequest) -> "PageReport" = crate::pages::revise::revise;
    estimate_revision(ReviseRequest) -> "Estimate" = crate::pages::revise::estimate_revision;
    compare(CompareRequest) -> "PageReport" = crate::pages::revise::compare;
    create_page(CreateRequest) -> "PageReport" = crate::pages::create::create;
    rename_page(RenameRequest) -> "PageReport" = crate::pages::rename::rename;
    merge_pages(MergeRequest) -> "PageReport" = crate::pages::merge::merge;
    split_page(SplitRequest) -> "PageReport" = crate::pages::split::split;
    page_choices(PageRequest) -> "PageChoices" = crate::pages::split::choices;

    welcome(NoRequest) -> "Welcome" = crate::home::welcome::welcome;
    add_examples(WriteRequest) -> "Changed" = crate::home::examples::add_examples;
    file_roles(NoRequest) -> "FileRoles" = crate::home::file_roles::file_roles;
    test_connection(ModelChoice) -> "Capabilities" = crate::home::connection::test_connection;
    spend(NoRequest) -> "Spend" = crate::home::spend::spend;

    page_citations(NoteRequest) -> "PageCitations" = crate::note::citations::page_citations;
    about_note(NoteRequest) -> "AboutNote" = crate::note::about::about_note;
    find_quote(QuoteRequest) -> "QuotePlace | null" = crate::note::source::find_quote;
    source_text(QuoteRequest) -> "SourceText" = crate::note::source::source_text;

    recover(NoRequest) -> "Changed" = catena_store::change::recover;
    init(InitRequest) -> "Changed" = crate::upkeep::init;
    rebuild_index(WriteRequest) -> "Changed" = crate::upkeep::rebuild_index;
    status(NoRequest) -> "Status" = catena_compile::status::status;
    estimate(CompileRequest) -> "Estimate" = catena_compile::batch::estimate::estimate;
    compile(CompileRequest) -> "CompileReport" = catena_compile::compile;
    source_files(SourceFilesRequest) -> "string[]" = catena_compile::select::source_files;
    clear_queue(NoRequest) -> "null" = catena_compile::select::clear_queue;
    waiting_reviews(NoRequest) -> "WaitingReview[]" = crate::reviews::waiting;
    resume_review(ReviewRequest) -> "ReviewReport" = crate::reviews::resume;
    discard_review(ReviewRequest) -> "null" = crate::reviews::discard;
    retract(RetractRequest) -> "CompileReport" = crate::retract::retract;
    resolve(ResolveRequest) -> "Changed" = catena_compile::review::decisions::resolve;
    correct(CorrectRequest) -> "Changed" = catena_compile::review::decisions::correct;
    add(AddRequest) -> "AddReport" = crate::add::add;
    following(NoRequest) -> "Following" = crate::follow::following;
    follow(FollowRequest) -> "RefreshReport" = crate::follow::follow;
    unfollow(UnfollowRequest) -> "Changed" = crate::follow::unfollow;
    refresh(RefreshRequest) -> "RefreshReport" = crate::follow::refresh;
    propose_queries(QueriesRequest) -> "Queries" = crate::research::propose_queries;
    search_web(WebSearchRequest) -> "WebResults" = crate::research::search_web;
    check_claims(CheckClaimsRequest) -> "Verdict[]" = crate::check_claims::check_claims;
    passages(PassagesRequest) -> "Passages" = crate::preview::passages;
    history(NoRequest) -> "HistoryEntry[]" = catena_store::change::history::list;
    undo(UndoRequest) -> "UndoReport" = crate::undo::undo;
}

/// Runs an operation whose request and result are JSON.
pub async fn call(session: &Session, host: &dyn Host, name: &str, request: &str) -> Result<String> {
    let request = serde_json::from_str(request).map_err(|cause| bad_request(name, &cause))?;
    let result = perform(session, host, name, request).await?;
    serde_json::to_string(&result)
        .map_err(|cause| Error::new(ErrorCode::Internal, cause.to_string()))
}

/// Takes the settings for the operations that follow, and returns them with their defaults filled in.
async fn configure(
    session: &Session,
    _host: &dyn Host,
    mut settings: Settings,
) -> Result<Settings> {
    (settings.wiki_folder, settings.raw_folder) =
        catena_page::schema::folders(&settings.wiki_folder, &settings.raw_folder)?;
    session.settings.replace(settings.clone());
    Ok(settings)
}

fn bad_request(name: &str, cause: &serde_json::Error) -> Error {
    if name == "configure" {
        Error::new(
            ErrorCode::Settings,
            message!(
                settings_unreadable,
                "The settings cannot be read: {cause}. Correct them in data.json.",
                cause = cause.to_string()
            ),
        )
    } else {
        Error::new(
            ErrorCode::Usage,
            message!(
                request_unreadable,
                "The request for {name} cannot be read: {cause}.",
                name,
                cause = cause.to_string()
            ),
        )
    }
}
