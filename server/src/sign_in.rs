//! A guest signs in, and keeps its characters.

use std::time::Duration;

use axum::http::StatusCode;
use pincer_node::Relay;
use pincer_protocol::limits::MAX_SLOTS;
use pincer_protocol::message::{ErrorCode, Refusal};
use pincer_store::{Error, MovedSlot, Wanted};
use serde::Serialize;
use tokio::time::{sleep, timeout};

use crate::admission::Admission;
use crate::api_error::HttpError;
use crate::storage;

/// How long the guest's last save may take.
const PATIENCE: Duration = Duration::from_secs(5);
const SAVE_POLL: Duration = Duration::from_millis(10);

#[derive(Serialize)]
pub(crate) struct SignedIn {
    /// The account.
    player: String,
    slots: Vec<MovedSlot>,
}

impl Admission {
    /// It takes the tokens of both, since whoever has only an id may not speak for that player.
    pub(crate) async fn sign_guest_in(
        &self,
        guest: &str,
        account: Option<&str>,
    ) -> Result<SignedIn, HttpError> {
        let no_login = || Refusal::new(ErrorCode::SignInRequired, "give a token from your login");
        let account = self.identity.verify(Some(account.ok_or_else(no_login)?)).await?;
        if account.is_guest {
            return Err(no_login().into());
        }
        let unknown = |why| HttpError::new(StatusCode::NOT_FOUND, "unknown_guest", why);
        let guest = self.identity.verify_guest(guest);
        let guest = guest.ok_or_else(|| unknown("this server did not issue that guest's token"))?;
        storage::check_ban(&self.store, &guest).await?;
        storage::check_ban(&self.store, &account).await?;
        self.take_out_of_play(&guest.player).await?;

        let (guest, player) = (guest.player, account.player);
        let slots = self.store.sign_in(&guest, &player, MAX_SLOTS).await;
        let slots = slots.map_err(|error| match error {
            Error::Refused(why) => HttpError::new(StatusCode::CONFLICT, "slots_full", why),
            _ => pincer_node::refusal(ErrorCode::SaveUnavailable).into(),
        })?;
        let slots = slots.ok_or_else(|| unknown("that guest has signed in to another account"))?;
        tracing::info!(guest, player, characters = slots.len(), "a guest signed in");
        let news = Relay::Mail { player: player.clone() };
        self.node.update(|matchmaker, now| matchmaker.relay(news, now));
        Ok(SignedIn { player, slots })
    }

    /// Removes a player's hero, on whichever node it is, and waits for its last save.
    async fn take_out_of_play(&self, player: &str) -> Result<(), Refusal> {
        // Moving the character first would outdate a stored room for all the others in it.
        if let Err(why) = self.restorer().wake(Wanted::Player(player)).await
            && why.code != ErrorCode::ServerFull
        {
            return Err(why);
        }
        let why = Refusal::new(ErrorCode::Replaced, "this guest is signing in");
        self.node.update(|matchmaker, now| matchmaker.kick(player, why, now));
        let saved = async {
            while self.node.read(|matchmaker| matchmaker.has_player(player)) {
                sleep(SAVE_POLL).await;
            }
        };
        let late = |_| pincer_node::refusal(ErrorCode::SaveUnavailable);
        timeout(PATIENCE, saved).await.map_err(late)?;
        match &self.cluster {
            Some(cluster) => cluster.take_player(player).await,
            None => Ok(()),
        }
    }
}
