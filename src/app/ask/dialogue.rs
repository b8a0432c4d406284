//! The calls of one question: the model reads with its tools, answers, and repairs what fails the check. Messages are
//! only ever added, so nothing that it has read is pushed out.

use std::cell::{Cell, RefCell};

use catena_notes::error::{ErrorCode, Result};
use catena_notes::message;
use catena_notes::message::Message;
use catena_notes::sentences::{is_stop, length};
use catena_notes::wording::truncate;
use catena_page::{Basis, Block, Claim, Role, claims, claims_mut, placed};
use catena_store::host::{ChatMessage, ModelReply, Progress, Step, Tool, ToolCall};
use catena_store::memory::steering;
use catena_store::model::{self, Chat, reply, tokens};
use serde_json::{Value, json};

use super::asker::Asker;
use super::checking::{Checker, Faults};
use super::markdown::{self, Draft, cited_part, finished_part, mark_own_code, mark_unsupported};
use super::reader::{Reader, joined};
use super::report::{Answer, AskRequest, ProposedAction};
use super::retriever::Found;
use super::room::{Room, size};
use super::standing::Concern;
use super::tools::{self, Call};
use super::{actions, answer, opening};

const SYSTEM: &str = include_str!("../prompts/ask.md");
/// For a context in which the tools would leave no room to read.
const BRIEF_SYSTEM: &str = include_str!("../prompts/ask-brief.md");
const REPAIR: &str = include_str!("../prompts/ask-repair.md");
const MIN_CONTEXT_FOR_TOOLS: usize = 6000;

const ROUNDS: usize = 10;
const MAX_ROUNDS: usize = 30;
/// More than this seldom helps, and each round pays for all of it again.
const BUDGET: usize = 150_000;
const MIN_BUDGET: usize = 100;
/// The most that a first question's first request holds, and what is kept free of that for the words that frame tools.
const FIRST_REQUEST_CHARACTERS: usize = 24_000;
const FRAMING_CHARACTERS: usize = 1000;
const RESULT_TOKENS: usize = 30_000;
const MIN_RESULT_TOKENS: usize = 150;
/// Kept free for the request to answer, and for what a call itself takes.
const SPARE_TOKENS: usize = 200;
/// An uncited repair that is no longer than this is a remark about the sentence.
const MAX_REMARK: usize = 20;
const MAX_CALLS_AT_ONCE: usize = 12;
const ANSWER_NOW: &str = "There is no more to read. Answer now, from what you have.";

pub enum Outcome {
    /// A checked answer, and why each of its unsupported claims failed.
    Answer(Draft, Vec<String>),
    Proposal(ProposedAction),
    /// Nothing that the model wrote passed.
    Unusable(Vec<String>),
}

pub struct Dialogue<'a> {
    asker: &'a Asker<'a>,
    request: &'a AskRequest,
    question: String,
    /// What follows the material: memory, the date and the question.
    ending: String,
    /// Names and numbers that the answer may use without a source.
    given: String,
    system: &'static str,
    tools: Vec<Tool>,
    messages: Vec<ChatMessage>,
    /// The checked part of the answer that the host was last sent.
    streamed: RefCell<String>,
}

pub fn rounds(wanted: Option<usize>) -> usize {
    wanted.unwrap_or(ROUNDS).clamp(1, MAX_ROUNDS)
}

/// The most tokens of pages and passages that a prompt to this model holds.
pub fn budget(model: &model::Model, wanted: Option<usize>) -> usize {
    wanted
        .unwrap_or(BUDGET)
        .min(model.room(BRIEF_SYSTEM))
        .max(MIN_BUDGET)
}

impl<'a> Dialogue<'a> {
    pub fn new(asker: &'a Asker<'a>, request: &'a AskRequest, answer: &Answer) -> Self {
        let scope = asker.retriever.scope;
        let has_room = asker.model.context() >= MIN_CONTEXT_FOR_TOOLS;
        let mut tools = Vec::new();
        if has_room && rounds(request.rounds) > 1 {
            tools = tools::usable(scope);
            tools.extend((!request.answer_only).then(actions::tool));
        }
        let today = scope.host.now().date;
        let titles = scope
            .wiki
            .catalog
            .pages
            .values()
            .take(2000)
            .map(|page| page.title.clone());
        let given = [today.clone()].into_iter().chain(answer.follows.clone());
        Self {
            asker,
            request,
            question: answer.question.clone(),
            ending: format!(
                "{}\n\n# The owner's message, on {today}\n{}",
                steering(&answer.remembered),
                answer.question
            ),
            given: given
                .chain(answer.remembered.clone())
                .chain(titles)
                .collect::<Vec<_>>()
                .join("\n"),
            system: if has_room { SYSTEM } else { BRIEF_SYSTEM }.trim_end(),
            tools,
            messages: Vec::new(),
            streamed: RefCell::default(),
        }
    }

    pub async fn run<'r>(&mut self, reader: &mut Reader<'r>, found: &Found) -> Result<Outcome> {
        let mut budget = budget(self.asker.model, self.request.budget);
        let mut left = self.open(reader, found, budget).await?;
        let mut rounds = if self.tools.is_empty() {
            1
        } else {
            rounds(self.request.rounds)
        };
        let reply = loop {
            self.tell(Step::Write, message!(asking_the_model, "Thinking"));
            let reply = match self.send(reader, rounds == 1, true).await {
                Err(error)
                    if error.code == ErrorCode::ContextOverflow && budget >= 2 * MIN_BUDGET =>
                {
                    // The model's context is smaller than it was said to be.
                    budget = (budget - left) / 2;
                    *reader = Reader::new(reader.retriever);
                    left = self.open(reader, found, budget).await?;
                    continue;
                }
                reply => reply?,
            };
            if reply.calls.is_empty() || rounds == 1 {
                break reply;
            }
            rounds -= 1;
            self.stream(String::new());
            self.messages.push(reply.message());
            for (at, call) in reply.calls.iter().enumerate() {
                let text = if call.name == actions::TOOL && !self.request.answer_only {
                    match actions::propose(
                        self.asker,
                        &self.question,
                        &self.request.earlier,
                        &call.arguments,
                    )
                    .await
                    {
                        Ok(action) => return Ok(Outcome::Proposal(action)),
                        Err(error) => for_the_model(error)?,
                    }
                } else if at < MAX_CALLS_AT_ONCE {
                    let waiting = reply.calls.len().min(MAX_CALLS_AT_ONCE) - at;
                    // Most results are short, so one may take nearly twice its even share.
                    let share = 2 * left.min(self.free_tokens()) / (waiting + 1);
                    let share = share.min(RESULT_TOKENS);
                    self.run_tool(reader, call, share)
                        .await
                        .or_else(for_the_model)?
                } else {
                    format!("Only {MAX_CALLS_AT_ONCE} calls are run at a time.")
                };
                left = left.saturating_sub(tokens::estimate(&text));
                self.messages.push(ChatMessage::result(call, text));
            }
            if rounds == 1 || left.min(self.free_tokens()) < MIN_RESULT_TOKENS {
                rounds = 1;
                self.messages.push(ChatMessage::user(ANSWER_NOW));
            }
        };
        self.check(reader, &reply).await
    }

    /// Writes the first message, and returns what it leaves of the budget.
    async fn open(
        &mut self,
        reader: &mut Reader<'_>,
        found: &Found,
        budget: usize,
    ) -> Result<usize> {
        self.messages = vec![ChatMessage::user(self.ending.clone())];
        let mut whole = Room::of_tokens(budget.min(self.free_tokens()));
        let earlier = opening::conversation(reader, &self.request.earlier, whole.percent(25)).await;
        whole.spend(&earlier);
        let mut room = if self.tools.is_empty() {
            whole
        } else {
            whole.percent(55)
        };
        if !self.tools.is_empty() || self.request.budget.is_none() {
            let fixed = [self.system, &json!(self.tools).to_string(), &self.ending]
                .map(|text| text.chars().count());
            room.characters =
                (FIRST_REQUEST_CHARACTERS - FRAMING_CHARACTERS).saturating_sub(fixed.iter().sum());
        }
        let standing = match Concern::of(&self.question, reader.scope) {
            Some(concern) => concern.read(reader, room.percent(60)).await?,
            None => String::new(),
        };
        room.spend(&standing);
        let mut material = joined(vec![
            opening::material(reader, &self.question, found, room).await,
            standing,
            earlier,
        ]);
        let left = budget.saturating_sub(tokens::estimate(&material));
        if !self.tools.is_empty() {
            let room = left.min(self.free_tokens().saturating_sub(budget - left));
            material += &format!("\n\nThere is room to read about {} more.", size(room));
        }
        self.messages = vec![ChatMessage::user(material + &self.ending)];
        Ok(left)
    }

    async fn run_tool(
        &self,
        reader: &mut Reader<'_>,
        call: &ToolCall,
        tokens: usize,
    ) -> Result<String> {
        reader.scope.host.checkpoint().await?;
        let call = Call::read(&call.name, &call.arguments)?;
        let doing = match &call {
            Call::Search { query, .. } => message!(
                searching_for,
                "Searching for {words}",
                words = truncate(query, 80)
            ),
            Call::ReadPage { page: name, .. } | Call::ReadSource { source: name, .. } => {
                message!(reading_named, "Reading {name}", name = truncate(name, 80))
            }
            _ => message!(looking_around, "Looking through the wiki"),
        };
        self.tell(Step::Read, doing);
        tools::run(reader, call, Room::of_tokens(tokens)).await
    }

    fn chat<'c>(&'c self, input: &'c Value, must_answer: bool) -> Chat<'c> {
        Chat {
            task: "ask",
            system: self.system,
            messages: &self.messages,
            tools: &self.tools,
            must_answer,
            input,
        }
    }

    fn free_tokens(&self) -> usize {
        self.asker
            .model
            .room_in(&self.chat(&Value::Null, false))
            .saturating_sub(SPARE_TOKENS)
    }

    async fn send(
        &self,
        reader: &Reader<'_>,
        must_answer: bool,
        streams: bool,
    ) -> Result<ModelReply> {
        let passages = (1..)
            .zip(reader.evidence.all())
            .map(|(number, one)| json!({"number": number, "text": one.text}));
        let input = json!({"question": self.question, "passages": Vec::from_iter(passages)});
        let (chat, model) = (self.chat(&input, must_answer), self.asker.model);
        if self.asker.is_trial {
            return model.chat(&chat, &|_| {}).await;
        }
        let checker = std::cell::LazyCell::new(|| {
            Checker::new(&reader.evidence, &self.question, &self.given)
        });
        let checked_length = Cell::new(0);
        let on_text = |text: &str| {
            let finished = if self.request.drafts {
                cited_part(text)
            } else {
                finished_part(text)
            };
            if streams && checked_length.replace(finished.len()) != finished.len() {
                let mut blocks = Draft::parse(finished, reader.scope, &reader.evidence).blocks;
                if self.request.drafts {
                    checker.drop_rejected(&mut blocks);
                } else {
                    checker.keep_sure(&mut blocks);
                }
                let cited = answer::resolve(&mut blocks, &reader.evidence);
                self.stream(answer::markdown(&blocks, &cited));
            }
        };
        model.chat_once(&chat, self.request.dry_run, &on_text).await
    }

    async fn check(&mut self, reader: &Reader<'_>, reply: &ModelReply) -> Result<Outcome> {
        let (model, judge) = (self.asker.model, self.asker.judge);
        let mut text = reply::without_reasoning(&reply.text);
        if reply.cut_off {
            reader.scope.warn(message!(
                answer_cut_off,
                "The answer was cut off at the model's limit."
            ));
            text = &text[..text.rfind(']').map_or(0, |last_marker| last_marker + 1)];
        }
        self.tell(
            Step::Check,
            message!(checking_citations, "Checking the citations"),
        );
        let mut draft = Draft::parse(text, reader.scope, &reader.evidence);
        let checker = Checker::new(&reader.evidence, &self.question, &self.given);
        if checker.is_looping(&draft.blocks) {
            return Ok(Outcome::Unusable(Vec::new()));
        }
        let mut faults = checker
            .faults(&mut draft.blocks, &|_| true, model, judge)
            .await?;
        let is_code = Vec::from_iter(
            placed(&draft.blocks)
                .iter()
                .map(|place| place.role == Role::Excerpt),
        );
        for (at, claim) in claims_mut(&mut draft.blocks).into_iter().enumerate() {
            if is_code[at] && faults.remove(&at).is_some() {
                mark_own_code(claim);
            }
        }
        if !faults.is_empty() {
            self.messages.push(ChatMessage::assistant(text));
            let repaired = self.repair(reader, &mut draft.blocks, &faults).await?;
            faults.retain(|at, _| !repaired.contains(at));
            faults.extend(
                checker
                    .faults(
                        &mut draft.blocks,
                        &|at| repaired.contains(&at),
                        model,
                        judge,
                    )
                    .await?,
            );
        }
        for (_, claim) in claims_mut(&mut draft.blocks)
            .into_iter()
            .enumerate()
            .filter(|(at, _)| faults.contains_key(at))
        {
            mark_unsupported(claim);
        }
        if !self.request.dry_run {
            model.forget().await;
        }
        let faults = faults.into_values().collect::<Vec<_>>();
        if !claims(&draft.blocks).iter().any(|claim| claim.is_cited()) {
            let says_why = draft.not_found.is_some() || !draft.general.is_empty();
            if !says_why
                && (draft.blocks.is_empty() && reply.calls.is_empty() || !faults.is_empty())
            {
                return Ok(Outcome::Unusable(faults));
            }
            draft.blocks.clear();
        }
        Ok(Outcome::Answer(draft, faults))
    }

    /// Has the model write the failed claims again, and returns the positions of those that it did.
    async fn repair(
        &mut self,
        reader: &Reader<'_>,
        blocks: &mut [Block],
        faults: &Faults,
    ) -> Result<Vec<usize>> {
        let failed: Vec<usize> = faults.keys().copied().collect();
        let list: String = (1..)
            .zip(&failed)
            .map(|(number, at)| format!("\n{number}. {}", faults[at]))
            .collect();
        self.messages
            .push(ChatMessage::user(format!("{REPAIR}{list}")));
        if self.asker.model.room_in(&self.chat(&Value::Null, true)) == 0 {
            return Ok(Vec::new());
        }
        self.tell(
            Step::Check,
            message!(repairing_answer, "Repairing what failed the check"),
        );
        let reply = match self.send(reader, true, false).await {
            Err(error) if model::is_bad_reply(&error) || error.code == ErrorCode::Budget => {
                return Ok(Vec::new());
            }
            reply => reply?,
        };
        let (mut claims, mut repaired) = (claims_mut(blocks), Vec::new());
        for line in reply::without_reasoning(&reply.text).lines() {
            if let Some((number, text)) = numbered_line(line)
                && let Some(&at) = number.checked_sub(1).and_then(|at| failed.get(at))
                && let Some(claim) = as_one_claim(&markdown::parse(
                    text,
                    reader.scope,
                    &reader.evidence,
                    &|number| number,
                ))
                // "(leave it out)" must not take a statement's place.
                && (claim.is_cited() || !claims[at].is_cited() || claim.plain().ends_with(is_stop) && length(&claim.plain()) > MAX_REMARK)
            {
                *claims[at] = claim;
                repaired.push(at);
            }
        }
        Ok(repaired)
    }

    fn stream(&self, markdown: String) {
        if *self.streamed.borrow() != markdown {
            self.tell(Step::Answer, markdown.clone().into());
            self.streamed.replace(markdown);
        }
    }

    fn tell(&self, step: Step, message: Message) {
        if !self.asker.is_trial {
            self.asker.retriever.scope.host.progress(&Progress {
                step,
                path: None,
                message,
                done: 0,
                total: 1,
            });
        }
    }
}

/// The text of an error that the model can do something about. Any other ends the question.
fn for_the_model(error: catena_notes::error::Error) -> Result<String> {
    use ErrorCode::{EmptySource, NotASource, NotFound, TooLarge, Unreadable, Usage};
    match error.code {
        Usage | NotFound | EmptySource | NotASource | Unreadable | TooLarge => {
            Ok(error.message.to_string())
        }
        _ => Err(error),
    }
}

/// The number and the text of a line such as `2. Text` or `2) Text`.
fn numbered_line(line: &str) -> Option<(usize, &str)> {
    let (number, text) = line.trim().split_once(' ')?;
    Some((
        number
            .trim_matches('*')
            .strip_suffix(['.', ')', ':'])?
            .parse()
            .ok()?,
        text,
    ))
}

/// The sentences of a repair, joined so that they can take the place of one.
fn as_one_claim(blocks: &[Block]) -> Option<Claim> {
    let mut sentences = placed(blocks)
        .into_iter()
        .filter(|place| place.role != Role::Excerpt)
        .map(|place| place.claim);
    let mut claim = sentences.next()?.clone();
    for sentence in sentences {
        claim.text = format!("{} {}", claim.text, sentence.text);
        claim.citations.extend(sentence.citations.iter().cloned());
        if sentence.basis == Basis::Inferred {
            claim.basis = Basis::Inferred;
        }
    }
    Some(claim)
}
