//! Fetching. A person may name any address, but nothing on a public host can lead on to a private one: not by a
//! redirect, a picture or a feed's link, and not by a name that resolves there.

use std::net::{IpAddr, Ipv4Addr};

use catena_formats::limits::TEXT_BYTES;
use catena_notes::charset;
use catena_notes::error::{Error, ErrorCode, Result};
use catena_notes::message;
use catena_notes::message::Message;
use catena_notes::sentences::has_word;
use catena_notes::wording::truncate;
use catena_store::host::{ApiCall, FetchRequest, Host};
use serde_json::Value;
use url::{Host as Name, Url};

const MAX_REDIRECTS: usize = 8;
/// The waits before a service that is busy is asked again, in tenths of a second.
const WAITS: [u32; 5] = [10, 20, 40, 80, 160];

#[derive(Clone, Copy)]
pub struct Web<'a> {
    pub host: &'a dyn Host,
    pub named_by: NamedBy,
}

/// Who gave the first address.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum NamedBy {
    #[default]
    Person,
    /// It may not be private either.
    Agent,
    /// A person ticked it, so it may be private only if they could see that.
    Search,
}

/// What a service replied.
pub struct Answer {
    pub status: u16,
    /// Null if it sent something else.
    pub json: Value,
    /// For fetching what it names.
    pub referrer: Referrer,
}

/// What named an address: a page, a feed or a service.
#[derive(Clone, Copy)]
pub struct Referrer {
    pub is_private: bool,
}

pub struct Fetched {
    /// Where the redirects ended.
    pub url: Url,
    pub content_type: String,
    pub bytes: Vec<u8>,
    /// For fetching what it names.
    pub referrer: Referrer,
}

impl Fetched {
    pub fn text(&self) -> Result<String> {
        let declared = charset::declared_in(self.content_type.as_bytes())
            .or_else(|| charset::declared_in(&self.bytes));
        charset::decode(&self.bytes, declared.as_deref())
    }
}

impl Web<'_> {
    /// `referrer` is what named the address; `None` if a person did.
    pub async fn get(
        self,
        url: &Url,
        referrer: Option<Referrer>,
        max_bytes: usize,
    ) -> Result<Fetched> {
        let may_be_private = match (referrer, self.named_by) {
            (Some(referrer), _) => referrer.is_private,
            (None, NamedBy::Person) => true,
            (None, NamedBy::Agent) => false,
            (None, NamedBy::Search) => is_plainly_private(url),
        };
        self.follow(url.clone(), may_be_private, max_bytes)
            .await
            .map_err(|error| about(url, error))
    }

    /// Calls a service that the person chose. No redirect is followed, since it would carry their key along.
    pub async fn call(self, url: &Url, api: ApiCall) -> Result<Answer> {
        let named = |error| about(url, error);
        let addresses = self.addresses(url, true).await.map_err(named)?;
        let referrer = Referrer {
            is_private: is_only_private(url, &addresses),
        };
        let request = FetchRequest {
            url: url.to_string(),
            addresses,
            max_bytes: TEXT_BYTES,
            api: Some(api),
        };
        let mut waits = WAITS.into_iter();
        loop {
            self.host.checkpoint().await?;
            let (reply, bytes) = self.host.fetch(&request).await.map_err(named)?;
            let Some(wait) = waits
                .next()
                .filter(|_| matches!(reply.status, 429 | 502..=504 | 529))
            else {
                let json = serde_json::from_slice(&bytes).unwrap_or_default();
                return Ok(Answer {
                    status: reply.status,
                    json,
                    referrer,
                });
            };
            for _ in 0..wait {
                self.host.sleep(100).await;
                self.host.checkpoint().await?;
            }
        }
    }

    /// The IP addresses that a request may go to.
    async fn addresses(self, url: &Url, may_be_private: bool) -> Result<Vec<String>> {
        let refuse = |message: Message| Err(Error::new(ErrorCode::Unreachable, message));
        let addresses = match url
            .host()
            .filter(|_| matches!(url.scheme(), "http" | "https"))
        {
            Some(Name::Domain(name)) if is_local_name(name) && !may_be_private => Vec::new(),
            Some(Name::Domain(name)) => self.host.look_up(name).await?,
            Some(Name::Ipv4(address)) => vec![address.to_string()],
            Some(Name::Ipv6(address)) => vec![address.to_string()],
            None => {
                return refuse(message!(
                    not_on_web,
                    "is not on the web, or leads off it. Only http and https are fetched."
                ));
            }
        };
        if !may_be_private
            && (is_plainly_private(url) || addresses.iter().any(|one| is_private_text(one)))
        {
            let name = url.host_str().unwrap_or_default();
            let who = if self.named_by == NamedBy::Agent {
                message!(an_agent, "an agent")
            } else {
                message!(a_public_site, "a public site")
            };
            return refuse(message!(
                private_address,
                "was not fetched: {who} may not lead to the private address {name}.",
                who,
                name
            ));
        }
        Ok(addresses)
    }

    async fn follow(
        self,
        mut url: Url,
        mut may_be_private: bool,
        max_bytes: usize,
    ) -> Result<Fetched> {
        let refuse = |message: Message| Err(Error::new(ErrorCode::Unreachable, message));
        for _ in 0..=MAX_REDIRECTS {
            self.host.checkpoint().await?;
            url.set_fragment(None);
            let addresses = self.addresses(&url, may_be_private).await?;
            may_be_private = is_only_private(&url, &addresses);

            let (reply, bytes) = self
                .host
                .fetch(&FetchRequest {
                    url: url.to_string(),
                    addresses,
                    max_bytes,
                    api: None,
                })
                .await?;
            match (
                reply.status,
                reply.location.and_then(|location| url.join(&location).ok()),
            ) {
                (200..300, _) => {
                    let content_type = reply.content_type.unwrap_or_default().to_lowercase();
                    return Ok(Fetched {
                        url,
                        content_type,
                        bytes,
                        referrer: Referrer {
                            is_private: may_be_private,
                        },
                    });
                }
                (300..=308, Some(next)) => url = next,
                (status @ (401 | 402 | 403 | 429), _) => {
                    return refuse(message!(
                        fetch_refused,
                        "was refused (status {status}). Open it in a browser, and save it from there.",
                        status
                    ));
                }
                (status, _) => {
                    return refuse(message!(
                        fetch_failed,
                        "cannot be fetched (status {status}). Check the address.",
                        status
                    ));
                }
            }
        }
        refuse(message!(
            endless_redirects,
            "redirects without end. Open it in a browser, and save it from there."
        ))
    }
}

/// Puts the address before a message that starts with its verb.
fn about(url: &Url, error: Error) -> Error {
    if matches!(error.code, ErrorCode::Cancelled | ErrorCode::Settings) {
        return error;
    }
    let address = truncate(without_secrets(url).as_str(), 120);
    Error::new(
        error.code,
        message!(about_file, "{name} {fault}", name = address, fault = error),
    )
}

/// Whether an address shows by itself that it is on this machine or its network.
pub fn is_plainly_private(url: &Url) -> bool {
    match url.host() {
        Some(Name::Domain(name)) => is_local_name(name),
        Some(Name::Ipv4(address)) => is_private(address.into()),
        Some(Name::Ipv6(address)) => is_private(address.into()),
        None => false,
    }
}

/// A name with both kinds of address may have answered from the public one.
fn is_only_private(url: &Url, addresses: &[String]) -> bool {
    if addresses.is_empty() {
        is_plainly_private(url)
    } else {
        addresses.iter().all(|one| is_private_text(one))
    }
}

fn is_private_text(address: &str) -> bool {
    address.parse().ok().is_none_or(is_private)
}

fn is_local_name(name: &str) -> bool {
    let last = name
        .trim_end_matches('.')
        .rsplit_once('.')
        .map(|(_, last)| last);
    last.is_none_or(|last| has_word("localhost local internal lan home arpa", last))
}

fn is_private(address: IpAddr) -> bool {
    match address.to_canonical() {
        IpAddr::V4(address) => matches!(
            address.octets(),
            [0 | 10 | 127 | 224.., ..]
                | [100, 64..128, ..]
                | [169, 254, ..]
                | [172, 16..32, ..]
                | [192, 168, ..]
                | [192, 0, 0, _]
                | [198, 18 | 19, ..]
        ),
        IpAddr::V6(address) => {
            let wrapped = |high: u16, low: u16| {
                is_private(Ipv4Addr::from(u32::from(high) << 16 | u32::from(low)).into())
            };
            match address.segments() {
                // NAT64 and 6to4 carry an IPv4 address.
                [0x64, 0xff9b, 0, 0, 0, 0, high, low] | [0x2002, high, low, ..] => {
                    wrapped(high, low)
                }
                [first, ..] => first >> 13 != 1,
            }
        }
    }
}

/// A web address as a person typed or pasted it.
pub fn parse(input: &str) -> Result<Url> {
    let address = if input.starts_with("www.") {
        format!("https://{input}")
    } else {
        input.replacen("feed://", "https://", 1)
    };
    Url::parse(&address).map_err(|cause| {
        Error::new(
            ErrorCode::Usage,
            message!(
                not_an_address,
                "{input} is not a web address ({cause}). Copy it from the browser.",
                input,
                cause = cause.to_string()
            ),
        )
    })
}

/// The address as it is written into the vault.
pub fn without_secrets(url: &Url) -> Url {
    let mut url = url.clone();
    let _ = (url.set_username(""), url.set_password(None));
    url
}

/// Equal for addresses that differ only in their scheme, a `www`, a final slash, a fragment or tracking.
pub fn identity(address: &str) -> String {
    let Ok(url) = Url::parse(address) else {
        return address.into();
    };
    let is_tracking = |key: &str| {
        key.starts_with("utm_") || has_word("fbclid gclid mc_cid mc_eid igshid ref_src", key)
    };
    let mut pairs: Vec<&str> = url.query().unwrap_or_default().split('&').collect();
    pairs.retain(|pair| {
        !pair.is_empty() && !is_tracking(pair.split('=').next().unwrap_or_default())
    });
    pairs.sort_unstable();
    let host = url
        .host_str()
        .unwrap_or_default()
        .trim_start_matches("www.");
    format!(
        "{host}:{}{}?{}",
        url.port().unwrap_or(0),
        url.path().trim_end_matches('/'),
        pairs.join("&")
    )
}
