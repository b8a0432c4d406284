//! One question, from the search to the checked answer: the model's rounds, and what each prompt may hold.

use catena_compile::evidence::check::Warnings;
use catena_compile::evidence::judge;
use catena_notes::error::{Error, ErrorCode, Result};
use catena_notes::markdown::escape::one_line;
use catena_notes::wording::truncate;
use catena_page::citation::Citation;
use catena_store::host::{Progress, Step};
use catena_store::memory::Memory;
use catena_store::model::prompt::Prompt;
use catena_store::model::{Model, tokens};
use catena_store::settings::ModelChoice;

use super::answer::{self, Paragraphs};
use super::library::{LEADS, Library};
use super::reading::{Reading, Shown};
use super::reply::{self, Reply};
use super::report::{Answer, AnswerKind, AskRequest};

const SYSTEM: &str = include_str!("../prompts/ask.md");
const BUDGET: usize = 3500;
const ROUNDS: usize = 3;
const MIN_BUDGET: usize = 100;
const MAX_ROUNDS: usize = 8;
const MAX_QUESTION_CHARACTERS: usize = 2000;
const MAX_TURNS: usize = 3;

/// The tokens of index and passages that a prompt gets beside `frame` tokens of question, conversation and memory.
pub fn budget(model: &Model, wish: Option<usize>, frame: usize) -> usize {
    wish.unwrap_or(BUDGET)
        .min(model.room(SYSTEM).saturating_sub(frame + 120))
        .max(MIN_BUDGET)
}

pub fn rounds(wish: Option<usize>) -> usize {
    wish.unwrap_or(ROUNDS).clamp(1, MAX_ROUNDS)
}

pub struct Asker<'a> {
    pub library: &'a Library<'a>,
    pub model: &'a Model<'a>,
    pub judge: Option<&'a ModelChoice>,
    pub memory: &'a Memory,
    /// Part of an evaluation, which reports its own progress and has to count every token.
    pub is_trial: bool,
}

impl Asker<'_> {
    /// The answer, and the passages that it was made from.
    pub async fn answer(&self, request: &AskRequest) -> Result<(Answer, Vec<Citation>)> {
        let question = checked_question(&request.question)?;
        let mut answer = Answer {
            question: question.clone(),
            model: self.model.name(),
            ..Answer::default()
        };
        if self.library.is_empty() {
            answer.kind = AnswerKind::Empty;
            answer.suggestion = Some(format!(
                "a source to put in {}/",
                self.library.wiki.schema.layout.raw
            ));
            answer.answer = answer::markdown(&answer);
            return Ok((answer, Vec::new()));
        }

        self.tell(Step::Read, "Searching");
        let mut reading = Reading::new(self.library, request.arm);
        // "What did it cost?" finds its subject only with the questions before it.
        let before = request
            .earlier
            .iter()
            .rev()
            .take(2)
            .map(|turn| truncate(&turn.question, 300));
        let thread = before
            .chain([question.clone()])
            .collect::<Vec<_>>()
            .join(" ");
        if thread != question {
            reading.find(&thread).await?;
        }
        reading.find(&question).await?;

        let (shown, mut paragraphs) = if self.model.is_builtin() {
            (reading.show(usize::MAX / 2, answer::QUOTES).await, None)
        } else {
            self.converse(request, &thread, &mut reading, &mut answer)
                .await?
        };
        answer.kind = if paragraphs.is_some() {
            AnswerKind::Written
        } else {
            AnswerKind::Quotes
        };
        let paragraphs = paragraphs.get_or_insert_with(|| answer::quotes(&question, &shown));
        if paragraphs.is_empty() {
            answer.kind = AnswerKind::NotFound;
            answer
                .suggestion
                .get_or_insert_with(|| answer::wanted(&question, &shown));
            answer.elsewhere = self.library.elsewhere(&question);
        }
        answer::complete(&mut answer, &thread, paragraphs, &reading, &shown);
        answer.usage = self.model.usage();
        let in_order = (1..).map_while(|number| shown.numbered.get(number));
        Ok((
            answer,
            in_order.map(|quote| quote.citation.clone()).collect(),
        ))
    }

    /// The model's rounds. They end with its checked sentences, with none if it says that the answer is not there, or
    /// with `None` if nothing that it wrote can be used.
    async fn converse(
        &self,
        request: &AskRequest,
        thread: &str,
        reading: &mut Reading<'_>,
        answer: &mut Answer,
    ) -> Result<(Shown, Option<Paragraphs>)> {
        answer.remembered = self.memory.relevant(thread);
        let frame = frame(request, answer, self.model.room(SYSTEM) / 5);
        let mut budget = budget(self.model, request.budget, tokens::estimate(&frame));
        let mut rounds = rounds(request.rounds);
        let mut fault = String::new();
        loop {
            let shown = reading.show(budget, LEADS).await;
            let mut text = shown.render();
            if !reading.searches.is_empty() {
                text += &format!(
                    "\n\nYou have searched for: {}",
                    truncate(&reading.searches.join("; "), 200)
                );
            }
            text.extend([
                frame.as_str(),
                &fault,
                if rounds == 1 {
                    "\n\nAnswer now, with passage numbers. There is no more to open or search."
                } else {
                    ""
                },
            ]);
            self.tell(
                Step::Write,
                &format!("Reading {} passages", shown.picks.len()),
            );
            let prompt = Prompt {
                task: "ask",
                input: serde_json::Value::Null,
                system: SYSTEM.trim_end().into(),
                text,
                shape: None,
            };
            let sent = if self.is_trial {
                self.model.text(&prompt).await
            } else {
                self.model.text_once(&prompt, request.dry_run).await
            };
            let sent = match sent {
                Err(error)
                    if error.code == ErrorCode::ContextOverflow && budget >= 2 * MIN_BUDGET =>
                {
                    budget /= 2;
                    continue;
                }
                sent => sent?,
            };
            rounds -= 1;
            let mut reply = Reply::read(&sent.text, sent.cut_off);
            let asks_for_more = !(reply.open.is_empty() && reply.search.is_empty());
            if asks_for_more && rounds > 0 {
                let mut is_new = false;
                for title in &reply.open {
                    is_new |= reading.open(title, thread).await?;
                }
                for words in &reply.search {
                    is_new |= reading.search(words).await?;
                }
                rounds = if is_new { rounds } else { 1 };
                continue;
            }

            self.tell(Step::Check, "Checking the citations");
            let paragraphs = self.check(&mut reply, &shown, answer).await?;
            answer.suggestion = reply.not_found.clone().filter(|wanted| !wanted.is_empty());
            if !paragraphs.is_empty() || reply.not_found.is_some() || asks_for_more {
                answer.warnings.extend(
                    sent.cut_off
                        .then(|| "The answer was cut off at the model's limit.".into()),
                );
                return Ok((shown, Some(paragraphs)));
            }
            if rounds == 0 {
                answer
                    .warnings
                    .push("Nothing that the model wrote passed the check of its citations.".into());
                return Ok((shown, None));
            }
            let first = answer
                .left_out
                .first()
                .map_or("It was empty.", String::as_str);
            (fault, rounds) = (format!("\n\nYour last reply could not be used: {first}"), 1);
        }
    }

    async fn check(
        &self,
        reply: &mut Reply,
        shown: &Shown,
        answer: &mut Answer,
    ) -> Result<Paragraphs> {
        let attributed = reply.attribute(&answer.question, shown);
        let mut unsupported = Default::default();
        if let Some(choice) = self.judge {
            let judge = self.model.with(choice);
            unsupported =
                judge::unsupported(&judge, &reply.claims().collect::<Vec<_>>(), &shown.numbered)
                    .await?;
            judge.forget().await;
        }
        let all: String = shown
            .picks
            .iter()
            .map(|pick| reply::setting(&pick.quote))
            .collect();
        let (mut warnings, mut paragraphs, mut said) =
            (Warnings::default(), Paragraphs::new(), Vec::new());
        answer.left_out.clear();
        for (heading, claims) in &reply.paragraphs {
            let mut sentences = Vec::new();
            for claim in claims {
                // Small models repeat themselves until they are cut off.
                if said.contains(&&claim.text) {
                    continue;
                }
                said.push(&claim.text);
                let judged = unsupported
                    .get(&claim.text)
                    .map(|why| claim.fault(&format!("does not follow: {why}")));
                match judged.map_or_else(|| claim.check(&shown.numbered, "", &mut warnings), Err) {
                    Ok(checked) => sentences.extend(checked),
                    Err(fault) => answer.left_out.push(fault),
                }
            }
            if !sentences.is_empty() {
                paragraphs.push((
                    heading
                        .clone()
                        .filter(|heading| reply::is_fair_label(heading, &all)),
                    sentences,
                ));
            }
        }
        if attributed > 0 && !paragraphs.is_empty() {
            warnings.warn("The model left out citations. They were matched by their words, so read the quotes.");
        }
        answer.warnings = warnings.warnings;
        Ok(paragraphs)
    }

    fn tell(&self, step: Step, message: &str) {
        if !self.is_trial {
            self.library.host.progress(&Progress {
                step,
                path: None,
                message: message.into(),
                done: 0,
                total: 1,
            });
        }
    }
}

fn checked_question(text: &str) -> Result<String> {
    let question: String =
        unicode_normalization::UnicodeNormalization::nfc(one_line(text).as_str()).collect();
    if !question.contains(char::is_alphanumeric) {
        return Err(Error::new(
            ErrorCode::Usage,
            "The question is empty. Type what you want to know.",
        ));
    }
    if question.chars().count() > MAX_QUESTION_CHARACTERS {
        let message =
            "The question is over 2,000 characters. Shorten it, and add long text as a source.";
        return Err(Error::new(ErrorCode::Usage, message));
    }
    Ok(question)
}

/// What follows the passages: memory, the latest turns that fit `room`, and the question.
fn frame(request: &AskRequest, answer: &Answer, mut room: usize) -> String {
    let mut turns = String::new();
    for turn in request.earlier.iter().rev().take(MAX_TURNS) {
        // An earlier answer's numbers named other passages.
        let said = catena_compile::evidence::check::Claim::from_text(&turn.answer).text;
        let lines = format!(
            "\nQ: {}\nA: {}",
            truncate(&one_line(&turn.question), 300),
            truncate(&said, room.min(600))
        );
        let Some(left) = room.checked_sub(tokens::estimate(&lines)) else {
            break;
        };
        room = left;
        turns.insert_str(0, &lines);
    }
    if !turns.is_empty() {
        turns.insert_str(0, "\n\n# The conversation so far, which is no evidence");
    }
    format!(
        "{}{turns}\n\n# Question\n{}",
        catena_store::memory::steering(&answer.remembered),
        answer.question
    )
}
