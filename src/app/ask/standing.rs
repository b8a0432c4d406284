//! Questions about the wiki itself, such as "What changed last?". No search finds their answer, so the log or the
//! status is read at once, and answers them where no model does. A model reaches both through its tools in any language.

use catena_notes::error::Result;
use catena_notes::sentences::{has_word, words};
use catena_page::{Block, Claim};

use super::evidence::{Statement, marker};
use super::markdown::Draft;
use super::reader::Reader;
use super::room::Room;
use super::scope::Scope;
use super::tools::{self, Call, NO_DISPUTES};

/// The words of such a question that do not say which it is, in the languages of the interface.
const OTHER_WORDS: &str = "what which where how s is are was were has have been do does did should can could i my the a any \
    there in on to with about of most still each other last recently lately latest open up show me list wiki vault \
    source sources page pages qué que cuál dónde en mi mis el la lo las hay ha han se están debería debo puedo último \
    última vez fuentes después ahora o onde no na minhas meu minha as há devo posso eu a por fontes seguir agora de";
const CONCERNS: [(Concern, &str); 3] = [
    (
        Concern::Changes,
        "changed changes new added compiled happened log cambió cambiado cambios nuevo mudou mudanças novo",
    ),
    (
        Concern::Disputes,
        "disagree disagreements disputes disputed contradict contradictions conflict conflicts discrepan contradicen \
        contradicciones discordam divergem contradizem contradições",
    ),
    (
        Concern::Gaps,
        "read next gaps missing leer falta lagunas ler lacunas",
    ),
];
const LOG_ENTRIES: usize = 5;
const ANSWER_TOKENS: usize = 3000;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Concern {
    Changes,
    Disputes,
    Gaps,
}

impl Concern {
    /// `None` as soon as the question names a subject, as "What changed in the law?" does.
    pub fn of(question: &str, scope: &Scope) -> Option<Self> {
        let question = question.to_lowercase();
        let telling = Vec::from_iter(
            words(&question)
                .map(|(_, word)| word)
                .filter(|word| !has_word(OTHER_WORDS, word)),
        );
        let has_all = |(_, list): &(Self, &str)| {
            !telling.is_empty() && telling.iter().all(|word| has_word(list, word))
        };
        CONCERNS
            .into_iter()
            .find(has_all)
            .map(|(concern, _)| concern)
            .filter(|_| scope.has_whole_wiki())
    }

    /// What the tool for it shows, under a heading.
    pub async fn read(self, reader: &mut Reader<'_>, room: Room) -> Result<String> {
        let (heading, call) = match self {
            Self::Changes => (
                "The wiki's log, latest first",
                Call::ReadLog {
                    limit: Some(LOG_ENTRIES),
                },
            ),
            Self::Disputes | Self::Gaps => ("The wiki's status", Call::Status {}),
        };
        Ok(format!(
            "# {heading}\n{}",
            tools::run(reader, call, room).await?
        ))
    }

    /// A list of what the log or the status says of it, as that stands. `reader` has shown nothing yet.
    pub async fn answer(self, reader: &mut Reader<'_>) -> Result<Option<Draft>> {
        self.read(reader, Room::of_tokens(ANSWER_TOKENS)).await?;
        let bears_on_it = |statement: &Statement| {
            let is_on_disputes = statement.page.is_some() || statement.text == NO_DISPUTES;
            is_on_disputes == (self == Self::Disputes)
        };
        let mut items = Vec::new();
        for (number, statement) in (1..)
            .zip(reader.evidence.all())
            .filter(|(_, one)| bears_on_it(one))
        {
            let mut claim = Claim::label(&statement.text);
            claim.citations.push(marker(number));
            items.push(vec![claim]);
        }
        Ok((!items.is_empty()).then(|| Draft {
            blocks: vec![Block::list(items)],
            ..Draft::default()
        }))
    }
}
