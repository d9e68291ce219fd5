//! The rooms that `--private` creates, filled one after another.

use pincer_bot::{Api, Error, NewRoom};
use tokio::sync::Mutex;

use crate::options::Options;

/// The room that is being filled. It stays locked while the next is created, so only one is.
#[derive(Default)]
pub(crate) struct PrivateRooms(Mutex<Option<Filling>>);

struct Filling {
    code: String,
    seats_left: u32,
}

impl PrivateRooms {
    /// The code of a room with a seat that no other bot has been given.
    pub(crate) async fn seat(
        &self,
        options: &Options,
        token: Option<&str>,
    ) -> Result<String, Error> {
        let mut filling = self.0.lock().await;
        let room = match &mut *filling {
            Some(room) if room.seats_left > 0 => room,
            full => full.insert(create(options, token).await?),
        };
        room.seats_left -= 1;
        Ok(room.code.clone())
    }

    /// Gives out no more seats in a room that has refused a bot.
    pub(crate) async fn pass_over(&self, code: Option<String>) {
        self.0.lock().await.take_if(|room| Some(&room.code) == code.as_ref());
    }
}

async fn create(options: &Options, token: Option<&str>) -> Result<Filling, Error> {
    let api = token.into_iter().fold(Api::new(options.url.clone()), Api::with_token);
    let mut room = NewRoom::default();
    room.mode.clone_from(&options.mode);
    let code = api.create_room(&room).await?.code;
    let seats_left = api.room(&code).await?.max_heroes.max(1);
    Ok(Filling { code, seats_left })
}
