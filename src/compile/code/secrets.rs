//! Keeps keys and passwords out of the vault and out of prompts. It knows their usual shapes, and cannot know all.

use catena_formats::code::BLANK;
use catena_notes::sentences::has_word;

const NAMES: &str = ".npmrc .pypirc .netrc .htpasswd .git-credentials .envrc .pgpass id_rsa id_dsa id_ecdsa id_ed25519 kubeconfig";
const EXTENSIONS: &str = "env pem key p12 pfx jks keystore kdbx ppk tfvars tfstate gpg";
const SETTINGS_EXTENSIONS: &str = "json yaml yml toml ini cfg conf txt xml properties";
const TOKEN_STARTS: &str = "sk- sk_live_ sk_test_ rk_live_ ghp_ gho_ ghs_ ghu_ github_pat_ glpat- xoxb- xoxp- xoxa- AKIA ASIA AIza hf_ npm_ pypi- eyJ";
const KEY_WORDS: [&str; 8] = [
    "password",
    "passwd",
    "secret",
    "token",
    "apikey",
    "accesskey",
    "privatekey",
    "credential",
];

pub fn is_secret_name(name: &str, is_folder: bool) -> bool {
    let name = name.to_lowercase();
    if is_folder {
        return has_word(".ssh .aws .gnupg .secrets", &name);
    }
    let (stem, extension) = name.rsplit_once('.').unwrap_or((&name, "txt"));
    let is_store = ["secret", "credential", "service-account", "service_account"]
        .iter()
        .any(|word| stem.contains(word));
    name.starts_with(".env.")
        || has_word(NAMES, &name)
        || has_word(EXTENSIONS, extension)
        || (is_store && has_word(SETTINGS_EXTENSIONS, extension))
}

/// The text with each line that may hold a secret replaced, and whether there was one.
pub fn blanked(text: &str) -> (String, bool) {
    let (mut result, mut found, mut in_key) = (String::with_capacity(text.len()), false, false);
    for line in text.lines() {
        let is_key_body = || {
            line.split(|c: char| !c.is_ascii_alphanumeric() && !"+/=".contains(c))
                .any(|run| run.len() >= 40)
        };
        let starts_key = line.contains("-----BEGIN") && line.contains("PRIVATE KEY");
        // A key's last line is short, and comes before its end mark.
        in_key &= !line.contains("-----END")
            && (is_key_body() || !line.trim().contains(' ') || line.contains(": "));
        let is_secret = in_key || (starts_key && is_key_body()) || has_secret(line);
        in_key |= starts_key
            && !line.contains("-----END")
            && line
                .trim_end_matches(['"', '\'', ',', '+', ' ', '\\', 'n'])
                .ends_with("-----");
        found |= is_secret;
        result.extend([if is_secret { BLANK } else { line }, "\n"]);
    }
    (result, found)
}

fn has_secret(line: &str) -> bool {
    let is_mixed = |word: &str| {
        word.contains(|c: char| c.is_ascii_digit())
            && word.contains(|c: char| c.is_ascii_alphabetic())
    };
    let mut words = line.split(|c: char| !c.is_ascii_alphanumeric() && !"-_".contains(c));
    let is_token = |word: &str| {
        word.len() >= 20
            && (is_mixed(word) || word.starts_with("AKIA"))
            && TOKEN_STARTS.split(' ').any(|start| word.starts_with(start))
    };
    let has_login = line.split("://").skip(1).any(|rest| {
        let login = rest
            .split(['/', ' ', '"', '\''])
            .next()
            .and_then(|authority| authority.rsplit_once('@'));
        login
            .and_then(|(login, _)| login.split_once(':'))
            .is_some_and(|(_, password)| password.len() > 3 && is_literal(password))
    });
    let assigns = line.match_indices(['=', ':']).take(20).any(|(at, _)| {
        let before = line[..at].trim_end_matches([' ', '"', '\'', ':', ']']);
        // A type may stand between a name and its value.
        let names = before
            .rsplit([' ', '"', '\'', '.', '('])
            .take(if line[..at].contains(": ") { 2 } else { 1 });
        let after = line[at + 1..].trim_start_matches([' ', '=']);
        let quoted = after
            .strip_prefix(['"', '\'', '`'])
            .and_then(|rest| rest.split(['"', '\'', '`']).next());
        // A connection string's value ends at a semicolon.
        let in_list = line[..at].contains(';') && !line[at + 1..].starts_with(' ');
        let bare = if in_list {
            after.split([';', '"', '\'']).next().unwrap_or_default()
        } else {
            after.trim_end()
        };
        // In code a bare word is a variable. In the environment's upper case, it is the value.
        let is_variable = before
            .rsplit([' ', '-'])
            .next()
            .is_some_and(|name| name.contains(char::is_lowercase));
        let is_word = bare.chars().all(|c| c.is_ascii_lowercase());
        let bare = Some(bare).filter(|value| {
            (is_mixed(value) || in_list || (is_word && !is_variable))
                && !value.contains([',', ';', '.', '(', ')', '[', '<', ':'])
        });
        let is_password = |value: &&str| {
            let names_one = ["password", "pass", "pwd"]
                .iter()
                .any(|end| before.to_lowercase().ends_with(end));
            // A passphrase has spaces, and unlike a prompt for one it does not speak of itself.
            let is_phrase = names_one
                && !value.to_lowercase().contains("pass")
                && is_literal(&value.replace(' ', ""));
            value.len() >= 6 && (is_phrase || (is_literal(value) && (is_mixed(value) || names_one)))
        };
        quoted.or(bare).filter(is_password).is_some() && names.into_iter().any(is_key_name)
    });
    let has_bearer = ["Bearer ", "Basic "]
        .iter()
        .flat_map(|scheme| line.split(scheme).skip(1))
        .any(|rest| {
            let token = rest.split([' ', '"', '\'', '`']).next().unwrap_or_default();
            token.len() >= 16 && is_mixed(token) && is_literal(token)
        });
    words.any(is_token) || has_login || assigns || has_bearer
}

fn is_key_name(name: &str) -> bool {
    let name = name.to_lowercase();
    let last = name.rsplit(['_', '-', ';']).next().unwrap_or_default();
    has_word("pass pwd", last)
        || KEY_WORDS
            .iter()
            .any(|word| name.replace(['_', '-'], "").contains(word))
}

/// Not a sentence, and not a placeholder such as `$PW`, `${pw}`, `{{ pw }}`, `%(pw)s` or `<password>`.
fn is_literal(value: &str) -> bool {
    let is_template = |(open, close): &(&str, char)| {
        value
            .split_once(open)
            .is_some_and(|(_, rest)| rest.contains(*close))
    };
    !value.contains(' ')
        && !value.starts_with(['$', '<', '[', '(', '{'])
        && ![("{", '}'), ("$(", ')'), ("%(", ')')]
            .iter()
            .any(|marks| value.len() < 40 && is_template(marks))
}
