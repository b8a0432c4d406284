//! Sentences for people: errors, warnings, findings, progress and history titles.
//!
//! Each is made by [`message!`](crate::message!), which gives it a code and arguments beside its English, so that a
//! host can say it in another language. It is serialised as a plain string.

use std::borrow::{Borrow, Cow};
use std::cell::{OnceCell, RefCell};
use std::fmt::{self, Display};
use std::rc::Rc;

use serde::{Deserialize, Deserializer, Serialize, Serializer};
use serde_json::{Map, Value, json};
use tsify::Tsify;

/// Makes a [`Message`] from a code, its English as `format!` takes it, and each argument as `name` or `name = value`.
///
/// Translations find it by the code, and the arguments by their names. So a code is used for one English text only.
#[macro_export]
macro_rules! message {
    (@value $name:ident) => { &$name };
    (@value $name:ident = $value:expr) => { &$value };
    ($code:ident, $english:literal $(,)?) => {
        $crate::message::Message::new(stringify!($code), format_args!(concat!($english)), &[])
    };
    ($code:ident, $english:literal $(, $name:ident $(= $value:expr)?)+ $(,)?) => {
        match ($($crate::message!(@value $name $(= $value)?),)+) {
            // Through `concat!` the text cannot capture a variable, which no translation would get.
            ($($name,)+) => $crate::message::Message::new(
                stringify!($code),
                format_args!(concat!($english), $($name = $name),+),
                &[$((stringify!($name), &$name)),+],
            ),
        }
    };
}

/// A sentence for people. One that is made from a string has no code, and is never translated.
#[derive(Clone, Default, Tsify)]
#[tsify(type = "string")]
pub struct Message {
    english: String,
    coded: Option<Box<Coded>>,
}

/// A code and its arguments. Those of a message that was stored are read from their JSON only if they are needed.
#[derive(Clone)]
struct Coded {
    json: String,
    value: OnceCell<Option<CodedMessage>>,
}

impl From<CodedMessage> for Box<Coded> {
    fn from(coded: CodedMessage) -> Self {
        Self::new(Coded {
            json: String::new(),
            value: Some(coded).into(),
        })
    }
}

/// What a translation is made from.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, Tsify)]
pub struct CodedMessage {
    pub code: String,
    /// A message inside another also has its English, as `text`.
    #[tsify(type = "Record<string, string | number | (CodedMessage & { text: string })>")]
    pub args: Map<String, Value>,
}

impl Message {
    /// What `message!` expands to.
    pub fn new(code: &str, english: fmt::Arguments, args: &[(&str, &dyn Argument)]) -> Self {
        let coded = CodedMessage {
            code: code.into(),
            args: args
                .iter()
                .map(|(name, arg)| ((*name).into(), arg.value()))
                .collect(),
        };
        Self {
            english: english.to_string(),
            coded: Some(coded.into()),
        }
    }

    pub fn as_str(&self) -> &str {
        &self.english
    }

    pub fn coded(&self) -> Option<&CodedMessage> {
        let Coded { json, value } = self.coded.as_deref()?;
        value
            .get_or_init(|| serde_json::from_slice(json.as_bytes()).ok())
            .as_ref()
    }

    /// Gives a message that was stored as a string its code again.
    pub fn set_coded(&mut self, coded: Option<CodedMessage>) {
        self.coded = coded.map(Into::into);
    }

    /// Its English, and its code and arguments as JSON.
    pub fn stored(&self) -> (String, String) {
        (
            self.english.clone(),
            serde_json::to_string(&self.coded()).unwrap_or_default(),
        )
    }

    pub fn restored((english, json): (String, String)) -> Self {
        let value = OnceCell::new();
        Self {
            english,
            coded: Some(Box::new(Coded { json, value })),
        }
    }
}

/// A value that a message can name.
pub trait Argument: Display {
    /// What a translation gets.
    fn value(&self) -> Value {
        self.to_string().into()
    }
}

impl Argument for str {}
impl Argument for String {}
impl Argument for Box<str> {}
impl Argument for Cow<'_, str> {}
impl Argument for char {}

macro_rules! numbers_are_arguments {
    ($($number:ty),*) => {
        $(impl Argument for $number {
            fn value(&self) -> Value {
                (*self).into()
            }
        })*
    };
}
numbers_are_arguments!(u8, u16, u32, u64, usize, i32, i64, f32, f64);

impl<T: Argument + ?Sized> Argument for &T {
    fn value(&self) -> Value {
        T::value(self)
    }
}

impl Argument for Message {
    fn value(&self) -> Value {
        match self.coded() {
            Some(CodedMessage { code, args }) => {
                json!({"code": code, "args": args, "text": self.english})
            }
            None => self.as_str().into(),
        }
    }
}

/// A number of things: `3 pages` in English, and the bare number to a translation, which has its own plurals.
pub struct Counted<'a>(usize, &'a str);

pub fn counted(number: usize, noun: &str) -> Counted<'_> {
    Counted(number, noun)
}

impl Display for Counted<'_> {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str(&crate::wording::count(self.0, self.1))
    }
}

impl Argument for Counted<'_> {
    fn value(&self) -> Value {
        self.0.into()
    }
}

/// Says a message in another language, if it can.
pub type Translator = Rc<dyn Fn(&CodedMessage) -> Option<String>>;

thread_local! {
    /// Serde passes no context to what it serialises, so the translator waits here.
    static TRANSLATOR: RefCell<Option<Translator>> = const { RefCell::new(None) };
}

/// Runs `serialize` so that each message in it comes out in the translator's words. Whatever is stored stays English.
pub fn translating<T>(translator: Option<Translator>, serialize: impl FnOnce() -> T) -> T {
    let outer = TRANSLATOR.replace(translator);
    let serialized = serialize();
    TRANSLATOR.set(outer);
    serialized
}

impl Serialize for Message {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let translator = TRANSLATOR.with_borrow(Clone::clone);
        let translated = translator.and_then(|translate| translate(self.coded()?));
        serializer.serialize_str(translated.as_deref().unwrap_or(self))
    }
}

impl<'de> Deserialize<'de> for Message {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        String::deserialize(deserializer).map(Self::from)
    }
}

// In everything else, a message is its English.

impl From<String> for Message {
    fn from(english: String) -> Self {
        Self {
            english,
            coded: None,
        }
    }
}

impl From<&str> for Message {
    fn from(english: &str) -> Self {
        String::from(english).into()
    }
}

impl From<&String> for Message {
    fn from(english: &String) -> Self {
        english.clone().into()
    }
}

impl From<Message> for String {
    fn from(message: Message) -> Self {
        message.english
    }
}

impl std::ops::Deref for Message {
    type Target = str;

    fn deref(&self) -> &str {
        &self.english
    }
}

impl Borrow<str> for Message {
    fn borrow(&self) -> &str {
        self
    }
}

impl Display for Message {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.pad(self)
    }
}

impl fmt::Debug for Message {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Debug::fmt(self.as_str(), formatter)
    }
}

impl AsRef<str> for Message {
    fn as_ref(&self) -> &str {
        self
    }
}

impl<Text: AsRef<str> + ?Sized> PartialEq<Text> for Message {
    fn eq(&self, other: &Text) -> bool {
        self.as_str() == other.as_ref()
    }
}

impl Eq for Message {}

impl Ord for Message {
    fn cmp(&self, other: &Self) -> std::cmp::Ordering {
        self.english.cmp(&other.english)
    }
}

impl PartialOrd for Message {
    fn partial_cmp(&self, other: &Self) -> Option<std::cmp::Ordering> {
        Some(self.cmp(other))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn left_out() -> Message {
        let path = "raw/{A}.md";
        let cause = message!(too_long, "It has {pages}.", pages = counted(2, "page"));
        message!(left_out, "{path} was left out. {cause}", path, cause)
    }

    #[test]
    fn has_a_code_and_arguments_beside_its_english() {
        let message = left_out();
        assert_eq!(json!(message), "raw/{A}.md was left out. It has 2 pages.");
        let cause = json!({"code": "too_long", "args": {"pages": 2}, "text": "It has 2 pages."});
        assert_eq!(
            json!(message.coded()),
            json!({"code": "left_out", "args": {"path": "raw/{A}.md", "cause": cause}})
        );
    }

    #[test]
    fn is_translated_only_on_request_and_where_it_can_be() {
        let messages = [left_out(), message!(other, "Other."), "Plain.".into()];
        let translator: Translator =
            Rc::new(|coded| (coded.code == "left_out").then(|| "Omitido.".into()));
        let translated = translating(Some(translator), || json!(messages));
        assert_eq!(translated, json!(["Omitido.", "Other.", "Plain."]));
        assert_eq!(json!(messages[0]), messages[0].as_str());
    }
}
