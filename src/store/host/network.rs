//! What the core and a host say to each other about the web, git and mail. No key or password passes through the core.

use serde::{Deserialize, Serialize};
use tsify::Tsify;

#[derive(Clone, Debug, Serialize, Tsify)]
pub struct FetchRequest {
    pub url: String,
    /// What `look_up` gave and the core allowed. The host connects to no other.
    pub addresses: Vec<String>,
    /// A longer body, once decompressed, fails with `TooLarge`.
    pub max_bytes: usize,
    /// Set for a service that the person chose, and never for an address that a page gave.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[tsify(optional)]
    pub api: Option<ApiCall>,
}

/// What a request to a service has beyond a plain GET.
#[derive(Clone, Debug, Default, Serialize, Tsify)]
pub struct ApiCall {
    /// Whose key the host adds as a bearer token. Without that key it fails with `Settings`, and sends nothing.
    pub key: Option<ServiceKey>,
    pub headers: Vec<(String, String)>,
    /// JSON, which makes the request a POST.
    pub body: Option<String>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Tsify)]
#[serde(rename_all = "lowercase")]
pub enum ServiceKey {
    Notion,
    Tavily,
}

#[derive(Clone, Debug, Default, Deserialize, Tsify)]
pub struct FetchReply {
    pub status: u16,
    pub content_type: Option<String>,
    pub location: Option<String>,
}

#[derive(Clone, Debug, Serialize, Tsify)]
pub struct CloneRequest {
    /// As git takes it.
    pub address: String,
    /// By default the repository's own.
    pub branch: Option<String>,
    /// The commit that the core has seen already.
    pub known: Option<String>,
}

/// A repository's latest commit, in a temporary folder.
#[derive(Clone, Debug, Deserialize, Tsify)]
pub struct Checkout {
    /// For `Host::browse` and `Host::load`.
    pub folder: String,
    pub commit: String,
}

/// A folder on an IMAP server. The host finds the password, and changes nothing on the server.
#[derive(Clone, Debug, PartialEq, Serialize, Tsify)]
pub struct MailFolder {
    pub host: String,
    pub port: u16,
    /// TLS from the start. Otherwise STARTTLS, which only this machine's own server may lack.
    pub secure: bool,
    pub user: String,
    pub name: String,
}

#[derive(Clone, Debug, Deserialize, Tsify)]
pub struct MailListing {
    /// The server changes it when it numbers the messages afresh.
    pub validity: u32,
    /// Later messages have higher ones.
    pub uids: Vec<u32>,
}
