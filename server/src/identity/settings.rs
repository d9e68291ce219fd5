//! The logins that the flags describe.

use clap::builder::{BoolishValueParser, NonEmptyStringValueParser};

use super::USER;

const MAX_NAME: usize = 32;
const KEYS: [&str; 5] = ["name", "issuer", "audience", "jwks", "secret"];

#[derive(clap::Args, Default)]
#[command(next_help_heading = "Sign-in")]
#[group(id = "identity")]
pub(crate) struct Args {
    /// Accept JWTs signed with this shared secret, of 32 bytes or more
    #[arg(long, env = "PINCER_JWT_SECRET", value_name = "SECRET", hide_env_values = true)]
    pub(super) jwt_secret: Option<String>,

    /// Accept JWTs signed with a key in this key set
    #[arg(long, env = "PINCER_JWKS", value_name = "URL|FILE", hide_env_values = true)]
    pub(super) jwks: Option<String>,

    /// The `iss` that a JWT must have
    #[arg(long, env = "PINCER_JWT_ISSUER", value_name = "ISSUER")]
    #[arg(value_parser = NonEmptyStringValueParser::new())]
    pub(super) jwt_issuer: Option<String>,

    /// A JWT must have one of these as its `aud`, or with none as its `azp` or `client_id`
    #[arg(long, env = "PINCER_JWT_AUDIENCE", value_name = "AUDIENCES", value_delimiter = ',')]
    #[arg(value_parser = NonEmptyStringValueParser::new())]
    pub(super) jwt_audience: Vec<String>,

    /// Another issuer, with players of its own: name=NAME,issuer=ISSUER,audience=AUDIENCE and then
    /// jwks=URL|FILE or secret=SECRET. Repeat the flag for more, or put spaces between them
    // Read as text, since clap's errors would repeat a secret.
    #[arg(long, env = "PINCER_LOGIN", value_name = "SETTINGS", hide_env_values = true)]
    pub(super) login: Vec<String>,

    /// Admit only players with a JWT
    #[arg(long, env = "PINCER_NO_GUESTS", value_parser = BoolishValueParser::new())]
    pub(super) no_guests: bool,
}

pub(super) struct Settings {
    /// That of `--jwt-issuer` has none.
    name: Option<String>,
    pub(super) issuer: String,
    pub(super) audiences: Vec<String>,
    pub(super) keys: KeySource,
}

pub(super) enum KeySource {
    Secret(String),
    Jwks(String),
}

impl Args {
    pub(super) fn logins(&self) -> Result<Vec<Settings>, String> {
        let mut logins = Vec::from_iter(self.unnamed_login()?);
        for text in self.login.iter().flat_map(|list| list.split_whitespace()) {
            let login = Settings::parse(text).map_err(|fault| format!("a --login {fault}"))?;
            if logins.iter().any(|other| other.issuer == login.issuer) {
                return Err(format!("two logins have the issuer {:?}", login.issuer));
            }
            if logins.iter().any(|other| other.name == login.name) {
                return Err(format!(
                    "two logins have the name {:?}",
                    login.name.unwrap_or_default()
                ));
            }
            logins.push(login);
        }
        Ok(logins)
    }

    fn unnamed_login(&self) -> Result<Option<Settings>, String> {
        let audiences = self.jwt_audience.clone();
        let keys = match (&self.jwt_secret, &self.jwks) {
            (None, None) if self.jwt_issuer.is_none() && audiences.is_empty() => return Ok(None),
            (None, None) => return Err("JWTs need a key: add --jwt-secret or --jwks".into()),
            (Some(_), Some(_)) => return Err("give --jwt-secret or --jwks, not both".into()),
            (Some(secret), None) => KeySource::Secret(secret.clone()),
            (None, Some(source)) => KeySource::Jwks(source.clone()),
        };
        let issuer = self.jwt_issuer.clone().filter(|_| !audiences.is_empty());
        let issuer = issuer.ok_or("JWTs need both --jwt-issuer and --jwt-audience")?;
        Ok(Some(Settings { name: None, issuer, audiences, keys }))
    }
}

impl Settings {
    /// What its players' ids begin with. No subject can make one login's id into another's.
    pub(super) fn id_prefix(&self) -> String {
        match &self.name {
            None => format!("{USER}:"),
            Some(name) => format!("{USER}@{name}:"),
        }
    }

    /// The error ends a sentence, and repeats nothing of the text.
    fn parse(text: &str) -> Result<Self, String> {
        let is_good = |(key, value): &(&str, &str)| KEYS.contains(key) && !value.is_empty();
        let pairs = text.split(',').map(|pair| pair.split_once('=').filter(is_good));
        let pairs: Vec<_> = pairs.collect::<Option<_>>().ok_or_else(|| {
            format!("is KEY=VALUE pairs with commas between, whose keys are {}", KEYS.join(", "))
        })?;
        let all =
            |key| Vec::from_iter(pairs.iter().filter(|it| it.0 == key).map(|it| it.1.to_owned()));
        let one = |key| match <[String; 1]>::try_from(all(key)) {
            Ok([value]) => Ok(value),
            Err(_) => Err(format!("needs one {key}=")),
        };
        let (name, issuer, audiences) = (one("name")?, one("issuer")?, all("audience"));
        let is_plain = |byte| matches!(byte, b'a'..=b'z' | b'0'..=b'9' | b'-');
        if name.len() > MAX_NAME || !name.bytes().all(is_plain) {
            return Err(format!(
                "has a name of up to {MAX_NAME} lower-case letters, digits and hyphens"
            ));
        }
        if audiences.is_empty() {
            return Err("needs an audience=".into());
        }
        let keys = match (&all("jwks")[..], &all("secret")[..]) {
            ([source], []) => KeySource::Jwks(source.clone()),
            ([], [secret]) => KeySource::Secret(secret.clone()),
            _ => return Err("needs one jwks= or one secret=".into()),
        };
        Ok(Self { name: Some(name), issuer, audiences, keys })
    }
}
