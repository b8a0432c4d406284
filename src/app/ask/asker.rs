//! One question, from the search to the checked answer.

use catena_notes::error::{Error, ErrorCode, Result};
use catena_notes::markdown::escape::one_line;
use catena_notes::message;
use catena_notes::search::Query;
use catena_page::citation::Citation;
use catena_store::memory::Memory;
use catena_store::model::Model;
use catena_store::settings::ModelChoice;

use super::dialogue::{Dialogue, Outcome};
use super::markdown::Draft;
use super::reader::Reader;
use super::report::{Answer, AnswerKind, AskRequest};
use super::retriever::{Retriever, without_operators};
use super::standing::Concern;
use super::{actions, answer, opening, quotes};

const MAX_QUESTION_CHARACTERS: usize = 2000;

pub struct Asker<'a> {
    pub retriever: &'a Retriever<'a>,
    pub model: &'a Model<'a>,
    pub judge: Option<&'a ModelChoice>,
    pub memory: &'a Memory,
    /// Part of an evaluation, which reports its own progress and has to count every token.
    pub is_trial: bool,
}

impl Asker<'_> {
    /// The answer, and the quotes behind all that the model was shown.
    pub async fn answer(&self, request: &AskRequest) -> Result<(Answer, Vec<Citation>)> {
        let scope = self.retriever.scope;
        let question = checked_question(&request.question)?;
        let follows = request
            .earlier
            .iter()
            .map(|turn| turn.question.clone())
            .collect();
        let mut answer = Answer {
            question: question.clone(),
            follows,
            model: self.model.name(),
            ..Answer::default()
        };
        if !request.answer_only
            && let Some(action) = actions::in_plain_words(&question, self.memory)
        {
            return Ok((actions::proposing(answer, action), Vec::new()));
        }
        let mut reader = Reader::new(self.retriever);
        if scope.is_empty() {
            answer.kind = AnswerKind::Empty;
            let not_found = Some(format!(
                "a source to put in {}/",
                scope.wiki.schema.layout.raw
            ));
            answer::complete(
                &mut answer,
                Draft {
                    not_found,
                    ..Draft::default()
                },
                &reader,
            );
            return Ok((answer, Vec::new()));
        }

        let found = opening::find(&reader, &question, &request.earlier).await?;
        let mut written = None;
        if !self.model.is_builtin() {
            let thread = answer
                .follows
                .iter()
                .rev()
                .take(2)
                .fold(question.clone(), |all, other| all + " " + other);
            answer.remembered = self.memory.relevant(&thread);
            answer.warnings.extend(self.memory.overflow());
            let mut dialogue = Dialogue::new(self, request, &answer);
            match dialogue.run(&mut reader, &found).await? {
                Outcome::Proposal(action) => {
                    answer.usage = self.model.usage();
                    return Ok((actions::proposing(answer, action), Vec::new()));
                }
                Outcome::Answer(draft, faults) => {
                    (written, answer.left_out) = (Some(draft), faults)
                }
                Outcome::Unusable(faults) => {
                    answer.left_out = faults;
                    scope.warn(message!(
                        nothing_passed,
                        "Nothing that the model wrote passed the check of its citations."
                    ));
                }
            }
        }
        if written.is_none()
            && let Some(concern) = Concern::of(&question, scope)
        {
            reader = Reader::new(self.retriever);
            written = concern.answer(&mut reader).await?;
        }
        answer.kind = if written.is_some() {
            AnswerKind::Written
        } else {
            AnswerKind::Quotes
        };
        let draft = match written {
            Some(draft) => draft,
            None => quotes::closest(&mut reader, &question, &found).await,
        };
        if draft.blocks.is_empty() {
            answer.kind = AnswerKind::NotFound;
        }
        if draft.blocks.is_empty() || draft.not_found.is_some() {
            let text = without_operators(&question);
            answer.elsewhere = scope.elsewhere(&Query {
                text,
                limit: 50,
                follow_links: false,
                snippets: false,
                ..Query::default()
            });
        }
        answer::complete(&mut answer, draft, &reader);
        answer.usage = self.model.usage();
        let shown = reader
            .evidence
            .all()
            .iter()
            .flat_map(|statement| &statement.quotes);
        Ok((answer, shown.map(|quote| quote.citation.clone()).collect()))
    }
}

fn checked_question(text: &str) -> Result<String> {
    let question = catena_notes::folding::composed(&one_line(text)).into_owned();
    if !question.contains(char::is_alphanumeric) {
        let why = message!(
            empty_question,
            "The question is empty. Type what you want to know."
        );
        return Err(Error::new(ErrorCode::Usage, why));
    }
    if question.chars().count() > MAX_QUESTION_CHARACTERS {
        let why = message!(
            long_question,
            "The question is over 2,000 characters. Shorten it, and add long text as a source."
        );
        return Err(Error::new(ErrorCode::Usage, why));
    }
    Ok(question)
}
