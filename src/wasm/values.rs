//! Values on their way into and out of JavaScript. File contents cross as bytes, and the rest through serde.

use std::cell::RefCell;
use std::rc::Rc;

use catena_notes::charset;
use catena_notes::error::{Error, ErrorCode, Result};
use catena_notes::message;
use catena_notes::message::{Translator, translating};
use js_sys::{Function, Uint8Array};
use serde::Serialize;
use serde::de::DeserializeOwned;
use serde_json::Value;
use serde_wasm_bindgen::Serializer;
use wasm_bindgen::prelude::*;

/// Makes plain objects and `null`, as the generated types say.
const SERIALIZER: Serializer = Serializer::json_compatible();

thread_local! {
    static TRANSLATOR: RefCell<Option<Translator>> = const { RefCell::new(None) };
}

/// From now on each message goes to `translate` as a code with arguments. Where that returns nothing, it stays English.
#[wasm_bindgen(js_name = setTranslator)]
pub fn set_translator(
    #[wasm_bindgen(unchecked_param_type = "(message: CodedMessage) => string | undefined")]
    translate: Function,
) {
    TRANSLATOR.set(Some(Rc::new(move |coded| {
        let coded = coded.serialize(&SERIALIZER).ok()?;
        translate.call1(&JsValue::NULL, &coded).ok()?.as_string()
    })));
}

/// The text of a file in any encoding, with `\n` line ends. Throws a `CoreError` that starts with its verb.
#[wasm_bindgen(js_name = decodeFile)]
pub fn decode_file(bytes: &[u8]) -> std::result::Result<String, JsValue> {
    charset::decode(bytes, None).map_err(|error| error_to_js(&error))
}

pub fn error_to_js(error: &Error) -> JsValue {
    to_js(error).expect("an error is two strings")
}

pub fn to_js(value: &impl Serialize) -> Result<JsValue> {
    let translator = TRANSLATOR.with_borrow(Clone::clone);
    translating(translator, || value.serialize(&SERIALIZER)).map_err(cannot_cross)
}

/// A large value with no optional fields, read without a copy in between.
pub fn plain_from_js<T: DeserializeOwned>(value: &JsValue) -> Result<T> {
    serde_wasm_bindgen::from_value(value.clone()).map_err(cannot_cross)
}

/// A host's answer. To TypeScript a field that is `undefined` is absent, while to serde it is null.
pub fn from_js<T: DeserializeOwned>(value: &JsValue) -> Result<T> {
    let mut value: Value = plain_from_js(value)?;
    if let Value::Object(fields) = &mut value {
        fields.retain(|_, field| !field.is_null());
    }
    serde_json::from_value(value).map_err(cannot_cross)
}

/// An operation's request, without the fields that are `undefined` or null at any depth.
pub fn request_from_js(request: JsValue) -> Result<Value> {
    let mut request = plain_from_js(&request)?;
    drop_null_fields(&mut request);
    Ok(request)
}

fn drop_null_fields(value: &mut Value) {
    match value {
        Value::Object(fields) => {
            fields.retain(|_, field| !field.is_null());
            fields.values_mut().for_each(drop_null_fields);
        }
        Value::Array(items) => items.iter_mut().for_each(drop_null_fields),
        _ => {}
    }
}

pub fn bytes_from_js(value: JsValue) -> Option<Vec<u8>> {
    if value.is_null() || value.is_undefined() {
        return None;
    }
    Some(value.unchecked_into::<Uint8Array>().to_vec())
}

fn cannot_cross(cause: impl ToString) -> Error {
    Error::new(
        ErrorCode::Internal,
        message!(
            value_cannot_cross,
            "A value cannot pass between the core and its host: {cause}.",
            cause = cause.to_string()
        ),
    )
}
