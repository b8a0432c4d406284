//! Fetching. A person may name any address, but nothing on a public host can lead on to a private one: not by a
//! redirect, a picture or a feed's link, and not by a name that resolves there.

use std::net::{IpAddr, Ipv4Addr};

use catena_notes::charset;
use catena_notes::error::{Error, ErrorCode, Result};
use catena_notes::sentences::has_word;
use catena_notes::wording::truncate;
use catena_store::host::{FetchRequest, Host};
use url::{Host as Name, Url};

const MAX_REDIRECTS: usize = 8;

#[derive(Clone, Copy)]
pub struct Web<'a> {
    pub host: &'a dyn Host,
    /// The first address is not a person's, so it may not be private either.
    pub public_only: bool,
}

pub struct Fetched {
    /// Where the redirects ended.
    pub url: Url,
    pub content_type: String,
    pub bytes: Vec<u8>,
    is_private: bool,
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
        referrer: Option<&Fetched>,
        max_bytes: usize,
    ) -> Result<Fetched> {
        let may_be_private = referrer.map_or(!self.public_only, |referrer| referrer.is_private);
        self.follow(url.clone(), may_be_private, max_bytes)
            .await
            .map_err(|error| {
                let message = format!("{} {error}", truncate(without_secrets(url).as_str(), 120));
                if error.code == ErrorCode::Cancelled {
                    error
                } else {
                    Error::new(error.code, message)
                }
            })
    }

    async fn follow(
        self,
        mut url: Url,
        mut may_be_private: bool,
        max_bytes: usize,
    ) -> Result<Fetched> {
        let refuse = |message: String| Err(Error::new(ErrorCode::Unreachable, message));
        for _ in 0..=MAX_REDIRECTS {
            self.host.checkpoint().await?;
            url.set_fragment(None);
            let addresses = match url
                .host()
                .filter(|_| matches!(url.scheme(), "http" | "https"))
            {
                Some(Name::Domain(name)) if is_local_name(name) && !may_be_private => Vec::new(),
                Some(Name::Domain(name)) => self.host.look_up(name).await?,
                Some(Name::Ipv4(address)) => vec![address.to_string()],
                Some(Name::Ipv6(address)) => vec![address.to_string()],
                None => {
                    return refuse(
                        "is not on the web, or leads off it. Only http and https are fetched."
                            .into(),
                    );
                }
            };
            let private: Vec<bool> = addresses
                .iter()
                .map(|address| address.parse().ok().is_none_or(is_private))
                .collect();
            let is_named_local = url.domain().is_some_and(is_local_name);
            if !may_be_private && (is_named_local || private.contains(&true)) {
                let name = url.host_str().unwrap_or_default();
                let who = if self.public_only {
                    "an agent"
                } else {
                    "a public site"
                };
                return refuse(format!(
                    "was not fetched: {who} may not lead to the private address {name}."
                ));
            }
            // A name with both kinds of address may have answered from the public one.
            may_be_private = if private.is_empty() {
                is_named_local
            } else {
                !private.contains(&false)
            };

            let (reply, bytes) = self
                .host
                .fetch(&FetchRequest {
                    url: url.to_string(),
                    addresses,
                    max_bytes,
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
                        is_private: may_be_private,
                    });
                }
                (300..=308, Some(next)) => url = next,
                (status @ (401 | 402 | 403 | 429), _) => {
                    return refuse(format!(
                        "was refused (status {status}). Open it in a browser, and save it from there."
                    ));
                }
                (status, _) => {
                    return refuse(format!(
                        "cannot be fetched (status {status}). Check the address."
                    ));
                }
            }
        }
        refuse("redirects without end. Open it in a browser, and save it from there.".into())
    }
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
