//! How much more may go into a prompt.

use catena_store::model::tokens;

/// Tokens bound what a model can take, and characters what a simple question may cost.
#[derive(Clone, Copy, Debug)]
pub struct Room {
    pub tokens: usize,
    pub characters: usize,
}

impl Room {
    pub fn of_tokens(tokens: usize) -> Self {
        Self {
            tokens,
            characters: usize::MAX / 100,
        }
    }

    pub fn percent(self, percent: usize) -> Self {
        Self {
            tokens: self.tokens * percent / 100,
            characters: self.characters * percent / 100,
        }
    }

    pub fn fits(self, text: &str) -> bool {
        tokens::estimate(text) <= self.tokens && text.chars().count() <= self.characters
    }

    pub fn spend(&mut self, text: &str) {
        self.tokens = self.tokens.saturating_sub(tokens::estimate(text) + 1);
        self.characters = self.characters.saturating_sub(text.chars().count() + 2);
    }

    /// Spends it on `text` if that fits, and says whether it did.
    pub fn take(&mut self, text: &str) -> bool {
        let fits = self.fits(text);
        if fits {
            self.spend(text);
        }
        fits
    }

    /// As many of the first lines of `text` as fit.
    pub fn first_lines(mut self, text: &str) -> String {
        text.lines()
            .take_while(|line| self.take(line))
            .collect::<Vec<_>>()
            .join("\n")
    }
}

/// A number of tokens as a model is told it, to weigh what it could read against the room that there is.
pub fn size(tokens: usize) -> String {
    format!("{}k tokens", tokens.div_ceil(1000))
}
